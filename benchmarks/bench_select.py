"""Column scores, the Lasso path, selection and linear models, against their usual libraries."""

import importlib.util
from collections.abc import Callable
from functools import partial
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn import feature_selection, linear_model, metrics
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import winze
from harness import Bench, case, main

SHAPES = {"small": (500, 20), "narrow": (10_000, 30), "wide": (500, 10_000), "long": (200_000, 50)}
RELEVANT = 8


def table(rows: int, columns: int, classes: int = 0, rho: float = 0.3) -> tuple[Any, Any]:
    """The first columns carry the signal; all share some noise."""
    rng = np.random.default_rng(0)
    X = np.sqrt(1 - rho) * rng.normal(size=(rows, columns)) + np.sqrt(rho) * rng.normal(size=(rows, 1))
    y = X[:, :RELEVANT] @ (np.linspace(2, 1, RELEVANT) * np.resize([1, -1], RELEVANT)) + 2 * rng.normal(size=rows)
    return X, np.digitize(y, np.quantile(y, np.linspace(0, 1, classes + 1)[1:-1])) if classes else y


def relevant_on_top(scores: Any) -> dict[str, float]:
    return {"relevant in the top 8": np.sum(np.argsort(-np.abs(scores))[:RELEVANT] < RELEVANT)}


def relevant_kept(selector: Any) -> dict[str, float]:
    return {"relevant kept": selector.support_[:RELEVANT].sum(), "others kept": selector.support_[RELEVANT:].sum()}


def each_auc(X: Any, y: Any) -> Any:
    areas = np.array([metrics.roc_auc_score(y, x) for x in X.T])
    return np.maximum(areas, 1 - areas)


def scores(method: str, classes: int, peer: Callable[..., Any], shape: tuple[int, int], bench: Bench) -> None:
    X, y = table(*shape, classes)
    if method == "mutual_info":
        peer = partial(peer, n_jobs=bench.threads)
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


def lasso_peers(X: Any, y: Any, alphas: Any, threads: int) -> dict[str, Callable[[], Any]]:
    """Each gives (columns, alphas) weights, asked for a relative duality gap of about 1e-6; ours is far below that."""
    energy = y @ y / len(y)

    def with_celer() -> Any:
        from celer import celer_path

        return celer_path(X, y, "lasso", alphas=alphas, tol=5e-7, max_iter=1000, prune=True)[1]

    def with_skglm() -> Any:
        from skglm import Lasso

        return Lasso(fit_intercept=False, tol=1e-7 * np.sqrt(energy), max_iter=1000).path(X, y, alphas)[1]

    def with_adelie() -> Any:
        import adelie

        options = {"lmda_path": alphas, "early_exit": False, "tol": 1e-14, "max_iters": 10**7, "n_threads": threads}
        if len(X) > X.shape[1]:  # its faster route on a long table
            gram = np.asfortranarray(X.T @ X / len(X))
            state = adelie.gaussian_cov(gram, X.T @ y / len(X), rdev_tol=0, progress_bar=False, **options)
        else:
            state = adelie.grpnet(X, adelie.glm.gaussian(y), intercept=False, progress_bar=False, **options)
        return state.betas.toarray().T

    peers = {"celer": with_celer, "skglm": with_skglm, "adelie": with_adelie}
    found = {name: peer for name, peer in peers.items() if importlib.util.find_spec(name)}
    return found | {"sklearn": lambda: linear_model.lasso_path(X, y, alphas=alphas, tol=5e-7, max_iter=10**5)[1]}


def lasso(shape: tuple[int, int], bench: Bench) -> None:
    X, y = table(*shape)
    X, y = np.asfortranarray((X - X.mean(0)) / X.std(0)), y - y.mean()
    alphas = winze.lasso_path(X, y).alphas

    def worst_gap(coefs: Any) -> dict[str, float]:
        residuals = y[:, None] - X @ coefs
        primal = (residuals**2).mean(0) / 2 + alphas * np.abs(coefs).sum(0)
        duals = residuals * np.minimum(1, alphas * len(y) / np.abs(X.T @ residuals).max(0))
        return {"relative gap": np.max(primal - (y @ duals - (duals**2).sum(0) / 2) / len(y)) / (y @ y / len(y) / 2)}

    peers = lasso_peers(X, y, alphas, bench.threads)
    for peer in lasso_peers(np.asfortranarray(X[:50, :10]), y[:50], alphas[::20], 1).values():
        peer()  # imports and compiles
    bench.compare(
        winze=lambda: winze.lasso_path(X, y, alphas=alphas, n_jobs=bench.threads).coefs, quality=worst_gap, **peers
    )


for name, shape in (SHAPES | {"square": (2000, 1000), "wide": (300, 3000), "very_wide": (500, 20_000)}).items():
    case(f"lasso_{name}", full=name in ("square", "very_wide"))(partial(lasso, shape))


def greedy(learner: str, classes: int, direction: str, shape: tuple[int, int], k: int, bench: Bench) -> None:
    X, y = table(*shape, classes)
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
        joblib.Parallel(bench.threads)(joblib.delayed(type)(peer) for _ in range(2 * bench.threads))  # starts them
        bench.compare(winze=lambda: ours.fit(X, y), sklearn=lambda: theirs.fit(X, y), quality=relevant_kept)


