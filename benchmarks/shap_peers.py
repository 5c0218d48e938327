"""Times the TreeSHAP peers. XGBoost's fast TreeSHAP came in 3.3, which may need a newer Python than winze has."""

import importlib.util
from typing import Any

import numpy as np
import pandas as pd
import shap
import xgboost
from threadpoolctl import threadpool_limits

from harness import Bench, Timing
from tables import from_codes


def fit_peer(X: pd.DataFrame, y: Any, shape: dict[str, Any], threads: int) -> Any:
    size = {"max_depth": shape["depth"] or 0, "max_leaves": shape["leaves"] or 0, "min_child_weight": 1e-3}
    common = {"n_estimators": shape["trees"], "grow_policy": "lossguide", "n_jobs": threads, "enable_categorical": True}
    if shape["forest"]:
        common |= {"n_estimators": 1, "num_parallel_tree": shape["trees"], "subsample": 0.632, "reg_lambda": 0}
    kind = xgboost.XGBClassifier if y.dtype.kind == "i" else xgboost.XGBRegressor
    return kind(learning_rate=0.1, **common, **size).fit(X, y)


def contestants(model: Any, rows: pd.DataFrame, threads: int, slow_ones: bool) -> dict[str, Any]:
    """Explainers are made beforehand, and each peer gets the container that suits it best."""
    booster = model.get_booster()
    has_categories = any(dtype == "category" for dtype in rows.dtypes)
    given = rows if has_categories else np.ascontiguousarray(rows)

    def with_xgboost() -> Any:
        matrix = xgboost.DMatrix(given, enable_categorical=True, nthread=threads)
        return booster.predict(matrix, pred_contribs=True, validate_features=False)

    calls = {f"xgboost {xgboost.__version__}": with_xgboost}
    if has_categories:
        return calls
    if slow_ones:
        # Given an XGBoost model, shap calls XGBoost. This makes it run its own code on the same trees.
        explainer = shap.TreeExplainer(model)
        explainer.model.model_type = "internal"
        calls["shap"] = lambda: explainer.shap_values(given, check_additivity=False)
    if importlib.util.find_spec("woodelf") and getattr(model, "n_classes_", 2) == 2:
        from woodelf import WoodelfExplainer

        woodelf = WoodelfExplainer(model)
        woodelf.shap_values(rows.iloc[:1], verbose=False)
        calls["woodelf"] = lambda: woodelf.shap_values(rows, verbose=False)
    return calls


def time_peers(
    bench: Bench, values: Any, y: Any, categories: int, shape: dict[str, Any], counts: list[int]
) -> list[dict[str, Timing]]:
    """For each count of rows. The first len(y) rows train, and the first `categories` columns hold codes."""
    X = from_codes(values, list(range(categories)))
    with threadpool_limits(bench.threads):
        model = fit_peer(X.iloc[: len(y)], y, shape, bench.threads)
        leaves = sum(tree.count("leaf=") for tree in model.get_booster().get_dump())
        calls = [contestants(model, X.iloc[:count], bench.threads, bench.full or count <= 500) for count in counts]
        return [bench.time(peers, lambda _: {"leaves": leaves}) for peers in calls]
