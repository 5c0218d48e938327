"""Tables of the engine back as arrays and dataframes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import is_pandas, label_text
from ._core import Column, ColumnType, Table
from ._tables import as_frame, column_name, labels_of


def to_array(table: Table) -> NDArray[Any]:
    """Floats, or objects if a column is a category or a date."""
    columns = table.columns()
    if all(column.type in (ColumnType.number, ColumnType.boolean) for column in columns):
        return table.values()
    array = np.empty((table.rows, table.width), dtype=object)
    for j, column in enumerate(columns):
        array[:, j] = _values(column)
    return array


def to_frame(table: Table, like: Any, index: Any = None) -> Any:
    """The table as the kind of container that `like` is: an array, or a frame of the same library.

    A column that `like` has too gets its label and, where the values allow, its dtype, so that the user's own
    models see what they were trained on. `index` is for pandas.
    """
    frame = as_frame(like)
    if frame is None:
        return to_array(table)
    return _to_pandas(table, frame, index) if is_pandas(frame, "DataFrame") else _to_narwhals(table, frame)


def _codes(column: Column) -> NDArray[np.intp]:
    return np.nan_to_num(column.values(), nan=-1).astype(np.intp)


def _values(column: Column, levels: list[Any] | None = None) -> NDArray[Any]:
    if column.type == ColumnType.category:
        known = column.levels if levels is None else levels
        return np.fromiter([*known, None], object)[_codes(column)]
    values = column.values()
    if column.type == ColumnType.date:
        return np.round(values * 1e6).astype("datetime64[us]")
    return values.astype(bool) if column.type == ColumnType.boolean and not np.isnan(values).any() else values


def _whole(values: NDArray[Any], or_missing: bool) -> bool:
    return bool(np.all((values % 1 == 0) | (np.isnan(values) & or_missing)))


def _to_pandas(table: Table, like: Any, index: Any) -> Any:
    import pandas as pd

    labels = labels_of(like)
    position = {column_name(label): j for j, label in enumerate(labels)}
    columns = table.columns()
    dtypes = like.dtypes.values
    new_labels = [labels[position[name]] if name in position else name for name in table.names]
    if all(c.type == ColumnType.number and dtypes[position.get(c.name, 0)] == np.float64 for c in columns):
        return pd.DataFrame(table.values(), columns=new_labels, index=index, copy=False)
    parts = [_pandas_values(c, like.iloc[:, position[c.name]]) if c.name in position else _values(c) for c in columns]
    frame = pd.DataFrame(dict(enumerate(parts)), index=pd.RangeIndex(table.rows)).set_axis(new_labels, axis=1)
    return frame if index is None else frame.set_axis(index, axis=0)


def _pandas_values(column: Column, like: Any) -> Any:
    import pandas as pd

    dtype = like.dtype
    if column.type == ColumnType.category:
        if isinstance(dtype, pd.CategoricalDtype):
            code_of = {label_text(level): code for code, level in enumerate(dtype.categories)}
            codes = np.array([*(code_of.get(text, -1) for text in column.levels), -1])
            return pd.Categorical.from_codes(codes[_codes(column)], dtype=dtype)
        if dtype.type is str:
            return pd.Series(_values(column), dtype=dtype)
        original = {label_text(value): value for value in like.dropna().unique()}
        values = pd.Series(_values(column, [original.get(text, text) for text in column.levels]), dtype=object)
        return values if dtype.kind == "O" else values.infer_objects()
    values = pd.Series(_values(column))
    if column.type == ColumnType.date:
        zone = getattr(dtype, "tz", None)
        return values if zone is None else values.dt.tz_localize("UTC").dt.tz_convert(zone)
    if dtype.kind == "m":
        return pd.to_timedelta(values, unit="s")
    fits = dtype.kind in "iub" and _whole(column.values(), or_missing=not isinstance(dtype, np.dtype))
    return values.astype(dtype) if fits or dtype.kind == "f" else values


def _to_narwhals(table: Table, like: Any) -> Any:
    import narwhals as nw

    like = nw.from_native(like)
    schema, backend = like.schema, like.implementation
    parts = {}
    for column in table.columns():
        values, dtype = _values(column), schema.get(column.name)
        if column.type == ColumnType.category:
            series = nw.new_series(column.name, values.tolist(), nw.String(), backend=backend)
        else:
            series = nw.new_series(column.name, values, backend=backend)
        if values.dtype.kind == "f":
            series = series.fill_nan(None)
            if dtype is not None and dtype.is_integer() and not _whole(values, or_missing=True):
                dtype = None
        if isinstance(dtype, nw.Datetime) and dtype.time_zone is not None:
            series = series.dt.replace_time_zone("UTC").dt.convert_time_zone(dtype.time_zone)
        elif dtype is not None and dtype not in (nw.Duration, nw.Object, nw.Unknown, nw.Decimal):
            series = series.cast(dtype)
        parts[column.name] = series
    return nw.from_dict(parts, backend=backend).to_native()
