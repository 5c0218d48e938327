"""TreeSHAP, permutation importance and LIME beside their peers, on models of equal size; and flipped labels found.

--peer-python names a Python that has XGBoost 3.3 or later, shap and woodelf-explainer.
"""

import re
import sys
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

import shap_peers
import winze
from elsewhere import call_in
from harness import SEED, Bench, case, main
from tables import from_codes, real

TRAINING_ROWS = 10_000
SLOPES = 0.85 ** np.arange(20)


def make_table(rows: int, classes: int = 0, categories: int = 0, gaps: float = 0) -> tuple[Any, Any]:
    """20 columns of falling importance, with one product. With categories, X is a frame."""
    random = np.random.default_rng(SEED)
    X = random.normal(size=(rows, len(SLOPES)))
    y = X @ SLOPES + X[:, 0] * X[:, 1] + 0.5 * random.normal(size=rows)
    if classes:
        y = np.searchsorted(np.quantile(y, np.arange(1, classes) / classes), y)
    X[:, categories:][random.random((rows, len(SLOPES) - categories)) < gaps] = np.nan
    if not categories:
        return X, y
    X[:, :categories] = np.clip(np.round(3 * X[:, :categories]) + 6, 0, 12)
    return from_codes(X, list(range(categories))), y


def our_booster(
    bench: Bench, X: Any, y: Any, trees: int = 100, leaves: int | None = 31, depth: int | None = None
) -> Any:
    kind = winze.GradientBoostingClassifier if y.dtype.kind == "i" else winze.GradientBoostingRegressor
    return kind(
        n_estimators=trees,
        max_leaf_nodes=leaves,
        max_depth=depth,
        min_samples_leaf=1,
        early_stopping=False,
        n_jobs=bench.threads,
    ).fit(X, y)


def their_booster(bench: Bench, X: Any, y: Any) -> Any:
    import lightgbm

    kind = lightgbm.LGBMClassifier if y.dtype.kind == "i" else lightgbm.LGBMRegressor
    return kind(n_estimators=100, num_leaves=31, min_child_samples=1, n_jobs=bench.threads, verbose=-1).fit(X, y)


def compare_shap(
    bench: Bench,
    counts: list[int],
    trees: int,
    leaves: int | None = None,
    depth: int | None = None,
    forest: bool = False,
    **table: Any,
) -> None:
    X, y = make_table(max(TRAINING_ROWS, *counts), **table)
    y = y[:TRAINING_ROWS]
    if forest:
        model = winze.RandomForestRegressor(n_estimators=trees, max_leaf_nodes=leaves, n_jobs=bench.threads).fit(
            X[:TRAINING_ROWS], y
        )
    else:
        model = our_booster(bench, X[:TRAINING_ROWS], y, trees, leaves, depth)
    grown = trees * (table["classes"] if table.get("classes", 0) > 2 else 1)
    size = sum(len(re.findall(r"^ *add ", model.to_text(tree=tree), re.MULTILINE)) for tree in range(grown))
    shape = {"trees": trees, "leaves": leaves, "depth": depth, "forest": forest}
    described = (np.asarray(X, dtype=float), y, table.get("categories", 0), shape, counts)
    peers = call_in(bench.peer_python or sys.executable, shap_peers.time_peers, bench, *described)
    for count, timed in zip(counts, peers, strict=True):
        rows = X[:count]
        raw = getattr(model, "decision_function", model.predict)(rows)
        winze.shap_values(model, rows[:1])  # the peers' explainers are made beforehand too
        bench.compare(
            f"{count:,} row{'s' * (count > 1)}",
            winze=lambda rows=rows: winze.shap_values(model, rows, n_jobs=bench.threads),
            quality=lambda found, raw=raw: {
                "leaves": size,
                "sum error": np.abs(found.values.sum(axis=1) + found.base_values - raw).max(),
            },
            timed=timed,
        )


@case("shap_31_leaves")
def _(bench: Bench) -> None:
    compare_shap(bench, [1, 500, 100_000], trees=100, leaves=31, classes=2)


@case("shap_depth_3")
def _(bench: Bench) -> None:
    compare_shap(bench, [1, 500, 100_000], trees=100, depth=3)


@case("shap_depth_6", full=True)
def _(bench: Bench) -> None:
    compare_shap(bench, [1, 500, 100_000], trees=100, depth=6)


@case("shap_1000_trees")
def _(bench: Bench) -> None:
    compare_shap(bench, [1, 8], trees=1000, leaves=31)


