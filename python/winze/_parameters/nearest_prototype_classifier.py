"""Written by tools/generate_options.py; do not edit."""

from typing import Any

from .._settings import RandomState


class NearestPrototypeClassifierParameters:
    """
    Parameters
    ----------
    solution : str, default="ratio"
        Distance weights in proportion to b/w, to 1/sqrt(w) or to 1/(w - b), where w is a column's variance within
        classes and b its squared distance between them. Takes one of ratio, volume, difference.
    between : str, default="prototypes"
        Measure b from prototype to prototype, or from one class's rows to another's prototype. Takes one of
        prototypes, rows.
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
        solution: str = "ratio",
        between: str = "prototypes",
        random_state: RandomState = 0,
        features: Any = None,
        discover: Any = False,
        n_jobs: int | None = None,
    ) -> None:
        self.solution = solution
        self.between = between
        self.random_state = random_state
        self.features = features
        self.discover = discover
        self.n_jobs = n_jobs
