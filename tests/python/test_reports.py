"""The HTML reports: what they say, that text stays text, and how Chromium lays them out."""

import html
import json
import pickle
import re
import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import winze
from command import winze as run

MARKUP = '<b id="name">a&amp;b</b>'
LONG = "Среднемесячный_доход_заёмщика_за_последние_двенадцать_месяцев_до_подачи_заявки"
TARGET = "</title><i>default"
TAGS = re.compile(
    "html|head|meta|title|style|body|main|section|h[123]|p|div|span|b|i|small|code|ul|li|figure|figcaption|"
    "table|tr|th|td|svg|rect|circle|line|path|text"
)


def loans(rows=1500):
    random = np.random.default_rng(0)
    income = 50_000 * np.exp(0.4 * random.normal(size=rows))
    risk = random.normal(size=rows)
    city = random.choice(["<u>Oslo</u>", "Самара", "A & B"], rows)
    X = pd.DataFrame(
        {MARKUP: 0.3 * income * np.exp(0.03 * risk), LONG: income, "city": city, "age": random.random(rows)}
    )
    late = risk + 0.7 * (city == "Самара") + 0.3 * random.normal(size=rows) > 0.3
    return X, pd.Series(np.where(late, "<em>late</em>", "paid"), name=TARGET)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.open, self.text = [], set(), [], ""
        self.feed(source)
        self.finding = html.unescape(re.sub("<.*?>", "", re.search("<h1.*?>(.*?)</h1>", source)[1]))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}
        self.open += [] if tag == "meta" else [tag]

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, text):
        self.text += "" if "style" in self.open else text


@pytest.fixture(scope="module")
def finder():
    return winze.FeatureDiscoverer().fit(*loans())


@pytest.fixture(scope="module")
def pages(finder, tmp_path_factory):
    """Every kind of page, by the command that wrote it."""
    folder = tmp_path_factory.mktemp("reports")
    X, y = loans()
    X.assign(**{TARGET: y}).to_csv(folder / "loans.csv", index=False)
    finder.save(folder / "recipe.json")
    commands = [
        "discover",
        "rank",
        "rank --method lasso",
        "select",
        "select --method forward",
        *(f"train --learner {learner} --features recipe.json" for learner in ("list", "linear", "prototype", "forest")),
        "train --learner tree --ccp-alpha cv --features recipe.json",
        "train --features recipe.json --cv 3 -o model.json",
        "explain",
        "explain --method permutation",
        "explain --method shap",
        "explain --method shap --row 3",
        "explain --method lime --row 3",
        "explain --method row_values --n-rounds 1",
    ]
    written = {}
    for command in commands:
        name, *flags = command.split()
        inputs = ["model.json", "loans.csv"] if name == "explain" else ["loans.csv", "--target", TARGET]
        path = folder / (re.sub(r"\W+", "_", command) + ".html")
        run(name, *inputs, *flags, "--report", path, cwd=folder)
        written[command] = path.read_text("utf-8")
    return written


def test_pages_are_self_contained_and_names_stay_text(pages):
    for command, source in pages.items():
        page = Page(source)
        assert not page.open and all(map(TAGS.fullmatch, page.tags)) and "svg" in page.tags, command
        assert not {name for name in page.attributes if name in ("id", "src", "href") or name.startswith("on")}, command
        assert "url(" not in source and "@import" not in source and not re.search(r"\b(nan|inf)\b", source), command
        assert page.finding.endswith(".") and TARGET in page.finding, command
        assert "row_values" in command or (MARKUP in page.text and LONG in page.text), command


def test_pages_show_what_belongs_to_them(pages):
    for command, words in {
        "discover": ["95% interval", "overlap", "Dependencies"],
        "rank --method lasso": ["Lasso path", "standardised weight"],
        "select --method forward": ["The search", "added"],
        "train --learner list --features recipe.json": ["The rules", "otherwise"],
        "train --learner tree --ccp-alpha cv --features recipe.json": ["The tree", "Pruning path", "unseen rows"],
        "train --learner forest --features recipe.json": ["out of its bag", "by formula", "by raw column"],
        "explain --method shap --row 3": ["For row 3", "average row", "this row"],
        "explain --method lime --row 3": ["For row 3", "R²"],
    }.items():
        assert [word for word in words if word not in Page(pages[command]).text] == [], command


def test_discovery_opens_with_its_finding_and_shows_why(finder, pages):
    page = Page(finder.report())
    assert finder.report() == pages["discover"]
    assert finder.features_[0].formula in page.finding and f"{finder.evidence_.gain:.1%}" in page.finding
    on_columns, on_formula = map(int, re.search(r"overlap by (\d+)% or more .*? by (\d+)%", page.text).groups())
    assert on_columns > 80 and on_formula < 35


