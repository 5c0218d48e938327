"""Feature discovery as a scikit-learn transformer."""

import json
import os
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin

from . import _core
from ._columns import as_array, is_pandas
from ._dask import lazy_on_dask, screen_runner
from ._dask_sample import Sample, in_memory
from ._datasets import read_dataset
from ._export import Exportable
from ._findings import Dependency, evidence_from, feature_from
from ._parameters.discovery import DiscoveryParameters
from ._reports import ReportableEstimator
from ._tables import as_frame, column_name, columns_at, is_polars_frame, labels_of


class LeakWarning(UserWarning):
    """A column or formula seems to give the target away."""


class FeatureDiscoverer(TransformerMixin, DiscoveryParameters, Exportable, ReportableEstimator):
    """Finds features hidden between the columns, and keeps them only if they help on unseen rows.

    `transform` gives the columns seen in `fit`, then the new ones, best first: as a frame for a frame, else as an
    array. A row's features depend on that row alone.

    Attributes
    ----------
    features_ : list of Feature
        Empty when no feature helps.
    dependencies_ : list of Dependency
        Relations among the columns, tightest first.
    evidence_ : Evidence or None
        Of the best set found, even where that was too weak to keep.
    leaks_, notes_ : list of str
        What seems to give the target away, and what was left out or cut short.
    task_ : str
        "classification" or "regression".
    """

    _recipe: _core.Recipe

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        time: Any = None,
        *,
        client: Any = None,
        sample_rows: int | None = None,
    ) -> "FeatureDiscoverer":
        """No fold parts the rows of one of the `groups`, or trains on a later `time` than it tests on.

        The workers of a Dask `client` share the screen of pairs, with the same result. Of a Dask DataFrame, a uniform
        sample of `sample_rows` is used; by default a million rows, or fewer if the frame is wide.
        """
        runner = screen_runner(client)
        given = Sample(X, y, sample_weight, groups, time)
        X, y, sample_weight, groups, time, note, total = in_memory(given, sample_rows, self.random_state, client)
        data = self._read_dataset(X, y, task=self.task, sample_weight=sample_weight, groups=groups, time=time)
        data.sampled_from = total
        recipe = _core.discover(data, self._engine_settings(), self.n_jobs, runner)
        self._hold(recipe.with_note(note) if note else recipe, data)
        self._remember_columns(data.table.names, X)
        self._warn_of_leaks()
        return self

    @lazy_on_dask
    def transform(self, X: Any) -> Any:
        self._check_fitted()
        frame = as_frame(X)
        if frame is None:
            return self._transform_array(X)
        frame = self._known_columns_of(frame)
        table = self._read_table(frame, used=self._used_columns)
        if is_polars_frame(frame):
            import polars as pl

            added = _core.ArrowFeatures(self._recipe, table, self.n_jobs)
            return frame.hstack(pl.Series(added).struct.unnest() if self.features_ else [])
        new = np.empty((len(frame), len(self.features_)), order="F")
        self._recipe.compute_into(table, new, self.n_jobs)
        return _beside(frame, new, [feature.name for feature in self.features_])

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        self._check_fitted()
        names = self._columns.names if input_features is None else list(input_features)
        if len(names) != self.n_features_in_:
            raise ValueError(
                f"input_features should have length equal to the {self.n_features_in_} columns seen in fit"
            )
        if hasattr(self, "feature_names_in_") and names != self._columns.names:
            raise ValueError("input_features is not equal to feature_names_in_")
        return np.array([*names, *(feature.name for feature in self.features_)], dtype=object)

    def add_formula(
        self, formula: str, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, time: Any = None
    ) -> "FeatureDiscoverer":
        """Adds your own formula, such as "debt / income", as the last feature, with `evidence` of what it adds."""
        data = read_dataset(
            self._read_table(X), y, task=self.task_, sample_weight=sample_weight, groups=groups, time=time
        )
        self._hold(self._recipe.with_formula(formula, data, self._engine_settings(), self.n_jobs), data)
        return self

    def remove_feature(self, *features: Any) -> "FeatureDiscoverer":
        """Removes features, each given by its name, its formula or its entry in `features_`."""
        self._check_fitted()
        if any(isinstance(feature, int) for feature in features):
            raise ValueError("give a feature by its name or formula, or as features_[i]")
        self._hold(self._recipe.without([str(feature) for feature in features]))
        return self

    def summary(self) -> str:
        """What the command line prints."""
        self._check_fitted()
        return self._recipe.text()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the recipe, for `winze.load` and the command line."""
        self._check_fitted()
        _core.save_text(os.fspath(path), self._recipe.to_json())

    @classmethod
    def _from_recipe(cls, recipe: _core.Recipe) -> "FeatureDiscoverer":
        finder = cls(for_model=recipe.for_model)
        finder._hold(recipe)
        finder._remember_columns([column.name for column in recipe.schema])
        return finder

    def _exported(self) -> _core.Recipe:
        self._check_fitted()
        return self._recipe

    def _engine_settings(self) -> dict[str, Any]:
        settings = self._settings("task", "exclude")
        if self.exclude is not None:
            excluded = [self.exclude] if isinstance(self.exclude, str) else self.exclude
            settings["exclude"] = [column_name(label) for label in excluded]
        return settings

    def _page(self) -> str:
        self._check_fitted()
        return self._pictured_page or _core.discover_page(self._recipe, None, self.n_jobs)

    def _warn_of_leaks(self) -> None:
        for leak in self.leaks_:
            warnings.warn(leak, LeakWarning, stacklevel=3)

    def _hold(self, recipe: _core.Recipe, data: _core.Dataset | None = None) -> None:
        # The page is drawn now, so that the rows need not be kept.
        self._pictured_page = None if data is None else _core.discover_page(recipe, data, self.n_jobs)
        found = json.loads(recipe.summary_json())
        self._recipe = recipe
        self._used_columns = [column.name for column in recipe.needed_columns()]
        self.features_ = [feature_from(fields) for fields in found["features"]]
        self.dependencies_ = [Dependency(**fields) for fields in found["dependencies"]]
        self.evidence_ = evidence_from(found["evidence"])
        self.leaks_: list[str] = found["leaks"]
        self.notes_: list[str] = found["notes"]
        self.task_: str = found["task"]

    def _transform_array(self, X: Any) -> NDArray[Any]:
        table = self._read_table(X)
        raw = as_array(X)
        out = np.empty((table.rows, table.width + len(self.features_)), order="F")
        self._recipe.compute_into(table, out[:, table.width :], self.n_jobs)
        rich: NDArray[Any] = out if raw.dtype.kind in "fiub" else out.astype(object)
        rich[:, : table.width] = raw
        return rich

    def _known_columns_of(self, frame: Any) -> Any:
        """The frame's own columns, untouched, in the order seen in `fit`."""
        labels, known = labels_of(frame), self._columns.names
        names = labels if labels == known else [column_name(label) for label in labels]
        if names == known or not set(known) <= set(names):  # reading then matches by position, or names what is absent
            return frame
        if len(set(names)) < len(names):
            self._read_table(frame)  # refuses a known name that stands twice
        position = {name: j for j, name in enumerate(names)}
        return columns_at(frame, [position[name] for name in known])


def _beside(frame: Any, new: NDArray[Any], names: list[str]) -> Any:
    if is_pandas(frame, "DataFrame"):
        import pandas as pd

        added = pd.DataFrame(new, columns=names, index=frame.index, copy=False)
        rich = pd.concat([frame, added], axis=1)
        # scikit-learn refuses a frame whose labels are partly strings.
        return rich if all(isinstance(label, str) for label in labels_of(frame)) else rich.rename(columns=column_name)
    import narwhals as nw

    series = [
        nw.new_series(name, new[:, k], backend=frame.implementation).fill_nan(None) for k, name in enumerate(names)
    ]
    return frame.with_columns(series).to_native()
