"""Runs the examples of each page, in order and in an empty folder. One page: pytest -k "docs and models"."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (winze\b(?:.*\\\n)*.*)\n((?:[^$].*\n)*)", re.MULTILINE)


def examples(page):
    """(line, language, source, the output shown) of each Python block and winze command."""
    text = page.read_text("utf-8")
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(2))
        for source, shown in [(block[2], "")] if block[1] == "python" else COMMAND.findall(block[2]):
            yield line, block[1], source, shown


def shows(printed, shown):
    """Whether the lines shown are among those printed, in order. In a line, "..." stands for any text."""
    lines = iter(printed.splitlines())
    patterns = [".*".join(map(re.escape, line.split("..."))) for line in shown.splitlines() if line != "..."]
    return all(any(re.fullmatch(pattern, line) for line in lines) for pattern in patterns)


PAGES = [page for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))] if any(examples(page))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for line, language, source, shown in examples(page):
        if language == "python":
            exec(compile("\n" * line + source, str(page), "exec"), namespace)
        else:
            done = subprocess.run(source, shell=True, capture_output=True, text=True, check=False)
            assert done.returncode == 0, f"{page.name}, line {line + 1}: {source}\n{done.stderr}"
            assert shows(done.stderr + done.stdout, shown), f"{source}\n{done.stderr}{done.stdout}"


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text("utf-8"))):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{page.name} links to {path}#{anchor}"