def test_a_discoverer_keeps_densities_and_not_rows(finder, tmp_path):
    X, _ = loans()
    assert not any(f"{value:,.0f}" in finder.report() or f"{value:.1f}" in finder.report() for value in X[LONG][:200])
    assert pickle.loads(pickle.dumps(finder)).report() == finder.report()
    finder.save(tmp_path / "recipe.json")
    loaded = Page(winze.load(tmp_path / "recipe.json").report(tmp_path / "page.html"))
    assert loaded.finding == Page(finder.report()).finding and "overlap" not in loaded.text
    assert Page((tmp_path / "page.html").read_text("utf-8")).text == loaded.text


def test_no_finding_and_leaks_are_said_plainly():
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 3))
    assert Page(winze.FeatureDiscoverer().fit(X, random.random(400)).report()).finding.startswith("No new feature")
    with pytest.warns(winze.LeakWarning):
        leaky = winze.FeatureDiscoverer().fit(X, X[:, 0])
    assert leaky.leaks_[0] in Page(leaky.report()).text


def test_notebooks_show_reports(finder):
    X, y = loans()
    tree = winze.DecisionTreeClassifier(max_depth=2)
    assert 'class="winze"' not in tree._repr_html_()
    tree.fit(X, y)
    shown = [finder, tree, tree.report(X=X, y=y), winze.shap_values(tree, X[:1]), winze.FeatureSelector().fit(X, y)]
    for piece in [
        *(item._repr_html_() for item in shown),
        winze.lasso_path(X, y)._repr_html_(),
        tree._repr_mimebundle_()["text/html"],
    ]:
        assert piece.startswith("<style>") and piece.endswith("</main>") and not Page(piece).open


MEASURE = """
const found = {};
for (const frame of document.querySelectorAll("iframe")) {
  const page = frame.contentDocument, main = page.querySelector("main"), view = frame.contentWindow;
  const boxes = [...main.querySelectorAll("h1, p, code, figure, svg text, rect")].filter(e => !e.closest(".scroll"))
      .map(e => e.getBoundingClientRect());
  const ticks = [...main.querySelectorAll("svg text")].map(e => e.getBoundingClientRect());
  const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  found[frame.title] = {
    outside: boxes.filter(box => box.left < 0 || box.right > view.innerWidth).length,
    collisions: ticks.filter(a => ticks.some(b => meet(a, b))).length,
    narrowest: Math.min(...[...main.querySelectorAll("svg[height]")].map(e => e.getBoundingClientRect().width)),
    paper: view.getComputedStyle(main).backgroundColor,
    inks: [main, ...main.querySelectorAll("small, code, rect, path")].map(e => view.getComputedStyle(e).color),
  };
}
document.body.textContent = JSON.stringify(found);
"""


def luminance(colour):
    parts = np.array(re.findall(r"\d+", colour)[:3], dtype=float) / 255
    return np.where(parts < 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]


@pytest.mark.skipif(shutil.which("chromium") is None, reason="needs Chromium")
def test_pages_fit_a_phone_and_a_desk_in_light_and_dark(pages, tmp_path):
    """The script that measures is the test's own. A frame's colour scheme is what its page takes as the user's."""
    frames = "".join(
        f'<iframe title="{scheme} {width} {html.escape(command)}" style="width:{width}px;color-scheme:{scheme}" '
        f'srcdoc="{html.escape(source)}"></iframe>'
        for command, source in pages.items()
        for scheme, width in (("dark", 360), ("light", 1100))
    )
    host = tmp_path / "host.html"
    host.write_text(f'<meta charset="utf-8">{frames}<script>onload = () => {{{MEASURE}}}</script>', "utf-8")
    flags = [
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    printed = subprocess.run(
        ["chromium", *flags, "--dump-dom", host.as_uri()], capture_output=True, text=True, check=True, timeout=120
    ).stdout
    measured = json.loads(html.unescape(re.search("<body>(.*)</body>", printed, re.DOTALL)[1]))
    assert len(measured) == 2 * len(pages)
    for title, page in measured.items():
        assert (page["outside"], page["collisions"]) == (0, 0) and page["narrowest"] >= 120, (
            title,
            page["outside"],
            page["collisions"],
        )
        paper = luminance(page["paper"])
        assert (paper < 0.05) == title.startswith("dark"), title
        for ink in map(luminance, set(page["inks"])):
            assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 3, title
