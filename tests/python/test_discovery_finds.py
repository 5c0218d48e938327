"""What discovery must find, and must not."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score

from winze import FeatureDiscoverer, LeakWarning

pytestmark = pytest.mark.filterwarnings("ignore::winze.LeakWarning")


def positive_columns(rows=3000, noise=6, seed=0):
    rng = np.random.default_rng(seed)
    names = [*"abcd", *(f"noise{j}" for j in range(noise))]
    return rng, pd.DataFrame(rng.lognormal(2, 0.5, (rows, len(names))), columns=names)


def new_columns(finder, X):
    return finder.transform(X).iloc[:, X.shape[1] :]


def best_match(finder, X, truth):
    first = new_columns(finder, X).iloc[:, :3]
    return max((abs(spearmanr(first[name], truth, nan_policy="omit")[0]) for name in first), default=0)


# Each sets `a` so that a formula equals s, which alone tells of the target.
HIDDEN = {
    "a - b": "b + s",
    "a / b": "b * s",
    "a * b": "s / b",
    "a + 0.31 * b": "s - 0.31 * b",
    "a / b^1.5": "s * b**1.5",
    "a + b - c": "c - b + s",
    "(a - b) / c": "b + c * s",
    "a * b / c": "s * c / b",
    "a * b * c": "s / b / c",
    "(a - b) / (c - d)": "b + s * (c - d)",
    "(a / b) / (c / d)": "s * b * c / d",
    "(a / b - 1) / (c / d - 1)": "b * (1 + s * (c / d - 1))",
    "(a - b) / (c * d)": "b + s * c * d / 8",
    "a * b - c * d": "(c * d + 20 * s) / b",
}


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("formula", HIDDEN)
def test_a_formula_hidden_in_a_dependency(formula, task):
    rng, X = positive_columns()
    y = rng.integers(0, 2, len(X)) if task == "classification" else rng.uniform(0, 1, len(X))
    s = 1 + 0.1 * y + rng.normal(0, 0.02, len(X))
    X["a"] = X.assign(s=s).eval(HIDDEN[formula])
    finder = FeatureDiscoverer().fit(X, y)
    assert finder.task_ == task
    assert best_match(finder, X, s) > 0.97, finder.summary()


@pytest.mark.parametrize(
    "formula", ["(a - b) / c", "a * b / c", "a + b - c", "(a / b) / (c / d)", "a**0.5 / b", "(a - b) / (c + d)"]
)
def test_a_formula_of_independent_columns(formula):
    rng, X = positive_columns()
    truth = X.eval(formula)
    y = np.sin(3 * truth.rank(pct=True)) + truth.rank(pct=True) + rng.normal(0, 0.05, len(X))
    finder = FeatureDiscoverer().fit(X, y)
    assert best_match(finder, X, truth) > 0.995, finder.summary()


def test_the_simplest_of_equal_formulas_stands_alone():
    rng, X = positive_columns()
    y = rng.integers(0, 2, len(X))
    X["b"] = X["a"] - 1 - 0.1 * y + rng.normal(0, 0.02, len(X))
    assert [feature.formula for feature in FeatureDiscoverer().fit(X, y).features_] == ["a - b"]


def test_a_pair_among_hundreds_of_columns_with_a_rare_class():
    rng = np.random.default_rng(0)
    X = rng.normal(5, 1, (6000, 300))
    y = (X[:, 17] - 5) * (X[:, 230] - 5) > 2.2
    assert FeatureDiscoverer().fit(X, y).features_[0].columns == ["x17", "x230"]


def test_an_oblique_boundary_and_many_classes():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(3000, 10))).add_prefix("x")
    truth = X.iloc[:, :6] @ [1, -2, 0.7, 1.5, -1, 0.8]
    finder = FeatureDiscoverer().fit(X, np.array([*"vwxyz"])[np.digitize(truth, [-3, -1, 1, 3])])
    assert best_match(finder, X, truth) > 0.995, finder.summary()


def test_dependencies_are_reported_with_short_constants():
    rng, X = positive_columns(noise=2)
    y = rng.integers(0, 2, len(X))
    jitter = rng.normal(0, 1, (3, len(X)))
    X["a"] = X.b * X.c / X.d * (1 + 0.01 * jitter[0])
    X["volts"] = rng.uniform(5, 50, len(X))
    X["heat"] = 2.7 * X.volts + 39.75 + 0.5 * y + 0.1 * jitter[1]
    X["light"] = rng.lognormal(2, 0.8, len(X))
    X["waste"] = X.light**2 * (1 + 0.01 * jitter[2])
    X.loc[::13, "light"] = np.nan
    found = {str(dependency): dependency for dependency in FeatureDiscoverer().fit(X, y).dependencies_}
    assert {text: dependency.differs_by_target for text, dependency in found.items()} == {
        "heat = 2.7 * volts + 40": True,
        "waste = light^2": False,
        "a / b = c / d": False,
    }
    assert min(dependency.fit for dependency in found.values()) > 0.999


def test_a_value_relative_to_its_group():
    rng = np.random.default_rng(0)
    shop = rng.integers(0, 150, 6000)
    unusual = rng.normal(size=len(shop))
    X = pd.DataFrame({"shop": shop.astype(str), "price": rng.normal(0, 10, 150)[shop] + unusual})
    finder = FeatureDiscoverer().fit(X, unusual + rng.normal(0, 0.3, len(X)) > 0)
    assert finder.features_[0].family == "groups"
    assert best_match(finder, X, unusual) > 0.95


def test_how_often_a_value_occurs():
    rng = np.random.default_rng(0)
    card = rng.permutation(np.repeat(rng.uniform(size=700), rng.choice([3, 15], 700)))
    y = pd.Series(card).map(pd.Series(card).value_counts()) > 5
    assert (
        FeatureDiscoverer().fit(pd.DataFrame({"card": card, "sum": rng.normal(size=len(card))}), y).features_[0].formula
        == "count(card)"
    )


def test_a_cross_of_categories_for_a_linear_model():
    rng = np.random.default_rng(0)
    a, b = rng.integers(0, 5, (2, 4000))
    X = pd.DataFrame({"a": a.astype(str), "b": b.astype(str)})
    y = (a + b) % 2 + rng.normal(0, 0.3, len(a))
    finder = FeatureDiscoverer(for_model="linear").fit(X, y)
    assert finder.features_[0].family == "crosses"
    assert abs(np.corrcoef(new_columns(finder, X).iloc[:, 0], (a + b) % 2)[0, 1]) > 0.99


def test_parts_and_differences_of_dates():
    rng = np.random.default_rng(0)
    start = pd.Series(pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.uniform(0, 900, 3000), unit="D"))
    wait = rng.uniform(0, 60, len(start))
    X = pd.DataFrame({"start": start, "end": start + pd.to_timedelta(wait, unit="s")})
    finder = FeatureDiscoverer().fit(X, wait / 30 + (start.dt.day_of_week >= 5) + rng.normal(0, 0.1, len(X)))
    first = new_columns(finder, X).iloc[:, :4]
    assert np.allclose(first["end - start"], wait, atol=1e-3)
    assert any("weekday(" in name for name in first)


def test_features_make_a_linear_model_good_and_are_always_finite():
    rng, X = positive_columns(4000)
    y = 3 * np.log(X.a) + np.maximum(X.b - 9, 0) + 2 * X.c / X.d + rng.normal(0, 0.2, len(X))
    finder = FeatureDiscoverer(for_model="linear").fit(X[:3000], y[:3000])
    rich = finder.transform(X)
    assert LinearRegression().fit(rich[:3000], y[:3000]).score(rich[3000:], y[3000:]) > 0.99
    awkward = pd.DataFrame(np.repeat([[0], [-1], [np.nan], [np.inf], [1e308]], X.shape[1], 1), columns=X.columns)
    assert np.isfinite(new_columns(finder, awkward)).all(axis=None)


@pytest.mark.parametrize("for_model", ["trees", "linear"])
def test_nothing_is_found_in_noise(for_model):
    found = 0
    for seed in range(8):
        rng = np.random.default_rng(seed)
        y = rng.integers(0, 2, 1000)
        shift = 0.5 * y[:, None] if for_model == "linear" else 0
        finder = FeatureDiscoverer(for_model=for_model).fit(rng.normal(size=(1000, 8)) + shift, y)
        found += bool(finder.features_)
        assert finder.features_ or "no feature helps" in finder.summary()
    assert found <= 1


def customers(copies_only):
    """One customer's rows look alike and share a target that is pure chance."""
    rng = np.random.default_rng(0)
    customer = rng.permutation(np.repeat(np.arange(150), 12))
    X = rng.normal(size=(150, 5))[customer] + (0 if copies_only else rng.normal(0, 0.1, (len(customer), 5)))
    return X, rng.integers(0, 2, 150)[customer], customer


