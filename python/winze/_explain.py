"""Explanations of winze's models and of any other."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from sklearn.base import is_classifier, is_regressor

from . import _core, _foreign
from ._columns import as_array, is_pandas, label_text
from ._core import Table
from ._datasets import classes_in, read_dataset
from ._explanations import ImpurityImportance, LimeExplanations, PermutationImportance, RowValues, ShapValues
from ._models import ModelEstimator
from ._settings import RandomState, settings_from
from ._tables import KnownColumns, as_frame, column_name, read_table

ColumnGroups = Mapping[Any, Iterable[Any]] | Iterable[Iterable[Any]] | None

# Each with the fit that it was made for. Kept outside the estimator, which explaining must not change.
_shap_explainers: WeakKeyDictionary[ModelEstimator, tuple[_core.Trained, _core.ShapExplainer]] = WeakKeyDictionary()


def permutation_importance(
    model: Any,
    X: Any,
    y: Any,
    n_repeats: int = 5,
    *,
    scoring: str | None = None,
    column_groups: ColumnGroups = None,
    positive: Any = None,
    max_samples: int | float = 1.0,
    sample_weight: Any = None,
    groups: Any = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> PermutationImportance:
    """How much worse `model` scores when each column is shuffled. Give it rows that the model has not seen.

    `model` is any fitted estimator, or a function from rows to values, labels or probabilities. `scoring` names a
    metric: by default log loss or squared error, and accuracy for a model that gives only labels. `column_groups` are
    shuffled as one: lists of names or positions, or a dict of such lists. Rows that share one of the `groups` count as
    one in the interval.
    """
    if scoring is not None and not isinstance(scoring, str):
        raise TypeError(f"scoring must be the name of a metric; got {scoring!r}")
    scoring = scoring or None
    if isinstance(model, ModelEstimator):
        data = model._read_scored(X, y, sample_weight=sample_weight, groups=groups)
        trained = model._trained
    else:
        table = read_table(X)
        foreign = _foreign.declared(model, X) or _foreign.probed(model, X, table, read_dataset(table, y))
        task = "classification" if foreign.classes else "regression"
        data = read_dataset(table, y, task=task, sample_weight=sample_weight, groups=groups)
        trained, n_jobs = foreign.as_model([table], data.target.name), 1
        scoring = scoring or ("accuracy" if foreign.gives_labels else None)
    settings = settings_from(
        {
            "n_repeats": n_repeats,
            "scoring": scoring,
            "positive": _label(positive),
            "max_samples": max_samples,
            "random_state": random_state,
        }
    )
    parts = _named_groups(column_groups, trained)
    return PermutationImportance(_core.permutation_importance(trained, data, settings, parts, n_jobs))


def impurity_importance(
    model: Any,
    X: Any = None,
    y: Any = None,
    *,
    classic: bool = False,
    sample_weight: Any = None,
    groups: Any = None,
    time: Any = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> ImpurityImportance:
    """The impurity that each column's splits remove from rows that the trees have not seen.

    If `X` holds the training rows, a forest is judged out of bag and any other model is fitted again in folds.
    `classic=True` needs no data, and gives the sum on the training rows, which favours many-valued noise.
    """
    _require_ours(model, "impurity_importance")
    if classic:
        return ImpurityImportance(_core.classic_impurity_importance(model._trained))
    if X is None:
        raise ValueError("impurity_importance needs X and y to judge the splits on, or classic=True")
    data = model._read_scored(X, y, sample_weight=sample_weight, groups=groups, time=time)
    settings = settings_from({"random_state": random_state})
    return ImpurityImportance(_core.impurity_importance(model._trained, data, settings, n_jobs))


def shap_values(model: Any, X: Any, *, n_jobs: int | None = None) -> ShapValues:
    """Exact TreeSHAP values of a winze tree, forest or booster, for each row and column of `X`."""
    _require_ours(model, "shap_values")
    table = model._read_table(_as_rows(X))
    trained, explainer = _shap_explainers.get(model, (None, None))
    if explainer is None or trained is not model._trained:
        explainer = _core.ShapExplainer(model._trained, n_jobs)
        _shap_explainers[model] = model._trained, explainer
    return ShapValues(explainer.explain(table, n_jobs))


def lime(
    model: Any,
    X_background: Any,
    rows: Any,
    n_samples: int = 5000,
    *,
    n_features: int | None = 10,
    description: str = "bins",
    neighbours: str = "switch",
    column_groups: ColumnGroups = None,
    n_bins: int = 4,
    noise: float = 0.5,
    kernel_width: float | None = None,
    label: Any = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> LimeExplanations:
    """For each of `rows`, a sparse linear model of what `model` does around it.

    `model` is any fitted estimator, or a function of the rows. `rows` are one row, a table of them, or row numbers in
    `X_background`. Numbers are described by their "bins" or as "columns"; neighbours are made by a "switch" to
    background values or by "noise". Columns with noise give slopes. `column_groups` are switched as one.
    """
    ours = isinstance(model, ModelEstimator)
    background = model._read_table(X_background) if ours else read_table(X_background)
    if background.rows == 0:
        raise ValueError("LIME needs at least one background row")
    numbers = _row_numbers(rows, X_background, background)
    if numbers is not None:
        table = _core.take_rows(background, numbers)
    elif ours:
        table = model._read_table(_as_rows(rows))
    else:
        table = KnownColumns(background.names).read(_as_rows(rows), "the background")
    if ours:
        trained = model._trained
    else:
        foreign = _foreign.declared(model, X_background) or _foreign.probed(model, X_background, background)
        trained, n_jobs = foreign.as_model([background, table]), 1
    settings = settings_from(
        {
            "n_samples": n_samples,
            "n_features": n_features,
            "description": description,
            "neighbours": neighbours,
            "n_bins": n_bins,
            "noise": noise,
            "kernel_width": kernel_width,
            "label": _label(label),
            "random_state": random_state,
        }
    )
    explanation = _core.lime(trained, background, table, settings, _named_groups(column_groups, trained), n_jobs)
    explanation.row_numbers = numbers or []
    return LimeExplanations(explanation)


def row_values(
    model: Any,
    X: Any,
    y: Any,
    *,
    n_rounds: int = 3,
    sample_weight: Any = None,
    groups: Any = None,
    time: Any = None,
    random_state: RandomState = 0,
    n_jobs: int | None = None,
) -> RowValues:
    """How well each row's target is predicted out of bag, and which rows are probably mislabelled.

    `model` is a winze or scikit-learn estimator, fitted or not. Copies of it are fitted on bags of the rows.
    """
    settings = settings_from({"n_rounds": n_rounds, "random_state": random_state})
    if isinstance(model, ModelEstimator):
        table = model._read_table(X) if model.__sklearn_is_fitted__() else X
        data = read_dataset(table, y, task=model._task, sample_weight=sample_weight, groups=groups, time=time)
        plan = _core.settled_plan(model._trained) if model.__sklearn_is_fitted__() else model._plan()
        return RowValues(_core.row_values(plan, data, settings, n_jobs))
    if not (hasattr(model, "get_params") and (is_classifier(model) or is_regressor(model))):
        raise TypeError("row_values fits the model again, so it needs a winze or scikit-learn estimator")
    task = "classification" if is_classifier(model) else "regression"
    data = read_dataset(X, y, task=task, sample_weight=sample_weight, groups=groups, time=time)
    fit = _foreign.refitter(model, X, data, classes_in(y, data) if is_classifier(model) else None)
    return RowValues(_core.python_row_values(fit, data, settings))


def _require_ours(model: Any, function: str) -> None:
    if not isinstance(model, ModelEstimator):
        raise ValueError(
            f"{function} needs a winze model made of trees, not {type(model).__name__}; "
            "permutation_importance and lime take any model"
        )
    model._check_fitted()


def _label(label: Any) -> str | None:
    return None if label is None else label_text(label)


def _as_rows(rows: Any) -> Any:
    """A lone row becomes a table of one."""
    if is_pandas(rows, "Series"):
        return rows.to_frame().T
    if isinstance(rows, np.ndarray | list | tuple):
        array = as_array(rows)
        return array[np.newaxis] if array.ndim == 1 else array
    return rows


def _row_numbers(rows: Any, X: Any, background: Table) -> list[int] | None:
    """None where `rows` holds values."""
    if not isinstance(rows, Integral | range | np.ndarray | list | tuple):
        return None
    numbers = np.atleast_1d(as_array(rows))
    if numbers.ndim != 1 or numbers.dtype.kind not in "iu":
        return None
    outside = numbers[(numbers < 0) | (numbers >= background.rows)]
    if len(numbers) == background.width and not isinstance(rows, Integral | range):
        if len(outside) or (isinstance(rows, np.ndarray) and as_frame(X) is None and as_array(X).dtype.kind in "iu"):
            return None
        raise ValueError("rows could be row numbers or one row's values; give the rows themselves, as a 2-D table")
    if len(outside):
        raise ValueError(f"there is no row {outside[0]}: X_background has {background.rows}, counted from 0")
    return list(numbers.tolist())


def _named_groups(groups: ColumnGroups, trained: _core.Trained) -> list[tuple[str, list[str]]]:
    """A whole number is a position. A group without a name is called after its columns."""
    if groups is None:
        return []
    names = [column.name for column in trained.model.schema]

    def name_of(column: Any) -> str:
        if isinstance(column, Integral) and not 0 <= int(column) < len(names):
            raise ValueError(f"there is no column {column}: X has {len(names)}, counted from 0")
        return names[int(column)] if isinstance(column, Integral) else column_name(column)

    named = []
    for name, columns in groups.items() if isinstance(groups, Mapping) else ((None, group) for group in groups):
        if isinstance(columns, str) or not isinstance(columns, Iterable):
            raise ValueError(f"each of column_groups must be a list of columns; got {columns!r}")
        members = [name_of(column) for column in columns]
        named.append((" & ".join(members) if name is None else str(name), members))
    return named