@case("shap_forest")
def _(bench: Bench) -> None:
    compare_shap(bench, [1, 500], trees=10, leaves=2000, forest=True)


@case("shap_categories_and_gaps")
def _(bench: Bench) -> None:
    compare_shap(bench, [1, 5000], trees=100, leaves=31, categories=5, gaps=0.1)


@case("shap_10_classes")
def _(bench: Bench) -> None:
    compare_shap(bench, [1, 500], trees=20, leaves=31, classes=10)


def compare_permutation(bench: Bench, counts: list[int], **table: Any) -> None:
    from sklearn.inspection import permutation_importance

    X, y = make_table(TRAINING_ROWS + max(counts), **table)
    ours, theirs = (fit(bench, X[:TRAINING_ROWS], y[:TRAINING_ROWS]) for fit in (our_booster, their_booster))
    scoring = "neg_log_loss" if y.dtype.kind == "i" else "neg_mean_squared_error"
    for count in counts:
        new = X[TRAINING_ROWS:][:count], y[TRAINING_ROWS:][:count]
        bench.compare(
            f"{count:,} rows",
            winze=lambda new=new: winze.permutation_importance(ours, *new, n_repeats=5, n_jobs=bench.threads),
            sklearn_lightgbm=lambda new=new: permutation_importance(
                theirs, *new, n_repeats=5, scoring=scoring, random_state=0
            ),
            quality=lambda found: {"rank correlation with the truth": spearmanr(found.importances_mean, SLOPES)[0]},
        )


@case("permutation")
def _(bench: Bench) -> None:
    compare_permutation(bench, [500, 20_000], classes=2)


@case("permutation_categories_and_gaps")
def _(bench: Bench) -> None:
    compare_permutation(bench, [5000], categories=5, gaps=0.1)


@case("permutation_10_classes")
def _(bench: Bench) -> None:
    compare_permutation(bench, [1000], classes=10)


def compare_lime(bench: Bench, slopes: bool, **table: Any) -> None:
    """lime's explainer is made beforehand; winze reads the background in every call."""
    from lime.lime_tabular import LimeTabularExplainer

    X, y = make_table(TRAINING_ROWS, **table)
    X = np.asarray(X, dtype=float)
    coded = list(range(table.get("categories", 0)))
    frame = make_table(TRAINING_ROWS, **table)[0]
    ours, theirs = our_booster(bench, frame, y), their_booster(bench, X, y)
    explainer = LimeTabularExplainer(
        X,
        mode="classification" if "classes" in table else "regression",
        categorical_features=coded,
        discretize_continuous=not slopes,
        sample_around_instance=slopes,
        random_state=0,
    )
    predict = getattr(theirs, "predict_proba", theirs.predict)
    options = {"description": "columns", "neighbours": "noise", "noise": 1} if slopes else {}
    row = frame[:1]
    bench.compare(
        winze=lambda: winze.lime(ours, frame, row, n_samples=5000, n_jobs=bench.threads, **options),
        lime_lightgbm=lambda: explainer.explain_instance(X[0], predict, num_samples=5000, top_labels=1),
        quality=lambda found: {"surrogate R2": np.ravel(found.score)[0]},
    )


@case("lime_bins")
def _(bench: Bench) -> None:
    compare_lime(bench, slopes=False, classes=2)


@case("lime_slopes")
def _(bench: Bench) -> None:
    compare_lime(bench, slopes=True)


@case("lime_categories")
def _(bench: Bench) -> None:
    compare_lime(bench, slopes=False, categories=5)


@case("lime_10_classes")
def _(bench: Bench) -> None:
    compare_lime(bench, slopes=False, classes=10)


@case("flipped_labels")
def _(bench: Bench) -> None:
    data = real(bench, "magic")
    X, y = pd.concat([data.X, data.X_test]), np.r_[data.y, data.y_test]
    flipped = np.random.default_rng(SEED).permutation(len(y)) < 0.05 * len(y)
    labels = (y == y[0]) ^ flipped

    def quality(found: Any) -> dict[str, float]:
        listed = flipped[found.mislabelled]
        return {
            "AUC": roc_auc_score(flipped, -found.values),
            "precision": listed.mean(),
            "recall": listed.sum() / flipped.sum(),
        }

    for name, kind in (("forest", winze.RandomForestClassifier), ("boosting", winze.GradientBoostingClassifier)):
        bench.compare(
            name, winze=lambda kind=kind: winze.row_values(kind(), X, labels, n_jobs=bench.threads), quality=quality
        )


if __name__ == "__main__":
    main()
