"""Written by tools/generate_options.py; do not edit."""

from typing import Any

from .._settings import RandomState


class GradientBoostingClassifierParameters:
    """
    Parameters
    ----------
    loss : str, default="auto"
        What to minimise; auto is squared_error for regression and log_loss for classes. Takes one of auto,
        squared_error, absolute_error, log_loss.
    n_estimators : int, default=1000
        Most rounds. A round adds one tree, or one for each of three or more classes. Takes an integer of at least
        1.
    learning_rate : float, default=0.1
        Share of each tree's step that is taken. Takes a number above 0.
    max_leaf_nodes : int | None, default=31
        Most leaves in a tree. Takes an integer of at least 2.
    max_depth : int | None, default=None
        Most splits from the root to a leaf. Takes an integer of at least 1.
    min_samples_leaf : int, default=20
        Fewest rows in a leaf. Takes an integer of at least 1.
    min_child_weight : float, default=0.001
        Least sum of hessians in a leaf. Takes a number of at least 0.
    l2_regularization : float, default=0.0
        Penalty on the squares of leaf values. Takes a number of at least 0.
    subsample : float, default=1.0
        Share of the rows drawn for each round. Takes a number above 0 and at most 1.
    colsample_bytree : float, default=1.0
        Share of the columns drawn for each tree. Takes a number above 0 and at most 1.
    max_bins : int, default=255
        Most bins in a column, besides one for missing. Takes an integer of at least 2 and at most 255.
    early_stopping : bool, default=True
        Choose the number of rounds on rows set aside.
    validation_fraction : float, default=0.1
        Share of the rows set aside for early stopping. Small tables use cross-validation instead. Takes a number
        above 0 and at most 0.9.
    n_iter_no_change : int, default=20
        Stop after this many rounds with no gain. Takes an integer of at least 1.
    class_weight : Any, default=None
        Multiplies each row's weight by its class's: "balanced" evens the classes out, or give label=weight pairs.
    random_state : RandomState, default=0
        Seed of every random choice. Takes an integer of at least 0.
    features : Any, default=None
        Features to add: a recipe's path or a fitted FeatureDiscoverer. One that is not fitted, as after `clone`,
        searches during `fit`. The model then holds the recipe, and takes raw columns.
    discover : Any, default=False
        True, or a dict of discovery options, to search for features during `fit`.
    n_jobs : int | None, default=None
        Threads; None or -1 is every core. Results do not depend on it.
    """

    def __init__(
        self,
        *,
        loss: str = "auto",
        n_estimators: int = 1000,
        learning_rate: float = 0.1,
        max_leaf_nodes: int | None = 31,
        max_depth: int | None = None,
        min_samples_leaf: int = 20,
        min_child_weight: float = 0.001,
        l2_regularization: float = 0.0,
        subsample: float = 1.0,
        colsample_bytree: float = 1.0,
        max_bins: int = 255,
        early_stopping: bool = True,
        validation_fraction: float = 0.1,
        n_iter_no_change: int = 20,
        class_weight: Any = None,
        random_state: RandomState = 0,
        features: Any = None,
        discover: Any = False,
        n_jobs: int | None = None,
    ) -> None:
        self.loss = loss
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_leaf_nodes = max_leaf_nodes
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.min_child_weight = min_child_weight
        self.l2_regularization = l2_regularization
        self.subsample = subsample
        self.colsample_bytree = colsample_bytree
        self.max_bins = max_bins
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.n_iter_no_change = n_iter_no_change
        self.class_weight = class_weight
        self.random_state = random_state
        self.features = features
        self.discover = discover
        self.n_jobs = n_jobs
