"""Written by tools/generate_options.py; do not edit."""

from typing import Any

from .._settings import RandomState


class SelectionParameters:
    """
    Parameters
    ----------
    task : str, default="auto"
        Inferred from y when auto. Takes one of auto, classification, regression.
    estimator : Any, default=None
        Any scikit-learn estimator, in place of learner.
    method : str, default="auto"
        How to choose. auto needs no k, and keeps columns that matter alone, in a pair, or given the others. Takes
        one of auto, pearson, spearman, t, f, roc_auc, pr_auc, mutual_info, chi2, rosenbaum, knn, stump,
        distance_weights, divergence, lasso, svm, tree, permutation, pairs, forward, backward, mrmr, boruta.
    k : int | None, default=None
        Keep this many columns; with a threshold, quantile or fdr, at most this many. Takes an integer of at least
        1.
    threshold : float | None, default=None
        Keep the columns whose score is at least this good. Takes a number.
    quantile : float | None, default=None
        Keep the columns from this quantile of the scores up. Takes a number of at least 0 and at most 1.
    fdr : float | None, default=None
        Keep columns up to this false-discovery rate. With no other rule, 0.02 for auto and 0.05 for other tests.
        Takes a number above 0 and at most 1.
    learner : str, default="linear"
        The model that forward and backward cross-validate. Takes one of linear, boosting, tree, forest, bagging,
        adaboost, list, prototype.
    tol : float, default=0.001
        Without k, forward and backward need a column to be worth this share of a constant model's loss, and more
        than its standard error over the folds. Takes a number of at least 0.
    shortlist : int | None, default=3
        With the linear or boosting learner, refit in full only this many candidates a step, those that a quick fit
        likes best; none refits all. Takes an integer of at least 1.
    max_iter : int, default=100
        Most rounds of boruta. Takes an integer of at least 1.
    positive : str | None, default=None
        The class that signs and pr_auc are about; by default the second. Takes text.
    scoring : str | None, default=None
        The cross-validated metric. By default roc_auc or r2 for knn and stump, and otherwise log_loss or mse. Takes
        text.
    cv : int, default=5
        Folds of cross-validation; in Python, also a splitter or (train, test) pairs. Takes an integer of at least 2
        and at most 1000.
    n_neighbors : int, default=15
        Neighbours that vote in knn. Takes an integer of at least 1.
    bins : int | None, default=None
        Bins of a continuous column in chi2, mutual_info and histograms; by default more with more rows. Takes an
        integer of at least 2 and at most 255.
    discrete_features : bool | None, default=None
        Whether mutual_info is exact over each distinct value; by default, where there are few for so many rows.
        Takes true or false.
    density : str, default="gaussian"
        Each class's density in divergence. Takes one of gaussian, histogram.
    solution : str, default="ratio"
        Distance weights in proportion to b/w, to 1/sqrt(w) or to 1/(w - b), where w is a column's variance within
        classes and b its squared distance between them. Takes one of ratio, volume, difference.
    between : str, default="prototypes"
        Measure b from prototype to prototype, or from one class's rows to another's prototype. Takes one of
        prototypes, rows.
    n_alphas : int, default=100
        Penalties on the Lasso path. Takes an integer of at least 1 and at most 10000.
    eps : float | None, default=None
        The path's last penalty as a share of its first. If none, 0.001, or 0.01 with more columns than rows. Takes
        a number above 0 and at most 1.
    standardize : bool, default=True
        Penalise the weights of standardised columns, so that units do not matter.
    random_state : RandomState, default=0
        Seed of every random choice. Takes an integer of at least 0.
    n_jobs : int | None, default=None
        Threads; None or -1 is every core. Results do not depend on it.
    """

    def __init__(
        self,
        *,
        task: str = "auto",
        estimator: Any = None,
        method: str = "auto",
        k: int | None = None,
        threshold: float | None = None,
        quantile: float | None = None,
        fdr: float | None = None,
        learner: str = "linear",
        tol: float = 0.001,
        shortlist: int | None = 3,
        max_iter: int = 100,
        positive: str | None = None,
        scoring: str | None = None,
        cv: int = 5,
        n_neighbors: int = 15,
        bins: int | None = None,
        discrete_features: bool | None = None,
        density: str = "gaussian",
        solution: str = "ratio",
        between: str = "prototypes",
        n_alphas: int = 100,
        eps: float | None = None,
        standardize: bool = True,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.task = task
        self.estimator = estimator
        self.method = method
        self.k = k
        self.threshold = threshold
        self.quantile = quantile
        self.fdr = fdr
        self.learner = learner
        self.tol = tol
        self.shortlist = shortlist
        self.max_iter = max_iter
        self.positive = positive
        self.scoring = scoring
        self.cv = cv
        self.n_neighbors = n_neighbors
        self.bins = bins
        self.discrete_features = discrete_features
        self.density = density
        self.solution = solution
        self.between = between
        self.n_alphas = n_alphas
        self.eps = eps
        self.standardize = standardize
        self.random_state = random_state
        self.n_jobs = n_jobs
