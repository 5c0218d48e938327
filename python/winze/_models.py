"""What the model estimators share."""

import os
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin

from . import _core
from ._dask import lazy_on_dask
from ._dask_sample import Sample, in_memory
from ._datasets import classes_in, classes_of, read_dataset
from ._export import Exportable
from ._reports import Path, Report, ReportableEstimator, publish
from ._settings import settings_from
from ._tables import read_table

if TYPE_CHECKING:
    from typing_extensions import Self


class ModelEstimator(Exportable, ReportableEstimator):
    """A learner of the engine, with an optional recipe in front of it."""

    features: Any
    discover: Any
    _learner: ClassVar[str]
    _task: ClassVar[str]
    _trained: _core.Trained

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        time: Any = None,
        sample_rows: int | None = None,
    ) -> "Self":
        """Rows with no target are left out. `groups` and `time` guide any split of the rows that fitting makes.

        Of a Dask DataFrame, a uniform sample of `sample_rows` is used, with a warning; by default a million rows, or
        fewer if the frame is wide.
        """
        given = Sample(X, y, sample_weight, groups, time)
        X, y, sample_weight, groups, time, note, total = in_memory(given, sample_rows, getattr(self, "random_state", 0))
        if note:
            warnings.warn(note, stacklevel=2)
        plan = self._plan()
        table = read_table(X)
        data = self._read_dataset(table, y, task=self._task, sample_weight=sample_weight, groups=groups, time=time)
        data.sampled_from = total
        self._note_target(y, data)
        self._adopt(_core.train(data, plan, self.n_jobs))
        self._note_details(data, table.rows)
        self._remember_columns(data.table.names, X)
        if plan.discovery is not None:
            self.discoverer_._warn_of_leaks()
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file that `winze.load` and the command read. An existing file is replaced whole or not at all."""
        self._check_fitted()
        self._trained.save(os.fspath(path), self.n_jobs)

    def to_text(self, *, tree: int | None = None, max_depth: int | None = None) -> str:
        """The rules, tree, weights or prototypes, with features as formulas. `tree` picks one of an ensemble."""
        body = self._model.text(settings_from({"tree": tree, "max_depth": max_depth}))
        return self._trained.summary() + body

    def report(self, path: Path | None = None, X: Any = None, y: Any = None, **roles: Any) -> Report:
        """The HTML report, which is also written to `path` if that is given.

        With `X` and `y`, and any of `fit`'s `sample_weight`, `groups` and `time`, it shows what the model relies on.
        """
        return publish(self._page(None if X is None else self._read_scored(X, y, **roles)), path)

    @property
    def feature_labels_(self) -> list[str]:
        """The columns that the learner saw: those of X, then the formula of each feature."""
        return self._model.column_labels()

    @property
    def discoverer_(self) -> Any:
        """The model's recipe as a fitted FeatureDiscoverer; None if it has none."""
        from . import FeatureDiscoverer

        recipe = self._model.recipe
        return None if recipe is None else FeatureDiscoverer._from_recipe(recipe)

    @property
    def _model(self) -> _core.Model:
        self._check_fitted()
        return self._trained.model

    def _exported(self) -> _core.Model:
        return self._model

    def _predict(self, X: Any) -> NDArray[np.float64]:
        table = self._read_table(X)
        return self._trained.model.predict(table, self.n_jobs)

    def _read_scored(self, X: Any, y: Any, **roles: Any) -> _core.Dataset:
        return read_dataset(self._read_table(X), y, task=self._task, **roles)

    def _page(self, data: _core.Dataset | None = None) -> str:
        self._check_fitted()
        return _core.model_page(self._trained, data, self.n_jobs)

    def _learner_settings(self) -> dict[str, Any]:
        return self._settings("features", "discover")

    def _plan(self) -> _core.Plan:
        if not isinstance(self.discover, bool | np.bool_ | Mapping):
            raise ValueError(f"discover must be True, False or a dict of options; got {self.discover!r}")
        discovery = settings_from(self.discover) if isinstance(self.discover, Mapping) else None
        if discovery is None and self.discover:
            discovery = {}
        recipe = None
        if self.features is not None:
            if discovery is not None:
                raise ValueError("give features or discover, not both")
            recipe, discovery = _recipe_or_discovery(self.features)
        return _core.Plan(self._learner, self._learner_settings(), recipe, discovery)

    def _note_target(self, y: Any, data: _core.Dataset) -> None:
        """Sets the attributes that depend on `y` alone."""

    def _note_details(self, data: _core.Dataset, rows: int) -> None:
        """Sets the attributes that a saved file does not hold. `rows` counts those left out of `data` too."""

    def _adopt(self, trained: _core.Trained) -> None:
        self._trained = trained
        figures = trained.figures()
        for name, kind in (("oob_score", float), ("ccp_alpha", float), ("n_iter", int)):
            if name in figures:
                setattr(self, f"{name}_", kind(figures[name]))

    @classmethod
    def _from_trained(cls, trained: _core.Trained, parameters: dict[str, Any]) -> "Self":
        estimator = cls(**parameters)
        estimator._adopt(trained)
        estimator._remember_columns([column.name for column in trained.model.schema])
        if trained.model.target.is_classification:
            estimator.classes_ = classes_of(trained.model.target)
        if trained.plan.discovery is not None:
            estimator.discover = trained.plan.discovery or True
        elif trained.model.recipe is not None:
            estimator.features = estimator.discoverer_
        return estimator


