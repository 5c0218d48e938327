"""What every estimator shares."""

import inspect
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from ._core import Dataset, Table
from ._datasets import read_dataset
from ._settings import settings_from
from ._tables import KnownColumns, as_frame, labels_of


class Estimator(BaseEstimator):
    """The constructor comes from a generated class in `_parameters`, which must come before this one among the bases.

    An estimator pickles as its attributes; the engine's models and recipes pickle as their saved files, packed.
    """

    n_jobs: int | None
    n_features_in_: int
    feature_names_in_: NDArray[Any]
    _columns: KnownColumns

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        for base in cls.__bases__:
            if cls.__doc__ and base.__doc__ and base.__module__.startswith("winze._parameters."):
                summary, heading, attributes = inspect.cleandoc(cls.__doc__).partition("Attributes\n----------")
                cls.__doc__ = f"{summary.rstrip()}\n\n{inspect.cleandoc(base.__doc__)}\n\n{heading}{attributes}"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_columns")

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")

    def _settings(self, *left_out: str) -> dict[str, Any]:
        """The parameters for the engine: all but `n_jobs` and those named."""
        names = [name for name in self._get_param_names() if name != "n_jobs" and name not in left_out]
        return settings_from({name: getattr(self, name) for name in names})

    def _read_dataset(
        self, X: Any, y: Any, *, task: str = "auto", sample_weight: Any = None, groups: Any = None, time: Any = None
    ) -> Dataset:
        """Forgets any earlier fit and reads the data. Once the fit has succeeded, call `_remember_columns`."""
        for name in [name for name in vars(self) if name == "_columns" or (name[-1] == "_" and name[0] != "_")]:
            delattr(self, name)
        data = read_dataset(X, y, task=task, sample_weight=sample_weight, groups=groups, time=time)
        for sentence in data.numbers_as_text():
            warnings.warn(f'{sentence} If they are amounts, use pandas.to_numeric(errors="coerce").', stacklevel=3)
        self.n_rows_without_target_ = data.rows_without_target
        return data

    def _remember_columns(self, names: list[str], X: Any = None) -> None:
        """Marks the estimator as fitted, on `X` or else from a file."""
        frame = None if X is None else as_frame(X)
        named = frame is not None and all(isinstance(label, str) for label in labels_of(frame))
        self._columns = KnownColumns(names, None if X is None else named)
        self.n_features_in_ = len(names)
        if named or (X is None and not self._columns.unnamed):
            self.feature_names_in_ = np.array(names, dtype=object)

    def _read_table(self, X: Any, needed: Sequence[str] | None = None, used: Sequence[str] | None = None) -> Table:
        """New data under the names seen in `fit`; see `KnownColumns.read`."""
        self._check_fitted()
        return self._columns.read(X, type(self).__name__, needed, used)
