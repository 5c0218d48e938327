import pytest
from sklearn.utils.estimator_checks import check_estimator

import winze

WHOLE = [
    winze.DecisionListClassifier(),
    winze.DecisionTreeClassifier(),
    winze.DecisionTreeRegressor(),
    winze.AdaBoostClassifier(),
    winze.LinearClassifier(),
    winze.LinearClassifier(loss="squared_hinge"),
    winze.LinearRegressor(),
    winze.NearestPrototypeClassifier(),
    winze.GradientBoostingClassifier(n_estimators=30, min_samples_leaf=5, early_stopping=False),
    winze.GradientBoostingRegressor(n_estimators=30, early_stopping=False),
]
SAMPLING = [
    winze.BaggingClassifier(),
    winze.BaggingRegressor(),
    winze.BaggingClassifier(winze.LinearClassifier(), n_estimators=3),
    winze.RandomForestClassifier(),
    winze.RandomForestRegressor(),
    winze.GradientBoostingClassifier(),
    winze.GradientBoostingRegressor(),
]
DRAWS_ROWS = {"check_sample_weight_equivalence_on_dense_data": "a weighted row is drawn as one"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", WHOLE + SAMPLING, ids=repr)
def test_scikit_learns_checks(estimator):
    results = check_estimator(
        estimator, on_fail=None, expected_failed_checks=DRAWS_ROWS if estimator in SAMPLING else {}
    )
    assert {r["check_name"]: repr(r["exception"]) for r in results if r["status"] == "failed"} == {}
