"""The tables and the booster that the tests of explanations share."""

import numpy as np
import pandas as pd

import winze

SLOPES = {"description": "columns", "neighbours": "noise"}


def numbers(rows=600, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 5))
    return X, 3 * X[:, 0] - 2 * X[:, 1] + X[:, 2] + 0.3 * random.normal(size=rows)


def mixed(rows=900, seed=0):
    """A weak flag, a category and a number with gaps decide the label; "noise" has a value for every row."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "Возраст": random.normal(size=rows),
            "city": random.choice(["Oslo", "Rome", "Lima"], rows),
            "flag": random.random(rows) < 0.5,
            "noise": random.random(rows),
        }
    )
    score = 1.5 * X["Возраст"] + 2 * (X["city"] == "Oslo") + 1.6 * X["flag"] - 1.4
    X.loc[::9, "Возраст"] = np.nan
    return X, pd.Series(np.where(score + random.logistic(size=rows) > 0, "yes", "no"), name="buys")


def booster(kind=None, **options):
    return (kind or winze.GradientBoostingClassifier)(**{"n_estimators": 40, "early_stopping": False} | options)
