"""Written by tools/generate_options.py; do not edit."""

from typing import Any

from .._settings import RandomState


class RandomForestRegressorParameters:
    """
    Parameters
    ----------
    n_estimators : int, default=100
        Trees to grow. Takes an integer of at least 1.
    max_features : Any, default="auto"
        Columns drawn: a count, a share, sqrt, log2, or none for all; auto is sqrt for classes and all for
        regression.
    draw_features : str, default="split"
        Draw columns for each split or tree. Takes one of split, tree.
    bootstrap : bool, default=True
        Draw each tree's rows with replacement.
    max_samples : Any, default=None
        Rows drawn for each tree: a count, a share, or none for as many as there are.
    voting : str, default="probability"
        Average the trees' probabilities, count their votes, or weigh each vote by the tree's out-of-bag accuracy
        (in regression, by the inverse of its out-of-bag squared error). Takes one of probability, plain, weighted.
    oob_score : bool, default=False
        Score each row by the trees that did not draw it.
    criterion : str, default="auto"
        What a split improves; auto is gini for classes and squared_error for regression. Takes one of auto, gini,
        entropy, gain_ratio, squared_error.
    max_depth : int | None, default=None
        Most splits from the root to a leaf. Takes an integer of at least 1.
    max_leaf_nodes : int | None, default=None
        Most leaves in a tree; the best splits come first. Takes an integer of at least 2.
    min_samples_split : int, default=2
        Fewest rows in a node that is split. Takes an integer of at least 2.
    min_samples_leaf : int, default=1
        Fewest rows in a leaf. Takes an integer of at least 1.
    min_weight_fraction_leaf : float, default=0.0
        Least share of the whole weight in a leaf. Takes a number of at least 0 and at most 0.5.
    min_impurity_decrease : float, default=0.0
        Least fall in impurity, times the node's share of the weight, that a split must bring. Takes a number of at
        least 0.
    max_bins : int | None, default=None
        Most thresholds tried for a column at one node. By default a single tree tries all on up to 20,000 rows and
        256 on more, and a forest 64. Takes an integer of at least 2 and at most 65535.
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
        n_estimators: int = 100,
        max_features: Any = "auto",
        draw_features: str = "split",
        bootstrap: bool = True,
        max_samples: Any = None,
        voting: str = "probability",
        oob_score: bool = False,
        criterion: str = "auto",
        max_depth: int | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        max_bins: int | None = None,
        random_state: RandomState = 0,
        features: Any = None,
        discover: Any = False,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.draw_features = draw_features
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.voting = voting
        self.oob_score = oob_score
        self.criterion = criterion
        self.max_depth = max_depth
        self.max_leaf_nodes = max_leaf_nodes
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.max_bins = max_bins
        self.random_state = random_state
        self.features = features
        self.discover = discover
        self.n_jobs = n_jobs
