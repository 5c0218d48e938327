"""Row values, and the mislabelled rows that they point to."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier as TheirForest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score

import winze
from explained import booster, numbers


@pytest.mark.parametrize(
    "model",
    [winze.RandomForestClassifier(), booster(), winze.LinearClassifier(), LogisticRegression()],
    ids=lambda model: type(model).__name__,
)
def test_finds_flipped_labels(model):
    X, score = numbers(1000)
    flipped = np.arange(1000) % 20 == 0
    found = winze.row_values(model, X, np.where((score > 0) ^ flipped, "up", "down"))
    assert roc_auc_score(flipped, -found.values) > 0.95
    assert flipped[found.mislabelled].mean() > 0.8 and len(found.mislabelled) > 20
    assert np.all(np.diff(found.values[found.mislabelled]) >= 0)


def test_rows_keep_their_numbers_beside_missing_targets():
    X, y = numbers()
    y[[3, 599]], y[100] = np.nan, 30
    found = winze.row_values(LinearRegression(), X, y)
    assert np.flatnonzero(np.isnan(found.values)).tolist() == [3, 599] and found.mislabelled.tolist() == [100]


@pytest.mark.parametrize("grouped", [False, True])
def test_a_row_is_not_vouched_for_by_its_copies_or_its_group(grouped):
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


def test_a_class_of_one_row():
    X, score = numbers(90)
    y = np.where(score > 0, 5, 9)
    y[0] = 7
    for model in (TheirForest(n_estimators=5), booster()):
        assert winze.row_values(model, X, y, n_rounds=1).values[0] < 0.05


def test_rows_without_weight_keep_their_places_even_at_the_end():
    X, y = numbers(100)
    weights = np.where(np.isin(np.arange(100), [3, 98, 99]), 0, 1)
    found = winze.row_values(winze.LinearRegressor(), X, y, sample_weight=weights, n_rounds=1)
    assert np.flatnonzero(np.isnan(found.values)).tolist() == [3, 98, 99]
