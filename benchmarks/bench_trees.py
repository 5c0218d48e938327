"""Boosting, forests, single trees and their prediction, beside LightGBM, XGBoost, scikit-learn, its Intel extension
and YDF, with like settings; and the peak memory of boosting beside LightGBM's. A peer that is absent is left out.
"""

import importlib
import importlib.util
import multiprocessing
import resource
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble, tree
from sklearn.datasets import make_classification, make_friedman1

# The Intel extension needs a newer oneTBB than a build against the system's would load, so it must come first.
if importlib.util.find_spec("sklearnex") is not None:
    importlib.import_module("sklearnex")

import winze
from harness import Bench, case, main

TEST_ROWS = 50_000
REAL_TABLES = ["adult", "california_housing", "covertype", "polish_bankruptcy"]
Fits = dict[str, Callable[[], Any]]


@dataclass
class Split:
    X: Any
    y: Any
    X_test: Any
    y_test: Any
    classes: int  # 0 for regression

    def of(self, module: Any, name: str) -> Any:
        return getattr(module, name + ("Classifier" if self.classes else "Regressor"))

    def predict(self, model: Any, X: Any) -> Any:
        return model.predict_proba(X) if self.classes else model.predict(X)

    def score(self, predictions: Any) -> dict[str, float]:
        if not self.classes:
            return {"squared error": np.mean((predictions - self.y_test) ** 2)}
        own = predictions[np.arange(len(self.y_test)), self.y_test].astype(float)
        return {
            "log loss": -np.mean(np.log(own.clip(1e-15, 1))),
            "Brier": np.mean(np.sum((predictions - np.eye(self.classes)[self.y_test]) ** 2, axis=1)),
        }

    def quality(self, model: Any) -> dict[str, float]:
        return self.score(self.predict(model, self.X_test))

    def coded(self) -> "Split":
        """With categories as their codes, for everyone, where a peer takes only numbers."""
        if isinstance(self.X, np.ndarray):
            return self
        X, X_test = (
            np.column_stack([c.cat.codes if c.dtype == "category" else c for _, c in frame.items()]).astype(float)
            for frame in (self.X, self.X_test)
        )
        return Split(X, self.y, X_test, self.y_test, self.classes)


