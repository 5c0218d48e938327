"""Importance by impurity and by permutation."""

import numpy as np
import pytest
from sklearn.inspection import permutation_importance as their_permutation_importance
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor as TheirTree

import winze
from explained import booster, mixed, numbers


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
