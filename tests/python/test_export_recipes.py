"""Recipes as SQL and C, run by real engines."""

import itertools
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

import command
import winze
from engines import C, SQLite
from exported import AWKWARD, LARGEST, check_features, check_model, finder_with
from learners import mixed_table

HOSTILE = [
    "it's",
    'a "b"',
    "a\\",
    "\\'; --",
    "/* c */",
    "*/",
    "??/",
    "two\nlines",
    "$0 @ {}",
    "%s ?",
    ":x",
    "Ёж\u00a01",
]


@pytest.fixture
def database(engine):
    if engine.dialect == "c":
        pytest.skip("concerns SQL")
    return engine


@pytest.fixture(scope="module")
def arithmetic():
    X = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (60, 2)), columns=["a", "b"])
    exact = ["a + b", "a - b", "a * b", "a / b", "min(a, b)", "max(a, b)", "fill(a, b)", "-a", "abs(a)", "sqrt(a)"]
    exact += ["floor(a * 9)", "a^2", "1e300 * a", "a / 1e300", "1e-320 / a", "a - -1e308", "fill(a / 0, b)"]
    exact += ["fill(1e308 * 10, a)", "fill(log(-1), a)", "fill(a * b, 7)", "a * 0.1 + 0.2"]
    return finder_with(exact, X), finder_with(["a^b", "log(a)", "a^-0.5", "2^a", "a^3", "fill(0^a, 4) + b"], X)


def test_every_operator_on_every_pair_of_awkward_values(engine, arithmetic):
    exact, rounded = arithmetic
    frame = pd.DataFrame(itertools.product(AWKWARD, AWKWARD), columns=["a", "b"])
    check_features(engine, exact, frame)
    check_features(engine, rounded, frame, rtol=1e-15)


def test_integer_and_null_columns(engine, arithmetic):
    integers = [0, 1, 2, -7, None, 2**62 + 1, -(2**63)]
    frame = pd.DataFrame(itertools.product(integers, integers), columns=["a", "b"], dtype="Int64")
    check_features(engine, arithmetic[0], frame)


@pytest.fixture(scope="module")
def calendar():
    X = mixed_table(100)[0][["when", "flag"]]
    X = X.assign(when=X["when"] + pd.to_timedelta(np.arange(100) * 97, "h"), n=np.arange(100) * 1e6)
    parts = ["year", "month", "day", "weekday", "day_of_year", "hour"]
    return finder_with([*(f"{part}({of})" for part in parts for of in ("when", "n")), "when - n", "flag / 2"], X)


@pytest.mark.parametrize("zone", [None, "Etc/GMT+5"])
def test_dates_and_booleans(engine, calendar, zone):
    texts = [
        "2024-02-29 23:59:59.999999",
        "1969-12-31 23:59:59.5",
        "1900-03-01",
        "2000-12-31 13:00",
        "2023-01-01",
        None,
    ]
    seconds = [-1e-20, -62135596800, -62135596801, 253402300799.5, 253402300800, 1e300, np.nan, -1.5]
    frame = pd.DataFrame(itertools.product(texts, [True, False, None], seconds), columns=["when", "flag", "n"])
    frame["when"] = pd.to_datetime(frame["when"], format="ISO8601").dt.tz_localize(zone)
    frame["flag"] = frame["flag"].astype("boolean")
    frame.loc[::5, "n"] = np.random.default_rng(0).uniform(-4e10, 2.5e11, len(frame[::5]))
    check_features(engine, calendar, frame)


def test_a_moment_before_1970_is_in_its_last_hour(calendar):
    frame = pd.DataFrame({"when": pd.NaT, "flag": True, "n": [-1e-20, -5e-324]})
    assert calendar.transform(frame)[["year(n)", "hour(n)"]].to_numpy().tolist() == [[1969, 23]] * 2


def keyed_table(rows, seed):
    rng = np.random.default_rng(seed)
    levels = [*HOSTILE, *(f"town {number}" for number in range(seed, 40 + seed))]
    X = pd.DataFrame({"few": rng.choice(HOSTILE[seed : seed + 3], rows), "many": rng.choice(levels, rows)})
    X = X.assign(k=rng.integers(-2, 3 + seed, rows) / 10, v=rng.normal(size=rows).round(1))
    return X.mask(rng.random(X.shape) < 0.03)


@pytest.fixture(scope="module")
def statistics():
    formulas = ["count(few)", "count(many)", "count(v)", "count(few, k)", "count(many, k, few)", "target_mean(few)"]
    formulas += ["v - mean(v by many)", "deviation(v by k)", "rank(v by few, k)", "count(count(many))", "count(-k)"]
    return finder_with(formulas, keyed_table(4000, 0))


