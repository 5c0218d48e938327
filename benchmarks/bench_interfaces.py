"""Each job through NumPy, pandas, Polars and the command, on small, long, wide, mixed and many-class tables.

A ratio is against the slowest of winze's three Python inputs. A peer gets what suits it best: a NumPy array, with
categories coded and gaps filled beforehand. Beside the command it is also charged for starting Python, importing
scikit-learn and reading the CSV file with Polars.
"""

import importlib
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn import ensemble, feature_selection, inspection, linear_model, metrics, neighbors, tree
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import tree_peers  # before winze, for the reason given there
import winze
from harness import Bench, case, main
from tables import Split, generated

SHAPES = {
    "small": partial(generated, 500, tested=2_000),
    "long": partial(generated, 30_000, tested=2_000),
    "wide": partial(generated, 300, columns=2_000, tested=300),
    "mixed": partial(generated, 10_000, mixed=True, tested=2_000),
    "20_classes": partial(generated, 5_000, 20, tested=2_000),
}
TREES = 20
Job = Callable[[str], Any]  # takes the name of an input


class Interfaces:
    """One table in every form."""

    def __init__(self, bench: Bench, data: Split, folder: Path) -> None:
        self.bench, self.y, self.y_test, self.folder = bench, data.y, data.y_test, folder
        forms = {"NumPy": data} if isinstance(data.X, np.ndarray) else {}
        forms |= {"pandas": data.framed(), "Polars": data.framed().changed(pl.from_pandas)}
        forms["peer"] = data.coded().changed(np.nan_to_num)
        self.X = {name: form.X for name, form in forms.items()}
        self.X_test = {name: form.X_test for name, form in forms.items()}
        self.first_row = {name: X[:1] for name, X in self.X.items()}
        self.inputs = [name for name in forms if name != "peer"]
        self.csv = folder / "data.csv"
        self.X["Polars"].with_columns(y=data.y).write_csv(self.csv, float_precision=6)
        start = [sys.executable, "-c", f"import sklearn.ensemble, polars; polars.read_csv({str(self.csv)!r})"]
        self.peer_start = bench.time({"": lambda: subprocess.check_call(start)})[""].seconds

    def command(self, *words: object) -> None:
        line = ["winze", *map(str, words), "--quiet", "--threads", str(self.bench.threads)]
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL, cwd=self.folder)

    def compare(
        self, label: str, ours: Job | None, peers: dict[str, Any], words: tuple[object, ...] = (), quality: Any = None
    ) -> None:
        calls = {f"winze, {name}": partial(ours, name) for name in self.inputs} if ours else {}
        timings = self.bench.time(calls | peers, quality)
        if ours:
            self.bench.record(label, timings)
        if words:
            scripts = {name: replace(timings[name], seconds=timings[name].seconds + self.peer_start) for name in peers}
            self.bench.compare(f"{label}, command", winze=lambda: self.command(*words), timed=scripts)


def learners(data: Split, threads: int) -> dict[str, tuple[Any, dict[str, Any]]]:
    """For each learner of the command, its estimator and its peers."""
    boosting, forest = (
        tree_peers.boosters(data, threads, TREES),
        tree_peers.forests(data, threads, TREES, slow_peers=False),
    )
    bagging = {"n_estimators": TREES, "n_jobs": threads}

    def scaled(model: Any) -> dict[str, Any]:
        return {"scikit-learn": make_pipeline(StandardScaler(), model)}

    return {
        "list": (winze.DecisionListClassifier(), {}),  # RIPPER is in bench_lists.py
        "tree": (winze.DecisionTreeClassifier(), {"scikit-learn": tree.DecisionTreeClassifier()}),
        "bagging": (winze.BaggingClassifier(**bagging), {"scikit-learn": ensemble.BaggingClassifier(**bagging)}),
        "forest": (forest.pop("winze"), forest),
        "adaboost": (
            winze.AdaBoostClassifier(n_estimators=TREES),
            {"scikit-learn": ensemble.AdaBoostClassifier(n_estimators=TREES)},
        ),
        "boosting": (boosting.pop("winze"), boosting),
        "linear": (winze.LinearClassifier(), scaled(linear_model.LogisticRegression(max_iter=1000))),
        "prototype": (winze.NearestPrototypeClassifier(), scaled(neighbors.NearestCentroid())),
    }


