import itertools
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import command
import winze
from engines import C, DuckDB, SQLite, postgresql
from learners import ESTIMATORS, data_for, mixed_table

LARGEST = np.finfo(float).max
EXTREMES = [5e-324, 1e-308, 1e-200, 2.0**-537, 1e-160, 2.0**-52, 0.5, 1, 2, 3, 2.5, 709.5, 2.0**512, 1e200, LARGEST]
AWKWARD = [0.0, np.nan, np.inf, -np.inf, *EXTREMES, *(-value for value in EXTREMES)]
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


@pytest.fixture(scope="module", params=["duckdb", "sqlite", "postgresql", "c"])
def engine(request):
    if request.param == "postgresql":
        with postgresql() as server:
            yield server
    else:
        yield {"duckdb": DuckDB, "sqlite": SQLite, "c": C}[request.param]()


@pytest.fixture
def database(engine):
    if engine.dialect == "c":
        pytest.skip("concerns SQL")
    return engine


def finder_with(formulas, X, y=None):
    y = np.arange(len(X)) % 7 / 3 if y is None else y
    finder = winze.FeatureDiscoverer(task="regression").fit(X[:30], y[:30])
    finder.remove_feature(*finder.features_)
    for formula in formulas:
        finder.add_formula(formula, X, y)
    return finder


def check_features(engine, finder, frame, rtol=0.0, **options):
    expected, got = finder.transform(frame), engine.run(finder, frame, **options)
    names = [feature.name for feature in finder.features_]
    assert list(got.columns) == (names if engine.dialect == "c" else list(finder.get_feature_names_out()))
    for name in names:
        np.testing.assert_allclose(got[name].to_numpy(float), expected[name], rtol=rtol, err_msg=name)


def check_model(engine, model, frame, atol=1e-13, **options):
    got = engine.run(model, frame, **options)
    if not hasattr(model, "classes_"):
        assert list(got.columns) == ["prediction"]
        np.testing.assert_array_equal(got["prediction"].to_numpy(float), model.predict(frame))
        return
    labels = [str(label).lower() if isinstance(label, bool) else label for label in model.classes_.tolist()]
    assert list(got.columns) == ["prediction", *(f"probability_{label}" for label in labels)]
    np.testing.assert_allclose(got.iloc[:, 1:].to_numpy(float), model.predict_proba(frame), rtol=0, atol=atol)
    assert got["prediction"].tolist() == model.predict(frame).tolist()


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


def awkward_rows():
    X = mixed_table(200, seed=1)[0]
    X.loc[: len(AWKWARD) - 1, "net-gain"] = AWKWARD
    X.loc[::7, 'x, "y"'] = "unseen"
    X.loc[::11, "when"] = pd.NaT
    return X.astype({"Возраст": "Int64", "flag": "boolean"}).mask(np.eye(*X.shape, dtype=bool))


@pytest.mark.parametrize("name", ESTIMATORS)
def test_each_kind_of_model(engine, name):
    check_model(engine, clone(ESTIMATORS[name]).fit(*data_for(name)), awkward_rows())


@pytest.mark.parametrize(
    ("model", "labels"),
    [
        (ESTIMATORS["boosting"], [False, True]),
        (ESTIMATORS["linear"], [-3, 40]),
        (ESTIMATORS["adaboost"], [0.5, 1.5]),
        (winze.BaggingClassifier(winze.NearestPrototypeClassifier(), n_estimators=4, voting="plain"), ["a", "b"]),
    ],
)
def test_two_classes_keep_their_type(engine, model, labels):
    X, value, _ = mixed_table(300)
    check_model(engine, clone(model).fit(X, np.array(labels)[(value > 0).astype(int)]), awkward_rows())


@pytest.mark.parametrize("name", ["boosting", "linear_regressor", "committee"])
def test_a_model_with_its_recipe(engine, name):
    X, y = data_for(name)
    finder = finder_with(["`net-gain` * `Возраст`", 'count(`x, "y"`)', "month(when)"], X)
    check_model(engine, clone(ESTIMATORS[name]).set_params(features=finder).fit(X, y), awkward_rows())


def test_rows_on_a_threshold_and_next_to_it(engine, tmp_path):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.normal(size=250) * 10.0 ** rng.integers(-30, 30, 250)})
    model = winze.DecisionTreeRegressor(min_samples_leaf=1, ccp_alpha=0.0).fit(X, rng.normal(size=250))
    model.save(tmp_path / "tree.json")
    (tree,) = json.loads((tmp_path / "tree.json").read_text())["model"]["parameters"]["trees"]
    on = np.unique(np.array(tree["threshold"], float))
    on = on[np.isfinite(on) & (on != 0)]
    above = np.nextafter(on, np.inf)
    assert len(on) > 100
    assert np.all(model.predict(pd.DataFrame({"a": on})) != model.predict(pd.DataFrame({"a": above})))
    check_model(engine, model, pd.DataFrame({"a": np.r_[on, above, np.nextafter(on, -np.inf)]}))


