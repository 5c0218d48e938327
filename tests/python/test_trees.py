"""Trees, forests and boosters against scikit-learn, LightGBM and brute force."""

import itertools

import lightgbm
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import entropy
from sklearn import ensemble, tree
from sklearn.metrics import accuracy_score, log_loss, r2_score

import winze
from generated import cut_into
from learners import outputs


def tie_free(rows, classes=0, seed=0, gaps=False):
    """Values that float32 holds exactly, as scikit-learn needs; the weights keep equal counts from tying."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 5)).astype(np.float32).astype(float)
    y = X[:, 0] + X[:, 1] * X[:, 2] + 0.5 * rng.normal(size=rows)
    if gaps:
        X[rng.random(X.shape) < 0.1] = np.nan
    return X, cut_into(classes, y), rng.uniform(0.5, 2, rows)


def kind(module, name, classes):
    return getattr(module, name + ("Classifier" if classes else "Regressor"))


@pytest.mark.parametrize(
    "limits",
    [
        {"min_samples_leaf": 8},
        {"max_depth": 4},
        {"max_leaf_nodes": 25},
        {"min_samples_split": 80},
        {"min_impurity_decrease": 0.004},
        {"min_samples_leaf": 8, "ccp_alpha": 0.003},
    ],
    ids=str,
)
@pytest.mark.parametrize(("classes", "criterion"), [(0, "squared_error"), (2, "gini"), (4, "gini"), (3, "entropy")])
def test_the_tree_and_its_path_are_scikit_learns(classes, criterion, limits):
    X, y, weights = tie_free(1500, classes)
    ours, theirs = (kind(module, "DecisionTree", classes)(criterion=criterion, **limits) for module in (winze, tree))
    ours.fit(X, y, weights)
    theirs.fit(X, y, weights)
    assert_allclose(outputs(ours, X), outputs(theirs, X), atol=1e-10)
    # scikit-learn goes on splitting some pure nodes, whose impurity it rounds to just above 0.
    our_path, their_path = (model.cost_complexity_pruning_path(X, y, weights) for model in (ours, theirs))
    for field in ("ccp_alphas", "impurities"):
        assert_allclose(*(path[field][path.ccp_alphas > 1e-13] for path in (our_path, their_path)), rtol=1e-7)


@pytest.mark.parametrize("gaps", [False, True])
def test_thresholds_are_scikit_learns_on_new_rows(gaps):
    X, y, _ = tie_free(5000, gaps=gaps)
    new = tie_free(5000, seed=1, gaps=True)[0]
    ours, theirs = (module.DecisionTreeRegressor(min_samples_leaf=30).fit(X, y) for module in (winze, tree))
    assert ours.get_n_leaves() == theirs.get_n_leaves()
    assert_allclose(ours.predict(new), theirs.predict(new), atol=1e-10)


def test_a_full_tree_fits_every_row_whatever_the_offset():
    X, y, _ = tie_free(3000)
    assert_array_equal(winze.DecisionTreeRegressor().fit(X, y + 1e9).predict(X), y + 1e9)


def test_gain_ratio_prefers_the_cleaner_of_two_good_splits():
    y = np.repeat([0, 1], 50)
    even = np.r_[np.zeros(41), np.ones(9), np.zeros(9), np.ones(41)]
    clean = np.r_[np.zeros(23), np.ones(77)]
    X = np.c_[even, clean, np.arange(100) % 2]
    gains = [1 - sum(np.mean(x == v) * entropy(np.bincount(y[x == v]), base=2) for v in (0, 1)) for x in X.T]
    ratios = [gain / entropy([x.mean(), 1 - x.mean()], base=2) for gain, x in zip(gains, X.T, strict=True)]
    assert (np.argmax(gains), np.argmax(ratios)) == (0, 1)
    for column, criterion in enumerate(["entropy", "gain_ratio"]):
        stump = winze.DecisionTreeClassifier(criterion=criterion, max_depth=1).fit(X, y)
        assert stump.feature_importances_[column] == 1


def test_a_full_gain_ratio_tree_fits_every_row_with_gaps():
    X, y, _ = tie_free(3000, 3, gaps=True)
    assert winze.DecisionTreeClassifier(criterion="gain_ratio").fit(X, y).score(X, y) == 1


def test_a_category_is_split_into_the_best_of_all_subsets():
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 8, 400)
    y = rng.normal(size=8)[codes] + rng.normal(size=400)
    X = pd.DataFrame({"city": pd.Categorical.from_codes(codes - 1, list("abcdefg"))})
    sides = [np.isin(codes, left) for size in range(1, 5) for left in itertools.combinations(range(8), size)]
    best = min(y[side].var() * side.sum() + y[~side].var() * (~side).sum() for side in sides)
    assert np.sum((winze.DecisionTreeRegressor(max_depth=1).fit(X, y).predict(X) - y) ** 2) == pytest.approx(best)


@pytest.mark.parametrize("name", ["DecisionTree", "RandomForest", "GradientBoosting"])
def test_an_identifier_is_not_learnt(name):
    X, y, _ = tie_free(600)
    frame = pd.DataFrame(X, columns=list("abcde")).assign(customer=[f"c{i}" for i in range(600)])
    assert kind(winze, name, 0)().fit(frame, y).feature_importances_[-1] == 0


def test_cross_validation_prunes_to_about_the_true_tree():
    rng = np.random.default_rng(0)
    X = rng.random((2000, 4))
    step = 2.0 * (X[:, 0] > 0.5) + (X[:, 1] > 0.3)
    noise = rng.normal(size=2000)
    model = winze.DecisionTreeRegressor(ccp_alpha="cv").fit(X, step + noise)
    assert model.get_n_leaves() == 4
    again = winze.DecisionTreeRegressor(ccp_alpha=model.ccp_alpha_).fit(X, step + noise)
    assert_array_equal(again.predict(X), model.predict(X))
    assert winze.DecisionTreeRegressor(ccp_alpha="cv").fit(X, noise).get_n_leaves() == 1


@pytest.mark.parametrize("classes", [2, 4])
def test_adaboost_is_scikit_learns(classes):
    X, y, weights = tie_free(800, classes)
    ours, theirs = (
        m.AdaBoostClassifier(n_estimators=30, learning_rate=0.7).fit(X, y, weights) for m in (winze, ensemble)
    )
    assert_allclose(ours.estimator_errors_, theirs.estimator_errors_)
    assert_allclose(ours.estimator_weights_, theirs.estimator_weights_)
    assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_boosting_is_scikit_learns_where_the_bins_agree(classes):
    X, y, _ = tie_free(2000, classes, gaps=True)
    X = X.round(1)
    settings = {"max_leaf_nodes": 8, "l2_regularization": 2.0, "early_stopping": False}
    # With K classes a step is (K - 1) / K of Newton's.
    rate = 0.2 * (classes / (classes - 1) if classes > 2 else 1)
    ours = kind(winze, "GradientBoosting", classes)(n_estimators=10, learning_rate=rate, **settings).fit(X, y)
    theirs = kind(ensemble, "HistGradientBoosting", classes)(max_iter=10, learning_rate=0.2, **settings).fit(X, y)
    assert_allclose(outputs(ours, X), outputs(theirs, X), atol=1e-4)


def test_absolute_error_finds_the_median():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 3, (3000, 1))
    y = 5 * X[:, 0] + rng.exponential(size=3000) ** 3
    model = winze.GradientBoostingRegressor(loss="absolute_error", n_estimators=200, early_stopping=False).fit(X, y)
    assert_allclose(model.predict([[0], [1], [2]]), [np.median(y[X[:, 0] == k]) for k in range(3)], atol=0.01)


@pytest.mark.parametrize("rows", [150, 4000])
def test_early_stopping_keeps_signal_and_leaves_noise(rows):
    X, y, _ = tie_free(rows)
    new, new_y, _ = tie_free(2000, seed=1)
    assert winze.GradientBoostingRegressor().fit(X, y).score(new, new_y) > 0.3
    assert winze.GradientBoostingRegressor().fit(X, y[::-1]).score(new, new_y[::-1]) > -0.08


def test_boosting_on_categories_keeps_up_with_lightgbm():
    rng = np.random.default_rng(0)
    codes = rng.zipf(1.3, 24_000) % 600
    X = pd.DataFrame({"shop": pd.Categorical(codes), "x": rng.normal(size=24_000)})
    y = rng.normal(size=600)[codes] + X["x"] + rng.logistic(size=24_000) > 0
    ours = winze.GradientBoostingClassifier(n_estimators=60, early_stopping=False)
    theirs = lightgbm.LGBMClassifier(n_estimators=60, verbose=-1, n_jobs=1)
    losses = [log_loss(y[12_000:], m.fit(X[:12_000], y[:12_000]).predict_proba(X[12_000:])) for m in (ours, theirs)]
    assert losses[0] < 1.01 * losses[1]


def test_boosting_tells_more_levels_apart_than_it_has_bins():
    codes = np.arange(24_000) % 800
    X = pd.DataFrame({"shop": pd.Categorical(codes)})
    y = np.random.default_rng(0).normal(size=800)[codes]
    model = winze.GradientBoostingRegressor(n_estimators=60, early_stopping=False).fit(X, y)
    assert model.score(X, y) > 0.98
    assert_array_equal(model.predict(X[:5]), model.predict(X)[:5])


@pytest.mark.parametrize("name", ["DecisionTree", "GradientBoosting"])
def test_many_noisy_levels_do_not_outbid_a_weak_signal(name):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"noise": pd.Categorical(rng.integers(0, 150, 3000)), "x": rng.normal(size=3000)})
    y = 0.25 * (X["x"] > 0) + rng.normal(size=3000)
    rounds = {"n_estimators": 1, "early_stopping": False} if name == "GradientBoosting" else {}
    assert kind(winze, name, 0)(max_depth=1, **rounds).fit(X, y).feature_importances_[1] == 1


@pytest.mark.parametrize("classes", [0, 3])
def test_the_forest_and_its_out_of_bag_score_keep_up_with_scikit_learn(classes):
    X, y, _ = tie_free(1500, classes)
    new, new_y, _ = tie_free(6000, classes, seed=1)
    ours, theirs = (
        kind(m, "RandomForest", classes)(oob_score=True, random_state=0).fit(X, y) for m in (winze, ensemble)
    )
    assert ours.score(new, new_y) > theirs.score(new, new_y) - 0.01
    assert ours.oob_score_ == pytest.approx(ours.score(new, new_y), abs=0.02)
    if classes:
        assert ours.oob_score_ == pytest.approx(accuracy_score(y, ours.oob_decision_function_.argmax(axis=1)))
    else:
        assert ours.oob_score_ == pytest.approx(r2_score(y, ours.oob_prediction_))


@pytest.mark.parametrize("class_weight", ["balanced", {0: 3.5, 2: 0.25}, {1: 0}], ids=str)
def test_class_weights_are_scikit_learns(class_weight):
    X, y, _ = tie_free(1500, 5)
    y = np.minimum(y, 2)
    ours, theirs = (m.DecisionTreeClassifier(max_depth=3, class_weight=class_weight).fit(X, y) for m in (winze, tree))
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-10)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (winze.DecisionTreeClassifier(ccp_alpha=-1), "ccp_alpha must be"),
        (winze.DecisionTreeClassifier(class_weight={7: 2}), 'names "7"'),
        (winze.DecisionTreeClassifier(class_weight={0: 0, 1: 0}), "zero weight"),
        (winze.RandomForestClassifier(max_features=6), "from 1 to 5"),
        (winze.RandomForestClassifier(bootstrap=False, oob_score=True), "did not draw"),
        (winze.GradientBoostingClassifier(loss="absolute_error"), "loss"),
    ],
)
def test_bad_options_are_named(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*tie_free(50, 2)[:2])


def test_a_round_counts_even_if_one_class_found_no_split():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 2))
    y = np.where(X[:, 0] > 0.5, 0, rng.integers(1, 3, 600))
    assert winze.GradientBoostingClassifier(n_estimators=200, early_stopping=False).fit(X, y).n_iter_ == 200
