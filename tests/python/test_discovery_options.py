"""FeatureDiscoverer's options: the forms, the judges and the limits."""

import numpy as np
import pytest

from generated import hidden_ratio
from winze import FeatureDiscoverer

pytestmark = pytest.mark.filterwarnings("ignore::winze.LeakWarning")


@pytest.mark.parametrize(
    ("options", "formulas"),
    [
        ({"operators": ["(a - b) / (a + b)"]}, {"(a - b) / (a + b)"}),
        ({"operators": ["log(a) - log(b)", "sum"]}, {"log(a) - log(b)"}),
        ({"operators": ["growth"]}, {"a / b - 1", "b / a - 1"}),
        ({"operators": ["inverse_growth"]}, {"b / (a - b)", "a / (b - a)"}),
        ({"families": ["pairs"]}, {"a / b", "b / a"}),
    ],
)
def test_only_the_forms_asked_for_are_used(options, formulas):
    found = FeatureDiscoverer(max_features=1, **options).fit(*hidden_ratio())
    assert len(found.features_) == 1 and found.features_[0].formula in formulas


@pytest.mark.parametrize("family", ["residuals", "directions", "components"])
def test_each_linear_family_finds_a_contrast(family):
    rng = np.random.default_rng(0)
    common, contrast = rng.normal(size=(2, 2000, 1))
    X = common * [1, 1, 1, 1, 1, 1] + contrast * [0.8, 0.8, 0.8, -0.8, -0.8, -0.8] + rng.normal(0, 0.3, (2000, 6))
    X[:, 3:] = X[:, 3:] if family == "components" else X[:, :3] + 0.3 * contrast + rng.normal(0, 0.1, (2000, 3))
    found = FeatureDiscoverer(families=[family]).fit(X, contrast[:, 0] + rng.normal(0, 0.1, 2000))
    assert {feature.family for feature in found.features_} == {family}


@pytest.mark.parametrize(
    "options",
    [
        {"judge": "knn"},
        {"judge": "stump", "threshold": 0.9, "metric": "roc_auc"},
        {"judge": "stump", "threshold": 0.4, "metric": "log_loss"},
        {"judge": "stump", "threshold": "parents"},
        {"judge": "stump", "threshold": "cv", "for_model": "linear"},
        *(
            {"judge": "stump", "first_pass": test, "full_search_columns": 3}
            for test in ("rosenbaum", "chi2", "knn", "svm")
        ),
    ],
    ids=str,
)
def test_the_classic_procedure(options):
    assert FeatureDiscoverer(families=["pairs"], **options).fit(*hidden_ratio()).features_[0].columns == ["a", "b"]


def test_a_threshold_that_nothing_passes():
    assert FeatureDiscoverer(judge="stump", threshold=0.999).fit(*hidden_ratio()).features_ == []


def test_a_time_limit_says_when_it_cut_the_search_short():
    X, y = hidden_ratio()
    assert "time limit" in FeatureDiscoverer(time_limit=1e-6).fit(X, y).notes_[-1]
    assert FeatureDiscoverer(time_limit=1e6).fit(X, y).summary() == FeatureDiscoverer().fit(X, y).summary()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"for_model": "forest"}, "one of trees, linear"),
        ({"operators": ["quotient"]}, "neither a template"),
        ({"operators": ["a / e"]}, 'unknown column "e"'),
        ({"families": ["pair"]}, "any of pairs"),
        ({"exclude": ["citi"]}, 'did you mean "city"'),
        ({"threshold": 0.6}, "apply to the judges"),
        ({"judge": "knn", "metric": "r2"}, "r2"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        FeatureDiscoverer(**options).fit(*hidden_ratio(100))