def train_and_predict(on: Interfaces, learner: str, estimator: Any, peers: dict[str, Any]) -> dict[str, Any]:
    """Returns winze's fitted model for each input. The peers are fitted in place."""
    ours = {name: clone(estimator).set_params(n_jobs=on.bench.threads) for name in on.inputs}
    tested = {id(model): on.X_test[name] for name, model in ours.items()}
    flags = ["--n-estimators", TREES] if hasattr(estimator, "n_estimators") else []
    flags += ["--no-early-stopping"] if learner == "boosting" else []
    on.compare(
        f"train {learner}",
        lambda name: ours[name].fit(on.X[name], on.y),
        {name: partial(peer.fit, on.X["peer"], on.y) for name, peer in peers.items()},
        ("train", on.csv, "--target", "y", "--learner", learner, *flags, "-o", f"{learner}.json"),
        lambda model: {"accuracy": np.mean(model.predict(tested.get(id(model), on.X_test["peer"])) == on.y_test)},
    )
    for label, rows in {"predict": on.X, "predict one row": on.first_row}.items():
        on.compare(
            f"{label} {learner}",
            lambda name, rows=rows: ours[name].predict_proba(rows[name]),
            {name: partial(peer.predict_proba, rows["peer"]) for name, peer in peers.items()},
            ("predict", f"{learner}.json", on.csv, "-o", "out.csv") if rows is on.X else (),
        )
    return ours


def rank_and_select(on: Interfaces) -> None:
    threads, X = on.bench.threads, on.X["peer"]
    peers = {
        "f": partial(feature_selection.f_classif, X, on.y),
        "mutual_info": partial(feature_selection.mutual_info_classif, X, on.y, n_jobs=threads),
    }
    for method in ("f", "mutual_info", "auto"):
        on.compare(
            f"rank {method}",
            lambda name, method=method: winze.score_features(on.X[name], on.y, method, n_jobs=threads),
            {"scikit-learn": peers[method]} if method in peers else {},
            ("rank", on.csv, "--target", "y", "--method", method),
        )
    on.compare(
        "select",
        lambda name: winze.FeatureSelector(method="f", k=10, n_jobs=threads).fit_transform(on.X[name], on.y),
        {"scikit-learn": lambda: feature_selection.SelectKBest(k=10).fit_transform(X, on.y)},
        ("select", on.csv, "--target", "y", "--method", "f", "--k", 10, "-o", "out.csv"),
    )


def explain(on: Interfaces, ours: dict[str, Any], xgboost: Any) -> None:
    """The TreeSHAP of newer XGBoosts is in bench_explain.py."""
    threads, X, words = on.bench.threads, on.X["peer"], ("explain", "boosting.json", on.csv, "--method")
    lime = importlib.import_module("lime.lime_tabular").LimeTabularExplainer
    matrix = importlib.import_module("xgboost").DMatrix
    on.compare(
        "shap",
        lambda name: winze.shap_values(ours[name], on.X[name], n_jobs=threads),
        {"xgboost": lambda: xgboost.get_booster().predict(matrix(X), pred_contribs=True)},
        (*words, "shap"),
    )
    on.compare(
        "permutation",
        lambda name: winze.permutation_importance(ours[name], on.X[name], on.y, n_repeats=1, n_jobs=threads),
        {"scikit-learn": lambda: inspection.permutation_importance(xgboost, X, on.y, n_repeats=1)},
        (*words, "permutation", "--n-repeats", 1),
    )
    on.compare(
        "lime",
        lambda name: winze.lime(ours[name], on.X[name], on.first_row[name], n_samples=1000, n_jobs=threads),
        {"lime": lambda: lime(X).explain_instance(X[0], xgboost.predict_proba, num_samples=1000)},
        (*words, "lime", "--row", 0, "--n-samples", 1000),
    )
    on.compare(
        "row values",
        lambda name: winze.row_values(clone(ours[name]), on.X[name], on.y, n_jobs=threads),
        {},
        (*words, "row_values"),
    )
    scores = {"scikit-learn": lambda: metrics.classification_report(on.y, xgboost.predict(X))}
    on.compare("evaluate", None, scores, ("evaluate", "boosting.json", on.csv))
    on.compare("show", None, {}, ("show", "boosting.json"))
    for language in ("sql", "c"):
        on.compare(f"export {language}", None, {}, ("export", "boosting.json", "--to", language))


def discover(on: Interfaces) -> None:
    """Its peers are in bench_lift.py and bench_discover.py."""
    finders = {name: winze.FeatureDiscoverer(n_jobs=on.bench.threads) for name in on.inputs}
    words = ("discover", on.csv, "--target", "y", "-o", "recipe.json", "--report", "report.html")
    on.compare("discover", lambda name: finders[name].fit(on.X[name], on.y), {}, words)
    words = ("transform", "recipe.json", on.csv, "-o", "out.csv")
    on.compare("transform", lambda name: finders[name].transform(on.X[name]), {}, words)


def sweep(make: Callable[[], Split], bench: Bench) -> None:
    bench.budget /= 4  # there are hundreds of contestants
    with tempfile.TemporaryDirectory() as folder:
        on = Interfaces(bench, make(), Path(folder))
        for learner, (estimator, peers) in learners(make(), bench.threads).items():
            ours = train_and_predict(on, learner, estimator, peers)
            if learner == "boosting":
                explain(on, ours, peers["xgboost"])
        rank_and_select(on)
        discover(on)


for shape, source in SHAPES.items():
    case(f"interfaces_{shape}")(partial(sweep, source))

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