@pytest.mark.parametrize("for_model", ["trees", "linear"])
def test_look_alike_rows_are_no_evidence(for_model):
    X, y, customer = customers(copies_only=False)
    assert FeatureDiscoverer(for_model=for_model).fit(X, y, groups=customer).features_ == []
    X, y, _ = customers(copies_only=True)
    assert FeatureDiscoverer(for_model=for_model).fit(X, y).features_ == []


def test_a_pattern_that_has_ended_is_no_evidence_for_the_future():
    rng, X = positive_columns(4000)
    time = rng.permutation(len(X))
    y = np.where(time < 2800, (X.a - 8) * (X.b - 8) > 0, rng.random(len(X)) < 0.5)
    assert FeatureDiscoverer(for_model="linear").fit(X, y).features_
    assert FeatureDiscoverer(for_model="linear").fit(X, y, time=time).features_ == []


def test_weights_decide_which_pattern_counts():
    rng, X = positive_columns(4000, noise=2)
    first = rng.random(len(X)) < 0.5
    y = np.where(first, X.a > X.b, X.c > X.d)
    for chosen, columns in ((first, ["a", "b"]), (~first, ["c", "d"])):
        finder = FeatureDiscoverer().fit(X, y, sample_weight=np.where(chosen, 1, 0.01))
        assert finder.features_[0].columns == columns


