"""Scores of columns: rankings, the Lasso path and divergences."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._columns import label_text
from ._datasets import classes_in, read_dataset
from ._reports import LaterText, Reportable
from ._settings import settings_from

Floats = NDArray[np.float64]
Splits = list[tuple[list[int], list[int]]]


@dataclass(frozen=True, eq=False)
class Ranking(Reportable):
    """Arrays are in column order; `order` lists the columns' positions, best first.

    `p_values` and `adjusted_p_values` (Benjamini-Hochberg) are None for a method with no test. `details` holds the
    method's other figures. `partners` and `only_in_combination` come from "pairs" and "auto".
    """

    method: str
    measure: str
    names: list[str]
    scores: Floats
    order: NDArray[np.intp]
    p_values: Floats | None
    adjusted_p_values: Floats | None
    details: dict[str, Floats]
    partners: dict[str, str]
    only_in_combination: list[str]
    _text: str = field(repr=False)
    _html: LaterText = field(repr=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, eq=False)
class LassoPath(Reportable):
    """Solutions for falling `alphas`, in the units of the table.

    `coefs` is (terms, alphas) as in scikit-learn, or (classes, terms, alphas) for three classes or more. A term is a
    number column, or one level of a category. `entry_alphas` and `survival` give, for each column, the largest alpha
    and the share of the alphas at which it has a weight.
    """

    alphas: Floats
    coefs: Floats
    intercepts: Floats
    losses: Floats
    names: list[str]
    terms: list[str]
    entry_order: list[int]
    entry_alphas: Floats
    survival: Floats
    _html: LaterText = field(repr=False)


@dataclass(frozen=True, eq=False)
class Divergence:
    """In nats, with a leading axis for the columns unless they were taken as one set.

    `cross_entropy[..., k, l]` is the mean of -log p_l(x) over class k, and `entropy` its diagonal. `divergence` is
    H(k, l) + H(l, k) - H(k) - H(l), averaged over the pairs of classes.
    """

    classes: NDArray[Any]
    divergence: Floats
    entropy: Floats
    cross_entropy: Floats


def score_features(X: Any, y: Any, method: str = "auto", *, n_jobs: int | None = None, **options: Any) -> Floats:
    """A score for each column, in column order. It takes what `rank_features` takes."""
    data, settings, splits = _read(X, y, method=method, **options)
    return _core.score_columns(data, settings, splits, n_jobs)


def rank_features(X: Any, y: Any, method: str = "auto", *, n_jobs: int | None = None, **options: Any) -> Ranking:
    """Scores with their order, p-values and details.

    `method` is auto, pearson, spearman, t, f, roc_auc, pr_auc, mutual_info, chi2, rosenbaum, knn, stump,
    distance_weights, divergence, lasso, svm, tree, permutation or pairs. Other keywords are `task`, `sample_weight`,
    `groups`, `time`, and those of `FeatureSelector` that tune a score, such as `cv` and `n_neighbors`.
    """
    data, settings, splits = _read(X, y, method=method, **options)
    return ranking_from(_core.rank_columns(data, settings, splits, n_jobs), data)


def lasso_path(
    X: Any,
    y: Any,
    *,
    alphas: Sequence[float] | Floats | None = None,
    n_jobs: int | None = None,
    **options: Any,
) -> LassoPath:
    """Minimises mean loss + alpha * sum |weight|, with a free intercept.

    The loss is half the squared error, or the log loss. Other keywords are `n_alphas`, `eps`, `standardize`,
    `task` and `sample_weight`.
    """
    data, settings, _ = _read(X, y, **options)
    given = [] if alphas is None else np.asarray(alphas, dtype=float).ravel().tolist()
    path = _core.lasso_path(data, settings, given, n_jobs)
    coefs, intercepts = path.weights().T, path.intercepts().T
    many = path.scores > 1
    return LassoPath(
        path.alphas(),
        coefs.reshape(path.scores, -1, coefs.shape[1]) if many else coefs,
        intercepts if many else intercepts[0],
        path.losses(),
        path.names,
        path.terms,
        path.entry_order,
        path.entry_alphas(),
        path.survival(),
        LaterText(_core.lasso_page, path, data.target.name),
    )


def divergence(
    X: Any, y: Any, density: str = "gaussian", *, joint: bool = False, n_jobs: int | None = None, **options: Any
) -> Divergence:
    """How well each column, or with `joint` the whole set, tells the classes apart.

    `density` is "gaussian" or "histogram". Other keywords are `bins` and `sample_weight`.
    """
    data, settings, _ = _read(X, y, method="divergence", density=density, **options)
    values, tables = map(np.array, zip(*_core.cross_entropies(data, settings, joint, n_jobs), strict=True))
    if joint:
        values, tables = values[0], tables[0]
    return Divergence(classes_in(y, data), values, np.diagonal(tables, axis1=-2, axis2=-1), tables)


def ranking_from(ranking: _core.Ranking, data: _core.Dataset) -> Ranking:
    names, p_values = ranking.names, ranking.p_values()
    return Ranking(
        ranking.method,
        ranking.measure,
        names,
        ranking.scores(),
        np.array(ranking.order, dtype=np.intp),
        p_values if len(p_values) else None,
        ranking.adjusted() if len(p_values) else None,
        dict(ranking.details()),
        {names[j]: names[partner] for j, partner in enumerate(ranking.partners) if partner >= 0},
        [names[j] for j in ranking.only_in_combination],
        ranking.text(50),
        LaterText(_core.ranking_page, ranking, data.target.name),
    )


def settings_and_splits(
    options: dict[str, Any], data: _core.Dataset, X: Any, y: Any, groups: Any
) -> tuple[dict[str, Any], Splits]:
    """The engine's settings and, where `cv` is a splitter or a list, its folds as rows of `data`."""
    splits: Splits = []
    cv = options.get("cv")
    if hasattr(cv, "__iter__") or hasattr(cv, "split"):
        from sklearn.model_selection import check_cv

        rows = data.source_rows()
        for fold in check_cv(cv).split(X, y, groups):
            train, test = (np.flatnonzero(np.isin(rows, side)).tolist() for side in fold)
            splits.append((train, test))
        if not splits:
            raise ValueError("cv gave no folds")
        options = {name: value for name, value in options.items() if name != "cv"}
    if options.get("positive") is not None:
        options = options | {"positive": label_text(options["positive"])}
    return settings_from(options), splits


def _read(
    X: Any, y: Any, task: str = "auto", sample_weight: Any = None, groups: Any = None, time: Any = None, **options: Any
) -> tuple[_core.Dataset, dict[str, Any], Splits]:
    data = read_dataset(X, y, task=task, sample_weight=sample_weight, groups=groups, time=time)
    return data, *settings_and_splits(options, data, X, y, groups)
