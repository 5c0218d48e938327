"""Arrays and dataframes as tables of the engine."""

import functools
import sys
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._columns import (
    as_array,
    as_floats,
    column_from_array,
    column_from_narwhals,
    column_from_pandas,
    column_from_polars,
    is_pandas,
)
from ._core import Column, Table

# A shorter frame's numbers are copied out in one call; a taller one's are read in place, column by column.
_TALL = 20_000
# Up to this many cells, a Python loop is quicker than waking the threads of Polars.
_TINY = 128
_NO_FRAMES = (np.ndarray, list, tuple)


def is_polars_frame(value: object) -> bool:
    """Such a frame is read directly, since wrapping it would take longer than predicting a row."""
    return isinstance(value, getattr(sys.modules.get("polars"), "DataFrame", ()))


def as_frame(X: Any) -> Any:
    """A pandas or Polars frame as it is, any other frame through narwhals, and None for what is no frame."""
    if isinstance(X, _NO_FRAMES):
        return None
    if is_pandas(X, "DataFrame") or is_polars_frame(X):
        return X
    import narwhals as nw

    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError("X is a lazy frame; collect or compute it first")
    return frame if isinstance(frame, nw.DataFrame) else None


def column_name(label: Any) -> str:
    """A column labelled 3 is "x3", as the fourth column of an array is."""
    if isinstance(label, str):
        return str(label)
    return f"x{label}" if isinstance(label, Integral) else str(label)


def labels_of(frame: Any) -> list[Any]:
    labels = frame.columns
    return labels if isinstance(labels, list) else np.asarray(labels, dtype=object).tolist()


def to_native(frame: Any) -> Any:
    """The user's own kind of frame, from what `as_frame` gave."""
    return frame if is_pandas(frame, "DataFrame") or is_polars_frame(frame) else frame.to_native()


def columns_at(frame: Any, positions: list[int]) -> Any:
    return frame.take(positions, axis=1) if is_pandas(frame, "DataFrame") else frame[:, positions]


def read_table(X: Any) -> Table:
    """Every column of an array, a list of rows or a dataframe. Floats are read in place and never written."""
    frame = as_frame(X)
    if frame is None:
        array = _as_grid(X)
        if array.dtype.kind in "fiu":
            return Table.view(as_floats(array), _array_specs(array.shape[1]))
        return KnownColumns(_array_names(array.shape[1]))._read_array(array)
    return KnownColumns([column_name(label) for label in labels_of(frame)])._read_frame(frame)


class KnownColumns:
    """The columns that an estimator was fitted on, against which new data is read."""

    def __init__(self, names: list[str], named: bool | None = None) -> None:
        """`named` says whether the names are the user's own. A saved file does not tell."""
        self.names = names
        self._named = named
        self._specs = _core.NumberSpecs(names)

    def __reduce__(self) -> tuple[Any, ...]:
        return KnownColumns, (self.names, self._named)

    @property
    def unnamed(self) -> bool:
        return not self._named and self.names == _array_names(len(self.names))

    def read(
        self, X: Any, reader: str, needed: Sequence[str] | None = None, used: Sequence[str] | None = None
    ) -> Table:
        """A table with the known names: by name from a frame, by position where either side has no names.

        Of a frame, only the `needed` columns (by default, all) must be there, and others may be left out. So may
        those that must be there but are not among the `used`.
        """
        frame = as_frame(X)
        if frame is None:
            array = _as_grid(X)
            self._check_width(array.shape[1], reader)
            return self._read_array(array)
        labels = labels_of(frame)
        if labels == self.names:
            return self._read_frame(frame, used=used)
        names = [column_name(label) for label in labels]
        position = {name: j for j, name in enumerate(names)}
        wanted = self if needed is None else KnownColumns(list(needed))
        absent = [name for name in wanted.names if name not in position]
        if absent and self._matches_by_position(labels, names):
            self._check_width(len(labels), reader)
            return self._read_frame(frame)
        if absent:
            others = [name for name in names if name not in self.names] if len(absent) == 1 else []
            more = f" (nor {len(absent) - 1} more that {reader} needs)" if len(absent) > 1 else ""
            raise ValueError(f'X has no column "{absent[0]}"{more}{_core.suggestion(absent[0], others)}')
        if len(position) < len(names):
            for name in wanted.names:
                if names.count(name) > 1:
                    raise ValueError(f'two columns are named "{name}"')
        return wanted._read_frame(frame, [position[name] for name in wanted.names], used)

    def _matches_by_position(self, labels: list[Any], names: list[str]) -> bool:
        """For a frame that lacks some known name."""
        if self.unnamed and self._named is not None and all(isinstance(label, str) for label in labels):
            return True
        return (self.unnamed or labels == list(range(len(labels)))) and set(names).isdisjoint(self.names)

    def _check_width(self, width: int, reader: str) -> None:
        if width != len(self.names):
            raise ValueError(f"X has {width} features, but {reader} is expecting {len(self.names)} features as input.")

    def _read_array(self, array: NDArray[Any]) -> Table:
        if array.dtype.kind in "fiu":
            return Table.view(as_floats(array), self._specs)
        return Table([column_from_array(name, array[:, j]) for j, name in enumerate(self.names)], len(array))

    def _read_frame(self, frame: Any, positions: list[int] | None = None, used: Sequence[str] | None = None) -> Table:
        """The frame's columns at `positions` (by default, all) under the known names."""
        rows = len(frame)
        if used is not None and not used:
            return Table([], rows)
        is_plain, numbers_at, column_at = (_pandas_parts if is_pandas(frame, "DataFrame") else _narwhals_parts)(frame)
        if positions is None:
            if rows < _TALL and is_plain and all(is_plain):
                return Table.view(as_floats(numbers_at(None)), self._specs)
            positions = list(range(len(self.names)))
        plain = [k for k, j in enumerate(positions) if is_plain[j]] if rows < _TALL else []
        if plain and len(plain) == len(positions):
            return Table.view(as_floats(numbers_at(positions)), self._specs)
        if used is not None:
            position = dict(zip(self.names, positions, strict=True))
            return KnownColumns(list(used))._read_frame(frame, [position[name] for name in used])
        together: dict[int, Column] = {}
        if len(plain) > 8:
            specs = _core.NumberSpecs([self.names[k] for k in plain])
            numbers = Table.view(as_floats(numbers_at([positions[k] for k in plain])), specs)
            together = dict(zip(plain, numbers.columns(), strict=True))
        return Table(
            [together[k] if k in together else column_at(self.names[k], j) for k, j in enumerate(positions)], rows
        )


