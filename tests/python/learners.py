"""Small estimators of every kind, and a table that has every kind of column."""

import numpy as np
import pandas as pd

import winze

CLASSIFIERS = {
    "list": winze.DecisionListClassifier(),
    "tree": winze.DecisionTreeClassifier(max_depth=4),
    "bagging": winze.BaggingClassifier(n_estimators=5, voting="weighted"),
    "committee": winze.BaggingClassifier(winze.DecisionListClassifier(), n_estimators=3, max_features=4),
    "forest": winze.RandomForestClassifier(n_estimators=10),
    "adaboost": winze.AdaBoostClassifier(n_estimators=10),
    "boosting": winze.GradientBoostingClassifier(n_estimators=20, min_samples_leaf=2, early_stopping=False),
    "linear": winze.LinearClassifier(),
    "prototype": winze.NearestPrototypeClassifier(),
}
REGRESSORS = {
    "tree_regressor": winze.DecisionTreeRegressor(max_depth=4),
    "bagging_regressor": winze.BaggingRegressor(n_estimators=5),
    "committee_regressor": winze.BaggingRegressor(winze.LinearRegressor(), n_estimators=3),
    "forest_regressor": winze.RandomForestRegressor(n_estimators=10),
    "boosting_regressor": winze.GradientBoostingRegressor(n_estimators=20, min_samples_leaf=2, early_stopping=False),
    "linear_regressor": winze.LinearRegressor(),
}
ESTIMATORS = CLASSIFIERS | REGRESSORS


def mixed_table(rows, seed=0):
    """A frame with gaps and awkward names, a number that depends on it, and three classes cut from that number."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "net-gain": rng.normal(size=rows).round(3),
            "Возраст": rng.integers(18, 80, rows),
            'x, "y"': rng.choice(["Oslo", "Rome", 'a "b"', "NA"], rows),
            "flag": rng.random(rows) < 0.5,
            "when": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, rows), unit="D"),
        }
    )
    value = 2 * X["net-gain"] + 1.5 * (X['x, "y"'] == "Rome") + 0.3 * rng.normal(size=rows)
    X.loc[rng.random(rows) < 0.05, "net-gain"] = np.nan
    X.loc[rng.random(rows) < 0.05, 'x, "y"'] = None
    labels = pd.Series(np.array(["low", "mid", "high"])[np.digitize(value, [-0.7, 1.3])], name="y")
    return X, value.round(3).rename("y"), labels


def data_for(name, rows=300, seed=0):
    X, value, labels = mixed_table(rows, seed)
    return X, labels if name in CLASSIFIERS else value


def outputs(estimator, X):
    return estimator.predict_proba(X) if hasattr(estimator, "classes_") else estimator.predict(X)
