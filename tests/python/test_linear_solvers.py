import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats
from sklearn import linear_model
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import winze
from generated import cut_into


def problem(rows, columns, classes=0, rho=0.7, seed=0):
    rng = np.random.default_rng(seed)
    X = np.sqrt(1 - rho) * rng.normal(size=(rows, columns)) + np.sqrt(rho) * rng.normal(size=(rows, 1))
    y = X[:, :4] @ [3, -2, 1.5, -1] + rng.normal(size=rows)
    X = X * rng.uniform(0.5, 5, size=columns) + 3
    return X, cut_into(classes, y)


@pytest.mark.parametrize(
    ("rows", "columns", "classes"),
    [(400, 30, 0), (9000, 12, 0), (60, 700, 0), (400, 30, 2), (60, 400, 2), (300, 12, 4)],
)
def test_the_lasso_path_meets_its_optimality_conditions(rows, columns, classes):
    X, y = problem(rows, columns, classes)
    X[:, 5], X[:, 6], X[:, 7] = X[:, 0], 1, X[:, 1] - X[:, 2]
    weights = np.random.default_rng(1).uniform(0.2, 2, size=rows)
    path = winze.lasso_path(X, y, standardize=False, sample_weight=weights, n_alphas=40)
    coefs = path.coefs.reshape(-1, columns, 40)
    assert not coefs[..., 0].any() and coefs[..., 1].any()
    for step, alpha in enumerate(path.alphas):
        scores = X @ coefs[..., step].T + path.intercepts[..., step]
        if classes > 2:
            residuals = np.eye(classes)[y] - special.softmax(scores, axis=1)
        else:
            residuals = y[:, None] - (special.expit(scores) if classes else scores)
        pulls = residuals.T * weights / weights.sum()
        slopes, active = pulls @ (X - X.mean(0)), coefs[..., step] != 0
        tolerance = 5e-8 if classes else 1e-9
        assert np.abs(pulls.sum(1)).max() < tolerance
        assert np.abs(slopes).max() <= alpha + tolerance
        np.testing.assert_allclose(slopes[active], alpha * np.sign(coefs[..., step][active]), atol=tolerance, rtol=0)


def test_the_lasso_path_equals_scikit_learn_and_reports_entries():
    X, y = problem(200, 12, rho=0.1)
    path = winze.lasso_path(X, y)
    alphas, coefs, _ = linear_model.lasso_path(stats.zscore(X), y - y.mean(), tol=1e-15, max_iter=100_000)
    np.testing.assert_allclose(path.alphas, alphas, rtol=1e-12)
    np.testing.assert_allclose(path.coefs * X.std(0)[:, None], coefs, atol=1e-9)
    np.testing.assert_allclose(path.losses[-1], np.mean((y - X @ path.coefs[:, -1] - path.intercepts[-1]) ** 2) / 2)
    assert path.entry_order[:4] == [0, 1, 2, 3]
    np.testing.assert_allclose(path.survival, (np.abs(coefs) > 1e-12).mean(1))
    np.testing.assert_allclose(winze.lasso_path(X, y, alphas=alphas[[50]]).coefs[:, 0], path.coefs[:, 50], atol=1e-10)


def with_gaps_and_levels(X):
    """The frame that winze takes, and the array that it should amount to."""
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(np.where(rng.random(X.shape) < 0.05, np.nan, X)).add_prefix("c")
    levels = pd.DataFrame({name: rng.choice(["a", "b", "c", None], size=len(X)) for name in ("p", "q")})
    encoded = np.hstack([stats.zscore(frame.fillna(frame.mean())), pd.get_dummies(levels).to_numpy(float)])
    return pd.concat([levels.p, frame, levels.q], axis=1), encoded


def logistic(**options):
    return linear_model.LogisticRegression(tol=1e-10, max_iter=20_000, random_state=0, **options)


