"""Writes small valid inputs for each fuzzer to FOLDER/NAME/. Usage: make_seeds.py FOLDER [NAME...]"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import winze


def formula():
    return [
        "a / b - 2.5e-3 * `x ``y```",
        "-(a + b)^2 ** -0.5",
        "fill(min(max(log(abs(a)), -1), sqrt(floor(`by`))), `1e5`) * ok / log",
        "year(when) + month(when) + day(when) + weekday(when) + day_of_year(when) + hour(when)",
        "count(city, a) + target_mean(`a b` by city) + target_mean(ok)",
        "mean(a by city) / deviation(b by city, ok) - rank(a * b by floor(a))",
    ]


def dates():
    return [
        "2024-01-31",
        "2024/1/31 23:59:59.123456",
        "2024-02-29T10:20:30+05:30",
        "0001-01-01T00:00Z",
        "31.12.9999 23:59 UTC",
        "1/31/24 1:05 PM",
        "31-Jan-69",
        "Wed, 31 Jan 2024 10:00:00 -0800",
        "January 31st, 2024 12:00am",
    ]


def layout():
    files = [
        "a,b,y\n1,2,3\n4,5,6\n",
        'Report;;\r\n;;\r\nname;Цена;y;;\r\n"a;""b""";1 234,5;TRUE;;\r\nc;(3,50);n/a;;\r\nTotal;12%;;;\r\n',
        'sep=|\na|y\n "two\nlines" |$1,200.50\n007|12 kg\n',
        "group\t\t\na\tb\ty\r-1e5\t?\t+3\r",
    ]
    return [option + file for file in files for option in "024"]


def saved_file():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.integers(0, 4, 200) / 2, "c": rng.choice(["7", "x", "true"], 200)})
    X["d"] = pd.to_datetime(rng.integers(0, 3, 200), unit="D")
    value = X["a"] + (X["c"] == "x") + rng.normal(size=200).round(1) / 8
    X.loc[::9, "a"] = np.nan
    two, three = value > 1, np.digitize(value, [0.7, 1.4])
    finder = winze.FeatureDiscoverer(max_features=1).fit(X, value)
    for text in ("rank(a by c)", "count(c, a) / month(d)", "fill(log(a), 2)^target_mean(c)"):
        finder.add_formula(text, X, value)
    boosting = {"n_estimators": 2, "max_leaf_nodes": 3, "early_stopping": False}
    fitted = [
        finder,
        winze.DecisionListClassifier().fit(X, two),
        winze.DecisionTreeClassifier(max_depth=2).fit(X, np.array(["u", "v", "w"])[three]),
        winze.RandomForestRegressor(n_estimators=2, max_depth=2).fit(X, value),
        winze.AdaBoostClassifier(n_estimators=2).fit(X, two),
        winze.GradientBoostingClassifier(**boosting).fit(X, three),
        winze.GradientBoostingClassifier(**boosting, features=finder).fit(X, two),
        winze.BaggingClassifier(winze.LinearClassifier(), n_estimators=2, voting="plain").fit(X, three),
        winze.LinearRegressor().fit(X, value),
        winze.NearestPrototypeClassifier().fit(X, three),
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "saved.json")
        for estimator in fitted:
            estimator.save(path)
            yield json.dumps(json.loads(path.read_text("utf-8")), separators=(",", ":"))


def main(folder, *names):
    for fuzzer in (formula, dates, layout, saved_file):
        if names and fuzzer.__name__ not in names:
            continue
        corpus = Path(folder, fuzzer.__name__)
        corpus.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(fuzzer()):
            (corpus / f"seed-{number}").write_bytes(seed.encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
