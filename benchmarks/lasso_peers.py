"""Lasso paths of other libraries, as (columns, alphas) weights. Each is asked for a relative duality gap near 1e-6."""

from typing import Any

import numpy as np
from sklearn import linear_model
from threadpoolctl import threadpool_limits

from harness import Bench, Timing


def with_sklearn(X: Any, y: Any, alphas: Any) -> Any:
    return linear_model.lasso_path(X, y, alphas=alphas, tol=5e-7, max_iter=10**5)[1]


def with_celer(X: Any, y: Any, alphas: Any) -> Any:
    from celer import celer_path

    return celer_path(X, y, "lasso", alphas=alphas, tol=5e-7, max_iter=1000, prune=True)[1]


def with_skglm(X: Any, y: Any, alphas: Any) -> Any:
    from skglm import Lasso

    return Lasso(fit_intercept=False, tol=1e-7 * np.sqrt(y @ y / len(y)), max_iter=1000).path(X, y, alphas)[1]


def with_adelie(X: Any, y: Any, alphas: Any, threads: int) -> Any:
    import adelie

    options = {"lmda_path": alphas, "early_exit": False, "tol": 1e-14, "max_iters": 10**7, "n_threads": threads}
    if len(X) > X.shape[1]:  # its faster route on a long table
        gram = np.asfortranarray(X.T @ X / len(X))
        state = adelie.gaussian_cov(gram, X.T @ y / len(X), rdev_tol=0, progress_bar=False, **options)
    else:
        state = adelie.grpnet(X, adelie.glm.gaussian(y), intercept=False, progress_bar=False, **options)
    return state.betas.toarray().T


def worst_gap(X: Any, y: Any, alphas: Any, coefs: Any) -> dict[str, float]:
    residuals = y[:, None] - X @ coefs
    primal = (residuals**2).mean(0) / 2 + alphas * np.abs(coefs).sum(0)
    duals = residuals * np.minimum(1, alphas * len(y) / np.abs(X.T @ residuals).max(0))
    return {"relative gap": np.max(primal - (y @ duals - (duals**2).sum(0) / 2) / len(y)) / (y @ y / len(y) / 2)}


def time_adelie(bench: Bench, X: Any, y: Any, alphas: Any) -> dict[str, Timing]:
    """For its own environment."""
    with_adelie(np.asfortranarray(X[:50, :10]), y[:50], alphas[::20], 1)  # imports it
    with threadpool_limits(bench.threads):
        call = {"adelie": lambda: with_adelie(X, y, alphas, bench.threads)}
        return bench.time(call, lambda coefs: worst_gap(X, y, alphas, coefs))