@cache
def generated(rows: int, classes: int = 2, *, mixed: bool = False) -> Split:
    """28 columns; `mixed` makes six of them categories and leaves a tenth of the values in eight others out."""
    total = rows + TEST_ROWS
    if classes:
        clusters = max(1, 16 // classes)
        X, y = make_classification(
            total, 28, n_informative=14, n_classes=classes, n_clusters_per_class=clusters, flip_y=0.05, random_state=0
        )
    else:
        X, y = make_friedman1(total, 28, noise=1, random_state=0)
    if mixed:
        rng = np.random.default_rng(0)
        X[:, -8:][rng.random((total, 8)) < 0.1] = np.nan
        X = pd.DataFrame(X).add_prefix("x")
        for name, levels in zip(X.columns, [3, 5, 8, 20, 50, 200], strict=False):
            X[name] = pd.Categorical(rng.permutation(levels)[pd.qcut(X[name], levels, labels=False)])
    return Split(X[:rows], y[:rows], X[rows:], y[rows:], classes)


def real(bench: Bench, name: str) -> Split:
    X, y, task = bench.table(name)
    X.columns = [f"x{j}" for j in range(X.shape[1])]
    y = y.to_numpy() if task == "regression" else pd.factorize(y, sort=True)[0]
    rows = min(10_000, len(y) * 2 // 3)
    return Split(X[:rows], y[:rows], X[rows:], y[rows:], 0 if task == "regression" else y.max() + 1)


class Ydf:
    """One of YDF's learners behind scikit-learn's method names."""

    def __init__(self, learner: str, data: Split, threads: int, **settings: Any) -> None:
        ydf = importlib.import_module("ydf")
        task = ydf.Task.CLASSIFICATION if data.classes else ydf.Task.REGRESSION
        self.learner = getattr(ydf, learner)(label="y", task=task, num_threads=threads, **settings)
        self.threads = threads

    @staticmethod
    def columns(X: Any) -> dict[str, Any]:
        return {f"x{j}": X[:, j] for j in range(X.shape[1])}

    def fit(self, X: Any, y: Any) -> "Ydf":
        self.model = self.learner.train({**self.columns(X), "y": y}, verbose=0)
        return self

    def predict(self, X: Any) -> Any:
        return self.model.predict(self.columns(X), num_threads=self.threads)

    def predict_proba(self, X: Any) -> Any:
        shares = self.predict(X)
        return np.c_[1 - shares, shares] if shares.ndim == 1 else shares


def installed(name: str) -> bool:
    if importlib.util.find_spec(name) is None:
        print(f"    ({name} is not installed)")
        return False
    return True


def fits(data: Split, models: dict[str, Any]) -> Fits:
    return {name: partial(model.fit, data.X, data.y) for name, model in models.items()}


def boosters(data: Split, threads: int, rounds: int = 100) -> dict[str, Any]:
    """31 leaves of at least 20 rows, 255 bins and a rate of 0.1: LightGBM's defaults. XGBoost cannot count rows."""
    shared = {"n_estimators": rounds, "learning_rate": 0.1, "n_jobs": threads}
    models = {"winze": data.of(winze, "GradientBoosting")(early_stopping=False, **shared)}
    if installed("lightgbm"):
        models["lightgbm"] = data.of(importlib.import_module("lightgbm"), "LGBM")(verbose=-1, **shared)
    if installed("xgboost"):
        shape = {"grow_policy": "lossguide", "max_leaves": 31, "max_depth": 0, "enable_categorical": True}
        models["xgboost"] = data.of(importlib.import_module("xgboost"), "XGB")(**shape, **shared)
    return models


def forests(data: Split, threads: int, trees: int, slow_peers: bool) -> dict[str, Any]:
    """Fully grown trees. Without `slow_peers`, scikit-learn and YDF run only if the Intel extension cannot."""
    width = data.X.shape[1]
    columns = int(np.sqrt(width)) if data.classes else width
    shared = {"n_estimators": trees, "max_features": columns, "n_jobs": threads, "random_state": 0}
    models = {"winze": data.of(winze, "RandomForest")(**shared)}
    if installed("sklearnex"):
        models["sklearnex"] = data.of(importlib.import_module("sklearnex.ensemble"), "RandomForest")(**shared)
    if slow_peers or len(models) == 1:
        models["scikit-learn"] = data.of(ensemble, "RandomForest")(**shared)
        if installed("ydf"):
            growth = {"max_depth": -1, "min_examples": 1, "num_candidate_attributes": columns}
            voting = {"winner_take_all": False, "compute_oob_performances": False}
            models["ydf"] = Ydf("RandomForestLearner", data, threads, num_trees=trees, **growth, **voting)
    return models


def boosting_fit(bench: Bench, data: Split, rounds: int = 100) -> None:
    bench.compare(f"({rounds} rounds)", quality=data.quality, **fits(data, boosters(data, bench.threads, rounds)))


def forest_fit(bench: Bench, data: Split, trees: int = 100, slow_peers: bool = False) -> None:
    data = data.coded()
    models = forests(data, bench.threads, trees, slow_peers or bench.full)
    bench.compare(f"({trees} trees)", quality=data.quality, **fits(data, models))


def tree_path(bench: Bench, data: Split, least_rows: int = 8) -> None:
    """The path grows its own tree. Quality is that of the tree pruned at the middle of the path, fitted untimed."""
    data = data.coded()
    models = {
        "winze": data.of(winze, "DecisionTree")(min_samples_leaf=least_rows, n_jobs=bench.threads),
        "scikit-learn": data.of(tree, "DecisionTree")(min_samples_leaf=least_rows, random_state=0),
    }

    def path(model: Any) -> tuple[Any, Any]:
        return model, model.cost_complexity_pruning_path(data.X, data.y).ccp_alphas

    def quality(result: tuple[Any, Any]) -> dict[str, float]:
        model, alphas = result
        pruned = type(model)(**{**model.get_params(), "ccp_alpha": np.median(alphas)}).fit(data.X, data.y)
        return {"steps": len(alphas), **data.quality(pruned)}

    bench.compare(quality=quality, **{name: partial(path, model) for name, model in models.items()})


def predict(bench: Bench, data: Split, models: dict[str, Any], sizes: list[int]) -> None:
    fitted = {name: fit() for name, fit in fits(data, models).items()}
    for rows in sizes:
        X = np.resize(data.X_test, (rows, data.X_test.shape[1]))
        known = min(rows, len(data.y_test))
        scored = Split(None, None, None, data.y_test[:known], data.classes)
        calls = {name: partial(data.predict, model, X) for name, model in fitted.items()}
        bench.compare(f"({rows:,} rows)", quality=lambda p, s=scored: s.score(p[: len(s.y_test)]), **calls)


def boosting_predict(bench: Bench, data: Split, sizes: list[int]) -> None:
    data = data.coded()
    models = boosters(data, bench.threads)
    if installed("ydf"):
        shape = {"growing_strategy": "BEST_FIRST_GLOBAL", "max_num_nodes": 31, "max_depth": -1, "min_examples": 20}
        rounds = {"num_trees": 100, "early_stopping": "NONE", "validation_ratio": 0.0}
        models["ydf"] = Ydf("GradientBoostedTreesLearner", data, bench.threads, **shape, **rounds)
    predict(bench, data, models, sizes)


def forest_predict(bench: Bench, data: Split) -> None:
    predict(bench, data, forests(data, bench.threads, 100, slow_peers=True), [1, 10_000])


def memory_of_fit(folder: Path, name: str, threads: int) -> float:
    """In a process of its own: megabytes by which the fit raises the peak, with the data and libraries loaded."""
    X, y = np.load(folder / "X.npy"), np.load(folder / "y.npy")
    model = boosters(Split(X, y, None, None, 2), threads, rounds=10)[name]
    model.fit(X[:100], y[:100])
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    model.fit(X, y)
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


@case("boosting_memory_1m")
def _(bench: Bench) -> None:
    data = generated(1_000_000)
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder) / "X.npy", data.X)
        np.save(Path(folder) / "y.npy", data.y)
        print(f"{bench.name}: peak memory of a fit, beyond the {data.X.nbytes / 2**20:.0f} MB of data")
        for name in filter(installed, ["winze", "lightgbm"]):
            # Unlike a spawned one, a process from the fork server does not inherit this one's peak.
            with multiprocessing.get_context("forkserver").Pool(1) as pool:
                print(
                    f"    {name:<22}{pool.apply(memory_of_fit, (Path(folder), name, bench.threads)):7.0f} MB",
                    flush=True,
                )


