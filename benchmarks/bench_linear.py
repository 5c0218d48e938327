"""The Lasso path and linear models, beside adelie, celer, skglm and scikit-learn."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn import linear_model
from sklearn.compose import make_column_transformer
from sklearn.ensemble import BaggingClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import lasso_peers
import winze
from elsewhere import call_in, python_of
from harness import SEED, Bench, case, main
from tables import SHAPES, linear_signal


def lasso(shape: tuple[int, int], bench: Bench) -> None:
    X, y = linear_signal(*shape)
    X, y = np.asfortranarray((X - X.mean(0)) / X.std(0)), y - y.mean()
    alphas = winze.lasso_path(X, y).alphas
    peers = {"celer": lasso_peers.with_celer, "skglm": lasso_peers.with_skglm, "sklearn": lasso_peers.with_sklearn}
    for peer in peers.values():
        peer(np.asfortranarray(X[:50, :10]), y[:50], alphas[::20])  # imports and compiles
    bench.compare(
        winze=lambda: winze.lasso_path(X, y, alphas=alphas, n_jobs=bench.threads).coefs,
        quality=partial(lasso_peers.worst_gap, X, y, alphas),
        timed=call_in(python_of("adelie"), lasso_peers.time_adelie, bench, X, y, alphas),
        **{name: partial(peer, X, y, alphas) for name, peer in peers.items()},
    )


for name, shape in (SHAPES | {"square": (2000, 1000), "wide": (300, 3000), "very_wide": (500, 20_000)}).items():
    case(f"lasso_path_{name}", full=name in ("square", "very_wide"))(partial(lasso, shape))


def linear(kind: str, classes: int, shape: tuple[int, int], bench: Bench, mixed: bool = False) -> None:
    X, y = linear_signal(shape[0] * 5 // 4, shape[1], classes)
    prepare = StandardScaler()
    if mixed:
        X = pd.DataFrame(np.where(np.random.default_rng(SEED + 1).random(X.shape) < 0.05, np.nan, X)).add_prefix("c")
        X = X.assign(**{name: pd.qcut(X[name], 100, labels=False).astype("category") for name in ("c0", "c1", "c2")})
        numbers = make_pipeline(SimpleImputer(), prepare)
        prepare = make_column_transformer((OneHotEncoder(), ["c0", "c1", "c2"]), remainder=numbers)
    ours, theirs = {
        "ridge": (winze.LinearRegressor(), linear_model.Ridge()),
        "lasso": (winze.LinearRegressor(penalty="l1", alpha=0.05), linear_model.Lasso(0.05)),
        "bagging": (
            winze.BaggingClassifier(winze.LinearClassifier(), n_estimators=20),
            BaggingClassifier(linear_model.LogisticRegression(), 20, random_state=0),
        ),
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
for name in ("small", "long"):
    case(f"svm_{name}")(partial(linear, "svm", 2, SHAPES[name]))
    case(f"lasso_fit_{name}")(partial(linear, "lasso", 0, SHAPES[name]))
case("bagging_logistic")(partial(linear, "bagging", 2, SHAPES["narrow"]))
case("logistic_20_classes")(partial(linear, "logistic", 20, (20_000, 50)))
case("logistic_categories")(partial(linear, "logistic", 2, (50_000, 20), mixed=True))

if __name__ == "__main__":
    main()
