"""Written by tools/generate_options.py; do not edit."""

from .._settings import RandomState


class RowValueParameters:
    """
    Parameters
    ----------
    n_rounds : int, default=3
        Times that each row is left out of the bag, at three fits a round. A forest needs none: it has bags. Takes
        an integer of at least 1 and at most 10000.
    random_state : RandomState, default=0
        Seed of every random choice. Takes an integer of at least 0.
    n_jobs : int | None, default=None
        Threads; None or -1 is every core. Results do not depend on it.
    """

    def __init__(
        self,
        *,
        n_rounds: int = 3,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_rounds = n_rounds
        self.random_state = random_state
        self.n_jobs = n_jobs