for name, shape in {"narrow": (2000, 15), "wide": (300, 150), "long": (50_000, 15)}.items():
    case(f"forward_ridge_{name}")(partial(greedy, "linear", 0, "forward", shape, 5))
    case(f"forward_logistic_{name}", full=name != "narrow")(partial(greedy, "linear", 2, "forward", shape, 5))
    case(f"forward_trees_{name}", full=name != "narrow")(partial(greedy, "boosting", 2, "forward", shape, 4))
case("backward_ridge")(partial(greedy, "linear", 0, "backward", (2000, 20), 8))
case("backward_logistic")(partial(greedy, "linear", 2, "backward", (2000, 20), 8))


def boruta(shape: tuple[int, int], bench: Bench) -> None:
    from boruta import BorutaPy

    X, y = table(*shape, 2, rho=0)
    forest = RandomForestClassifier(max_depth=5, n_jobs=bench.threads)
    bench.compare(
        winze=lambda: winze.FeatureSelector(method="boruta", n_jobs=bench.threads).fit(X, y),
        borutapy=lambda: BorutaPy(forest, n_estimators="auto", random_state=0).fit(X, y),
        quality=relevant_kept,
    )


for name, shape in {"narrow": (2000, 20), "wide": (500, 500), "long": (30_000, 20)}.items():
    case(f"boruta_{name}", full=name != "narrow")(partial(boruta, shape))


def default(shape: tuple[int, int], bench: Bench) -> None:
    X, y = table(*shape, 2, rho=0)
    bench.compare(winze=lambda: winze.FeatureSelector(n_jobs=bench.threads).fit(X, y), quality=relevant_kept)


for name, shape in SHAPES.items():
    case(f"default_{name}")(partial(default, shape))


@case("default_noise")
def _(bench: Bench) -> None:
    rng = np.random.default_rng(0)
    tables = [(rng.normal(size=(1000, 50)), rng.integers(2, size=1000)) for _ in range(200)]
    bench.compare(
        winze=lambda: [winze.FeatureSelector(n_jobs=bench.threads).fit(X, y).support_.any() for X, y in tables],
        quality=lambda any_kept: {"tables of 200 with any column kept": sum(any_kept)},
    )


@case("default_madelon")
def _(bench: Bench) -> None:
    X, y, _ = bench.table("madelon")

    def accuracy(columns: Any) -> float:
        forest = RandomForestClassifier(random_state=0, n_jobs=bench.threads).fit(X.loc[:1999, columns], y[:2000])
        return float(forest.score(X.loc[2000:, columns], y[2000:]))

    bench.compare(
        winze=lambda: winze.FeatureSelector(n_jobs=bench.threads).fit(X[:2000], y[:2000]).selected_,
        quality=lambda kept: {"kept": len(kept), "forest on them": accuracy(kept), "on all": accuracy(X.columns)},
    )


def linear(kind: str, classes: int, shape: tuple[int, int], bench: Bench, mixed: bool = False) -> None:
    X, y = table(shape[0] * 5 // 4, shape[1], classes)
    prepare = StandardScaler()
    if mixed:
        X = pd.DataFrame(np.where(np.random.default_rng(1).random(X.shape) < 0.05, np.nan, X)).add_prefix("c")
        X = X.assign(**{name: pd.qcut(X[name], 100, labels=False).astype("category") for name in ("c0", "c1", "c2")})
        numbers = make_pipeline(SimpleImputer(), prepare)
        prepare = make_column_transformer((OneHotEncoder(), ["c0", "c1", "c2"]), remainder=numbers)
    ours, theirs = {
        "ridge": (winze.LinearRegressor(), linear_model.Ridge()),
        "logistic": (winze.LinearClassifier(), linear_model.LogisticRegression(max_iter=1000)),
        "svm": (winze.LinearClassifier(loss="squared_hinge"), LinearSVC()),
    }[kind]
    ours.set_params(n_jobs=bench.threads)
    theirs = make_pipeline(prepare, theirs)
    fit, test = slice(shape[0]), slice(shape[0], None)
    bench.compare(
        "fit",
        winze=lambda: ours.fit(X[fit], y[fit]),
        sklearn=lambda: theirs.fit(X[fit], y[fit]),
        quality=lambda model: {"test score": model.score(X[test], y[test])},
    )
    if shape == SHAPES["small"]:
        bench.compare("one row", winze=lambda: ours.predict(X[:1]), sklearn=lambda: theirs.predict(X[:1]))


for name in ("small", "wide", "long"):
    case(f"ridge_{name}")(partial(linear, "ridge", 0, SHAPES[name]))
    case(f"logistic_{name}")(partial(linear, "logistic", 2, SHAPES[name]))
case("svm_narrow")(partial(linear, "svm", 2, SHAPES["narrow"]))
case("logistic_20_classes")(partial(linear, "logistic", 20, (20_000, 50)))
case("logistic_categories")(partial(linear, "logistic", 2, (50_000, 20), mixed=True))

if __name__ == "__main__":
    main()
