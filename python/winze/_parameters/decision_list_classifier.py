"""Written by tools/generate_options.py; do not edit."""

from typing import Any

from .._settings import RandomState


class DecisionListClassifierParameters:
    """
    Parameters
    ----------
    criterion : str, default="entropy"
        What chooses a rule's next condition: information gain, gain ratio or Gini. Takes one of entropy,
        gain_ratio, gini.
    prune : bool, default=True
        Keep only the rules and conditions that pay for their length. Otherwise go on until every training row is
        classified.
    penalty : float, default=1.0
        Multiplies the price of a condition: more gives a shorter list. Takes a number of at least 0.
    max_rules : int | None, default=None
        Most rules before the final else. Takes an integer of at least 1.
    max_conditions : int | None, default=None
        Most conditions in a rule. Takes an integer of at least 1.
    max_bins : int | None, default=None
        Most thresholds tried for a column; by default 255 when pruning, and otherwise all. Takes an integer of at
        least 2 and at most 65535.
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
        criterion: str = "entropy",
        prune: bool = True,
        penalty: float = 1.0,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        max_bins: int | None = None,
        class_weight: Any = None,
        random_state: RandomState = 0,
        features: Any = None,
        discover: Any = False,
        n_jobs: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.prune = prune
        self.penalty = penalty
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.max_bins = max_bins
        self.class_weight = class_weight
        self.random_state = random_state
        self.features = features
        self.discover = discover
        self.n_jobs = n_jobs
