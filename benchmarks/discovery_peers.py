"""OpenFE, autofeat and TabPrep with their defaults, on one thread. Each runs in an environment of its own.

A peer takes the training and test frames, the target and the number of classes (0 for regression). It searches, and
returns a call that makes the new columns of both frames.
"""

import importlib
import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from tables import as_codes, from_codes

Maker = Callable[[], list[pd.DataFrame]]


def openfe(train: pd.DataFrame, test: pd.DataFrame, y: Any, classes: int) -> Maker:
    """It ranks all that it finds; the first 30 are kept."""
    from openfe import OpenFE, transform

    task = "classification" if classes else "regression"
    ranked = OpenFE().fit(train.copy(), pd.DataFrame({"y": y}), task=task, n_jobs=1, verbose=False)
    return lambda: [both.iloc[:, train.shape[1] :] for both in transform(train, test, ranked[:30], n_jobs=1)]


def autofeat(train: pd.DataFrame, test: pd.DataFrame, y: Any, classes: int) -> Maker:
    """It refuses gaps, so they are filled; and categories would only add indicators, so they are left out."""
    from autofeat import AutoFeatClassifier, AutoFeatRegressor

    medians = train.select_dtypes("number").median()
    frames = [frame[medians.index].fillna(medians) for frame in (train, test)]
    np.random.seed(0)
    finder = (AutoFeatClassifier if classes else AutoFeatRegressor)().fit(frames[0], y)
    return lambda: [finder.transform(frame)[finder.new_feat_cols_] for frame in frames]


def tabprep(train: pd.DataFrame, test: pd.DataFrame, y: Any, classes: int) -> Maker:
    """The generators and sizes that AutoGluon 1.6 puts before LightGBM in its default portfolio."""
    from autogluon.features import generators as g

    shared = {"target_type": {0: "regression", 2: "binary"}.get(classes, "multiclass"), "verbosity": 0}
    crosses = g.CategoricalInteractionFeatureGenerator(max_new_feats=500, passthrough=True, **shared)
    families = [
        g.GroupByFeatureGenerator(max_features=100, **shared),
        g.RandomSubsetFeatureCompressionGenerator(n_subsets=50, **shared),
        g.ArithmeticFeatureGenerator(max_new_feats=2000, **shared),
        [[crosses], g.OOFTargetEncodingFeatureGenerator(**shared)],
    ]
    stages = [families, [g.SpearmanFeatureSelector(max_features=2000, **shared)]]
    finder = g.BulkFeatureGenerator(
        stages, remove_unused_features="false_recursive", post_drop_duplicates=True, verbosity=0
    )
    found = finder.fit_transform(train, pd.Series(y))  # its target means are out of fold only here
    return lambda: [found, finder.transform(test)]


PEERS = {"openfe": openfe, "autofeat": autofeat, "tabprep": tabprep}
MODULES = {"tabprep": "autogluon.features.generators"}


def search(peer: str, values: Any, coded: list[int], y: Any, classes: int) -> tuple[float, Any, list[int]]:
    """The first len(y) rows train. Gives the search's CPU seconds, and the new columns in the form of the old."""
    importlib.import_module(MODULES.get(peer, peer))  # untimed
    frame = from_codes(values, coded)
    with threadpool_limits(1):
        start = sum(os.times()[:4])  # with child processes
        make = PEERS[peer](frame[: len(y)], frame[len(y) :], y, classes)
        seconds = sum(os.times()[:4]) - start
        new = pd.concat(make(), ignore_index=True)
    if new.shape[1] == 0:
        return seconds, np.empty((len(values), 0)), []
    return seconds, *as_codes(new.astype(dict.fromkeys(new.select_dtypes(exclude="number").columns, "category")))