def test_features_of_the_training_rows_do_not_carry_their_target():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({f"key{n}": rng.integers(0, n, 6000).astype(str) for n in (40, 400, 2000)})
    y = rng.random(len(X)) < np.where(X.key40.astype(int) % 2, 0.8, 0.2)
    finder = FeatureDiscoverer(for_model="linear").fit(X[:4000], y[:4000])
    for key in X:
        finder.add_formula(f"target_mean({key})", X[:4000], y[:4000])
    new = new_columns(finder, X)
    scores = LogisticRegression().fit(new[:4000], y[:4000]).decision_function(new)
    assert roc_auc_score(y[:4000], scores[:4000]) < roc_auc_score(y[4000:], scores[4000:]) + 0.04


def test_identifiers_are_left_out_with_a_note():
    rng, X = positive_columns(600, noise=0)
    X["row"] = np.arange(len(X))
    X["code"] = [f"k{i}" for i in rng.permutation(len(X))]
    X["customer_id"] = rng.choice(10**8, len(X), replace=False)
    X["paid"] = rng.choice(10**8, len(X), replace=False)
    finder = FeatureDiscoverer().fit(X, X.a > X.b)
    assert [note.split('"')[1] for note in finder.notes_] == ["row", "code", "customer_id"]
    partly_known = FeatureDiscoverer().fit(X, (X.a / X.b).where(rng.random(len(X)) < 0.5))
    assert partly_known.notes_ == finder.notes_


def test_leaks_are_flagged():
    rng, X = positive_columns(1000)
    with pytest.warns(LeakWarning, match=r"a \+ b gives the target"):
        FeatureDiscoverer().fit(X, X.a + X.b)
    y = X.c + rng.normal(0, 3, len(X)) > 8
    assert FeatureDiscoverer().fit(X, y).leaks_ == []
    for leak in (np.where(y, "closed", "open"), np.where(y, X.d, np.nan), y * 100 + X.d):
        with pytest.warns(LeakWarning, match='Column "status" gives the target'):
            FeatureDiscoverer().fit(X.assign(status=leak), y)


def test_a_formula_that_says_all_that_a_perfect_booster_knows():
    X = np.random.default_rng(0).choice([1.0, 2, 4, 5], (2000, 2)) + np.random.default_rng(1).normal(0, 0.1, (2000, 2))
    y = (X[:, 0] > 3) == (X[:, 1] > 3)
    assert FeatureDiscoverer().fit(X, y).features_[0].columns == ["x0", "x1"]


def test_longer_formulas_that_approach_a_ratio_do_not_hide_it():
    rng = np.random.default_rng(0)
    X = (rng.random((200, 50_000)) + 0.5).T
    y = X[:, 0] / X[:, 1] + 0.05 * rng.normal(size=len(X)) > 1.1
    assert [feature.formula for feature in FeatureDiscoverer().fit(X, y).features_] == ["x0 / x1"]


@pytest.mark.parametrize("formula", ["a - b + 0.5 * c - d", "(a - b) / c", "(a - 8) * (b - 8)"])
def test_one_hidden_formula_is_not_padded_with_noise(formula):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(4, 12, (4000, 40))).rename(columns=dict(enumerate("abcd"))).rename(columns=str)
    truth = X[[*"abcd"]].eval(formula)
    finder = FeatureDiscoverer().fit(X, 4 * truth / truth.std() + rng.normal(size=len(X)))
    assert 1 <= len(finder.features_) <= 4, finder.summary()
    assert best_match(finder, X, truth) > 0.98


def test_a_ratio_is_not_written_with_a_pole_on_the_boundary():
    _, X = positive_columns(rows=1200, noise=0)
    first = FeatureDiscoverer().fit(X, X["a"] > X["b"]).features_[0].formula
    assert first in ("a - b", "b - a", "a / b", "b / a")


def test_a_stray_row_of_a_third_class_hides_no_gain():
    _, X = positive_columns(rows=1200, noise=0)
    for stray in range(4):
        y = np.where(X["a"] > X["b"], "high", "low").astype(object)
        y[stray] = "other"
        assert best_match(FeatureDiscoverer().fit(X, y), X, X["a"] / X["b"]) > 0.9


@pytest.mark.parametrize("seed", range(4))
def test_a_feature_of_timestamps_survives_as_32_bit_floats(seed):
    rng, X = positive_columns(seed=seed)
    y = rng.integers(0, 2, len(X))
    X["start"] = 1.7e9 + rng.uniform(0, 3e7, len(X))
    X["end"] = X["start"] + 20 + 10 * y + rng.normal(0, 2, len(X))
    area = roc_auc_score(y, new_columns(FeatureDiscoverer().fit(X, y), X).iloc[:, 0].astype(np.float32))
    assert max(area, 1 - area) > 0.99