def _recipe_or_discovery(features: Any) -> tuple[_core.Recipe | None, dict[str, Any] | None]:
    from . import FeatureDiscoverer, load

    finder = load(features) if isinstance(features, str | os.PathLike) else features
    if not isinstance(finder, FeatureDiscoverer):
        raise ValueError(f"features must be a FeatureDiscoverer or the path of a recipe; got {features!r}")
    return (finder._recipe, None) if finder.__sklearn_is_fitted__() else (None, finder._engine_settings())


class Classifier(ClassifierMixin, ModelEstimator):
    classes_: NDArray[Any]
    _task = "classification"

    @lazy_on_dask
    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class of each row, in the labels given to `fit`."""
        chosen = self._predict(X).argmax(axis=1)
        return self.classes_[chosen]

    @lazy_on_dask
    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A column for each of `classes_`."""
        return self._predict(X)

    @lazy_on_dask
    def predict_log_proba(self, X: Any) -> NDArray[np.float64]:
        with np.errstate(divide="ignore"):
            return np.log(self._predict(X))

    @property
    def n_classes_(self) -> int:
        return len(self._model.target.classes)

    def _note_target(self, y: Any, data: _core.Dataset) -> None:
        classes = classes_in(y, data)
        if classes.dtype.kind == "f" and len(classes) > max(2, min(20, data.rows // 2)) and np.any(classes % 1):
            raise ValueError("Unknown label type: y is continuous. Use a regressor, or give y as classes.")
        self.classes_ = classes


class Regressor(RegressorMixin, ModelEstimator):
    _task = "regression"

    @lazy_on_dask
    def predict(self, X: Any) -> NDArray[np.float64]:
        return self._predict(X)[:, 0]


class ScoredClassifier(Classifier):
    @lazy_on_dask
    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Raw scores: one for each class or, with two classes, one that is positive for the second."""
        table = self._read_table(X)
        scores = self._model.scores(table, self.n_jobs)
        if scores.shape[1] == 2:
            return scores[:, 1] - scores[:, 0]
        return scores[:, 0] if scores.shape[1] == 1 else scores


class Drawable(ModelEstimator):
    def to_graphviz(self, *, tree: int | None = None, max_depth: int | None = None) -> str:
        """The tree or the rules in Graphviz's DOT language. `tree` picks one of an ensemble."""
        return self._model.graphviz(settings_from({"tree": tree, "max_depth": max_depth}))


class MadeOfTrees(Drawable):
    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each of `feature_labels_`'s share of the training impurity removed, as in scikit-learn.

        This favours columns with many values, noise included; `winze.permutation_importance` on new rows does not.
        """
        return self._model.importances()
