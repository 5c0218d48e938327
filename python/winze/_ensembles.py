"""Bagging, forests and boosting."""

from typing import Any

import numpy as np

from . import _core
from ._models import Classifier, MadeOfTrees, ModelEstimator, Regressor, ScoredClassifier
from ._parameters.ada_boost_classifier import AdaBoostClassifierParameters
from ._parameters.bagging_classifier import BaggingClassifierParameters
from ._parameters.bagging_regressor import BaggingRegressorParameters
from ._parameters.gradient_boosting_classifier import GradientBoostingClassifierParameters
from ._parameters.gradient_boosting_regressor import GradientBoostingRegressorParameters
from ._parameters.random_forest_classifier import RandomForestClassifierParameters
from ._parameters.random_forest_regressor import RandomForestRegressorParameters


class _Bagged(MadeOfTrees):
    def _note_details(self, data: _core.Dataset, rows: int) -> None:
        predictions = self._trained.take_detail("oob_predictions")
        if predictions is None:
            return
        by_row = np.full((rows, predictions.shape[1]), np.nan)
        by_row[data.source_rows()] = predictions
        if data.target.is_classification:
            self.oob_decision_function_ = by_row
        else:
            self.oob_prediction_ = by_row[:, 0]


class _Bagging(_Bagged):
    estimator: Any
    _learner = "bagging"

    def _learner_settings(self) -> dict[str, Any]:
        settings = self._settings("features", "discover", "estimator")
        member = self.estimator
        if member is None:
            return settings
        if not isinstance(member, ModelEstimator) or member._task != self._task:
            raise ValueError(f"estimator must be one of winze's models for {self._task}; got {member!r}")
        if member.features is not None or member.discover:
            raise ValueError("give features or discover to the bagging, not to its estimator")
        own = {f"estimator__{name}": value for name, value in member._learner_settings().items()}
        del own["estimator__random_state"]  # each member gets a seed of its own
        return {**settings, "estimator": member._learner, **own}


class BaggingClassifier(BaggingClassifierParameters, Classifier, _Bagging):
    """Any of winze's classifiers, fitted to many samples of the rows, and their vote.

    Attributes
    ----------
    oob_score_ : float
        With `oob_score`, the accuracy of `oob_decision_function_`.
    oob_decision_function_ : ndarray
        Each row's probabilities from the members that did not draw it; NaN if there is none.
    """


class BaggingRegressor(BaggingRegressorParameters, Regressor, _Bagging):
    """Any of winze's regressors, fitted to many samples of the rows, and their mean.

    Attributes
    ----------
    oob_score_ : float
        With `oob_score`, the R2 of `oob_prediction_`.
    oob_prediction_ : ndarray
        Each row's prediction from the members that did not draw it; NaN if there is none.
    """


class RandomForestClassifier(RandomForestClassifierParameters, Classifier, _Bagged):
    """Trees grown on samples of the rows and columns, and their vote.

    Attributes
    ----------
    oob_score_, oob_decision_function_
        With `oob_score`; as in BaggingClassifier.
    """

    _learner = "forest"


class RandomForestRegressor(RandomForestRegressorParameters, Regressor, _Bagged):
    """Trees grown on samples of the rows and columns, and their mean.

    Attributes
    ----------
    oob_score_, oob_prediction_
        With `oob_score`; as in BaggingRegressor.
    """

    _learner = "forest"


class AdaBoostClassifier(AdaBoostClassifierParameters, ScoredClassifier, MadeOfTrees):
    """SAMME: small trees, each grown with more weight on the rows that the last got wrong.

    Attributes
    ----------
    estimator_weights_, estimator_errors_ : ndarray
        Each tree's vote, and its weighted share of wrong rows.
    """

    _learner = "adaboost"

    def _note_details(self, data: _core.Dataset, rows: int) -> None:
        for name in ("estimator_weights", "estimator_errors"):
            setattr(self, f"{name}_", np.asarray(self._trained.take_detail(name)).ravel())


class GradientBoostingClassifier(GradientBoostingClassifierParameters, ScoredClassifier, MadeOfTrees):
    """Histogram gradient boosting with the logistic or softmax loss.

    Attributes
    ----------
    n_iter_ : int
        The rounds kept.
    """

    _learner = "boosting"


class GradientBoostingRegressor(GradientBoostingRegressorParameters, Regressor, MadeOfTrees):
    """Histogram gradient boosting with the squared or absolute loss.

    Attributes
    ----------
    n_iter_ : int
        The rounds kept.
    """

    _learner = "boosting"