def register(
    name: str, job: Callable[..., None], data: Callable[[], Split] | str, full: bool = False, **more: Any
) -> None:
    case(name, full=full)(lambda bench: job(bench, real(bench, data) if isinstance(data, str) else data(), **more))


SMALL = {
    "500": partial(generated, 500),
    "10k": partial(generated, 10_000),
    "10k_regression": partial(generated, 10_000, 0),
    "10k_mixed": partial(generated, 10_000, mixed=True),
    "10k_20_classes": partial(generated, 10_000, 20),
}
MILLION = partial(generated, 1_000_000)

for label, source in {**SMALL, **{name: name for name in REAL_TABLES}}.items():
    many_classes = label == "10k_20_classes"
    register(f"boosting_fit_{label}", boosting_fit, source, rounds=20 if many_classes else 100)
    register(f"forest_fit_{label}", forest_fit, source, slow_peers=label in ("500", "10k"))
    register(f"tree_path_{label}", tree_path, source)
register("boosting_fit_1m", boosting_fit, MILLION)
register("forest_fit_1m", forest_fit, MILLION, full=True, trees=4)
register("tree_path_1m", tree_path, MILLION, full=True, least_rows=100)
register("boosting_predict", boosting_predict, SMALL["10k"], sizes=[1, 500, 10_000, 1_000_000])
register("boosting_predict_adult", boosting_predict, "adult", sizes=[10_000])
register("boosting_predict_covertype", boosting_predict, "covertype", full=True, sizes=[10_000])
register("forest_predict", forest_predict, SMALL["10k"], full=True)

if __name__ == "__main__":
    main()
