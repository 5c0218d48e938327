"""Column selection as a scikit-learn transformer."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.feature_selection import SelectorMixin

from . import _core
from ._columns import as_array, is_pandas
from ._datasets import classes_in
from ._parameters.selection import SelectionParameters
from ._ranking import ranking_from, settings_and_splits
from ._reports import LaterText, ReportableEstimator
from ._tables import as_frame, column_name, columns_at, labels_of, to_native

_NOT_SETTINGS = ("task", "estimator", "n_jobs")


class FeatureSelector(SelectorMixin, SelectionParameters, ReportableEstimator):
    """Keeps the columns that matter. By default it needs no `k`, sees combinations, and may keep none.

    `transform` gives the kept columns in the order seen in `fit`: as a frame for a frame, else as an array.

    Attributes
    ----------
    support_ : ndarray of bool
        Whether each column is kept.
    selected_ : list of str
        The kept columns' names, best first.
    scores_ : ndarray
    pvalues_ : ndarray or None
    ranking_ : Ranking
        The scores with their order, adjusted p-values and details.
    steps_ : list of (str, float)
        The column that each step of forward or backward added or removed, and the cross-validated metric after it.
    n_iter_ : int
        Those steps, or the rounds of boruta; otherwise 1.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, time: Any = None) -> "FeatureSelector":
        """No fold parts the rows of one of the `groups`, or trains on a later `time` than it tests on."""
        data = self._read_dataset(X, y, task=self._task(), sample_weight=sample_weight, groups=groups, time=time)
        options = {name: getattr(self, name) for name in self._get_param_names() if name not in _NOT_SETTINGS}
        settings, splits = settings_and_splits(options, data, X, y, groups)
        learner_settings: dict[str, Any] = {}
        foreign = None
        if _is_native(self.estimator):
            settings["learner"] = self.estimator._learner
            learner_settings = self.estimator._learner_settings()
        elif self.estimator is not None:
            foreign = _fit_and_predict(self.estimator, X, y, data)
            if self.scoring is None and data.target.is_classification and not hasattr(self.estimator, "predict_proba"):
                settings["scoring"] = "accuracy"
        selection = _core.select_columns(data, settings, splits, learner_settings, foreign, self.n_jobs)

        self.ranking_ = ranking_from(selection.ranking, data)
        names = self.ranking_.names
        self.scores_ = self.ranking_.scores
        self.pvalues_ = self.ranking_.p_values
        self.support_ = np.isin(np.arange(len(names)), selection.kept)
        self.selected_ = [names[j] for j in selection.kept]
        self.steps_ = [(names[j], value) for j, value in selection.steps()]
        self.n_iter_ = max(selection.rounds, len(self.steps_))
        self._summary = selection.text()
        self._html = LaterText(_core.selection_page, selection, data.target.name)
        self._remember_columns(names, X)
        return self

    def transform(self, X: Any) -> Any:
        """Of a frame, only the kept columns must be there."""
        positions = self.get_support(indices=True).tolist()
        kept = [self._columns.names[j] for j in positions]
        self._read_table(X, kept, used=())  # refuses what lacks a column
        if not kept:
            warnings.warn("No features were selected: no column passed the rule.", UserWarning, stacklevel=3)
        frame = as_frame(X)
        if frame is not None:
            position = {column_name(label): j for j, label in enumerate(labels_of(frame))}
            if all(name in position for name in kept):
                positions = [position[name] for name in kept]
        return _columns_of(X, positions)

    def summary(self) -> str:
        """What the command line prints."""
        self._check_fitted()
        return self._summary

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> NDArray[np.bool_]:
        self._check_fitted()
        return self.support_

    def _task(self) -> str:
        if self.task != "auto" or self.estimator is None:
            return self.task
        if not hasattr(self.estimator, "fit"):
            raise ValueError(f"estimator must be a scikit-learn estimator; got {self.estimator!r}")
        if is_classifier(self.estimator):
            return "classification"
        return "regression" if is_regressor(self.estimator) else "auto"


def _is_native(estimator: Any) -> bool:
    """Whether it is one of our learners on the raw columns, which the engine can fit without Python."""
    return (
        type(estimator).__module__.startswith("winze.")
        and hasattr(estimator, "_learner_settings")
        and estimator.features is None
        and estimator.discover is False
    )


def _columns_of(X: Any, positions: list[int]) -> Any:
    frame = as_frame(X)
    if frame is None:
        return as_array(X)[:, positions]
    return to_native(columns_at(frame, positions))


def _rows_of(X: Any, rows: NDArray[Any]) -> Any:
    frame = as_frame(X)
    if frame is None:
        return X[rows]
    return frame.take(rows) if is_pandas(frame, "DataFrame") else to_native(frame[rows.astype(np.int64), :])


def _fit_and_predict(
    estimator: Any, X: Any, y: Any, data: _core.Dataset
) -> Callable[[Sequence[int], NDArray[Any], NDArray[Any]], NDArray[np.float64]]:
    """The estimator as the engine calls it: rows are those of `data`, and a classifier gives each class a column."""
    source_rows, weights, target = data.source_rows(), data.weights(), data.y()
    classes = classes_in(y, data) if data.target.is_classification else None
    if classes is not None:
        target = classes[target.astype(np.intp)]

    def call(columns: Sequence[int], train: NDArray[Any], test: NDArray[Any]) -> NDArray[np.float64]:
        narrow = _columns_of(X, list(columns))
        extra = {"sample_weight": weights[train]} if len(weights) else {}
        model = clone(estimator).fit(_rows_of(narrow, source_rows[train]), target[train], **extra)
        unseen = _rows_of(narrow, source_rows[test])
        if classes is None:
            predictions = np.reshape(model.predict(unseen), (len(test), -1))
        elif hasattr(model, "predict_proba"):
            predictions = model.predict_proba(unseen) @ np.equal.outer(model.classes_, classes)
        else:
            predictions = np.equal.outer(model.predict(unseen), classes)
        return np.ascontiguousarray(predictions, dtype=np.float64)

    return call
