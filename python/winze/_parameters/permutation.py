"""Written by tools/generate_options.py; do not edit."""

from typing import Any

from .._settings import RandomState


class PermutationParameters:
    """
    Parameters
    ----------
    n_repeats : int, default=5
        Times that each column is shuffled. Takes an integer of at least 1 and at most 100000.
    scoring : str | None, default=None
        The metric; by default log_loss for classes and mse for regression. Takes text.
    positive : str | None, default=None
        The class that precision, recall, F1 and the curves are about. Takes text.
    max_samples : Any, default=1.0
        Rows to score on: a count, or a share.
    random_state : RandomState, default=0
        Seed of every random choice. Takes an integer of at least 0.
    n_jobs : int | None, default=None
        Threads; None or -1 is every core. Results do not depend on it.
    """

    def __init__(
        self,
        *,
        n_repeats: int = 5,
        scoring: str | None = None,
        positive: str | None = None,
        max_samples: Any = 1.0,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_repeats = n_repeats
        self.scoring = scoring
        self.positive = positive
        self.max_samples = max_samples
        self.random_state = random_state
        self.n_jobs = n_jobs
