"""Boosting, forests, single trees and their prediction, beside LightGBM, XGBoost, scikit-learn, its Intel extension
and YDF; and the peak memory of boosting beside LightGBM's.
"""

import multiprocessing
import resource
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import tree

import tree_peers  # before winze, for the reason given there
import winze
from harness import Bench, case, main
from tables import Split, generated, real

REAL_TABLES = ["adult", "california_housing", "covertype", "polish_bankruptcy"]


def fits(data: Split, models: dict[str, Any]) -> dict[str, Callable[[], Any]]:
    return {name: partial(model.fit, data.X, data.y) for name, model in models.items()}


def boosting_fit(bench: Bench, data: Split, rounds: int = 100) -> None:
    bench.compare(
        f"({rounds} rounds)", quality=data.quality, **fits(data, tree_peers.boosters(data, bench.threads, rounds))
    )


def forest_fit(bench: Bench, data: Split, trees: int = 100, slow_peers: bool = False) -> None:
    data = data.coded()
    models = tree_peers.forests(data, bench.threads, trees, slow_peers or bench.full)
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
    models = tree_peers.boosters(data, bench.threads)
    if tree_peers.installed("ydf"):
        shape = {"growing_strategy": "BEST_FIRST_GLOBAL", "max_num_nodes": 31, "max_depth": -1, "min_examples": 20}
        rounds = {"num_trees": 100, "early_stopping": "NONE", "validation_ratio": 0.0}
        models["ydf"] = tree_peers.Ydf("GradientBoostedTreesLearner", data, bench.threads, **shape, **rounds)
    predict(bench, data, models, sizes)


def forest_predict(bench: Bench, data: Split) -> None:
    predict(bench, data, tree_peers.forests(data, bench.threads, 100, slow_peers=True), [1, 10_000])


def memory_of_fit(folder: Path, name: str, threads: int) -> float:
    """In a process of its own: megabytes by which the fit raises the peak, with the data and libraries loaded."""
    X, y = np.load(folder / "X.npy"), np.load(folder / "y.npy")
    model = tree_peers.boosters(Split(X, y, None, None, 2), threads, rounds=10)[name]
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
        for name in filter(tree_peers.installed, ["winze", "lightgbm"]):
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
