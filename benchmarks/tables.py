"""The tables that the benchmarks share: generated ones, and real ones from --data."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification, make_friedman1

from harness import SEED, Bench, Skip

SHAPES = {"small": (500, 20), "narrow": (10_000, 30), "wide": (500, 10_000), "long": (200_000, 50)}
RELEVANT = 8


@dataclass
class Split:
    X: Any
    y: Any
    X_test: Any
    y_test: Any
    classes: int  # 0 for regression

    @classmethod
    def at(cls, rows: int, X: Any, y: Any, classes: int) -> "Split":
        return cls(X[:rows], y[:rows], X[rows:], y[rows:], classes)

    def of(self, module: Any, name: str) -> Any:
        return getattr(module, name + ("Classifier" if self.classes else "Regressor"))

    def predict(self, model: Any, X: Any) -> Any:
        return model.predict_proba(X) if self.classes else model.predict(X)

    def score(self, predictions: Any) -> dict[str, float]:
        """The loss comes first."""
        if not self.classes:
            return {"squared error": np.mean((predictions - self.y_test) ** 2)}
        own = predictions[np.arange(len(self.y_test)), self.y_test].astype(float)
        return {
            "log loss": -np.mean(np.log(own.clip(1e-15, 1))),
            "Brier": np.mean(np.sum((predictions - np.eye(self.classes)[self.y_test]) ** 2, axis=1)),
        }

    def quality(self, model: Any) -> dict[str, float]:
        return self.score(self.predict(model, self.X_test))

    def changed(self, change: Any) -> "Split":
        return Split(change(self.X), self.y, change(self.X_test), self.y_test, self.classes)

    def coded(self) -> "Split":
        """With categories as their codes, where a peer takes only numbers."""
        return self if isinstance(self.X, np.ndarray) else self.changed(lambda frame: as_codes(frame)[0])

    def framed(self) -> "Split":
        return self.changed(lambda X: pd.DataFrame(X).add_prefix("x")) if isinstance(self.X, np.ndarray) else self


def as_codes(frame: pd.DataFrame) -> tuple[Any, list[int]]:
    """The values, and which columns hold a category's codes."""
    coded = [j for j, dtype in enumerate(frame.dtypes) if dtype == "category"]
    return np.column_stack([c.cat.codes if c.dtype == "category" else c for _, c in frame.items()]).astype(float), coded


def from_codes(values: Any, coded: list[int]) -> pd.DataFrame:
    frame = pd.DataFrame(values).add_prefix("x")
    names = frame.columns[coded]
    return frame.astype(dict.fromkeys(names, int)).astype(dict.fromkeys(names, "category"))


@cache
def generated(rows: int, classes: int = 2, *, columns: int = 28, mixed: bool = False, tested: int = 50_000) -> Split:
    """`mixed` makes six columns categories, and leaves a tenth of the values in eight others out."""
    total = rows + tested
    if classes:
        shape = {"n_informative": 14, "n_classes": classes, "n_clusters_per_class": max(1, 16 // classes)}
        X, y = make_classification(total, columns, flip_y=0.05, random_state=SEED, **shape)
    else:
        X, y = make_friedman1(total, columns, noise=1, random_state=SEED)
    if mixed:
        rng = np.random.default_rng(SEED)
        X[:, -8:][rng.random((total, 8)) < 0.1] = np.nan
        X = pd.DataFrame(X).add_prefix("x")
        for name, levels in zip(X.columns, [3, 5, 8, 20, 50, 200], strict=False):
            names = np.char.add("level", rng.permutation(levels).astype(str))
            X[name] = pd.Categorical(names[pd.qcut(X[name], levels, labels=False)])
    return Split.at(rows, X, y, classes)


def linear_signal(rows: int, columns: int, classes: int = 0, rho: float = 0.3) -> tuple[Any, Any]:
    """The first RELEVANT columns carry the signal; all share some noise."""
    rng = np.random.default_rng(SEED)
    X = np.sqrt(1 - rho) * rng.normal(size=(rows, columns)) + np.sqrt(rho) * rng.normal(size=(rows, 1))
    y = X[:, :RELEVANT] @ (np.linspace(2, 1, RELEVANT) * np.resize([1, -1], RELEVANT)) + 2 * rng.normal(size=rows)
    return X, np.digitize(y, np.quantile(y, np.linspace(0, 1, classes + 1)[1:-1])) if classes else y


def manifest(bench: Bench) -> dict[str, Any]:
    if bench.data is None:
        raise Skip("needs --data")
    return {entry["name"]: entry for entry in json.loads((bench.data / "manifest.json").read_text("utf-8"))}


def real(bench: Bench, name: str, rows: int = 10_000) -> Split:
    """Shuffled, with text as categories and plain column names. Two thirds train, but no more than `rows`."""
    if (entry := manifest(bench).get(name)) is None:
        raise Skip(f"--data has no table {name}")
    frame = pd.read_csv(bench.data / entry["file"]).drop(columns=entry.get("drop", []))
    frame = frame.dropna(subset=entry["target"]).sample(frac=1, random_state=SEED).reset_index(drop=True)
    target = frame.pop(entry["target"])
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number").columns, "category"))
    frame.columns = [f"x{j}" for j in range(frame.shape[1])]
    y = target.to_numpy(float) if entry["task"] == "regression" else pd.factorize(target, sort=True)[0]
    return Split.at(min(rows, len(y) * 2 // 3), frame, y, 0 if entry["task"] == "regression" else int(y.max()) + 1)
