"""What every explanation shares: recipes, threads, interruptions, refusals and the command."""

import inspect
import json
import os
import pickle
import signal
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor as TheirTree

import winze
from command import refusal
from command import winze as run
from explained import SLOPES, booster, mixed, numbers

# The recipe in these tests decides its target outright.
pytestmark = pytest.mark.filterwarnings("ignore::winze.LeakWarning")


@pytest.fixture(scope="module")
def with_recipe():
    random = np.random.default_rng(0)
    size = np.exp(random.normal(size=1500))
    X = pd.DataFrame(
        {"debt": size * np.exp(0.05 * random.normal(size=1500)), "income": size, "other": random.random(1500)}
    )
    y = X["debt"] > X["income"]
    return booster(discover={"max_features": 1}).fit(X[:1000], y[:1000]), X[1000:], y[1000:]


class TestRecipes:
    def test_shuffling_a_raw_column_recomputes_its_formula(self, with_recipe):
        model, X, y = with_recipe
        found = winze.permutation_importance(model, X, y)
        np.testing.assert_allclose(
            found.importances, winze.permutation_importance(model.predict_proba, X, y).importances
        )
        assert found.importances_mean[:2].min() > 0.5
        assert found.by_formula.feature_names == model.feature_labels_
        assert found.by_formula.importances_mean[3] > 0.5 > found.by_formula.importances_mean[:3].max()

    def test_a_formula_is_shared_among_its_columns(self, with_recipe):
        model, X, y = with_recipe
        shap, impurity = winze.shap_values(model, X), winze.impurity_importance(model, X, y)
        np.testing.assert_allclose(shap.values.sum(axis=1) + shap.base_values, model.decision_function(X))
        for raw, inner in (
            (shap.values, shap.by_formula.values),
            (impurity.importances, impurity.by_formula.importances),
        ):
            np.testing.assert_allclose(raw, inner[..., :3] + inner[..., 3:] * [0.5, 0.5, 0])

    def test_lime_speaks_of_both(self, with_recipe):
        model, X, _ = with_recipe
        found = winze.lime(model, X, X[:1], **SLOPES)
        assert found.weights[0, 0] > 0 > found.weights[0, 1]
        assert found.by_formula.as_list()[0][0] == model.feature_labels_[3]


@pytest.mark.parametrize(
    ("function", "name"),
    [(winze.permutation_importance, "Permutation"), (winze.lime, "Lime"), (winze.row_values, "RowValue")],
)
def test_signatures_hold_the_engines_options(function, name):
    (options,) = (declared.options for declared in winze._core.option_sets() if declared.name == name)
    parameters = inspect.signature(function).parameters
    assert [parameters[option.name].default for option in options] == [option.default for option in options]


def every_result(model, X, y, **options):
    return [
        winze.permutation_importance(model, X, y, **options),
        winze.impurity_importance(model, X, y, **options),
        winze.shap_values(model, X, **options),
        winze.lime(model, X, range(3), 300, **options),
        winze.row_values(model, X, y, n_rounds=1, **options),
    ]


def test_results_are_the_same_bytes_on_any_threads_and_after_pickling():
    X, y = mixed()
    model = booster().fit(X, y)
    untouched = X.copy()
    expected = [pickle.dumps(result) for result in every_result(model, X, y, n_jobs=1)]
    for threads in (2, 7):
        assert [pickle.dumps(result) for result in every_result(model, X, y, n_jobs=threads)] == expected
    assert all("</h1>" in pickle.loads(result).report() for result in expected)
    pd.testing.assert_frame_equal(X, untouched)


def test_the_users_exception_arrives_unchanged_and_on_their_thread():
    X, y = numbers()
    error, threads = KeyError("mine"), []

    def model(rows):
        threads.append(threading.get_ident())
        if len(threads) % 3 == 0:
            raise error
        return rows[:, 0]

    for call in (lambda: winze.permutation_importance(model, X, y), lambda: winze.lime(model, X, X[:4])):
        with pytest.raises(KeyError) as raised:
            call()
        assert raised.value is error
    assert set(threads) == {threading.get_ident()}


def test_ctrl_c_stops_long_work():
    X, y = numbers(2000)
    model = booster(winze.GradientBoostingRegressor).fit(X, y)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        winze.lime(model, X, np.tile(X, (100, 1)))


