import datetime as dt
import pickle
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import polars.testing
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from winze._datasets import classes_in, classes_of, read_dataset
from winze._frames import to_frame
from winze._tables import KnownColumns, read_table

NAN = np.nan
NOON = dt.datetime(2024, 3, 1, 12, tzinfo=dt.timezone.utc)
SECONDS = NOON.timestamp()


def described(table):
    return [(c.name, c.type.name, c.levels, np.nan_to_num(c.values(), nan=-9).tolist()) for c in table.columns()]


def mixed_pandas(repeats=1):
    frame = pd.DataFrame(
        {
            "number": [1.5, NAN, 3.0],
            "whole": pd.array([1, None, 3], dtype="Int64"),
            "flag": pd.array([True, None, False], dtype="boolean"),
            "text": ["Я", None, "a"],
            "kind": pd.Categorical(["z", None, "b"], categories=["z", "unused", "b"]),
            "when": pd.Series([NOON, None, NOON]).dt.tz_convert("Asia/Tokyo"),
        }
    )
    return pd.concat([frame] * repeats, ignore_index=True)


@pytest.mark.parametrize("repeats", [1, 100])
@pytest.mark.parametrize(
    "convert",
    [
        lambda frame: frame,
        lambda frame: frame.astype(object),
        lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
        pl.from_pandas,
        pa.Table.from_pandas,
    ],
    ids=["pandas", "objects", "arrow_backed", "polars", "pyarrow"],
)
def test_every_library_gives_the_same_table(convert, repeats):
    assert described(read_table(convert(mixed_pandas(repeats)))) == [
        ("number", "number", [], [1.5, -9, 3] * repeats),
        ("whole", "number", [], [1, -9, 3] * repeats),
        ("flag", "boolean", [], [1, -9, 0] * repeats),
        ("text", "category", ["a", "Я"], [1, -9, 0] * repeats),
        ("kind", "category", ["b", "z"], [1, -9, 0] * repeats),
        ("when", "date", [], [SECONDS, -9, SECONDS] * repeats),
    ]


@pytest.mark.parametrize("rows", [3, 30_000])
@pytest.mark.parametrize("library", [pd, pl])
def test_large_integers_beside_small_floats_stay_exact(library, rows):
    columns = {f"f{j}": np.full(rows, j, np.float32) for j in range(9)} | {"time": np.full(rows, 1_700_000_001, "i4")}
    for extra in ({}, {"text": ["a"] * rows}):
        table = read_table(library.DataFrame(columns | extra))
        assert table.values()[-1, :10].tolist() == [*range(9), 1_700_000_001]


@pytest.mark.parametrize("dtype", ["f8", "f4", ">f8", "f2", "i2"])
@pytest.mark.parametrize("view", [lambda a: a, np.asfortranarray, lambda a: a[::-2, 1::2], lambda a: a.T])
def test_arrays_of_any_layout(dtype, view):
    array = view(np.arange(24).reshape(6, 4).astype(dtype))
    array.flags.writeable = False
    assert_array_equal(read_table(array).values(), array)


def test_floats_are_read_in_place_and_infinities_are_missing():
    array = np.zeros((2, 2), np.float32)
    table = read_table(array)
    array[1] = [7, np.inf]
    assert_array_equal(table.values(), [[0, 0], [7, NAN]])


def test_lists_and_masks():
    assert described(read_table([[1, "a", Decimal("0.5")], [2, 7, None]])) == [
        ("x0", "number", [], [1, 2]),
        ("x1", "category", ["7", "a"], [1, 0]),
        ("x2", "number", [], [0.5, -9]),
    ]
    assert_array_equal(read_table(np.ma.masked_equal([[1, 2]], 2)).values(), [[1, NAN]])


def test_frames_match_by_name_and_arrays_by_position():
    known = pickle.loads(pickle.dumps(KnownColumns(["age", "debt"])))
    frame = pd.DataFrame({"junk": [[1]], "debt": [2.0], "age": [1.0]})
    for X in (frame, pl.from_pandas(frame), [[1, 2]], pd.DataFrame([[1, 2]])):
        table = known.read(X, "Model")
        assert (table.names, table.values().tolist()) == (["age", "debt"], [[1, 2]])
    assert known.read(frame[["debt"]], "Model", needed=["debt"]).names == ["debt"]
    with pytest.raises(ValueError, match='no column "age"; did you mean "Age"'):
        known.read(frame.rename(columns={"age": "Age"}), "Model")
    with pytest.raises(ValueError, match="X has 3 features, but Model is expecting 2"):
        known.read(np.zeros((1, 3)), "Model")
    with pytest.raises(ValueError, match='two columns are named "age"'):
        known.read(frame.set_axis(["age", "debt", "age"], axis=1), "Model")


def test_after_an_array_any_frame_will_do():
    known = KnownColumns(["x0", "x1"], named=False)
    assert known.read(pd.DataFrame({"x1": [1], "x2": [2]}), "Model").values().tolist() == [[1, 2]]
    assert known.read(pd.DataFrame({"b": [1], "a": [2]}), "Model").values().tolist() == [[1, 2]]
    assert known.read(pd.DataFrame({1: [2], 0: [1]}), "Model").values().tolist() == [[1, 2]]


def test_names_that_look_like_an_arrays_are_still_names():
    with pytest.raises(ValueError, match='no column "x0"'):
        KnownColumns(["x0", "x1"], named=True).read(pd.DataFrame({"b": [1], "a": [2]}), "Model")


def test_tables_return_as_the_frames_they_were():
    frame = mixed_pandas().assign(count=[1, 2, 3], plain=[True, False, True]).rename(columns={"count": 7})
    frame.index = [5, 3, 9]
    pd.testing.assert_frame_equal(to_frame(read_table(frame), frame, frame.index), frame, check_column_type=False)
    other = pl.from_pandas(mixed_pandas())
    polars.testing.assert_frame_equal(to_frame(read_table(other), other), other, categorical_as_str=True)


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (np.array([10, 2, 10], np.int8), np.array([2, 10], np.int8)),
        (pd.Series([10, None, 2], dtype="Int64", index=[2, 0, 1]), np.array([2, 10])),
        (pd.Series([10, 2, 10], dtype="category"), np.array([2, 10])),
        (pl.Series([10, None, 2]), np.array([2, 10])),
        (pl.Series([True, None, False]), np.array([False, True])),
        (np.array(["b", "a", "b"]), np.array(["a", "b"])),
        (["b", None, "a"], np.array(["a", "b"], object)),
    ],
)
def test_classes_keep_the_users_labels(y, classes):
    data = read_dataset(np.zeros((3, 1)), y, task="classification")
    assert_array_equal(classes_in(y, data), classes, strict=True)
    assert classes_of(data.target).tolist() == classes.tolist()
    assert data.rows_without_target == sum(pd.isna(label) for label in y)


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical, pl.Enum(["unused", "z", "b", "a"])], ids=str)
@pytest.mark.parametrize("texts", [["z", None, "b"], ["z", "a", "z"], [None] * 3], ids=str)
def test_long_polars_text_keeps_each_row_its_level(dtype, texts):
    pl.Series([f"other {i}" for i in range(300)], dtype=pl.Categorical)  # categories may share one list of levels
    chunks = [pl.DataFrame({"text": texts * 100}, schema={"text": dtype})] * 2
    (column,) = read_table(pl.concat(chunks, rechunk=False)[1:]).columns()
    assert [None if np.isnan(code) else column.levels[int(code)] for code in column.values()] == (texts * 200)[1:]
