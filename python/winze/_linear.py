"""Linear and nearest-prototype models."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from . import _core
from ._models import Classifier, ModelEstimator, Regressor, ScoredClassifier
from ._parameters.linear_classifier import LinearClassifierParameters
from ._parameters.linear_regressor import LinearRegressorParameters
from ._parameters.nearest_prototype_classifier import NearestPrototypeClassifierParameters


class _MadeOfTerms(ModelEstimator):
    @property
    def term_labels_(self) -> list[str]:
        """Like `feature_labels_`, with "column=level" for each level of a category."""
        return self._model.term_labels()


class _Linear(_MadeOfTerms):
    _learner = "linear"

    def _note_details(self, data: _core.Dataset, rows: int) -> None:
        if not self._trained.figures()["converged"]:
            warnings.warn("The solver stopped at max_iter before it converged.", ConvergenceWarning, stacklevel=3)


class LinearClassifier(LinearClassifierParameters, ScoredClassifier, _Linear):
    """Logistic regression or a linear SVM. Scaling, missing values and categories are handled inside.

    Attributes
    ----------
    coef_ : ndarray
        In the columns' own units: a row for each class (one for two classes), a column for each of `term_labels_`.
    intercept_ : ndarray
    n_iter_ : int
    """

    @property
    def coef_(self) -> NDArray[np.float64]:
        return self._model.linear_weights().T

    @property
    def intercept_(self) -> NDArray[np.float64]:
        return self._model.intercepts()


class LinearRegressor(LinearRegressorParameters, Regressor, _Linear):
    """Ridge or Lasso regression. Scaling, missing values and categories are handled inside.

    Attributes
    ----------
    coef_ : ndarray
        In the columns' own units, for each of `term_labels_`.
    intercept_ : float
    n_iter_ : int
    """

    @property
    def coef_(self) -> NDArray[np.float64]:
        return self._model.linear_weights()[:, 0]

    @property
    def intercept_(self) -> float:
        return float(self._model.intercepts()[0])


class NearestPrototypeClassifier(NearestPrototypeClassifierParameters, Classifier, _MadeOfTerms):
    """The class whose mean is nearest, by a distance that weighs each column by how well it parts the classes.

    Attributes
    ----------
    prototypes_ : ndarray
        A row for each class, a column for each of `term_labels_`.
    feature_weights_ : ndarray
        The weight in the distance of each of `feature_labels_`.
    """

    _learner = "prototype"

    @property
    def prototypes_(self) -> NDArray[np.float64]:
        return self._model.prototypes()

    @property
    def feature_weights_(self) -> NDArray[Any]:
        return self._model.distance_weights()
