"""Written by tools/generate_options.py; do not edit."""

from typing import Any

from .._settings import RandomState


class BaggingRegressorParameters:
    """
    Parameters
    ----------
    estimator : Any, default=None
        The winze model to bag; by default a full tree.
    n_estimators : int, default=50
        Members to fit. Takes an integer of at least 1.
    max_samples : Any, default=None
        Rows drawn for each member: a count, a share, or none for as many as there are.
    max_features : Any, default=None
        Columns drawn for each member: a count, a share, sqrt, log2, or none for all.
    bootstrap : bool, default=True
        Draw each member's rows with replacement.
    voting : str, default="probability"
        Average the members' probabilities, count their votes, or weigh each vote by the member's out-of-bag
        accuracy (in regression, by the inverse of its out-of-bag squared error). Takes one of probability, plain,
        weighted.
    oob_score : bool, default=False
        Score each row by the members that did not draw it.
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
        estimator: Any = None,
        *,
        n_estimators: int = 50,
        max_samples: Any = None,
        max_features: Any = None,
        bootstrap: bool = True,
        voting: str = "probability",
        oob_score: bool = False,
        random_state: RandomState = 0,
        features: Any = None,
        discover: Any = False,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.voting = voting
        self.oob_score = oob_score
        self.random_state = random_state
        self.features = features
        self.discover = discover
        self.n_jobs = n_jobs