X5, Y5 = numbers(50)
TREE = winze.DecisionTreeRegressor().fit(X5, Y5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: winze.lime(TREE, X5, 50), "there is no row 50"),
        (lambda: winze.lime(TREE, X5, [0, 1, 2, 3, 4]), "could be row numbers"),
        (lambda: winze.lime(TREE, X5[:0], X5[:1]), "background row"),
        (lambda: winze.lime(TREE, X5, 0, n_samples=1), "n_samples"),
        (lambda: winze.lime(TREE, X5, 0, label=1), "regression"),
        (lambda: winze.lime(TREE, X5, 0, kernel_width=1e-9, **SLOPES), "kernel_width"),
        (lambda: winze.lime(lambda X: X[:, 0] * np.nan, X5, 0), "NaN"),
        (lambda: winze.lime(lambda X: X[:3, 0], X5, 0), r"returned shape \(3,\)"),
        (lambda: winze.permutation_importance(lambda X: X, X5, Y5), "returned 5 values for a row"),
        (lambda: winze.permutation_importance(lambda X: X[:, :2], X5, Y5 > 0), "probabilities"),
        (lambda: winze.permutation_importance(lambda X: None, X5, Y5), "returned shape"),
        (lambda: winze.permutation_importance(TREE, X5, Y5, scoring="accuracy"), "metric for regression"),
        (lambda: winze.permutation_importance(TREE, X5[:1], Y5[:1]), "at least 2 rows"),
        (lambda: winze.permutation_importance(TREE, X5, Y5, column_groups=[[0, 1], [1, 2]]), "listed twice"),
        (lambda: winze.permutation_importance(TREE, X5, Y5, column_groups=[["x9"]]), 'no column "x9"'),
        (lambda: winze.permutation_importance(winze.LinearRegressor(), X5, Y5), "not fitted"),
        (lambda: winze.shap_values(winze.LinearRegressor().fit(X5, Y5), X5), "made of trees"),
        (lambda: winze.shap_values(TheirTree().fit(X5, Y5), X5), "made of trees"),
        (lambda: winze.shap_values(TREE, X5[:, :3]), "3 features"),
        (lambda: winze.impurity_importance(TREE), "classic=True"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def explain(flags):
    return run("explain", "model.json", "new.csv", *flags.split()).stdout


class TestCommand:
    @pytest.fixture(autouse=True)
    def files(self, in_empty_folder, with_recipe):
        model, X, y = with_recipe
        model.save("model.json")
        X.assign(y=y, id=np.arange(len(X)) // 2).to_csv("new.csv", index=False)

    def test_gives_the_numbers_that_python_does(self, with_recipe):
        model, X, y = with_recipe
        for flags, expected in (
            ("", winze.impurity_importance(model, X, y).importances),
            ("--classic", winze.impurity_importance(model, classic=True).importances),
            ("--method shap", np.abs(winze.shap_values(model, X).values).mean(axis=0)),
            (
                "--method permutation --metric roc_auc --seed 3",
                winze.permutation_importance(model, X, y, scoring="roc_auc", random_state=3).importances_mean,
            ),
        ):
            found = {entry["name"]: entry["value"] for entry in json.loads(explain(f"{flags} --json"))["importance"]}
            assert found == pytest.approx(dict(zip(X.columns, expected, strict=True)))
        row = json.loads(explain("--row 7 --json"))
        assert row["by_formula"]["values"] == winze.shap_values(model, X[7:8]).by_formula.values[0].tolist()
        (local,) = json.loads(explain("--method lime --row 7 --together debt,other --json"))["explanations"]
        expected = winze.lime(model, X, 7, column_groups=[["debt", "other"]]).as_list()
        assert [(term["description"], term["weight"]) for term in local["terms"]] == expected

    def test_saves_tables(self, with_recipe):
        model, X, y = with_recipe
        assert "By formula" in explain("--method shap -o out.csv --keep id --by formula")
        saved = pd.read_csv("out.csv")
        assert list(saved) == ["id", "base_value", *(f"shap_{name}" for name in model.feature_labels_)]
        np.testing.assert_allclose(saved.drop(columns="id").sum(axis=1), model.decision_function(X))
        assert "mislabelled" in explain("--method row_values --groups id --n-rounds 1 -o out.parquet")
        expected = winze.row_values(model, X, y, groups=np.arange(len(X)) // 2, n_rounds=1).values
        np.testing.assert_array_equal(pd.read_parquet("out.parquet")["value"], expected)
        explain("--method lime --n-samples 50 -o out.csv")
        assert pd.read_csv("out.csv")["row"].nunique() == len(X)

    @pytest.mark.parametrize(
        ("flags", "message"),
        [
            ("--row 500", "there is no row 500"),
            ("--method lime", "needs --row"),
            ("--method permutation --row 1", "--row does not apply"),
            ("--method shap --n-repeats 2", "--n-repeats does not apply"),
            ("--method permutation --together debt,incom", 'did you mean "income"'),
            ("--method guess", "one of"),
        ],
    )
    def test_bad_usage_is_named(self, flags, message):
        assert message in refusal("explain", "model.json", "new.csv", *flags.split())
