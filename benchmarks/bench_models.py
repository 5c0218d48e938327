"""What surrounds a model: dataframe input, one-row latency, pickling, start-up and the command."""

import pickle
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
from sklearn import ensemble
from sklearn.metrics import log_loss

import tree_peers  # before winze, for the reason given there
import winze
from harness import Bench, case, main
from tables import Split, generated


def fitted(data: Split, models: dict[str, Any]) -> dict[str, Any]:
    return {name: model.fit(data.X, data.y) for name, model in models.items()}


def compare_predictions(bench: Bench, label: str, models: dict[str, Any], rows: Any) -> None:
    """LightGBM's Booster is the peer, since its estimator only adds checks."""
    calls = {name: model.predict_proba for name, model in models.items()}
    booster = models["lightgbm"].booster_
    calls["lightgbm"] = lambda rows: booster.predict(rows, num_threads=bench.threads)
    bench.compare(label, **{name: lambda call=call: call(rows) for name, call in calls.items()})


@case("input")
def _(bench: Bench) -> None:
    data = generated(5_000, tested=100_000).framed()
    models, X = fitted(data, tree_peers.boosters(data, bench.threads)), data.X_test
    for size, rows in {"one row": X[:1], "100k rows": X}.items():
        for library, given in {"NumPy": rows.to_numpy(), "pandas": rows, "Polars": pl.from_pandas(rows)}.items():
            compare_predictions(bench, f"{library}, {size}", models, given)
    data = generated(5_000, mixed=True, tested=100_000)
    models, X = fitted(data, tree_peers.boosters(data, bench.threads)), data.X_test
    for size, rows in {"one row": X[:1], "100k rows": X}.items():
        compare_predictions(bench, f"pandas with categories, {size}", models, rows)
    data = generated(100, columns=10_000, tested=100).framed()
    models = fitted(data, tree_peers.boosters(data, bench.threads, rounds=3))
    compare_predictions(bench, "pandas, 100 rows of 10,000 columns", models, data.X_test)


@case("pickle")
def _(bench: Bench) -> None:
    data = generated(10_000)
    forests = {
        "winze": winze.RandomForestClassifier(n_jobs=bench.threads),
        "sklearn": ensemble.RandomForestClassifier(n_jobs=bench.threads),
    }
    for label, models in {"booster": tree_peers.boosters(data, bench.threads, rounds=300), "forest": forests}.items():
        fitted(data, models)
        calls = {name: lambda model=model: pickle.loads(pickle.dumps(model)) for name, model in models.items()}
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
    table = generated(rows).framed()
    X, y = table.X, table.y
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
