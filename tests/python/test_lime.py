"""LIME, on functions whose local behaviour is known."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import winze
from explained import SLOPES, booster, mixed, numbers


def test_recovers_a_local_slope():
    X = numbers()[0] * [1, 1, 100, 1, 1]
    rows = np.array([[2.0, 0, 50, 0, 0], [-1, np.pi, 0, 0, 0]])
    found = winze.lime(lambda X: X[:, 0] ** 2 + np.sin(X[:, 1]) + X[:, 2] / 50, X, rows, noise=0.1, **SLOPES)
    np.testing.assert_allclose(found.weights, [[4, 1, 0.02, 0, 0], [-2, -1, 0.02, 0, 0]], rtol=0.01, atol=1e-3)
    assert np.all(found.score > 0.99)


def test_a_dates_slope_is_for_each_day():
    X = pd.DataFrame({"due": pd.date_range("2024-01-01", periods=200)})
    found = winze.lime(lambda rows: 3 * ((rows["due"] - X["due"][0]) / pd.Timedelta(days=1)), X, 5, **SLOPES)
    assert found.as_list() == [("due (in days)", pytest.approx(3))]


def test_is_sparse_and_unshrunk():
    X = np.random.default_rng(0).normal(size=(300, 120))
    found = winze.lime(lambda X: 5 * X[:, 70] - 3 * X[:, 9] + 0.1 * X[:, 0], X, 0, n_features=2, **SLOPES)
    assert found.as_list() == [("x70", pytest.approx(5, abs=0.02)), ("x9", pytest.approx(-3, abs=0.02))]


def test_bins_categories_and_gaps_are_described():
    X, _ = mixed()
    X["noise"] = np.arange(len(X)) % 100
    row = pd.DataFrame({"Возраст": [np.nan], "city": ["Kyiv"], "flag": [True], "noise": [30]})

    def model(X):
        return 4 * X["Возраст"].isna() + 3 * (X["city"] == "Kyiv") - 2 * X["flag"] + X["noise"].between(25, 49)

    found = winze.lime(model, X, row)
    expected = {"Возраст is missing": 4, "city = Kyiv": 3, "flag = true": -2, "24 < noise <= 49": 1}
    assert dict(found.as_list()) == pytest.approx(expected)
    assert found.score[0] == pytest.approx(1) and found.local_prediction[0] == pytest.approx(6)


def test_groups_switch_as_parts_of_a_picture():
    picture = np.arange(1.0, 9)
    parts = {"top": range(4), "bottom": range(4, 8)}
    found = winze.lime(lambda X: X.sum(axis=1), np.zeros((1, 8)), picture, column_groups=parts)
    assert dict(found.as_list()) == pytest.approx({"top": 10, "bottom": 26})


@pytest.mark.parametrize("options", [{}, {"description": "columns"}, {"neighbours": "noise"}, SLOPES], ids=str)
def test_a_row_gets_the_same_explanation_alone_and_again(options):
    X, y = mixed()
    model = booster().fit(X, y)
    batch = winze.lime(model, X, X[:12], 500, **options)
    for row in (0, 10):
        alone = winze.lime(model, pl.from_pandas(X), row, 500, **options)
        assert alone.as_list() == batch.as_list(row) and alone.score[0] == batch.score[row]
    np.testing.assert_array_equal(batch.prediction, model.predict_proba(X[:12])[:, 1])
    opposite = winze.lime(model, X, X[:12], 500, label="no", **options)
    np.testing.assert_allclose(opposite.weights, -batch.weights, atol=1e-9)


def test_a_constant_model_has_no_terms():
    found = winze.lime(lambda X: np.full(len(X), 0.1), numbers()[0], 0)
    assert found.as_list() == [] and found.intercept[0] == 0.1
