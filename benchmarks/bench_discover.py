"""Discovery on generated tables: its time, the time of `transform`, and how far its evidence can be trusted."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

import winze
from harness import SEED, Bench, case, main
from outside_models import booster_loss, linear_loss
from tables import Split

warnings.simplefilter("ignore")

PATTERNS: list[Callable[[Any], Any]] = [
    lambda x: x[:, 0] / x[:, 1],
    lambda x: (x[:, 0] - 3) * (x[:, 1] - 3),
    lambda x: (x[:, 0] - x[:, 1]) / x[:, 2],
    lambda x: x[:, 0] + x[:, 1] - x[:, 2] - 0.5 * x[:, 3],
    lambda x: np.sin(3 * (x[:, 0] - x[:, 1])) + 0.5 * x[:, 2],
]


def generated(seed: int, rows: int, columns: int, strength: float, classes: bool) -> tuple[Any, Any]:
    """Tables of one seed share their pattern, whatever their rows."""
    rng = np.random.default_rng([seed, rows, SEED])
    X, reference = rng.uniform(1, 5, (rows, columns)), np.random.default_rng(0).uniform(1, 5, (10_000, 4))
    pattern = PATTERNS[seed % len(PATTERNS)]
    signal = strength * (pattern(X) - pattern(reference).mean()) / pattern(reference).std()
    return X, (signal + rng.logistic(size=rows) / 2 > 0).astype(int) if classes else signal + rng.normal(size=rows)


def gain_of(finder: Any) -> dict[str, float]:
    return {"features": len(finder.features_), "gain": finder.evidence_.gain if finder.features_ else 0}


@case("fit")
def _(bench: Bench) -> None:
    for rows, columns in ((500, 10), (10_000, 10), (100_000, 10), (1_000_000, 10), (10_000, 100), (10_000, 1000)):
        X, y = generated(1, rows, columns, 2, classes=True)
        for for_model in ("trees", "linear"):
            finder = winze.FeatureDiscoverer(for_model=for_model, n_jobs=bench.threads)
            bench.compare(
                f"{rows}x{columns} {for_model}", winze=lambda f=finder, X=X, y=y: f.fit(X, y), quality=gain_of
            )


@case("transform")
def _(bench: Bench) -> None:
    """The same twelve formulas, written by hand for each library."""
    X, y = generated(0, 1_000_000, 4, 2, classes=True)
    frame = pd.DataFrame(X, columns=[*"abcd"])
    formulas = [
        f"({p} - {q}) / {r}"
        for p, q, r in ("abc", "abd", "acb", "acd", "adb", "adc", "bca", "bcd", "bda", "bdc", "cda", "cdb")
    ]
    finder = winze.FeatureDiscoverer(exclude=[*"abcd"], n_jobs=bench.threads).fit(frame[:500], y[:500])
    for formula in formulas:
        finder.add_formula(formula, frame[:500], y[:500])
    trios = [["abcd".index(letter) for letter in formula if letter.isalpha()] for formula in formulas]
    expressions = [((pl.nth(p) - pl.nth(q)) / pl.nth(r)).alias(f) for f, (p, q, r) in zip(formulas, trios, strict=True)]

    def compare(array: Any, pandas: Any, polars: Any) -> None:
        def new_columns(x: Any) -> list[Any]:
            return [(x[:, p] - x[:, q]) / x[:, r] for p, q, r in trios]

        rows = len(array)
        bench.compare(
            f"{rows} numpy",
            winze=lambda: finder.transform(array),
            numpy=lambda: np.column_stack([array, *new_columns(array)]),
        )
        bench.compare(
            f"{rows} pandas",
            winze=lambda: finder.transform(pandas),
            pandas=lambda: pandas.assign(**dict(zip(formulas, new_columns(pandas.to_numpy()), strict=True))),
        )
        bench.compare(
            f"{rows} polars", winze=lambda: finder.transform(polars), polars=lambda: polars.with_columns(expressions)
        )

    for rows in (1, len(X)):
        compare(X[:rows], frame[:rows], pl.from_pandas(frame[:rows]))


@case("nothing_to_find", full=True)
def _(bench: Bench) -> None:
    """Pure noise for trees; independent normal columns whose means differ by class for a linear model."""
    returned = 0
    for seed in range(40):
        rng = np.random.default_rng([seed, SEED])
        rows, columns = rng.choice([300, 1000, 4000, 10_000]), rng.choice([5, 20, 50])
        y, linear = rng.integers(0, 2, rows), seed % 2 == 1
        X = rng.normal(size=(rows, columns)) + linear * y[:, None] * rng.normal(0, 0.4, columns)
        finder = winze.FeatureDiscoverer(for_model="linear" if linear else "trees", n_jobs=bench.threads)
        returned += bool(finder.fit(X, y).features_)
    print(f"{bench.name}: {returned} of 40 tables returned a feature")


@case("honest_intervals", full=True)
def _(bench: Bench) -> None:
    """The true gain is another library's, on 100,000 fresh rows. Only tables that return features count."""
    below = above = tables = tried = 0
    while tables < 100:
        tried += 1
        seed = 1000 + tried
        rng = np.random.default_rng(seed)
        linear, classes = rng.random(2) < [0.3, 0.5]
        shape = (int(rng.choice([6, 12, 25])), float(rng.choice([0.7, 1.5, 3])), bool(classes))
        X, y = generated(seed, rng.choice([600, 2000, 6000]), *shape)
        finder = winze.FeatureDiscoverer(for_model="linear" if linear else "trees", n_jobs=bench.threads).fit(X, y)
        if not finder.features_:
            continue
        fresh, fresh_y = generated(seed, 100_000, *shape)
        data = Split(X, y, fresh, fresh_y, 2 * int(classes))
        loss = linear_loss if linear else partial(booster_loss, fits=1)
        gain = 1 - loss(data.changed(finder.transform), []) / loss(data, [])
        tables += 1
        below += gain < finder.evidence_.low
        above += gain > finder.evidence_.high
    print(f"{bench.name}: {tables} of {tried} tables returned features; true gain below the interval in {below}")
    print(f"{bench.name}: true gain above the interval in {above}")


if __name__ == "__main__":
    main()
