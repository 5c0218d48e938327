"""Other libraries' models, which judge what new columns are worth."""

from typing import Any

import lightgbm
import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from tables import Split


def booster_loss(data: Split, coded: list[int], fits: int = 5) -> float:
    """Of the mean prediction of `fits` LightGBM models, each stopped early on another fifth of the rows."""
    predictions = []
    folds = (StratifiedKFold if data.classes else KFold)(5).split(data.X, data.y)
    for train, stop in list(folds)[:fits]:
        model = data.of(lightgbm, "LGBM")(n_estimators=1000, colsample_bytree=0.8, n_jobs=1, verbose=-1)
        stopping = {
            "eval_set": [(data.X[stop], data.y[stop])],
            "callbacks": [lightgbm.early_stopping(30, verbose=False)],
        }
        model.fit(data.X[train], data.y[train], categorical_feature=coded, **stopping)
        predictions.append(data.predict(model, data.X_test))
    return loss_of(data, np.mean(predictions, axis=0))


def linear_loss(data: Split, coded: list[int]) -> float:
    """Of ridge or logistic regression, with gaps filled, the outer 0.5% of each side clipped, and indicators."""
    low, high = np.nanquantile(np.delete(data.X, coded, axis=1), [0.005, 0.995], axis=0)
    clip = FunctionTransformer(lambda values: values.clip(low, high))
    numbers = make_pipeline(clip, SimpleImputer(strategy="median"), StandardScaler())
    levels = OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=10)
    learner = LogisticRegression(max_iter=500) if data.classes else RidgeCV(np.logspace(-2, 4, 7))
    model = make_pipeline(make_column_transformer((levels, coded), remainder=numbers, sparse_threshold=0), learner)
    return loss_of(data, data.predict(model.fit(data.X, data.y), data.X_test))


def loss_of(data: Split, predictions: Any) -> float:
    return float(next(iter(data.score(predictions).values())))
