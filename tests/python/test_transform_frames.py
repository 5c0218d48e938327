"""New columns as each kind of frame gets them."""

import gc

import numpy as np
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import winze


def frame_of(rows):
    rng = np.random.default_rng(0)
    a, b = rng.integers(0, 4, (2, rows)).astype(float)
    a[rng.random(rows) < 0.1] = np.inf
    columns = {"a": a, "b": b, "c": rng.random(rows), "city": rng.choice(["x", "y"], rows)}
    return pl.DataFrame(columns).with_columns(pl.col("b").replace(3.0, None))


@pytest.fixture(scope="module")
def finder():
    X = frame_of(200)
    y = X["c"].to_numpy()
    found = winze.FeatureDiscoverer(exclude=X.columns, n_jobs=3).fit(X, y)
    assert found.transform(X).equals(X)
    for formula in ("b / a", "c * c"):
        found.add_formula(formula, X, y)
    return found


@pytest.mark.parametrize("rows", [0, 1, 9, 513, 300_001])
def test_missing_results_are_null_in_polars_and_nan_in_pandas(finder, rows):
    X = frame_of(rows)
    a, b, c = (X[name].to_numpy() for name in "abc")
    with np.errstate(all="ignore"):
        ratio = np.where(np.isfinite(a) & (a != 0), b / a, np.nan)
    rich = finder.transform(X)
    assert rich.columns == list(finder.get_feature_names_out())
    assert rich[:, :4].equals(X)
    assert_array_equal(rich[:, 4].is_null().to_numpy(), np.isnan(ratio))
    assert rich[:, 4:].null_count().row(0) == (np.isnan(ratio).sum(), 0)
    for got in (rich[:, 4:].to_numpy(), finder.transform(X.to_pandas()).iloc[:, 4:].to_numpy()):
        assert_array_equal(got, np.column_stack([ratio, c * c]))


def test_a_new_column_outlives_its_frame_and_is_valid_arrow(finder):
    X = frame_of(1000)
    last = finder.transform(X)[:, -1]
    gc.collect()
    batch = pa.record_batch(winze._core.ArrowFeatures(finder._recipe, finder._read_table(X[::-1]), 1))
    batch.validate(full=True)
    assert_array_equal(last, X["c"] * X["c"])
    assert_array_equal(batch.column(1), last[::-1])


def test_later_batches_leave_a_long_result_as_it_was(finder):
    X = frame_of(300_001)
    finder.transform(X)
    kept = finder.transform(X)
    for _ in range(2):
        assert finder.transform(X[::-1]).equals(kept[::-1])
    assert_array_equal(kept[:, -1], X["c"] * X["c"])
