"""Each job through NumPy, pandas, Polars and the command, on small, long, wide, mixed and many-class tables.

A peer gets the same input; where that has categories and gaps, it codes and fills them in the quickest way first. One
that takes long is timed on the first kind of input alone. Beside the command it is also charged for starting Python,
importing scikit-learn and reading the CSV file with Polars.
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
from harness import Bench, case, main, start_workers
from tables import Split, as_codes, generated

SHAPES = {
    "small": partial(generated, 500, tested=2_000),
    "long": partial(generated, 30_000, tested=2_000),
    "wide": partial(generated, 300, columns=2_000, tested=300),
    "mixed": partial(generated, 10_000, mixed=True, tested=2_000),
    "20_classes": partial(generated, 5_000, 20, tested=2_000),
}
TREES = 20
SLOW_SECONDS = 0.05
Job = Callable[[str], Any]  # takes the name of an input


def as_numbers(X: Any) -> Any:
    if isinstance(X, pl.DataFrame):
        return X.with_columns(pl.col(pl.Categorical).to_physical()).fill_null(0).to_numpy()
    return np.nan_to_num(as_codes(X)[0], copy=False)


class Interfaces:
    """One table in every form."""

    def __init__(self, bench: Bench, data: Split, folder: Path) -> None:
        self.bench, self.y, self.folder, self.csv = bench, data.y, folder, folder / "data.csv"
        self.is_mixed = not isinstance(data.X, np.ndarray)
        self.forms = {} if self.is_mixed else {"NumPy": data}
        self.forms |= {"pandas": data.framed(), "Polars": data.framed().changed(pl.from_pandas)}
        self.first = next(iter(self.forms))
        self.forms["Polars"].X.with_columns(y=data.y).write_csv(self.csv, float_precision=6)
        start = [sys.executable, "-c", f"import sklearn.ensemble, polars; polars.read_csv({str(self.csv)!r})"]
        self.peer_start = bench.time({"": lambda: subprocess.check_call(start)})[""].seconds

    def ours(self, call: Callable[[Any], Any], rows: int | None = None) -> Job:
        """`call` on the training table in the form asked for, or on its first `rows`."""
        tables = {form: data.X if rows is None else data.X[:rows] for form, data in self.forms.items()}
        return lambda form: call(tables[form])

    def for_peer(self, X: Any) -> Any:
        return as_numbers(X) if self.is_mixed else X

    def theirs(self, call: Callable[[Any], Any], rows: int | None = None) -> Job:
        return self.ours(lambda X: call(self.for_peer(X)), rows)

    def command(self, *words: object) -> None:
        line = ["winze", *map(str, words), "--quiet", "--threads", str(self.bench.threads)]
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL, cwd=self.folder)

    def compare(
        self, label: str, ours: Job | None, peers: dict[str, Job], words: tuple[object, ...] = (), quality: Any = None
    ) -> None:
        first = self.bench.time({name: partial(peer, self.first) for name, peer in peers.items()}, quality)
        for form in self.forms if ours else ():
            again = [name for name in peers if first[name].seconds < SLOW_SECONDS]
            calls = {"winze": partial(ours, form)} | {name: partial(peers[name], form) for name in again}
            self.bench.record(f"{label}, {form}", first | self.bench.time(calls, quality))
        if words:
            scripts = {name: replace(peer, seconds=peer.seconds + self.peer_start) for name, peer in first.items()}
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


def train_and_predict(on: Interfaces, learner: str, ours: Any, peers: dict[str, Any]) -> None:
    """Leaves every model fitted."""

    def fit(model: Any, prepare: Callable[[Any], Any], form: str) -> Callable[[], float]:
        data = on.forms[form]
        model.fit(prepare(data.X), on.y)
        return lambda: model.score(prepare(data.X_test), data.y_test)

    flags = ["--n-estimators", TREES] if hasattr(ours, "n_estimators") else []
    flags += ["--no-early-stopping"] if learner == "boosting" else []
    on.compare(
        f"train {learner}",
        partial(fit, ours.set_params(n_jobs=on.bench.threads), lambda X: X),
        {name: partial(fit, peer, on.for_peer) for name, peer in peers.items()},
        ("train", on.csv, "--target", "y", "--learner", learner, *flags, "-o", f"{learner}.json"),
        lambda score: {"accuracy": score()},
    )
    ours.fit(on.forms["pandas"].X, on.y)
    for peer in peers.values():
        peer.fit(on.for_peer(on.forms[on.first].X), on.y)
    for label, rows in {"predict": None, "predict one row": 1}.items():
        on.compare(
            f"{label} {learner}",
            on.ours(ours.predict_proba, rows),
            {name: on.theirs(peer.predict_proba, rows) for name, peer in peers.items()},
            () if rows else ("predict", f"{learner}.json", on.csv, "-o", "out.csv"),
        )


def rank_and_select(on: Interfaces) -> None:
    threads = on.bench.threads
    scores = {} if on.is_mixed else {"f": feature_selection.f_classif}  # it takes no category
    scores["mutual_info"] = partial(feature_selection.mutual_info_classif, n_jobs=threads)
    for method in (*scores, "auto"):
        on.compare(
            f"rank {method}",
            on.ours(partial(winze.score_features, y=on.y, method=method, n_jobs=threads)),
            {"scikit-learn": on.theirs(partial(scores[method], y=on.y))} if method in scores else {},
            ("rank", on.csv, "--target", "y", "--method", method),
        )
    method = next(iter(scores))
    ours, theirs = (
        winze.FeatureSelector(method=method, k=10, n_jobs=threads),
        feature_selection.SelectKBest(scores[method]),
    )
    on.compare(
        "select",
        on.ours(partial(ours.fit_transform, y=on.y)),
        {"scikit-learn": on.theirs(partial(theirs.fit_transform, y=on.y))},
        ("select", on.csv, "--target", "y", "--method", method, "--k", 10, "-o", "out.csv"),
    )


def explain(on: Interfaces, ours: Any, xgboost: Any) -> None:
    """The TreeSHAP of newer XGBoosts is in bench_explain.py."""
    threads, words = on.bench.threads, ("explain", "boosting.json", on.csv, "--method")
    explainer = importlib.import_module("lime.lime_tabular").LimeTabularExplainer
    matrix = importlib.import_module("xgboost").DMatrix

    def their_shap(X: Any) -> Any:
        return xgboost.get_booster().predict(matrix(X), pred_contribs=True, validate_features=False)

    def their_lime(X: Any) -> Any:
        X = np.asarray(X)
        return explainer(X).explain_instance(X[0], xgboost.predict_proba, num_samples=1000)

    def their_permutation(X: Any) -> Any:
        return inspection.permutation_importance(xgboost, X, on.y, n_repeats=1)

    on.compare(
        "shap",
        on.ours(partial(winze.shap_values, ours, n_jobs=threads)),
        {"xgboost": on.theirs(their_shap)},
        (*words, "shap"),
    )
    on.compare(
        "permutation",
        on.ours(partial(winze.permutation_importance, ours, y=on.y, n_repeats=1, n_jobs=threads)),
        {"scikit-learn": on.theirs(their_permutation)},
        (*words, "permutation", "--n-repeats", 1),
    )
    on.compare(
        "lime",
        on.ours(lambda X: winze.lime(ours, X, X[:1], n_samples=1000, n_jobs=threads)),
        {"lime": on.theirs(their_lime)},
        (*words, "lime", "--row", 0, "--n-samples", 1000),
    )
    row_values = partial(winze.row_values, clone(ours), y=on.y, n_jobs=threads)
    on.compare("row values", on.ours(row_values), {}, (*words, "row_values"))
    scores = on.theirs(lambda X: metrics.classification_report(on.y, xgboost.predict(X)))
    on.compare("evaluate", None, {"scikit-learn": scores}, ("evaluate", "boosting.json", on.csv))
    on.compare("show", None, {}, ("show", "boosting.json"))
    for language in ("sql", "c"):
        on.compare(f"export {language}", None, {}, ("export", "boosting.json", "--to", language))


def discover(on: Interfaces) -> None:
    """Its peers are in bench_lift.py and bench_discover.py."""
    finder = winze.FeatureDiscoverer(n_jobs=on.bench.threads)
    words = ("discover", on.csv, "--target", "y", "-o", "recipe.json", "--report", "report.html")
    on.compare("discover", on.ours(partial(finder.fit, y=on.y)), {}, words)
    on.compare("transform", on.ours(finder.transform), {}, ("transform", "recipe.json", on.csv, "-o", "out.csv"))


def sweep(make: Callable[[], Split], bench: Bench) -> None:
    start_workers(bench.threads)
    bench.budget /= 8  # there are hundreds of contestants
    with tempfile.TemporaryDirectory() as folder:
        on = Interfaces(bench, make(), Path(folder))
        for learner, (ours, peers) in learners(make(), bench.threads).items():
            train_and_predict(on, learner, ours, peers)
            if learner == "boosting":
                explain(on, ours, peers["xgboost"])
        rank_and_select(on)
        discover(on)


for shape, source in SHAPES.items():
    case(f"interfaces_{shape}")(partial(sweep, source))

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
