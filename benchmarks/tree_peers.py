"""Boosters and forests of winze and its peers, with like settings. A peer that is absent is left out."""

import importlib
import importlib.util
from typing import Any

import numpy as np
from sklearn import ensemble

# The Intel extension needs a newer oneTBB than a build against the system's would load, so it must come first.
if importlib.util.find_spec("sklearnex") is not None:
    importlib.import_module("sklearnex")

import winze
from tables import Split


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
