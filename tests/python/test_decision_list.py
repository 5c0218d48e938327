import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import entropy
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.model_selection import cross_val_score

from winze import DecisionListClassifier

CRITERIA = ["entropy", "gain_ratio", "gini"]


@pytest.fixture(scope="module")
def loans():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(0, 100, (3000, 6)), columns=["debt", "age", *"abcd"]).astype(float)
    X["city"] = rng.choice(["Oslo", "Rome", "Lima", "Pune", "Kyiv"], len(X))
    X["id"] = [f"row {i}" for i in range(len(X))]
    truth = ((X.debt > 60) & (X.age <= 40)) | (X.city.isin(["Lima", "Rome"]) & (X.a > 80))
    return X, truth ^ (rng.random(len(X)) < 0.05)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_planted_rules_are_found_through_noise(loans, criterion):
    rules = DecisionListClassifier(criterion=criterion).fit(*loans).rules_
    assert {(frozenset(rule.condition.split(" and ")), rule.label) for rule in rules} == {
        (frozenset({"debt > 60.5", "age <= 40.5"}), True),
        (frozenset({"city in {Lima, Rome}", "a > 80.5"}), True),
        (frozenset({""}), False),
    }


def test_printed_coverage_and_precision_are_those_of_the_rows(loans):
    X, y = loans
    model = DecisionListClassifier(class_weight={True: 1.5}).fit(X, y)
    left = X.assign(y=y)
    for rule in model.rules_:
        covered = left.query(rule.condition.replace("{Lima, Rome}", "['Lima', 'Rome']") or "age >= 0")
        precision = (covered.y == rule.label).mean()
        assert (rule.rows, rule.precision) == (len(covered), pytest.approx(precision))
        assert_array_equal(model.predict(covered), rule.label)
        assert f"{len(covered) / len(X):.1%} {precision:.1%}" in " ".join(model.to_text().split())
        left = left.drop(covered.index)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_first_condition_is_the_criterions_best(criterion):
    def merit(inside, y):
        sizes = np.array([inside.sum(), (~inside).sum()])
        shares = [np.bincount(y[side], minlength=2) / side.sum() for side in (inside, ~inside)]
        if criterion == "gini":
            return -sizes @ [1 - p @ p for p in shares]
        gain = len(y) * entropy(np.bincount(y)) - sizes @ [entropy(p) for p in shares]
        return gain if criterion == "entropy" else gain / (1 + len(y) * entropy(sizes))

    for seed in range(10):
        rng = np.random.default_rng(seed)
        x = rng.permutation(80)
        y = (rng.random(80) < x / 100).astype(int)
        best = max(np.arange(79) + 0.5, key=lambda threshold: merit(x > threshold, y))
        model = DecisionListClassifier(criterion=criterion, prune=False, max_rules=1, max_conditions=1)
        assert float(model.fit(x[:, None], y).rules_[0].condition.split()[-1]) == best


@pytest.mark.parametrize("criterion", CRITERIA)
def test_without_pruning_every_training_row_is_classified(criterion):
    rng = np.random.default_rng(0)
    noise = np.where(rng.random((600, 4)) < 0.1, np.nan, rng.normal(size=(600, 4))), rng.integers(0, 3, 600)
    parity = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    for X, y in (noise, parity):
        assert DecisionListClassifier(criterion=criterion, prune=False).fit(X, y).score(X, y) == 1


def test_noise_gives_no_rule():
    rng = np.random.default_rng(0)
    counts = [len(DecisionListClassifier().fit(rng.normal(size=(n, 20)), np.arange(n) % 2).rules_) for n in (300, 5000)]
    assert counts == [1, 1]


def test_being_missing_is_a_condition():
    X = pd.DataFrame({"income": np.where(np.arange(200) % 4, np.arange(200.0), np.nan)})
    assert DecisionListClassifier().fit(X, X.income.isna()).rules_[0].condition == "income is missing"
    low = ~(X.income > 30)
    assert DecisionListClassifier().fit(X, low).rules_[0].condition == "(income <= 30.5 or missing)"


def test_default_is_short_and_generalises():
    X, y = load_breast_cancer(return_X_y=True)
    assert cross_val_score(DecisionListClassifier(), X, y).mean() > 0.92
    assert len(DecisionListClassifier().fit(X, y).rules_) <= 7


def test_limits_shorten_the_list():
    X, y = load_digits(return_X_y=True)
    full = len(DecisionListClassifier().fit(X, y).rules_)
    assert len(DecisionListClassifier(penalty=4).fit(X, y).rules_) < full
    limited = DecisionListClassifier(max_rules=9, max_conditions=3).fit(X, y)
    assert len({rule.label for rule in limited.rules_}) == len(limited.rules_) == 10
    assert max(rule.condition.count(" and ") for rule in limited.rules_) == 2
