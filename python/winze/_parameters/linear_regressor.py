"""Written by tools/generate_options.py; do not edit."""

from typing import Any

from .._settings import RandomState


class LinearRegressorParameters:
    """
    Parameters
    ----------
    penalty : str, default="l2"
        l2 shrinks the weights (ridge); l1 sets some to zero (Lasso). Takes one of l2, l1.
    alpha : float | None, default=None
        Regression: the penalty's strength, as in scikit-learn's Ridge and Lasso. If none, 1 for l2, and for l1 a
        hundredth of the least strength that sets every weight to zero. Takes a number of at least 0.
    max_iter : int, default=1000
        Most steps of the solver. Takes an integer of at least 1.
    tol : float, default=1e-05
        The solver stops when no slope of the objective is larger. Takes a number above 0.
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
        penalty: str = "l2",
        alpha: float | None = None,
        max_iter: int = 1000,
        tol: float = 1e-05,
        random_state: RandomState = 0,
        features: Any = None,
        discover: Any = False,
        n_jobs: int | None = None,
    ) -> None:
        self.penalty = penalty
        self.alpha = alpha
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.features = features
        self.discover = discover
        self.n_jobs = n_jobs
