"""Decision lists, linear models, one-row latency, start-up, dataframe input, saved files and the command."""

import pickle
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble, linear_model, svm
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_breast_cancer, load_digits, make_classification, make_regression
from sklearn.impute import SimpleImputer
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import winze
from harness import Bench, case, main


def classes(rows: int, count: int = 2, columns: int = 20) -> tuple[pd.DataFrame, Any]:
    X, y = make_classification(rows, columns, n_informative=10, n_classes=count, flip_y=0.03, random_state=0)
    return pd.DataFrame(X).add_prefix("x"), y


def mixed(rows: int) -> tuple[pd.DataFrame, Any]:
    """Fourteen numbers, some with gaps, and six categories."""
    X, y = classes(rows)
    rng = np.random.default_rng(0)
    for name in X.columns[:6]:
        X[name] = pd.qcut(X[name], 12, labels=list(rng.permutation(list("abcdefghijkl")))).cat.as_unordered()
    for name in X.columns[6:10]:
        X.loc[rng.random(rows) < 0.1, name] = np.nan
    return X, y


def split(X: Any, y: Any) -> list[Any]:
    return train_test_split(X, y, test_size=0.3, random_state=0)


def compare_lists(bench: Bench, label: str, X: pd.DataFrame, y: Any) -> None:
    import wittgenstein

    # RIPPER covers one class, and takes categories as objects.
    y = np.asarray(y == pd.Series(y).value_counts().idxmin()).astype(int)
    X, X_test, y, y_test = split(X.astype(dict.fromkeys(X.select_dtypes("category"), object)), y)
    X, X_test = X.reset_index(drop=True), X_test.reset_index(drop=True)

    def ripper() -> Any:
        model = wittgenstein.RIPPER(random_state=0)
        model.fit(X, y, pos_class=1)
        return model

    def quality(model: Any) -> dict[str, float]:
        rules = len(model.rules_) - 1 if hasattr(model, "rules_") else len(model.ruleset_.rules)
        return {"accuracy": np.mean(model.predict(X_test) == y_test), "rules": rules}

    ours = winze.DecisionListClassifier(n_jobs=bench.threads)
    bench.compare(label, winze=lambda: ours.fit(X, y), wittgenstein=ripper, quality=quality)


@case("list_small")
def _(bench: Bench) -> None:
    compare_lists(bench, "breast cancer", *load_breast_cancer(return_X_y=True, as_frame=True))


@case("list_generated")
def _(bench: Bench) -> None:
    compare_lists(bench, "10k rows", *classes(14_300))
    compare_lists(bench, "3k rows, categories and gaps", *mixed(4_300))


@case("list_real")
def _(bench: Bench) -> None:
    for name in ("adult", "magic", "telco_churn", "credit_default"):
        X, y, _ = bench.table(name)
        rows = None if bench.full else 14_300
        compare_lists(bench, name, X[:rows], y[:rows])


def time_list(bench: Bench, label: str, X: Any, y: Any) -> None:
    X, X_test, y, y_test = split(X, y)
    bench.compare(
        label,
        winze=lambda: winze.DecisionListClassifier(n_jobs=bench.threads).fit(X, y),
        quality=lambda model: {"accuracy": model.score(X_test, y_test), "rules": len(model.rules_) - 1},
    )


@case("list_alone")
def _(bench: Bench) -> None:
    """RIPPER has two classes only, and is too slow for a million rows."""
    time_list(bench, "10 classes", *load_digits(return_X_y=True))
    time_list(bench, "1M rows", *classes(1_430_000))


def prepared(model: Any, X: pd.DataFrame) -> Any:
    """The peer behind the preparation that winze does inside, with no step that this table does not need."""
    if X.select_dtypes("category").empty:
        return make_pipeline(StandardScaler(), model)
    numbers = (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number"))
    levels = (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_include="category"))
    return make_pipeline(make_column_transformer(numbers, levels), model)


