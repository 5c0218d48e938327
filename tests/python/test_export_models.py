"""Models as SQL and C, run by real engines."""

import itertools
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import command
import winze
from engines import C
from exported import AWKWARD, check_model, finder_with
from learners import ESTIMATORS, data_for, mixed_table
from saved import saved_parameters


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


def test_rows_on_a_threshold_and_next_to_it(engine):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.normal(size=250) * 10.0 ** rng.integers(-30, 30, 250)})
    model = winze.DecisionTreeRegressor(min_samples_leaf=1, ccp_alpha=0.0).fit(X, rng.normal(size=250))
    (tree,) = saved_parameters(model)["trees"]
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


@pytest.mark.skipif(not shutil.which("clang"), reason="needs Clang")
def test_c_under_clang():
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


def test_the_command_writes_the_same_code(in_empty_folder, tmp_path):
    def export(*words):
        return command.winze("export", *words, encoding="utf-8").stdout

    model = clone(ESTIMATORS["list"]).fit(*data_for("list"))
    model.save(tmp_path / "model.json")
    assert json.loads(export("model.json", "--to", "sql", "--json")) == {"code": model.to_sql()}
    assert export("model.json", "--to", "c", "--prefix", "risk", "-o", "risk.c") == ""
    assert (tmp_path / "risk.c").read_text() == model.to_c("risk")
    for arguments, message in [([], "--to sql"), (["--to", "c", "--table", "t"], "--table does not apply to C")]:
        assert message in command.refusal("export", "model.json", *arguments)