# Which columns hold plain numbers; those at some positions, or all, as one array; one column under a name.
_Parts = tuple[list[bool], Callable[[list[int] | None], NDArray[Any]], Callable[[str, int], Column]]


def _pandas_parts(frame: Any) -> _Parts:
    is_plain = [dtype.kind in "fiu" and isinstance(dtype, np.dtype) for dtype in frame.dtypes.values]

    def numbers_at(positions: list[int] | None) -> NDArray[Any]:
        return np.asarray((frame if positions is None else columns_at(frame, positions)).to_numpy())

    def column_at(name: str, j: int) -> Column:
        labels = frame.columns  # a label finds its column three times as fast as a position does
        return column_from_pandas(
            name, frame[labels[j]] if labels.is_unique and labels.nlevels == 1 else frame.iloc[:, j]
        )

    return is_plain, numbers_at, column_at


def _narwhals_parts(frame: Any) -> _Parts:
    """Of a narwhals frame, or a Polars one, which answers to the same names."""
    dtypes = frame.dtypes if is_polars_frame(frame) else frame.schema.dtypes()
    is_plain = list(map(_is_plain, map(type, dtypes)))

    def numbers_at(positions: list[int] | None) -> NDArray[Any]:
        part = frame if positions is None else columns_at(frame, positions)
        is_tiny = is_polars_frame(part) and 0 < len(part) * part.width <= _TINY
        return np.array(part.rows(), np.float64) if is_tiny else np.asarray(part.to_numpy())

    def column_at(name: str, j: int) -> Column:
        if is_polars_frame(frame):
            return column_from_polars(name, frame.to_series(j))
        import narwhals as nw

        return column_from_narwhals(name, nw.from_native(frame[:, j], series_only=True))

    return is_plain, numbers_at, column_at


@functools.cache
def _is_plain(dtype_class: Any) -> bool:
    return bool(dtype_class.is_float() or dtype_class.is_integer())


@functools.lru_cache(maxsize=1)
def _array_specs(width: int) -> _core.NumberSpecs:
    """Naming a wide array's columns takes a third as long as scoring them, and folds come in one width."""
    return _core.NumberSpecs(width)


def _array_names(width: int) -> list[str]:
    return [f"x{j}" for j in range(width)]


def _as_grid(X: Any) -> NDArray[Any]:
    if type(X) is not np.ndarray:
        if hasattr(X, "toarray"):
            raise TypeError("X is sparse, but dense data is required; use X.toarray()")
        X = as_array(X)
    if X.ndim != 2:
        raise ValueError(
            f"X must have 2 dimensions, rows and columns; it has {X.ndim}. Reshape your data with X.reshape(-1, 1) "
            "for one column, or X.reshape(1, -1) for one row."
        )
    return X