@pytest.fixture(scope="module")
def large_models():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(1500, 6))).add_prefix("c")
    noise = X["c0"] + rng.normal(size=1500)
    wide = pd.DataFrame(rng.normal(size=(60, 900))).add_prefix("c")
    steps = pd.DataFrame({"c0": np.arange(150.0)})
    bits = pd.DataFrame(itertools.product([0, 1], repeat=11)).add_prefix("c").sample(frac=1, random_state=0)
    towns = X.assign(town=[f"t{number}" for number in rng.integers(0, 45, 1500)])
    by_town = towns["town"].str[1:].astype(int) % 4
    unpruned = {"min_samples_leaf": 1, "ccp_alpha": 0.0}
    fitted = {
        "booster": (
            winze.GradientBoostingRegressor(n_estimators=1000, max_leaf_nodes=3, early_stopping=False),
            X,
            noise,
        ),
        "forest": (winze.RandomForestRegressor(n_estimators=3, min_samples_leaf=1), X, noise),
        "chain": (winze.DecisionTreeRegressor(**unpruned), steps, steps["c0"] % 2),
        "balanced": (winze.DecisionTreeRegressor(**unpruned), bits, bits @ 2.0 ** np.arange(11)),
        "level_sets": (winze.GradientBoostingClassifier(n_estimators=5), towns, by_town),
        "level_weights": (winze.LinearClassifier(), towns, by_town),
        "wide": (winze.LinearRegressor(), wide, wide["c0"]),
        "classes": (winze.NearestPrototypeClassifier(), X, np.arange(1500) % 130),
    }
    return {name: (model.fit(frame, y), frame[:150]) for name, (model, frame, y) in fitted.items()}


@pytest.mark.parametrize(
    "name", ["booster", "forest", "chain", "balanced", "level_sets", "level_weights", "wide", "classes"]
)
def test_large_models_stay_within_the_engines_limits(engine, large_models, name):
    check_model(engine, *large_models[name])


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
    check_model(C(), clone(ESTIMATORS["boosting"]).fit(*data_for("boosting")), awkward_rows(), compiler="clang")


def test_only_a_long_query_for_postgresql_asks_to_turn_jit_off(large_models):
    booster = large_models["booster"][0]
    assert booster.to_sql(dialect="postgresql").startswith("-- Run SET jit = off")
    assert booster.to_sql().startswith("WITH")
    assert large_models["level_weights"][0].to_sql(dialect="postgresql").startswith("WITH")


def test_refusals():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["a", "A"])
    model = winze.LinearClassifier().fit(X, ["x" * 60, "y"] * 20)
    wide = winze.LinearRegressor().fit(np.random.default_rng(0).normal(size=(20, 1700)), np.arange(20) / 3)
    for call, message in [
        (lambda: model.to_sql(dialect="sqlite"), 'SQLite cannot tell the columns "a" and "A" apart'),
        (lambda: model.to_sql(dialect="postgresql"), "longer than the 63 bytes"),
        (lambda: model.to_sql(dialect="oracle"), "duckdb, sqlite, postgresql"),
        (lambda: model.to_sql("a\0b"), "NUL"),
        (lambda: model.to_sql(keep=["prediction"]), 'two columns named "prediction"'),
        (lambda: model.to_c("a b"), "prefix must be"),
        (lambda: wide.to_sql(dialect="postgresql"), "PostgreSQL allows 1,600"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(NotFittedError):
        winze.FeatureDiscoverer().to_sql()


def test_the_command_writes_the_same_code(tmp_path, monkeypatch, statistics):
    def export(*words):
        return command.winze("export", *words, encoding="utf-8").stdout

    monkeypatch.chdir(tmp_path)
    model = clone(ESTIMATORS["list"]).fit(*data_for("list"))
    model.save(tmp_path / "model.json")
    statistics.save(tmp_path / "recipe.json")
    printed = export("recipe.json", "--to", "sql", "--table", "t", "--dialect", "sqlite", "--keep", "id,v")
    assert printed == statistics.to_sql("t", "sqlite", keep=["id", "v"])
    assert json.loads(export("model.json", "--to", "sql", "--json")) == {"code": model.to_sql()}
    assert export("model.json", "--to", "c", "--prefix", "risk", "-o", "risk.c") == ""
    assert (tmp_path / "risk.c").read_text() == model.to_c("risk")
    for arguments, message in [([], "--to sql"), (["--to", "c", "--table", "t"], "--table does not apply to C")]:
        assert message in command.refusal("export", "model.json", *arguments)
