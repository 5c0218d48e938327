"""One sequence of values as a column of the engine."""

import datetime
import sys
from collections.abc import Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import Column, ColumnType

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
_EPOCH = np.datetime64(0, "s")
_SECOND = np.timedelta64(1, "s")
_NUMBERS = (Real, Decimal, np.bool_)
_DATES = (datetime.date, np.datetime64)
# Below this many rows, a dataframe library's own set-up costs more than a Python loop.
_FEW_ROWS = 200


def is_pandas(value: object, kind: str) -> bool:
    """Whether `value` is of the pandas class named `kind`, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, kind))


def as_floats(array: NDArray[Any]) -> NDArray[Any]:
    """The array itself wherever the engine can read it in place."""
    return array if array.dtype in _FLOATS and array.flags.aligned else array.astype(np.float64)


def as_array(values: Any) -> NDArray[Any]:
    """Like `np.asarray`, but a list's numbers stay numbers beside its strings, and masked values are missing."""
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan if values.dtype.kind in "fiu" else None, values.data)  # type: ignore[arg-type]
    array = np.asarray(values)
    return np.asarray(values, dtype=object) if array.dtype.kind in "US" and isinstance(values, list | tuple) else array


def label_text(value: Any) -> str:
    """A level or label as the engine spells it, so that 7, 7.0 and "7" are one."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, _DATES):
        return _core.iso_date(_seconds(value))
    if isinstance(value, Integral):
        return str(value)
    if isinstance(value, Real | Decimal):
        return _core.number_text(float(value))
    return value.decode() if isinstance(value, bytes) else str(value)


def column_from_array(name: str, values: NDArray[Any]) -> Column:
    kind = values.dtype.kind
    if kind in "fiub":
        return Column.view(name, as_floats(values), ColumnType.boolean if kind == "b" else ColumnType.number)
    if kind == "M":
        return Column.view(name, (values - _EPOCH) / _SECOND, ColumnType.date)
    if kind == "m":
        return Column.view(name, values / _SECOND, ColumnType.number)
    if kind == "c":
        raise ValueError(f'Complex data not supported, in column "{name}"')
    return _column_from_objects(name, values.tolist())


def column_from_pandas(name: str, series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return column_from_array(name, series.values)
    values = series.array
    if dtype.name == "category":
        return _category(name, values.codes, dtype.categories.tolist())
    if dtype.kind in "fiub":
        floats = values.to_numpy(np.float64, na_value=np.nan)
        return Column.view(name, floats, ColumnType.boolean if dtype.kind == "b" else ColumnType.number)
    if dtype.kind in "Mm":
        return column_from_array(name, values.to_numpy(f"{dtype.kind}8[us]", na_value=np.datetime64("NaT").item()))
    if dtype.name.startswith("period"):
        return column_from_array(name, values.to_timestamp().to_numpy())
    if len(values) < _FEW_ROWS or dtype.type is not str:
        return _column_from_objects(name, values.tolist())
    codes, levels = values.factorize()
    return _category(name, codes, levels.tolist())


def column_from_polars(name: str, series: Any) -> Column:
    """The common types are read directly, since narwhals takes longer to wrap a column than we do to read it."""
    pl = sys.modules["polars"]
    kind = type(series.dtype)
    if kind.is_float() or kind.is_integer():
        return column_from_array(name, series.to_numpy())
    if kind not in (pl.String, pl.Categorical, pl.Enum):
        import narwhals as nw

        return column_from_narwhals(name, nw.from_native(series, series_only=True))
    if len(series) < _FEW_ROWS or series.null_count() == len(series):
        return _column_from_objects(name, series.to_list())
    if kind is pl.String:
        series = series.cast(pl.Enum(series.drop_nulls().unique()))
    # Codes may index a list that every column shares, so each one's text is taken from a row that has it.
    physical = series.to_physical()
    codes = (physical.cast(pl.Int64).fill_null(-1) if series.has_nulls() else physical).to_numpy()
    row_of_code = np.zeros(int(codes.max()) + 2, np.int64)  # the last is for the missing ones
    row_of_code[codes] = np.arange(1, len(codes) + 1)
    used = np.flatnonzero(row_of_code[:-1])
    place_of_code = np.full(len(row_of_code), -1, np.int32)
    place_of_code[used] = np.arange(len(used))
    return _category(name, place_of_code[codes], series.gather(row_of_code[used] - 1).to_list())


def column_from_narwhals(name: str, series: Any) -> Column:
    import narwhals as nw

    dtype = series.dtype
    if dtype == nw.Boolean:
        return Column.view(name, series.cast(nw.Float64).to_numpy(), ColumnType.boolean)
    if dtype.is_numeric():
        return column_from_array(name, (series if dtype.is_float() else series.cast(nw.Float64)).to_numpy())
    if dtype in (nw.Datetime, nw.Date):
        microseconds = series.dt.timestamp("us").cast(nw.Float64).to_numpy()
        return Column.view(name, microseconds / 1e6, ColumnType.date)
    if len(series) < _FEW_ROWS or dtype not in (nw.String, nw.Categorical, nw.Enum):
        return _column_from_objects(name, series.to_list())
    texts = series.cast(nw.String)
    levels = texts.drop_nulls().unique().to_list()
    codes = texts.replace_strict(levels, list(range(len(levels))), default=-1, return_dtype=nw.Int32)
    return _category(name, codes.fill_null(-1).to_numpy(), levels)


def _category(name: str, codes: NDArray[Any], levels: Sequence[Any]) -> Column:
    return Column.category(name, np.ascontiguousarray(codes, np.int32), [label_text(level) for level in levels])


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


def _seconds(value: Any) -> float:
    if isinstance(value, datetime.datetime):
        return (value if value.tzinfo else value.replace(tzinfo=datetime.timezone.utc)).timestamp()
    return float((np.datetime64(value) - _EPOCH) / _SECOND)


def _column_from_objects(name: str, values: list[Any]) -> Column:
    """Booleans, numbers or dates where every value is one; otherwise a category."""
    try:
        present = [value for value in dict.fromkeys(values) if not _is_missing(value)]
    except TypeError as error:
        raise TypeError(f'column "{name}": each argument must be a string, a date or a number; {error}') from None
    kinds = set(map(type, present))
    if all(issubclass(kind, _NUMBERS) for kind in kinds):
        boolean = bool(kinds) and kinds <= {bool, np.bool_}
        numbers, column_type = map(float, present), ColumnType.boolean if boolean else ColumnType.number
    elif all(issubclass(kind, _DATES) for kind in kinds):
        numbers, column_type = map(_seconds, present), ColumnType.date
    elif all(issubclass(kind, datetime.timedelta) for kind in kinds):
        numbers, column_type = map(datetime.timedelta.total_seconds, present), ColumnType.number
    else:
        code_of = {value: code for code, value in enumerate(present)}
        return _category(name, np.array([code_of.get(value, -1) for value in values], np.int32), present)
    number_of = dict(zip(present, numbers, strict=True))
    return Column.view(name, np.array([number_of.get(value, np.nan) for value in values], np.float64), column_type)
