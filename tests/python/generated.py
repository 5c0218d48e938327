"""Generated tables that several files share."""

import numpy as np
import pandas as pd


def cut_into(classes, y):
    """Classes of equal size by the order of y; with 0 classes, y itself."""
    return np.digitize(y, np.quantile(y, np.linspace(0, 1, classes + 1)[1:-1])) if classes else y


def hidden_ratio(rows=1200, noise=3):
    """The class shows only in b / a."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.lognormal(2, 0.8, (rows, noise + 2)), columns=["a", "b", *(f"n{j}" for j in range(noise))])
    y = rng.integers(0, 2, rows)
    X["b"] = X.a * (1 + 0.04 * y + rng.normal(0, 0.012, rows))
    X["city"] = rng.choice(["Oslo", "Rome", "NA"], rows)
    X.loc[::11, "n0"] = np.nan
    return X, y


def loans(rows=600):
    """The target depends on debt / income."""
    random = np.random.default_rng(0)
    debt, income = random.lognormal(8, 1, (2, rows)).round(2)
    return pd.DataFrame(
        {
            "debt": debt,
            "income": income,
            "age": np.where(random.random(rows) < 0.1, np.nan, random.integers(18, 80, rows)),
            "region": random.choice(["Köln", "NA", "New York"], rows),
            "default": np.where(debt / income > 1.3, "yes", "no"),
        }
    )