def test_statistics_with_unseen_and_missing_keys(engine, statistics):
    check_features(engine, statistics, keyed_table(500, 1))


def test_a_category_that_the_database_holds_as_numbers_or_booleans(database):
    X = pd.DataFrame({"code": ["007", "7.5", "7.5", "12", "12", "12"] * 20, "ok": ["true", "true", "false"] * 40})
    finder = finder_with(["count(code)", "count(ok)"], X)
    for codes in ([7, 12, 5], [7.0, 7.5, 12.0], ["007", "7", "12"]):
        check_features(database, finder, pd.DataFrame({"code": codes, "ok": [True, False, True]}))


@pytest.fixture(scope="module")
def many_keys():
    keys = np.repeat(np.arange(20_000), 2 + np.arange(20_000) % 2)
    X = pd.DataFrame({"id": np.random.default_rng(0).normal(size=20_000)[keys], "name": [f"n{key}" for key in keys]})
    return finder_with(["count(id)", "count(name)"], X), X


def test_lookups_of_20000_keys(engine, many_keys):
    finder, X = many_keys
    assert len(json.loads(finder._recipe.to_json())["recipe"]["features"][0]["formula"]["lookups"][0]["keys"]) == 20_000
    check_features(
        engine, finder, X.sample(5000, random_state=0).assign(id=lambda f: f["id"].mask(f.index % 9 == 0, 5))
    )


def test_text_grows_in_proportion_to_depth(engine):
    X = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (60, 2)), columns=["a", "b"])
    formula = "a"
    for level in range(63):
        formula = ["({} / b)", "({} + a)", "sqrt({})", "max({}, 0.5)", "(b * {})", "abs({})"][level % 6].format(formula)
    finder = finder_with([formula], X)
    assert len(finder.to_c() if engine.dialect == "c" else finder.to_sql(dialect=engine.dialect)) < 30_000
    check_features(engine, finder, X)


def test_constants_are_read_back_exactly(engine):
    rng = np.random.default_rng(0)
    values = np.r_[rng.normal(size=1500) * 10.0 ** rng.integers(-320, 300, 1500), rng.random(1500), LARGEST, 5e-324]
    X = pd.DataFrame({"a": np.repeat(values, 2)})
    check_features(engine, finder_with(["count(a)"], X), X[::2])


def test_names_and_labels_stay_text(engine):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(200, len(HOSTILE))), columns=HOSTILE).assign(v1=rng.choice(HOSTILE, 200))
    finder = finder_with([f"`{a}` / `{b}`" for a, b in zip(HOSTILE[::2], HOSTILE[1::2], strict=True)], X)
    options = {} if engine.dialect == "c" else {"table": 'winze_1"; --'}
    check_features(engine, finder, X, **options)
    check_model(
        engine, winze.LinearClassifier().fit(X, X["v1"]), X, **({} if engine.dialect == "c" else {"table": "WINZE_1"})
    )


def test_kept_columns_and_schema(database, statistics):
    frame = keyed_table(50, 1).assign(id=np.arange(50))
    schema = "public" if database.dialect == "postgresql" else "main"
    got = database.run(statistics, frame, keep=["id"], schema=schema)
    assert list(got.columns) == ["id", *(feature.name for feature in statistics.features_)]
    assert got["id"].tolist() == list(range(50))


def test_an_absent_column_is_an_error(database, arithmetic):
    with pytest.raises(Exception, match=r"t\.b|\"b\""):
        database.run(arithmetic[0], pd.DataFrame({"a": [1.0]}))


def test_sqlite_reads_numbers_held_as_text_and_no_other_text(arithmetic):
    got = SQLite().run(arithmetic[0], pd.DataFrame({"a": ["1.5", "", "n/a"], "b": ["2", "2", "2"]}))
    np.testing.assert_array_equal(got["a + b"].to_numpy(float), [3.5, np.nan, np.nan])


@pytest.mark.skipif(not shutil.which("clang"), reason="needs Clang")
def test_c_under_clang(arithmetic):
    check_features(C(), arithmetic[0], pd.DataFrame({"a": AWKWARD, "b": 0.3}), compiler="clang")


def test_an_unfitted_discoverer_is_refused():
    with pytest.raises(NotFittedError):
        winze.FeatureDiscoverer().to_sql()


def test_the_command_writes_the_same_code(in_empty_folder, statistics):
    statistics.save("recipe.json")
    flags = ["--to", "sql", "--table", "t", "--dialect", "sqlite", "--keep", "id,v"]
    printed = command.winze("export", "recipe.json", *flags, encoding="utf-8").stdout
    assert printed == statistics.to_sql("t", "sqlite", keep=["id", "v"])
