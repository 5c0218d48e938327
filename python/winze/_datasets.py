"""The arguments of `fit` as a dataset of the engine, and its classes back as the user's labels."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import as_array, column_from_array, column_from_narwhals, column_from_pandas, is_pandas
from ._core import Column, ColumnType, Dataset, Table, TargetSpec
from ._tables import read_table

_CLASSIFICATION = {"auto": None, "classification": True, "regression": False}


def read_dataset(
    X: Any, y: Any, *, task: str = "auto", sample_weight: Any = None, groups: Any = None, time: Any = None
) -> Dataset:
    """Rows with no target are left out, and counted in `rows_without_target`. `X` may already be a Table."""
    if not isinstance(task, str) or task not in _CLASSIFICATION:
        raise ValueError(f"task must be one of {', '.join(_CLASSIFICATION)}; got {task!r}")
    if y is None:
        raise ValueError("this call requires y to be passed, but the target y is None")
    table = X if isinstance(X, Table) else read_table(X)
    for count, what in ((table.rows, "sample"), (table.width, "feature")):
        if count == 0:
            raise ValueError(f"X has 0 {what}(s) (shape={table.rows, table.width}) while a minimum of 1 is required.")
    if np.isscalar(sample_weight):
        sample_weight = np.full(table.rows, sample_weight)
    return Dataset(
        table,
        _read_target(y),
        _CLASSIFICATION[task],
        None if sample_weight is None else _read_vector("sample_weight", sample_weight),
        None if groups is None else _read_groups(groups),
        None if time is None else _read_vector("time", time),
    )


def classes_in(y: Any, data: Dataset) -> NDArray[Any]:
    """The classes of `data`, in its order, with the values and dtype that they have in `y`."""
    rows = data.class_rows()
    # Rows are picked before converting: a missing label would turn a library's integers into floats.
    if is_pandas(y, "Series"):
        labels = np.asarray(y.take(rows))
    elif (series := _as_narwhals(y)) is not None:
        labels = series[rows.tolist()].to_numpy()
    else:
        labels = as_array(y)[rows]
    if labels.dtype == object and data.target.label_type in (ColumnType.number, ColumnType.boolean):
        labels = np.array(labels.tolist())
    return labels.ravel()


def classes_of(target: TargetSpec) -> NDArray[Any]:
    """The labels that a saved model's classes stand for."""
    if target.label_type == ColumnType.boolean:
        return np.array([text == "true" for text in target.classes])
    if target.label_type == ColumnType.date:
        return np.array([text.removesuffix("Z") for text in target.classes], dtype="datetime64[us]")
    if target.label_type == ColumnType.category:
        return np.array(target.classes, dtype=object)
    numbers = np.array([float(text) for text in target.classes])
    return numbers.astype(np.int64) if np.all((numbers % 1 == 0) & (np.abs(numbers) < 2**63)) else numbers


def _as_narwhals(values: Any) -> Any:
    """None for what is no library's series."""
    if isinstance(values, np.ndarray | list | tuple):
        return None
    import narwhals as nw

    series = nw.from_native(values, series_only=True, pass_through=True)
    return series if isinstance(series, nw.Series) else None


def _read_target(y: Any) -> Column:
    name = getattr(y, "name", None)
    if is_pandas(y, "Series") and y.dtype.name == "category" and y.dtype.categories.dtype.kind in "fiubM":
        y = np.asarray(y)  # so that the classes come in order of value
    return _read_vector(name if isinstance(name, str) and name else "y", y, flatten=True)


def _read_groups(groups: Any) -> Column:
    if not is_pandas(groups, "Series") or groups.dtype.kind in "iu":
        array = as_array(groups)
        if array.dtype.kind in "iu" and array.ndim == 1:  # 64-bit keys would collide as doubles
            groups = np.unique(array, return_inverse=True)[1]
    return _read_vector("groups", groups)


def _read_vector(name: str, values: Any, flatten: bool = False) -> Column:
    if is_pandas(values, "Series") or is_pandas(values, "Index"):
        return column_from_pandas(name, values)
    if (series := _as_narwhals(values)) is not None:
        return column_from_narwhals(name, series)
    if isinstance(values, str):
        raise ValueError(
            f"{name} takes a value for each row, not a column's name; give the column, as in df[{values!r}]"
        )
    array = as_array(values)
    if flatten and array.ndim == 2 and array.shape[1] == 1:
        from sklearn.exceptions import DataConversionWarning

        message = "A column-vector y was passed when a 1d array was expected; use y.ravel()."
        warnings.warn(message, DataConversionWarning, stacklevel=5)
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{name} must have one value for each row; its shape is {array.shape}")
    return column_from_array(name, array)
