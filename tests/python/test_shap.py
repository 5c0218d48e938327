"""SHAP values of trees."""

import sys

import numpy as np
import pytest
from sklearn.tree import DecisionTreeRegressor as TheirTree

import winze
from explained import booster, mixed, numbers


def test_equals_the_shap_package_on_the_same_tree():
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
def test_sums_to_the_raw_prediction(model, raw, classes):
    X, y = mixed()
    model.fit(X, y if classes == 2 else y + X["flag"].astype(str))
    X = mixed(50, seed=1)[0].replace({"city": {"Lima": "unseen"}})
    expected = getattr(model, raw)(X)
    found = winze.shap_values(model, X[X.columns[::-1]].assign(extra=1))
    assert found.values.shape == (50, 4, *expected.shape[1:]) and found.base_values.shape == expected.shape
    np.testing.assert_allclose(found.values.sum(axis=1) + found.base_values, expected, atol=1e-12)
    np.testing.assert_array_equal(winze.shap_values(model, X.iloc[7]).values[0], found.values[7])


def test_a_tree_grown_150_levels_deep():
    X, y = np.eye(151)[:, :150], np.random.default_rng(0).normal(size=151)
    model = winze.DecisionTreeRegressor().fit(X, y)
    found = winze.shap_values(model, X)
    assert model.get_depth() == 150
    np.testing.assert_allclose(found.values.sum(axis=1) + found.base_values, y, atol=1e-10)


def test_follows_a_new_fit():
    X, y = numbers()
    model = winze.DecisionTreeRegressor(max_depth=3)
    first, second = (winze.shap_values(model.fit(X, sign * y), X).values for sign in (1, -1))
    np.testing.assert_allclose(first, -second, atol=1e-12)


@pytest.mark.parametrize("rows", [1, 600])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_result_outlasts_changes_to_the_callers_array(rows, order):
    X, y = numbers()
    model = winze.DecisionTreeRegressor(max_depth=3).fit(X, y)
    original = np.resize(X, (rows, X.shape[1]))
    reused = original.copy(order)
    found = winze.shap_values(model, reused)
    reused[:] = 12345
    assert repr(found) == repr(winze.shap_values(model, original))
    np.testing.assert_array_equal(found.data, original)


def test_the_shap_package_plots_it():
    shap = pytest.importorskip("shap")
    pytest.importorskip("matplotlib").use("agg")
    X, y = mixed(200)
    explanation = winze.shap_values(booster().fit(X, y), X).to_shap()
    for plot, shown in ((shap.plots.waterfall, explanation[1]), (shap.plots.beeswarm, explanation)):
        labels = [label.get_text() for label in plot(shown, show=False).figure.axes[0].get_yticklabels()]
        assert any("Возраст" in label for label in labels)
        sys.modules["matplotlib.pyplot"].close("all")
