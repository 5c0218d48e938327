"""FeatureDiscoverer as a transformer: its recipes and the traps."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import time

import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import winze
from command import winze as run
from generated import hidden_ratio
from winze import FeatureDiscoverer

pytestmark = pytest.mark.filterwarnings("ignore::winze.LeakWarning")


@pytest.fixture(scope="module")
def finder():
    X, y = hidden_ratio()
    found = FeatureDiscoverer().fit(X, y)
    for formula in ("n0 / n1", "count(city)", "target_mean(city)", "rank(n1 by city)", "n1 - mean(n1 by city)"):
        found.add_formula(formula, X, y)
    return found


def recipe_bytes(n_jobs, for_model="trees"):
    return pickle.dumps(FeatureDiscoverer(n_jobs=n_jobs, for_model=for_model).fit(*hidden_ratio(noise=40))._recipe)


@parametrize_with_checks([FeatureDiscoverer(), FeatureDiscoverer(for_model="linear")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("for_model", ["trees", "linear"])
def test_the_same_bytes_on_any_threads_and_after_a_fork(for_model):
    expected = recipe_bytes(1, for_model)
    assert recipe_bytes(2, for_model) == recipe_bytes(7, for_model) == expected
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(recipe_bytes, (2, for_model)).get(120) == expected


def test_statistics_equal_pandas(finder):
    X, _ = hidden_ratio()
    rich = finder.transform(X)
    by_city = X.groupby("city").n1
    assert np.array_equal(rich["n0 / n1"], X.n0 / X.n1, equal_nan=True)
    assert (rich["count(city)"] == by_city.transform("size")).all()
    assert np.allclose(rich["n1 - mean(n1 by city)"], X.n1 - by_city.transform("mean"))
    assert np.allclose(rich["rank(n1 by city)"], by_city.rank(pct=True), atol=0.07)


def test_a_row_is_the_same_alone_and_in_any_container(finder):
    X, _ = hidden_ratio()
    rich = finder.transform(X)
    assert list(rich.columns) == list(finder.get_feature_names_out())
    for row in (0, 700):
        pd.testing.assert_frame_equal(finder.transform(X.iloc[[row]]), rich.iloc[[row]])
    new = rich.iloc[:, X.shape[1] :].to_numpy()
    from_polars = finder.transform(pl.from_pandas(X))[:, X.shape[1] :].to_numpy()
    from_array = finder.transform(X.to_numpy())[:, X.shape[1] :].astype(float)
    assert np.array_equal(from_polars, new, equal_nan=True) and np.array_equal(from_array, new, equal_nan=True)


@pytest.mark.parametrize("rows", [3, 5000])
def test_an_undefined_feature_is_null_in_polars_and_arrow(rows):
    rng = np.random.default_rng(0)
    X = pl.DataFrame({"a": rng.normal(size=5000), "b": np.arange(5000) % 3})
    finder = winze.FeatureDiscoverer(exclude=["a", "b"]).fit(X[:200], X["a"][:200] > 0)
    finder.add_formula("a / b", X[:200], X["a"][:200] > 0)
    expected = X[:rows].with_columns(pl.when(pl.col("b") != 0).then(pl.col("a") / pl.col("b")).alias("a / b"))
    assert finder.transform(X[:rows]).equals(expected)
    assert pl.from_arrow(finder.transform(X[:rows].to_arrow())).equals(expected)


def test_new_data_is_matched_by_name_and_value(finder):
    X, _ = hidden_ratio(50)
    X.index = X.index[::-1] * 3
    kept = X.copy()
    expected = finder.transform(X)
    assert expected.index.equals(X.index) and X.equals(kept)
    shuffled = X.assign(extra=1, city=pd.Categorical(X.city, ["Rome", "Kyiv", "NA", "Oslo"])).iloc[:, ::-1]
    pd.testing.assert_frame_equal(finder.transform(shuffled).drop(columns="city"), expected.drop(columns="city"))
    assert (finder.transform(X.assign(city="Kyiv"))["count(city)"] == 1).all()
    with pytest.raises(ValueError, match='no column "b"'):
        finder.transform(X.drop(columns="b"))


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.floats(), min_size=5, max_size=5))
def test_no_feature_is_ever_infinite(finder, values):
    new = finder.transform([[*values, "Oslo"]])[:, 6:].astype(float)
    assert not np.isinf(new).any()


def test_awkward_names_are_kept_and_new_ones_suit_lightgbm():
    X, y = hidden_ratio()
    X.columns = ["x, y", "mg/L [raw]", "Возраст", "net-gain", "a: {b} < 1", "city"]
    found = FeatureDiscoverer().fit(X, y).add_formula("min(`net-gain`, `a: {b} < 1`) / Возраст", X, y)
    rich = found.transform(X)
    assert list(rich.columns[:6]) == list(X.columns) and rich.columns.is_unique
    assert found.features_[0].columns == ["x, y", "mg/L [raw]"]
    assert lightgbm.LGBMClassifier(n_estimators=5, verbose=-1).fit(rich.iloc[:, 6:], y).score(rich.iloc[:, 6:], y) > 0.9


def test_it_works_in_a_pipeline_and_fit_transform_is_transform():
    X, y = hidden_ratio()
    model = make_pipeline(FeatureDiscoverer(for_model="linear"), winze.LinearClassifier())
    assert model.fit(X[:900], y[:900]).score(X[900:], y[900:]) > 0.9
    pd.testing.assert_frame_equal(FeatureDiscoverer().fit_transform(X, y), FeatureDiscoverer().fit(X, y).transform(X))


def test_rare_classes_many_classes_and_missing_targets():
    X, y = hidden_ratio()
    labels = np.where(y, "yes", "no").astype(object)
    labels[:3] = "rare", None, None
    found = FeatureDiscoverer().fit(X, labels)
    assert found.n_rows_without_target_ == 2 and found.features_[0].columns == ["a", "b"]
    many = pd.qcut(X.b / X.a, 100, labels=False).astype(str)
    assert FeatureDiscoverer().fit(X, many).features_[0].columns == ["a", "b"]


def test_a_recipe_is_the_same_in_python_and_the_command(finder, tmp_path):
    X, _ = hidden_ratio()
    finder.save(tmp_path / "recipe.json")
    X.to_csv(tmp_path / "new.csv", index=False)
    run("transform", tmp_path / "recipe.json", tmp_path / "new.csv", "-o", tmp_path / "out.parquet")
    expected = finder.transform(X)
    for other in (winze.load(tmp_path / "recipe.json").transform(X), pickle.loads(pickle.dumps(finder)).transform(X)):
        pd.testing.assert_frame_equal(other, expected)
    pd.testing.assert_frame_equal(
        pd.read_parquet(tmp_path / "out.parquet").iloc[:, 6:], expected.iloc[:, 6:], check_exact=True
    )
    assert run("show", tmp_path / "recipe.json").stdout == finder.summary()


def test_a_typed_formula_comes_with_its_evidence():
    X, y = hidden_ratio()
    found = FeatureDiscoverer(exclude=["a"]).fit(X, y)
    assert found.features_ == []
    useless = found.add_formula("n1 * n2", X, y).features_[0].evidence
    useful = found.add_formula("b / a", X, y).features_[1].evidence
    assert useless.low < 0 and useful.low > 0.5
    assert [feature.name for feature in found.remove_feature("n1*n2").features_] == ["b / a"]
    with pytest.raises(ValueError, match="already has"):
        found.add_formula("b/a", X, y)


def test_bad_data_is_named():
    X, y = hidden_ratio(100)
    with pytest.raises(ValueError, match="too few rows"):
        FeatureDiscoverer().fit(X[:6], y[:6])
    with pytest.raises(ValueError, match="constant"):
        FeatureDiscoverer().fit(X, np.ones(100))


@pytest.mark.parametrize("for_model", ["trees", "linear"])
@settings(max_examples=40, deadline=None, derandomize=True)
@given(data=st.data())
def test_any_small_table_gives_a_recipe_that_loads(for_model, data):
    rng = np.random.default_rng(data.draw(st.integers(0, 1000)))
    rows = data.draw(st.integers(10, 200))
    pools = st.lists(st.floats(), min_size=1, max_size=4) | st.just(list(rng.normal(size=rows)))
    X = np.column_stack([rng.choice(pool, rows) for pool in data.draw(st.lists(pools, min_size=1, max_size=5))])
    y = np.resize(data.draw(st.sampled_from([[0, 1], [0.5, 1e9, -3.0], [*"abcdefg"], [1] + [0] * 200])), rows)
    found = FeatureDiscoverer(for_model=for_model).fit(X, y)
    assert np.array_equal(pickle.loads(pickle.dumps(found)).transform(X), found.transform(X), equal_nan=True)


def test_ctrl_c_ends_a_search_of_millions_of_candidates():
    script = (
        "import numpy as np, winze\n"
        "finder, X = winze.FeatureDiscoverer(first_pass='knn'), np.random.default_rng(0).normal(size=(2000, 2000))\n"
        "print(flush=True)\n"
        "finder.fit(X, X[:, 0] > 0)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(1)
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]


@pytest.mark.parametrize("unit", [2.0**-30, 2.0**600])
def test_the_unit_of_the_weights_does_not_matter(unit):
    X, y = hidden_ratio()
    weights = np.random.default_rng(1).uniform(0.5, 1.5, len(X))
    plain, scaled = (FeatureDiscoverer().fit(X, y, sample_weight=weights * factor) for factor in (1, unit))
    assert plain.features_[0].columns == ["a", "b"]
    assert (scaled.features_, scaled.evidence_) == (plain.features_, plain.evidence_)


def test_a_class_with_an_empty_label():
    X, y = hidden_ratio()
    labels = np.where(y == 1, "", np.where(X.city == "Oslo", "near", "far"))
    assert FeatureDiscoverer().fit(X, labels).features_[0].columns == ["a", "b"]


def test_two_times_or_a_few_groups_are_enough_for_a_plain_gain():
    X, y = hidden_ratio()
    row = np.arange(len(X))
    for roles in ({"time": 2023 + row % 2}, {"groups": row % 4}):
        assert FeatureDiscoverer().fit(X, y, **roles).features_[0].columns == ["a", "b"]
    assert "fewer than 12 groups" in FeatureDiscoverer().fit(X, y, groups=row % 2).notes_[0]


def test_a_target_too_large_to_square_is_refused():
    X, _ = hidden_ratio()
    with pytest.raises(ValueError, match="overflow; rescale it"):
        FeatureDiscoverer().fit(X, X.a / X.b * 1e200)


def test_a_formula_is_not_fitted_on_other_classes():
    X, y = hidden_ratio()
    with pytest.raises(ValueError, match='label "2"'):
        FeatureDiscoverer().fit(X, y).add_formula("target_mean(city)", X, y + 1)
