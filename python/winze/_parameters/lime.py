"""Written by tools/generate_options.py; do not edit."""

from .._settings import RandomState


class LimeParameters:
    """
    Parameters
    ----------
    n_samples : int, default=5000
        Neighbours made for each row. Takes an integer of at least 10 and at most 10000000.
    n_features : int | None, default=10
        Most parts in an explanation; none for all. Takes an integer of at least 1.
    description : str, default="bins"
        Describe a number by the bin that it is in, or by its value. Takes one of bins, columns.
    neighbours : str, default="switch"
        Switch parts off, to the values of a background row, or add noise to numbers. Noise on columns gives slopes.
        Takes one of switch, noise.
    n_bins : int, default=4
        Bins of equal counts in a number. Takes an integer of at least 2 and at most 1000.
    noise : float, default=0.5
        Size of the noise, in the background's standard deviations. Takes a number above 0.
    kernel_width : float | None, default=None
        Distance at which a neighbour's weight has fallen to 0.61; by default 0.75 * sqrt(parts). Takes a number
        above 0.
    label : str | None, default=None
        The class whose probability is explained; by default the second of two, or the row's likeliest of more.
        Takes text.
    random_state : RandomState, default=0
        Seed of every random choice. Takes an integer of at least 0.
    n_jobs : int | None, default=None
        Threads; None or -1 is every core. Results do not depend on it.
    """

    def __init__(
        self,
        *,
        n_samples: int = 5000,
        n_features: int | None = 10,
        description: str = "bins",
        neighbours: str = "switch",
        n_bins: int = 4,
        noise: float = 0.5,
        kernel_width: float | None = None,
        label: str | None = None,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_samples = n_samples
        self.n_features = n_features
        self.description = description
        self.neighbours = neighbours
        self.n_bins = n_bins
        self.noise = noise
        self.kernel_width = kernel_width
        self.label = label
        self.random_state = random_state
        self.n_jobs = n_jobs
