"""Column scores and selection, against their usual libraries."""

from collections.abc import Callable
from functools import partial
from typing import Any

import joblib
import numpy as np
from sklearn import feature_selection, linear_model, metrics
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

import winze
from harness import SEED, Bench, case, main, start_workers
from tables import RELEVANT, SHAPES, linear_signal, real


def relevant_on_top(scores: Any) -> dict[str, float]:
    return {"relevant in the top 8": np.sum(np.argsort(-np.abs(scores))[:RELEVANT] < RELEVANT)}


def relevant_kept(selector: Any) -> dict[str, float]:
    return {"relevant kept": selector.support_[:RELEVANT].sum(), "others kept": selector.support_[RELEVANT:].sum()}


def each_auc(X: Any, y: Any) -> Any:
    areas = np.array([metrics.roc_auc_score(y, x) for x in X.T])
    return np.maximum(areas, 1 - areas)


def scores(method: str, classes: int, peer: Callable[..., Any], shape: tuple[int, int], bench: Bench) -> None:
    X, y = linear_signal(*shape, classes)
    if method == "mutual_info":
        peer = partial(peer, n_jobs=bench.threads)
        start_workers(bench.threads)
    bench.compare(
        winze=lambda: winze.score_features(X, y, method, n_jobs=bench.threads),
        sklearn=lambda: peer(X, y),
        quality=relevant_on_top,
    )


for name, shape in SHAPES.items():
    slow = name in ("wide", "long")
    case(f"pearson_{name}")(partial(scores, "pearson", 0, feature_selection.r_regression, shape))
    case(f"f_{name}")(partial(scores, "f", 2, lambda X, y: feature_selection.f_classif(X, y)[0], shape))
    case(f"roc_auc_{name}", full=name == "wide")(partial(scores, "roc_auc", 2, each_auc, shape))
    case(f"mutual_info_{name}", full=slow)(
        partial(scores, "mutual_info", 2, feature_selection.mutual_info_classif, shape)
    )
case("f_100_classes")(partial(scores, "f", 100, lambda X, y: feature_selection.f_classif(X, y)[0], (20_000, 100)))


def greedy(learner: str, classes: int, direction: str, shape: tuple[int, int], k: int, bench: Bench) -> None:
    X, y = linear_signal(*shape, classes)
    peer = linear_model.LogisticRegression() if classes else linear_model.Ridge()
    if learner == "boosting":  # the settings that ours uses
        leaves = int(np.clip(len(X) // 200, 4, 16))
        peer = HistGradientBoostingClassifier(
            max_iter=40,
            learning_rate=0.2,
            max_leaf_nodes=leaves,
            max_bins=63,
            l2_regularization=1,
            early_stopping=False,
        )
    scoring = "neg_log_loss" if classes else "neg_mean_squared_error"
    theirs = feature_selection.SequentialFeatureSelector(
        peer, n_features_to_select=k, direction=direction, scoring=scoring, n_jobs=bench.threads
    )
    ours = winze.FeatureSelector(method=direction, learner=learner, k=k, n_jobs=bench.threads)
    with joblib.parallel_config("loky", inner_max_num_threads=1):  # the peer's workers already fill the cores
        start_workers(bench.threads)
        bench.compare(winze=lambda: ours.fit(X, y), sklearn=lambda: theirs.fit(X, y), quality=relevant_kept)


for name, shape in {"narrow": (2000, 15), "wide": (300, 150), "long": (50_000, 15)}.items():
    case(f"forward_ridge_{name}")(partial(greedy, "linear", 0, "forward", shape, 5))
    case(f"forward_logistic_{name}", full=name != "narrow")(partial(greedy, "linear", 2, "forward", shape, 5))
    case(f"forward_trees_{name}", full=name != "narrow")(partial(greedy, "boosting", 2, "forward", shape, 4))
case("backward_ridge")(partial(greedy, "linear", 0, "backward", (2000, 20), 8))
case("backward_logistic")(partial(greedy, "linear", 2, "backward", (2000, 20), 8))


def boruta(shape: tuple[int, int], bench: Bench) -> None:
    from boruta import BorutaPy

    X, y = linear_signal(*shape, 2, rho=0)
    forest = RandomForestClassifier(max_depth=5, n_jobs=bench.threads)
    bench.compare(
        winze=lambda: winze.FeatureSelector(method="boruta", n_jobs=bench.threads).fit(X, y),
        borutapy=lambda: BorutaPy(forest, n_estimators="auto", random_state=0).fit(X, y),
        quality=relevant_kept,
    )


for name, shape in {"narrow": (2000, 20), "wide": (500, 500), "long": (30_000, 20)}.items():
    case(f"boruta_{name}", full=name != "narrow")(partial(boruta, shape))


def default(shape: tuple[int, int], bench: Bench) -> None:
    X, y = linear_signal(*shape, 2, rho=0)
    bench.compare(winze=lambda: winze.FeatureSelector(n_jobs=bench.threads).fit(X, y), quality=relevant_kept)


for name, shape in SHAPES.items():
    case(f"default_{name}")(partial(default, shape))


@case("default_noise")
def _(bench: Bench) -> None:
    rng = np.random.default_rng(SEED)
    tables = [(rng.normal(size=(1000, 50)), rng.integers(2, size=1000)) for _ in range(200)]
    bench.compare(
        winze=lambda: [winze.FeatureSelector(n_jobs=bench.threads).fit(X, y).support_.any() for X, y in tables],
        quality=lambda any_kept: {"tables of 200 with any column kept": sum(any_kept)},
    )


@case("default_madelon")
def _(bench: Bench) -> None:
    data = real(bench, "madelon")

    def accuracy(columns: Any) -> float:
        forest = RandomForestClassifier(random_state=0, n_jobs=bench.threads).fit(data.X[columns], data.y)
        return float(forest.score(data.X_test[columns], data.y_test))

    bench.compare(
        winze=lambda: winze.FeatureSelector(n_jobs=bench.threads).fit(data.X, data.y).selected_,
        quality=lambda kept: {"kept": len(kept), "forest on them": accuracy(kept), "on all": accuracy(data.X.columns)},
    )


if __name__ == "__main__":
    main()
