"""Decision lists and single trees."""

from typing import Any, NamedTuple

from sklearn.utils import Bunch

from . import _core
from ._datasets import read_dataset
from ._models import Classifier, Drawable, MadeOfTrees, Regressor
from ._parameters.decision_list_classifier import DecisionListClassifierParameters
from ._parameters.decision_tree_classifier import DecisionTreeClassifierParameters
from ._parameters.decision_tree_regressor import DecisionTreeRegressorParameters


class Rule(NamedTuple):
    condition: str  # empty in the last rule, which takes every row that is left
    label: Any
    rows: float  # the weight of the training rows that it decided
    precision: float


class DecisionListClassifier(DecisionListClassifierParameters, Classifier, Drawable):
    """Ordered if-then rules; the first that holds decides.

    Attributes
    ----------
    rules_ : list of Rule
        Each rule's condition, label, rows and precision.
    """

    _learner = "list"

    @property
    def rules_(self) -> list[Rule]:
        return [Rule(text, self.classes_[k], rows, precision) for text, k, rows, precision in self._model.rules()]


class _DecisionTree(MadeOfTrees):
    _learner = "tree"

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        """The `ccp_alphas`, `impurities` and `n_leaves` of each step from the whole tree to its root."""
        data = read_dataset(X, y, task=self._task, sample_weight=sample_weight)
        alphas, impurities, leaves = _core.pruning_path(data, self._plan(), self.n_jobs)
        return Bunch(ccp_alphas=alphas, impurities=impurities, n_leaves=leaves.astype(int))

    def get_depth(self) -> int:
        return int(self._model.leaf_depths().max())

    def get_n_leaves(self) -> int:
        return len(self._model.leaf_depths())


class DecisionTreeClassifier(DecisionTreeClassifierParameters, Classifier, _DecisionTree):
    """One tree, optionally pruned by its weakest links.

    Attributes
    ----------
    ccp_alpha_ : float
        As given, or as cross-validation chose it.
    """


class DecisionTreeRegressor(DecisionTreeRegressorParameters, Regressor, _DecisionTree):
    """One regression tree, optionally pruned by its weakest links.

    Attributes
    ----------
    ccp_alpha_ : float
        As given, or as cross-validation chose it.
    """