@pytest.mark.parametrize(
    ("columns", "classes", "options", "oracle"),
    [
        (8, 0, {"alpha": 30}, linear_model.Ridge(30)),
        (400, 0, {"alpha": 30}, linear_model.Ridge(30)),
        (8, 0, {"penalty": "l1", "alpha": 0.02}, linear_model.Lasso(0.02, tol=1e-12)),
        (300, 0, {"penalty": "l1", "alpha": 0.1}, linear_model.Lasso(0.1, tol=1e-10, max_iter=20_000)),
        (8, 2, {"C": 0.3}, logistic(C=0.3)),
        (8, 3, {}, logistic()),
        (120, 3, {"C": 0.1}, logistic(C=0.1)),
        (8, 2, {"penalty": "l1", "C": 0.2}, logistic(C=0.2, l1_ratio=1, solver="saga")),
    ],
)
def test_linear_models_equal_scikit_learn(columns, classes, options, oracle):
    X, y = problem(200, columns, classes)
    frame, encoded = with_gaps_and_levels(X)
    ours = (winze.LinearClassifier if classes else winze.LinearRegressor)(tol=1e-8, **options).fit(frame, y)
    method = "predict_proba" if classes else "predict"
    np.testing.assert_allclose(
        getattr(ours, method)(frame), getattr(oracle.fit(encoded, y), method)(encoded), atol=1e-4
    )


def awkward(rows, columns, classes):
    """Neighbours nearly alike, with a copy, a constant, Unix times and repeated rows."""
    X, y = problem(rows, columns, classes, rho=0.3)
    X = X.cumsum(axis=1)
    X[:, 5], X[:, 6], X[:, 7] = X[:, 0], 0, X[:, 7] + 1.7e9
    X[-5:] = X[:5]
    weights = np.random.default_rng(1).uniform(0.2, 2, size=rows)
    return X, y, weights, StandardScaler().fit(X, sample_weight=weights)


@pytest.mark.parametrize(("rows", "columns"), [(900, 300), (300, 300), (130, 1100)])
@pytest.mark.parametrize("alpha", [0.01, 30])
def test_a_large_ridge_is_solved_outright(rows, columns, alpha):
    X, y, weights, scaler = awkward(rows, columns, 0)
    ours = winze.LinearRegressor(alpha=alpha).fit(X, y, weights)
    exact = linear_model.Ridge(alpha, solver="svd").fit(scaler.transform(X), y, weights).coef_
    assert np.linalg.norm(ours.coef_ * scaler.scale_ - exact) < 1e-4 * np.linalg.norm(exact)
    assert ours.n_iter_ < 30


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("alpha", [1e16, 1e40, 1e100, 1e300])
@pytest.mark.parametrize(("rows", "columns"), [(100, 400), (600, 300)])
def test_a_huge_ridge_leaves_each_weight_its_covariance_over_alpha(rows, columns, alpha):
    X, y = problem(rows, columns)
    weights = winze.LinearRegressor(alpha=alpha).fit(X, y).coef_ * X.std(0)
    np.testing.assert_allclose(weights * alpha, stats.zscore(X).T @ y, rtol=1e-5, atol=1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("rows", "columns", "classes"), [(9000, 20, 2), (1500, 300, 2), (130, 1100, 2), (2000, 20, 12), (90, 400, 3)]
)
def test_a_large_logistic_fit_leaves_no_slope_above_tol(rows, columns, classes):
    X, y, weights, scaler = awkward(rows, columns, classes)
    ours = winze.LinearClassifier(tol=1e-7).fit(X, y, weights)
    pulls = ((np.eye(classes)[y] - ours.predict_proba(X)).T * weights)[-len(ours.coef_) :]
    slopes = (pulls @ scaler.transform(X) - ours.coef_ * scaler.scale_) / weights.sum()
    assert max(np.abs(slopes).max(), np.abs(pulls.sum(1)).max() / weights.sum()) < 2e-7
    assert ours.n_iter_ < 60


@pytest.mark.parametrize(
    ("rows", "columns", "classes"), [(20_000, 30, 3), (200, 3000, 2), (200, 3000, 0), (600, 400, 0)]
)
def test_a_large_fit_has_the_same_bytes_in_any_layout_and_on_any_threads(rows, columns, classes):
    X, y = problem(rows, columns, classes)
    X = X.astype(np.float32)
    X[3, 4] = np.nan
    kind = winze.LinearClassifier if classes else winze.LinearRegressor
    layouts = {1: X, 2: np.asfortranarray(X), 3: X.astype(float), 7: np.asfortranarray(X, float)}
    layouts[4] = pd.DataFrame(X).astype({1: float})
    assert len({kind(n_jobs=n).fit(given, y).coef_.tobytes() for n, given in layouts.items()}) == 1


