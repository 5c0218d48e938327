"""Importance, SHAP, LIME and row values, through Python."""

import inspect
import json
import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.ensemble import RandomForestClassifier as TheirForest
from sklearn.inspection import permutation_importance as their_permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor as TheirTree

import winze

# The recipe in these tests decides its target outright.
pytestmark = pytest.mark.filterwarnings("ignore::winze.LeakWarning")

SLOPES = {"description": "columns", "neighbours": "noise"}


def numbers(rows=600, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 5))
    return X, 3 * X[:, 0] - 2 * X[:, 1] + X[:, 2] + 0.3 * random.normal(size=rows)


def mixed(rows=900, seed=0):
    """A weak flag, a category and a number with gaps decide the label; "noise" has a value for every row."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "Возраст": random.normal(size=rows),
            "city": random.choice(["Oslo", "Rome", "Lima"], rows),
            "flag": random.random(rows) < 0.5,
            "noise": random.random(rows),
        }
    )
    score = 1.5 * X["Возраст"] + 2 * (X["city"] == "Oslo") + 1.6 * X["flag"] - 1.4
    X.loc[::9, "Возраст"] = np.nan
    return X, pd.Series(np.where(score + random.logistic(size=rows) > 0, "yes", "no"), name="buys")


def booster(kind=None, **options):
    return (kind or winze.GradientBoostingClassifier)(**{"n_estimators": 40, "early_stopping": False} | options)


@pytest.fixture(scope="module")
def with_recipe():
    random = np.random.default_rng(0)
    size = np.exp(random.normal(size=1500))
    X = pd.DataFrame(
        {"debt": size * np.exp(0.05 * random.normal(size=1500)), "income": size, "other": random.random(1500)}
    )
    y = X["debt"] > X["income"]
    return booster(discover={"max_features": 1}).fit(X[:1000], y[:1000]), X[1000:], y[1000:]


class TestImpurity:
    def test_classic_equals_scikit_learn(self):
        X, y = numbers()
        X = X.astype(np.float32)
        ours = winze.impurity_importance(winze.DecisionTreeRegressor(max_depth=4).fit(X, y), classic=True)
        np.testing.assert_allclose(ours.importances, TheirTree(max_depth=4).fit(X, y).feature_importances_, atol=1e-9)

    def test_on_the_same_distribution_it_sums_to_the_variance_explained(self):
        model = winze.DecisionTreeRegressor(max_depth=3).fit(*numbers(5000))
        X, y = numbers(5000, seed=1)
        explained = y.var() - np.mean((model.predict(X) - y) ** 2)
        assert winze.impurity_importance(model, X, y).importances.sum() == pytest.approx(explained, rel=0.05)

    @pytest.mark.parametrize("rows", ["new", "training", "shuffled"])
    @pytest.mark.parametrize(
        "model",
        [
            winze.RandomForestClassifier(n_estimators=40),
            winze.DecisionTreeClassifier(),
            booster(n_estimators=100),
            winze.AdaBoostClassifier(max_depth=6, n_estimators=20),
        ],
        ids=lambda model: type(model).__name__,
    )
    def test_many_valued_noise_ranks_last(self, model, rows):
        X, y = mixed(2000)
        model.fit(X, y)
        classic = winze.impurity_importance(model, classic=True).importances
        assert classic[3] > classic[2], "the trap must be there to be avoided"
        X, y = {"new": mixed(2000, seed=1), "training": (X, y), "shuffled": (X[::-1], y[::-1])}[rows]
        found = winze.impurity_importance(model, X, y)
        assert found.importances[3] < found.importances[:3].min() / 2
        assert bool(found.notes) == (rows != "new")

    def test_a_forest_uses_its_bags_only_where_it_can_draw_them_again(self):
        X, y = mixed()
        groups = np.arange(len(y)) // 3
        model = winze.RandomForestClassifier(n_estimators=10).fit(X, y, groups=groups)
        assert "out of its bag" in winze.impurity_importance(model, X, y, groups=groups).notes[0]
        assert "in folds" in winze.impurity_importance(model, X, y).notes[0]

    def test_weights_count_as_repeated_rows(self):
        model = booster().fit(*mixed())
        X, y = mixed(200, seed=1)
        weights = np.arange(200) % 3
        repeated = np.repeat(np.arange(200), weights)
        weighted = winze.impurity_importance(model, X, y, sample_weight=weights).importances
        np.testing.assert_allclose(
            weighted, winze.impurity_importance(model, X.iloc[repeated], y.iloc[repeated]).importances
        )


class TestPermutation:
    @pytest.mark.parametrize("scoring", ["neg_log_loss", "accuracy", "roc_auc"])
    def test_agrees_with_scikit_learn(self, scoring):
        model = booster().fit(*mixed())
        X, y = mixed(seed=1)
        ours = winze.permutation_importance(model, X, y, 20, scoring=scoring)
        theirs = their_permutation_importance(model, X, y, n_repeats=20, scoring=scoring, random_state=0)
        error = np.hypot(ours.importances_std, theirs.importances_std) / np.sqrt(20)
        assert ours.importances.shape == (4, 20)
        assert np.all(np.abs(ours.importances_mean - theirs.importances_mean) < 4 * error)

    def test_skipping_trees_changes_nothing(self):
        X, y = numbers(2000)
        X[:, 4] = 1
        model = booster(winze.GradientBoostingRegressor, max_depth=2).fit(X, y)
        ours, whole = (winze.permutation_importance(given, X, y) for given in (model, model.predict))
        np.testing.assert_allclose(ours.importances, whole.importances, atol=1e-12)
        assert ours.importances_mean[4] == 0 and "training rows" in ours.notes[0]

    def test_intervals_cover_the_truth(self):
        truth = 2 * np.array([9, 4, 1])
        found = [
            winze.permutation_importance(lambda X: X[:, :3] @ [3, -2, 1], *numbers(400, seed)) for seed in range(100)
        ]
        covered = np.mean([(one.low[:3] < truth) & (truth < one.high[:3]) for one in found])
        assert 0.9 < covered < 0.99

    def test_correlated_columns_move_as_a_group(self):
        X, _ = numbers()
        X[:, 1] = X[:, 0]
        found = winze.permutation_importance(
            lambda X: X[:, 0] - X[:, 1] + X[:, 2], X, X[:, 2], column_groups={"twins": [0, "x1"]}
        )
        assert found.feature_names == ["twins", "x2", "x3", "x4"]
        assert found.importances_mean[0] == 0 and found.importances_mean[1] > 1

    def test_takes_labels_probabilities_and_pipelines(self):
        X, y = mixed()
        X = X[["city", "flag"]].assign(same=1)
        proba = make_pipeline(OneHotEncoder(), LogisticRegression()).fit(X, y)
        labels = make_pipeline(OneHotEncoder(), RidgeClassifier()).fit(X, y)
        expected = winze.permutation_importance(proba, X, y).importances
        for function in (proba.predict_proba, lambda X: proba.predict_proba(X)[:, 1]):
            np.testing.assert_allclose(winze.permutation_importance(function, X, y).importances, expected, atol=1e-12)
        for model in (labels, labels.predict):
            found = winze.permutation_importance(model, X, y)
            assert "accuracy" in found.measure and found.importances_mean[0] > 0.03 and found.importances_mean[2] == 0


class TestShap:
    def test_equals_the_shap_package_on_the_same_tree(self):
        shap = pytest.importorskip("shap")
        X, y = numbers()
        X = X.astype(np.float32)
        theirs = shap.TreeExplainer(TheirTree(max_depth=5, min_samples_leaf=10).fit(X, y))(X)
        ours = winze.shap_values(winze.DecisionTreeRegressor(max_depth=5, min_samples_leaf=10).fit(X, y), X)
        np.testing.assert_allclose(ours.values, theirs.values, atol=1e-9)
        np.testing.assert_allclose(ours.base_values, theirs.base_values, atol=1e-9)

    @pytest.mark.parametrize("classes", [2, 4])
    @pytest.mark.parametrize(
        ("model", "raw"),
        [
            (booster(), "decision_function"),
            (winze.RandomForestClassifier(n_estimators=10), "predict_proba"),
            (winze.DecisionTreeClassifier(), "predict_proba"),
            (winze.BaggingClassifier(), "predict_proba"),
        ],
        ids=["boosting", "forest", "tree", "bagging"],
    )
    def test_sums_to_the_raw_prediction(self, model, raw, classes):
        X, y = mixed()
        model.fit(X, y if classes == 2 else y + X["flag"].astype(str))
        X = mixed(50, seed=1)[0].replace({"city": {"Lima": "unseen"}})
        expected = getattr(model, raw)(X)
        found = winze.shap_values(model, X[X.columns[::-1]].assign(extra=1))
        assert found.values.shape == (50, 4, *expected.shape[1:]) and found.base_values.shape == expected.shape
        np.testing.assert_allclose(found.values.sum(axis=1) + found.base_values, expected, atol=1e-12)
        np.testing.assert_array_equal(winze.shap_values(model, X.iloc[7]).values[0], found.values[7])

    def test_a_tree_grown_150_levels_deep(self):
        X, y = np.eye(151)[:, :150], np.random.default_rng(0).normal(size=151)
        model = winze.DecisionTreeRegressor().fit(X, y)
        found = winze.shap_values(model, X)
        assert model.get_depth() == 150
        np.testing.assert_allclose(found.values.sum(axis=1) + found.base_values, y, atol=1e-10)

    def test_follows_a_new_fit(self):
        X, y = numbers()
        model = winze.DecisionTreeRegressor(max_depth=3)
        first, second = (winze.shap_values(model.fit(X, sign * y), X).values for sign in (1, -1))
        np.testing.assert_allclose(first, -second, atol=1e-12)

    def test_the_shap_package_plots_it(self):
        shap = pytest.importorskip("shap")
        pytest.importorskip("matplotlib").use("agg")
        X, y = mixed(200)
        explanation = winze.shap_values(booster().fit(X, y), X).to_shap()
        for plot, shown in ((shap.plots.waterfall, explanation[1]), (shap.plots.beeswarm, explanation)):
            labels = [label.get_text() for label in plot(shown, show=False).figure.axes[0].get_yticklabels()]
            assert any("Возраст" in label for label in labels)
            sys.modules["matplotlib.pyplot"].close("all")


class TestLime:
    def test_recovers_a_local_slope(self):
        X = numbers()[0] * [1, 1, 100, 1, 1]
        rows = np.array([[2.0, 0, 50, 0, 0], [-1, np.pi, 0, 0, 0]])
        found = winze.lime(lambda X: X[:, 0] ** 2 + np.sin(X[:, 1]) + X[:, 2] / 50, X, rows, noise=0.1, **SLOPES)
        np.testing.assert_allclose(found.weights, [[4, 1, 0.02, 0, 0], [-2, -1, 0.02, 0, 0]], rtol=0.01, atol=1e-3)
        assert np.all(found.score > 0.99)

    def test_a_dates_slope_is_for_each_day(self):
        X = pd.DataFrame({"due": pd.date_range("2024-01-01", periods=200)})
        found = winze.lime(lambda rows: 3 * ((rows["due"] - X["due"][0]) / pd.Timedelta(days=1)), X, 5, **SLOPES)
        assert found.as_list() == [("due (in days)", pytest.approx(3))]

    def test_is_sparse_and_unshrunk(self):
        X = np.random.default_rng(0).normal(size=(300, 120))
        found = winze.lime(lambda X: 5 * X[:, 70] - 3 * X[:, 9] + 0.1 * X[:, 0], X, 0, n_features=2, **SLOPES)
        assert found.as_list() == [("x70", pytest.approx(5, abs=0.02)), ("x9", pytest.approx(-3, abs=0.02))]

    def test_bins_categories_and_gaps_are_described(self):
        X, _ = mixed()
        X["noise"] = np.arange(len(X)) % 100
        row = pd.DataFrame({"Возраст": [np.nan], "city": ["Kyiv"], "flag": [True], "noise": [30]})

        def model(X):
            return 4 * X["Возраст"].isna() + 3 * (X["city"] == "Kyiv") - 2 * X["flag"] + X["noise"].between(25, 49)

        found = winze.lime(model, X, row)
        expected = {"Возраст is missing": 4, "city = Kyiv": 3, "flag = true": -2, "24 < noise <= 49": 1}
        assert dict(found.as_list()) == pytest.approx(expected)
        assert found.score[0] == pytest.approx(1) and found.local_prediction[0] == pytest.approx(6)

    def test_groups_switch_as_parts_of_a_picture(self):
        picture = np.arange(1.0, 9)
        parts = {"top": range(4), "bottom": range(4, 8)}
        found = winze.lime(lambda X: X.sum(axis=1), np.zeros((1, 8)), picture, column_groups=parts)
        assert dict(found.as_list()) == pytest.approx({"top": 10, "bottom": 26})

    @pytest.mark.parametrize("options", [{}, {"description": "columns"}, {"neighbours": "noise"}, SLOPES], ids=str)
    def test_a_row_gets_the_same_explanation_alone_and_again(self, options):
        X, y = mixed()
        model = booster().fit(X, y)
        batch = winze.lime(model, X, X[:12], 500, **options)
        for row in (0, 10):
            alone = winze.lime(model, pl.from_pandas(X), row, 500, **options)
            assert alone.as_list() == batch.as_list(row) and alone.score[0] == batch.score[row]
        np.testing.assert_array_equal(batch.prediction, model.predict_proba(X[:12])[:, 1])
        opposite = winze.lime(model, X, X[:12], 500, label="no", **options)
        np.testing.assert_allclose(opposite.weights, -batch.weights, atol=1e-9)

    def test_a_constant_model_has_no_terms(self):
        found = winze.lime(lambda X: np.full(len(X), 0.1), numbers()[0], 0)
        assert found.as_list() == [] and found.intercept[0] == 0.1


class TestRowValues:
    @pytest.mark.parametrize(
        "model",
        [winze.RandomForestClassifier(), booster(), winze.LinearClassifier(), LogisticRegression()],
        ids=lambda model: type(model).__name__,
    )
    def test_finds_flipped_labels(self, model):
        X, score = numbers(1000)
        flipped = np.arange(1000) % 20 == 0
        found = winze.row_values(model, X, np.where((score > 0) ^ flipped, "up", "down"))
        assert roc_auc_score(flipped, -found.values) > 0.95
        assert flipped[found.mislabelled].mean() > 0.8 and len(found.mislabelled) > 20
        assert np.all(np.diff(found.values[found.mislabelled]) >= 0)

    def test_rows_keep_their_numbers_beside_missing_targets(self):
        X, y = numbers()
        y[[3, 599]], y[100] = np.nan, 30
        found = winze.row_values(LinearRegression(), X, y)
        assert np.flatnonzero(np.isnan(found.values)).tolist() == [3, 599] and found.mislabelled.tolist() == [100]

    @pytest.mark.parametrize("grouped", [False, True])
    def test_a_row_is_not_vouched_for_by_its_copies_or_its_group(self, grouped):
        random = np.random.default_rng(0)
        units = np.repeat(np.arange(150), 4)
        X = random.normal(size=(150, 4))[units] + grouped * 1e-6 * random.normal(size=(600, 4))
        found = winze.row_values(
            winze.RandomForestClassifier(n_estimators=20),
            X,
            random.integers(2, size=150)[units],
            groups=units if grouped else None,
        )
        assert found.values.mean() < 0.6

    def test_a_class_of_one_row(self):
        X, score = numbers(90)
        y = np.where(score > 0, 5, 9)
        y[0] = 7
        for model in (TheirForest(n_estimators=5), booster()):
            assert winze.row_values(model, X, y, n_rounds=1).values[0] < 0.05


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


class TestCommand:
    @pytest.fixture
    def explain(self, tmp_path, with_recipe):
        model, X, y = with_recipe
        model.save(tmp_path / "model.json")
        X.assign(y=y, id=np.arange(len(X)) // 2).to_csv(tmp_path / "new.csv", index=False)

        def run(flags, status=0):
            done = subprocess.run(
                ["winze", "explain", "model.json", "new.csv", *flags.split()],
                cwd=tmp_path,
                capture_output=True,
                text=True,
                check=False,
            )
            assert done.returncode == status, done.stderr
            return done.stdout if status == 0 else done.stderr

        return run

    def test_gives_the_numbers_that_python_does(self, explain, with_recipe):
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

    def test_saves_tables(self, explain, with_recipe, tmp_path):
        model, X, y = with_recipe
        assert "By formula" in explain("--method shap -o out.csv --keep id --by formula")
        saved = pd.read_csv(tmp_path / "out.csv")
        assert list(saved) == ["id", "base_value", *(f"shap_{name}" for name in model.feature_labels_)]
        np.testing.assert_allclose(saved.drop(columns="id").sum(axis=1), model.decision_function(X))
        assert "mislabelled" in explain("--method row_values --groups id --n-rounds 1 -o out.parquet")
        expected = winze.row_values(model, X, y, groups=np.arange(len(X)) // 2, n_rounds=1).values
        np.testing.assert_array_equal(pd.read_parquet(tmp_path / "out.parquet")["value"], expected)
        explain("--method lime --n-samples 50 -o out.csv")
        assert pd.read_csv(tmp_path / "out.csv")["row"].nunique() == len(X)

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
    def test_bad_usage_is_named(self, explain, flags, message):
        assert message in explain(flags, status=2)