def compare_linear(bench: Bench, label: str, data: tuple[Any, Any], ours: Any, peer: Any, quality: Any) -> None:
    X, X_test, y, y_test = split(*data)
    ours, peer = ours.set_params(n_jobs=bench.threads), prepared(peer, X)
    bench.compare(
        label,
        winze=lambda: ours.fit(X, y),
        sklearn=lambda: peer.fit(X, y),
        quality=lambda model: quality(model, X_test, y_test),
    )


def class_loss(model: Any, X: Any, y: Any) -> dict[str, float]:
    return {"log loss": log_loss(y, model.predict_proba(X))}


@case("linear_classes")
def _(bench: Bench) -> None:
    tables = {"500 rows": classes(715), "200k rows": classes(286_000, columns=50), "categories, gaps": mixed(71_500)}
    for label, data in (tables | {"10 classes": classes(71_500, 10)}).items():
        peer = linear_model.LogisticRegression(max_iter=1000)
        compare_linear(bench, f"logistic, {label}", data, winze.LinearClassifier(), peer, class_loss)
    for label in ("500 rows", "200k rows"):
        ours = winze.LinearClassifier(loss="squared_hinge")
        compare_linear(
            bench, f"SVM, {label}", tables[label], ours, svm.LinearSVC(), lambda m, X, y: {"accuracy": m.score(X, y)}
        )


@case("linear_regression")
def _(bench: Bench) -> None:
    def quality(model: Any, X: Any, y: Any) -> dict[str, float]:
        return {"squared error": mean_squared_error(y, model.predict(X))}

    for label, rows in {"500 rows": 715, "200k rows": 286_000}.items():
        X, y = make_regression(rows, 50, noise=20, random_state=0)
        data = pd.DataFrame(X).add_prefix("x"), y
        compare_linear(bench, f"ridge, {label}", data, winze.LinearRegressor(), linear_model.Ridge(), quality)
        lasso = winze.LinearRegressor(penalty="l1", alpha=0.5)
        compare_linear(bench, f"Lasso, {label}", data, lasso, linear_model.Lasso(0.5), quality)


@case("bagging_linear")
def _(bench: Bench) -> None:
    ours = winze.BaggingClassifier(winze.LinearClassifier(), n_estimators=20)
    peer = ensemble.BaggingClassifier(linear_model.LogisticRegression(), 20, n_jobs=bench.threads, random_state=0)
    compare_linear(bench, "10k rows", classes(14_300), ours, peer, class_loss)


def boosters(bench: Bench, X: Any, y: Any, trees: int = 100) -> dict[str, Any]:
    import lightgbm
    import xgboost

    shared = {"n_estimators": trees, "learning_rate": 0.1, "n_jobs": bench.threads}
    leaves = {"max_leaves": 31, "max_depth": 0, "grow_policy": "lossguide"}
    return {
        "winze": winze.GradientBoostingClassifier(early_stopping=False, **shared).fit(X, y),
        "lightgbm": lightgbm.LGBMClassifier(verbose=-1, **shared).fit(X, y),
        "xgboost": xgboost.XGBClassifier(enable_categorical=True, **leaves, **shared).fit(X, y),
    }


def compare_predictions(bench: Bench, label: str, models: dict[str, Any], rows: Any) -> None:
    """LightGBM's Booster is the peer, since its estimator only adds checks."""
    calls = {name: model.predict_proba for name, model in models.items()}
    booster = models["lightgbm"].booster_
    calls["lightgbm"] = lambda rows: booster.predict(rows, num_threads=bench.threads)
    bench.compare(label, **{name: lambda call=call: call(rows) for name, call in calls.items()})


