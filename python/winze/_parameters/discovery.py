"""Written by tools/generate_options.py; do not edit."""

from collections.abc import Sequence
from typing import Any

from .._settings import RandomState


class DiscoveryParameters:
    """
    Parameters
    ----------
    task : str, default="auto"
        Inferred from y when auto. Takes one of auto, classification, regression.
    for_model : str, default="trees"
        The kind of model that the features must help. Takes one of trees, linear.
    max_features : int, default=30
        The most features to return. Takes an integer of at least 1 and at most 1000.
    families : Sequence[str] | None, default=None
        The families of formulas to try; all, unless given. With operators and no families, only the operators.
        Takes any of pairs, residuals, deep, directions, components, counts, crosses, groups, target_means, dates,
        shapes.
    operators : Sequence[str] | None, default=None
        The forms to try: templates over a, b, c and d, such as "(a - b) / (a + b)", or the names difference, sum,
        product, ratio, growth, inverse_growth, min, max, standard_difference, standard_sum and standard_product.
        Takes a list of strings.
    exclude : Sequence[str] | None, default=None
        Columns that no formula may use. The baseline model still sees them. Takes a list of strings.
    time_limit : float | None, default=None
        Seconds after which the best features so far are returned. Takes a number above 0.
    judge : str, default="model"
        What chooses among candidates: the model itself, or the cross-validated score of k nearest neighbours or a
        stump on each candidate alone. Takes one of model, knn, stump.
    metric : str | None, default=None
        The score of the knn and stump judges; by default accuracy or r2. Takes text.
    threshold : Any, default="columns"
        The score that the knn and stump judges require: a number, the upper quartile of the raw columns' scores
        (columns), the one that cross-validates best (cv), or the better parent's score (parents).
    full_search_columns : int, default=30
        Up to this many numeric columns, the knn and stump judges see every pair; above it, a first pass thins them.
        Takes an integer of at least 0.
    first_pass : str, default="gradient"
        The cheap test that thins the pairs on a subsample. Takes one of gradient, rosenbaum, chi2, knn, svm.
    random_state : RandomState, default=0
        Seed of every random choice. Takes an integer of at least 0.
    n_jobs : int | None, default=None
        Threads; None or -1 is every core. Results do not depend on it.
    """

    def __init__(
        self,
        *,
        task: str = "auto",
        for_model: str = "trees",
        max_features: int = 30,
        families: Sequence[str] | None = None,
        operators: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        time_limit: float | None = None,
        judge: str = "model",
        metric: str | None = None,
        threshold: Any = "columns",
        full_search_columns: int = 30,
        first_pass: str = "gradient",
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.task = task
        self.for_model = for_model
        self.max_features = max_features
        self.families = families
        self.operators = operators
        self.exclude = exclude
        self.time_limit = time_limit
        self.judge = judge
        self.metric = metric
        self.threshold = threshold
        self.full_search_columns = full_search_columns
        self.first_pass = first_pass
        self.random_state = random_state
        self.n_jobs = n_jobs