@pytest.mark.parametrize("kind", [winze.NearestPrototypeClassifier(), winze.LinearClassifier(loss="squared_hinge")])
def test_probabilities_are_calibrated_on_a_long_table_sorted_by_class(kind):
    X, y = problem(20_000, 8, 3, rho=0.1)
    X, y = X[np.argsort(y)], np.sort(y)
    logs = kind.fit(X, y).predict_log_proba(X)
    losses = [-special.log_softmax(factor * logs, axis=1)[np.arange(len(y)), y].mean() for factor in (0.8, 1, 1.25)]
    assert np.argmin(losses) == 1


@pytest.mark.parametrize(("rows", "columns"), [(300, 3000), (400, 380)])
def test_an_svm_on_classes_that_separate_finds_its_margin_in_few_steps(rows, columns):
    X, y = problem(rows, columns, 2, rho=0.3)
    ours = winze.LinearClassifier(loss="squared_hinge", tol=1e-7).fit(X, y)
    sides = 2.0 * y - 1
    signed = stats.zscore(X).T * sides
    # The dual problem, with a heavy last equation for the free intercept.
    system = np.vstack([signed, np.eye(rows) / np.sqrt(2), 1e4 * sides])
    exact = signed @ optimize.nnls(system, np.r_[np.zeros(columns), np.full(rows, np.sqrt(2)), 0])[0]
    assert np.corrcoef(ours.coef_[0] * X.std(0), exact)[0, 1] > 0.99999
    assert ours.n_iter_ < 60


@pytest.mark.parametrize(("rows", "classes"), [(200, 2), (200, 3), (15_000, 3)])
def test_the_svm_has_scikit_learns_hyperplanes(rows, classes):
    X, y = problem(rows, 8, classes)
    ours = winze.LinearClassifier(loss="squared_hinge").fit(X, y)
    theirs = LinearSVC(tol=1e-12, intercept_scaling=1e3, max_iter=100_000).fit(stats.zscore(X), y)
    weights = ours.coef_ * X.std(0)
    np.testing.assert_allclose(
        weights / np.linalg.norm(weights), theirs.coef_ / np.linalg.norm(theirs.coef_), atol=1e-3
    )
    assert abs(ours.predict_proba(X).max(1).mean() - ours.score(X, y)) < 0.08


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classes", [2, 3])
def test_a_weak_l1_penalty_converges_on_separable_classes(classes):
    X, y = problem(60, 40, classes)
    X[:, 1] = X[:, 0]
    assert winze.LinearClassifier(penalty="l1", C=1000, max_iter=200).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("gap", [False, True])
def test_ridge_on_a_long_table_of_unix_times(gap):
    X, y = problem(9000, 6)
    X[:, 0] += 1.7e9
    X[-1, 1] = np.nan if gap else 0
    encoded = stats.zscore(np.where(np.isnan(X), np.nanmean(X, axis=0), X))
    one, many = (winze.LinearRegressor(alpha=50, n_jobs=n).fit(X, y).predict(X) for n in (1, 7))
    np.testing.assert_allclose(one, linear_model.Ridge(50).fit(encoded, y).predict(encoded), atol=1e-4)
    assert one.tobytes() == many.tobytes()


def test_a_column_too_large_to_square_fits_like_any_other():
    X, y = problem(200, 5)
    X[0] = 0
    huge = X * [1e200, 1, 1, 1, 1]
    expected = winze.LinearRegressor().fit(X, y).predict(X)
    np.testing.assert_allclose(winze.LinearRegressor().fit(huge, y).predict(huge), expected, atol=1e-9)


def test_class_weights_are_row_weights():
    X, y = problem(200, 8, 2)
    by_class = winze.LinearClassifier(class_weight={0: 3}).fit(X, y)
    copies = np.where(y == 0, 3, 1)
    np.testing.assert_allclose(
        by_class.coef_, winze.LinearClassifier().fit(X.repeat(copies, 0), y.repeat(copies)).coef_
    )


def test_nearest_prototype_uses_the_distance_weights():
    X, y = problem(300, 6, 3)
    ranking = winze.rank_features(X, y, "distance_weights")
    centres = np.array([X[y == k].mean(0) for k in range(3)])
    distances = ((X[:, None] - centres) ** 2 * ranking.scores**2 / ranking.details["within"]).sum(2)
    assert (winze.NearestPrototypeClassifier().fit(X, y).predict(X) == distances.argmin(1)).all()