@case("input")
def _(bench: Bench) -> None:
    import polars as pl

    X, y = classes(100_000)
    models = boosters(bench, X[:5_000], y[:5_000])
    for size, rows in {"one row": X[:1], "100k rows": X}.items():
        for library, given in {"NumPy": rows.to_numpy(), "pandas": rows, "Polars": pl.from_pandas(rows)}.items():
            compare_predictions(bench, f"{library}, {size}", models, given)
    X, y = mixed(100_000)
    models = boosters(bench, X[:5_000], y[:5_000])
    for size, rows in {"one row": X[:1], "100k rows": X}.items():
        compare_predictions(bench, f"pandas with categories, {size}", models, rows)
    X, y = classes(100, columns=10_000)
    compare_predictions(bench, "pandas, 100 rows of 10,000 columns", boosters(bench, X, y, trees=3), X)


@case("pickle")
def _(bench: Bench) -> None:
    X, y = classes(10_000)
    models = boosters(bench, X, y, trees=300)
    forests = {
        "winze": winze.RandomForestClassifier(n_jobs=bench.threads).fit(X, y),
        "sklearn": ensemble.RandomForestClassifier(n_jobs=bench.threads).fit(X, y),
    }
    for label, fitted in {"booster": models, "forest": forests}.items():
        calls = {name: lambda model=model: pickle.loads(pickle.dumps(model)) for name, model in fitted.items()}
        bench.compare(f"{label}, there and back", **calls, quality=lambda m: {"MB": len(pickle.dumps(m)) / 1e6})


def run(*words: Any) -> None:
    subprocess.run(list(map(str, words)), check=True, capture_output=True)


@case("start_up")
def _(bench: Bench) -> None:
    classes_in = {"winze": "GradientBoostingClassifier", "lightgbm": "LGBMClassifier", "xgboost": "XGBClassifier"}
    for label, code in {"import": "import {0}", "import an estimator": "from {0} import {1}"}.items():
        lines = {name: code.format(name, estimator) for name, estimator in classes_in.items()}
        bench.compare(label, **{name: lambda c=line: run(sys.executable, "-c", c) for name, line in lines.items()})
    bench.compare("winze --version", winze=lambda: run("winze", "--version"))


LIGHTGBM_TRAIN = """
import sys, lightgbm
options = dict(objective="binary", header=True, label_column="name:y", num_threads=int(sys.argv[3]), verbose=-1)
lightgbm.train(options, lightgbm.Dataset(sys.argv[1]), 100).save_model(sys.argv[2])
"""
LIGHTGBM_PREDICT = """
import sys, lightgbm, polars
rows = polars.read_csv(sys.argv[1]).drop("y").to_numpy()
p = lightgbm.Booster(model_file=sys.argv[2]).predict(rows, num_threads=int(sys.argv[3]))
polars.DataFrame({"prediction": p > 0.5, "probability_0": 1 - p, "probability_1": p}).write_csv(sys.argv[4])
"""


def compare_commands(bench: Bench, label: str, rows: int) -> None:
    X, y = classes(rows)
    with tempfile.TemporaryDirectory() as folder:
        data, ours, theirs, out = (Path(folder, name) for name in ("data.csv", "w.json", "l.txt", "out.csv"))
        X.round(5).assign(y=y).to_csv(data, index=False)
        threads = ("--threads", bench.threads)
        train = ("train", data, "--target", "y", "--n-estimators", 100, "--no-early-stopping", "-o", ours)
        bench.compare(
            f"train, {label}",
            winze=lambda: run("winze", *train, *threads),
            lightgbm=lambda: run(sys.executable, "-c", LIGHTGBM_TRAIN, data, theirs, bench.threads),
        )
        bench.compare(
            f"predict, {label}",
            winze=lambda: run("winze", "predict", ours, data, "-o", out, *threads),
            lightgbm=lambda: run(sys.executable, "-c", LIGHTGBM_PREDICT, data, theirs, bench.threads, out),
            quality=lambda _: {"training log loss": log_loss(y, pd.read_csv(out).probability_1)},
        )


@case("command")
def _(bench: Bench) -> None:
    """From a CSV file to a model file, and back to a CSV file. The peer is a Python script, imports included."""
    compare_commands(bench, "500 rows", 500)
    compare_commands(bench, "200k rows", 200_000)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
