"""Bagging of learners other than trees, and models that hold a recipe."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.tree import DecisionTreeClassifier

import winze
from saved import saved_parameters


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 4))
    return X, 3 * X[:, 0] + rng.normal(size=400)


@pytest.mark.parametrize("voting", ["probability", "plain", "weighted"])
def test_the_vote_is_that_of_the_saved_members(table, voting):
    X, y = table
    bag = winze.BaggingClassifier(winze.LinearClassifier(), n_estimators=12, max_features=2, voting=voting).fit(
        X, y > 0
    )
    members = saved_parameters(bag)["members"]
    expected = np.zeros(len(X))
    for member in members:
        linear = member["parameters"]
        p = expit(X[:, member["columns"]] @ [term["weights"][0] for term in linear["terms"]] + linear["intercepts"])
        expected += member["weight"] * (p if voting == "probability" else p > 0.5)
    assert_allclose(bag.predict_proba(X)[:, 1], expected, atol=1e-12)
    informed, blind = ([m["weight"] for m in members if (0 in m["columns"]) == sees] for sees in (True, False))
    if voting == "weighted":
        assert min(informed) > 1.3 * max(blind)
    else:
        assert informed + blind == [1 / 12] * 12


def test_out_of_bag_rows_are_unseen():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 3)), rng.integers(0, 2, 300)
    bag = winze.BaggingClassifier(winze.DecisionListClassifier(prune=False), n_estimators=20, oob_score=True).fit(X, y)
    assert bag.score(X, y) > 0.95
    assert bag.oob_score_ < 0.6
    assert bag.oob_score_ == pytest.approx(np.mean(bag.oob_decision_function_.argmax(axis=1) == y))


@pytest.mark.parametrize("member", [None, winze.LinearRegressor()])
def test_out_of_bag_predictions_line_up_with_the_rows(table, member):
    X, y = table
    y = np.where(np.arange(len(y)) % 10, y, np.nan)
    bag = winze.BaggingRegressor(member, oob_score=True).fit(X, y)
    assert_array_equal(np.isnan(bag.oob_prediction_), np.isnan(y))
    assert bag.oob_score_ == pytest.approx(r2_score(y[~np.isnan(y)], bag.oob_prediction_[~np.isnan(y)]))


def test_bagged_trees_are_one_ensemble_unless_pruned(table):
    X, y = table
    for alpha, kind in ((0, "trees"), (0.0, "trees"), (0.1, "committee")):
        bag = winze.BaggingRegressor(winze.DecisionTreeRegressor(ccp_alpha=alpha), n_estimators=3).fit(X, y)
        assert saved_parameters(bag)["type"] == kind


def test_a_bag_of_one_class_is_no_error():
    X, y = np.arange(20.0)[:, None], np.arange(20) == 19
    shares = winze.BaggingClassifier(winze.LinearClassifier(), n_estimators=20).fit(X, y).predict_proba(X)[:, 1]
    assert 0 < shares[0] < shares[-1] < 1


def test_only_our_learners_can_be_bagged(table):
    with pytest.raises(ValueError, match="one of winze's models for classification"):
        winze.BaggingClassifier(DecisionTreeClassifier()).fit(table[0], table[1] > 0)


def test_a_recipe_keeps_levels_that_the_model_never_saw():
    cities = pd.DataFrame({"city": ["a"] * 10 + ["b"] * 30 + ["c"] * 60 + ["d"] * 100, "x": np.arange(200) % 7})
    size = cities.groupby("city").x.transform("size") + cities.x / 100
    finder = winze.FeatureDiscoverer(families=["pairs"]).fit(cities, size).add_formula("count(city)", cities, size)
    known = cities.city != "d"
    model = winze.LinearRegressor(features=finder).fit(cities[known], size[known])
    plain = winze.LinearRegressor().fit(finder.transform(cities[known]), size[known])
    assert_allclose(pickle.loads(pickle.dumps(model)).predict(cities), plain.predict(finder.transform(cities)))
    assert model.feature_labels_[-1] == "count(city)"


@pytest.mark.filterwarnings("ignore::winze.LeakWarning")  # the target is a formula of the columns
def test_discovery_in_fit():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.lognormal(size=(800, 3)), columns=["a", "b", "c"])
    X["a"] = X.b * rng.uniform(0.9, 1.1, len(X))
    y = X.a > X.b
    assert winze.DecisionTreeClassifier(max_depth=1).fit(X, y).score(X, y) < 0.6
    searching = winze.DecisionTreeClassifier(max_depth=1, features=winze.FeatureDiscoverer(max_features=1))
    for model in (clone(searching), winze.DecisionTreeClassifier(max_depth=1, discover={"max_features": 1})):
        assert model.fit(X[:500], y[:500]).score(X[500:], y[500:]) > 0.98
        assert len(model.discoverer_.features_) == 1


def test_discovery_in_fit_warns_of_a_leak(table):
    X, y = table
    with pytest.warns(winze.LeakWarning):
        winze.LinearRegressor(discover=True).fit(np.column_stack([X, 2 * y]), y)


@pytest.mark.parametrize("member", [None, winze.DecisionListClassifier(prune=False)])
def test_a_row_whose_copy_was_drawn_is_not_out_of_the_bag(member):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(300, 3)).repeat(2, axis=0), random.integers(0, 2, 300).repeat(2)
    assert 0.4 < winze.BaggingClassifier(member, n_estimators=20, oob_score=True).fit(X, y).oob_score_ < 0.6
