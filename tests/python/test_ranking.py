from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import feature_selection, metrics
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeRegressor

import winze
from generated import cut_into

ONE_AT_A_TIME = ["pearson", "spearman", "t", "f", "roc_auc", "pr_auc", "mutual_info", "chi2", "rosenbaum"]
EXACT_WITH_WEIGHTS = [*ONE_AT_A_TIME, "distance_weights", "divergence", "lasso", "svm"]
METHODS = [*EXACT_WITH_WEIGHTS, "knn", "stump", "tree", "permutation", "pairs", "auto"]
WITH_CATEGORIES = ["mutual_info", "chi2", "distance_weights", "divergence", "lasso", "svm", *METHODS[-6:]]


def table(classes=2, rows=300, gaps=False, seed=0):
    """Column 0 matters most, 1 less and has ties, 2 is a Unix time, and the rest are noise."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 5))
    y = 2 * X[:, 0] - X[:, 1] + rng.normal(size=rows)
    X[:, 1] = X[:, 1].round()
    X[:, 2] = 1.7e9 + 1e4 * X[:, 2]
    if gaps:
        X[rng.random(X.shape) < 0.1] = np.nan
    return X, cut_into(classes, y)


def close(actual, expected, rtol=1e-9):
    np.testing.assert_allclose(actual, expected, rtol=rtol, atol=1e-300)


def by_class(x, y):
    return [x[y == label] for label in np.unique(y)[::-1]]


def auc_test(x, y):
    areas = [metrics.roc_auc_score(y == label, x) for label in np.unique(y)]
    groups = by_class(x, y)
    test = stats.mannwhitneyu(*groups, method="asymptotic") if len(groups) == 2 else stats.kruskal(*groups)
    return np.mean(np.maximum(areas, 1 - np.array(areas))), test.pvalue


@pytest.mark.parametrize("gaps", [False, True])
@pytest.mark.parametrize(
    ("method", "classes", "oracle"),
    [
        ("pearson", 0, stats.pearsonr),
        ("pearson", 2, stats.pearsonr),
        ("spearman", 0, stats.spearmanr),
        ("t", 2, lambda x, y: stats.ttest_ind(*by_class(x - x[0], y), equal_var=False)),
        ("f", 4, lambda x, y: stats.f_oneway(*by_class(x - x[0], y))),
        ("f", 0, lambda x, y: np.ravel(feature_selection.f_regression((x - x[0])[:, None], y))),
        ("roc_auc", 2, auc_test),
        ("roc_auc", 3, auc_test),
    ],
)
def test_scores_and_p_values_equal_the_oracle(method, classes, oracle, gaps):
    X, y = table(classes, gaps=gaps)
    scores, p_values = np.transpose([tuple(oracle(x[~np.isnan(x)], y[~np.isnan(x)])) for x in X.T])
    ranking = winze.rank_features(X, y, method)
    close(winze.score_features(X, y, method), scores)
    close(ranking.p_values, p_values)
    close(ranking.adjusted_p_values, stats.false_discovery_control(p_values))
    assert list(ranking.order) == list(np.argsort(-np.abs(scores)))


@pytest.mark.parametrize("positive", [0, 1])
def test_pr_auc_takes_the_better_direction(positive):
    X, y = table()
    expected = [max(metrics.average_precision_score(y == positive, s * x) for s in (1, -1)) for x in X.T]
    close(winze.score_features(X, y, "pr_auc", positive=positive), expected)


def test_discrete_columns_are_exact():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=400)
    X = np.column_stack([y, (y + rng.integers(2, size=400)) * 0.5, rng.integers(12, size=400)])
    close(winze.score_features(X, y, "mutual_info"), [metrics.mutual_info_score(x.astype(str), y) for x in X.T])
    expected = [stats.chi2_contingency(pd.crosstab(x, y), correction=False) for x in X.T]
    ranking = winze.rank_features(X, y, "chi2")
    close(ranking.scores, [test.statistic for test in expected])
    close(ranking.p_values, [test.pvalue for test in expected])


def test_mutual_information_is_near_the_truth_and_within_bounds():
    rng = np.random.default_rng(0)
    y = rng.normal(size=4000)
    rhos = np.array([0, 0.5, 0.9])
    X = rhos * y[:, None] + np.sqrt(1 - rhos**2) * rng.normal(size=(4000, 3))
    np.testing.assert_allclose(winze.score_features(X, y, "mutual_info"), -np.log(1 - rhos**2) / 2, atol=0.045)
    piled = np.where(y > 1.3, y, 0)
    entropy = stats.entropy(np.bincount(y > 1.3))
    assert 0.9 * entropy < winze.score_features(piled[:, None], y > 1.3, "mutual_info")[0] <= entropy + 1e-12
    assert winze.score_features(rng.normal(size=(4000, 30)), y, "mutual_info").min() >= 0


def two_samples(first, second):
    return np.array([*first, *second], float)[:, None], [1] * len(first) + [-1] * len(second)


def test_two_pairs_of_samples_defeat_rosenbaum_and_chi_square_tells_the_first_apart():
    peaks = two_samples(
        *(np.repeat(range(10), n) for n in ([9, 5, 2, 1, 1, 1, 2, 4, 8, 5], [1, 1, 2, 5, 7, 10, 8, 2, 2, 1]))
    )
    shifted = two_samples(*(np.repeat(range(1, 7), n) for n in ([1, 2, 3, 4, 5, 4], [4, 5, 4, 3, 2, 1])))
    assert winze.score_features(*peaks, "rosenbaum") == winze.score_features(*shifted, "rosenbaum") == 0
    assert winze.rank_features(*peaks, "chi2").p_values[0] < 0.001


def test_rosenbaum_by_hand_and_by_enumeration():
    upper, lower = [3, 5, 8, 9], [0, 1, 2, 4, 6, 7]

    def q(high):
        low = set(range(10)) - set(high)
        return sum(v > max(low) for v in high) + sum(v < min(high) for v in low)

    ranking = winze.rank_features(*two_samples(upper, lower), "rosenbaum")
    assert ranking.scores[0] == 2 + 3
    close(ranking.p_values[0], 2 * np.mean([q(high) >= 5 for high in combinations(range(10), 4)]))


@pytest.mark.parametrize(
    ("method", "model"), [("knn", KNeighborsRegressor(7)), ("stump", DecisionTreeRegressor(max_depth=1))]
)
def test_column_models_equal_scikit_learn_on_folds_in_time(method, model):
    X, y = table(0)
    X = X[:, [0, 3]]
    expected = [
        np.mean([model.fit(x[:n, None], y[:n]).score(x[n : n + 75, None], y[n : n + 75]) for n in (75, 150, 225)])
        for x in X.T
    ]
    close(winze.score_features(X, y, method, n_neighbors=7, cv=3, time=np.arange(300)), expected)


def test_a_splitter_gives_the_folds():
    X, y = table(3)
    folds = StratifiedKFold(4, shuffle=True, random_state=1)
    expected = [cross_val_score(KNeighborsClassifier(15), X[:, [j]], y, cv=folds).mean() for j in (0, 3)]
    close(winze.score_features(X[:, [0, 3]], y, "knn", cv=folds, scoring="accuracy"), expected)
    with pytest.raises(ValueError, match="twice"):
        winze.score_features(X, y, "knn", cv=[(range(200), range(199, 300))])


def test_distance_weights_by_hand():
    X = np.array([[0, 0], [2, 4], [4, 1], [6, 5]], float)  # w is 1 and 4; b is 16 and 1
    y = [0, 0, 1, 1]

    def weights(**options):
        return winze.score_features(X, y, "distance_weights", **options)

    close(weights(), np.array([16, 0.25]) / 16.25)
    close(weights(between="rows"), np.array([17, 1.25]) / 18.25)
    close(weights(solution="volume"), [2**0.5, 2**-0.5])
    close(weights(solution="difference"), [-0.25, 1.25])
    assert list(winze.rank_features(X, y, "distance_weights", solution="difference").order) == [0, 1]
    close(winze.score_features(X * [1e6, 1e-6], y, "distance_weights"), weights())


def test_divergence_equals_mean_log_densities():
    X, y = table()
    X = X[:, [0, 1, 3]]
    parts = [X[y == k] for k in (0, 1)]

    def cross(columns):
        fits = [stats.multivariate_normal(p[:, columns].mean(0), np.cov(p[:, columns].T, bias=True)) for p in parts]
        return np.array([[-fit.logpdf(p[:, columns]).mean() for fit in fits] for p in parts])

    each, joint = winze.divergence(X, y), winze.divergence(X, y, joint=True)
    close(each.cross_entropy, [cross([j]) for j in range(3)])
    close(joint.cross_entropy, cross([0, 1, 2]))
    close(joint.divergence, joint.cross_entropy.sum() - 2 * joint.entropy.sum())
    close(winze.score_features(X, y, "divergence"), each.divergence)
    # Counts of 3, 1 and 1, 3, with a half added to each, are shares of 0.7 and 0.3.
    by_bins = winze.divergence(*two_samples([0, 0, 0, 1], [0, 1, 1, 1]), "histogram")
    close(by_bins.divergence, [0.8 * np.log(7 / 3)])


def test_svm_weights_equal_scikit_learn():
    X, y = table()
    expected = LinearSVC(tol=1e-12, intercept_scaling=1e3).fit(stats.zscore(X), y).coef_[0]
    np.testing.assert_allclose(winze.score_features(X, y, "svm"), expected, atol=1e-4)


@pytest.mark.parametrize("method", EXACT_WITH_WEIGHTS)
def test_whole_weights_are_repeated_rows(method):
    X, y = table(gaps=True)
    counts = np.random.default_rng(1).integers(4, size=len(y))
    weighted = winze.rank_features(X, y, method, sample_weight=counts)
    repeated = winze.rank_features(X.repeat(counts, axis=0), y.repeat(counts), method)
    close(weighted.scores, repeated.scores, 1e-6)
    if weighted.p_values is not None:
        close(weighted.p_values, repeated.p_values, 1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_same_bytes_at_any_thread_count_and_layout(method):
    X, y = table(rows=9000 if method in EXACT_WITH_WEIGHTS else 400, gaps=True)
    X[:, 3], X[:, 4], X[7, 0] = 0.1, np.nan, np.inf
    X.flags.writeable = False
    weights = np.random.default_rng(1).random(len(y)) / 1000
    scores = [
        winze.score_features(layout, y, method, n_jobs=threads, sample_weight=weights)
        for threads, layout in ((1, X), (2, np.asfortranarray(X)), (7, pd.DataFrame(X)))
    ]
    assert scores[0].tobytes() == scores[1].tobytes() == scores[2].tobytes()
    assert np.isfinite(scores[0]).all()
    assert method == "pairs" or np.abs(scores[0]).argmax() == 0


@pytest.mark.parametrize("method", WITH_CATEGORIES)
def test_categories_and_rare_classes(method):
    rng = np.random.default_rng(0)
    y = np.array(["a", "b", "c"] * 100 + ["rare"])
    X = pd.DataFrame({"noise": rng.normal(size=301), "x, y": np.where(rng.random(301) < 0.8, y, None)})
    ranking = winze.rank_features(X, y, method)
    if method == "pairs":
        assert ranking.p_values.min() > 0.01
    else:
        assert ranking.order[0] == 1


@pytest.mark.parametrize("method", ["auto", "mutual_info", "chi2", "knn", "tree", "permutation"])
def test_noise_with_many_values_ranks_below_a_weak_signal(method):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=2000)
    X = pd.DataFrame({"id": np.arange(2000).astype(str), "zip": rng.integers(400, size=2000).astype(str)})
    X["weak"] = np.where(rng.random(2000) < 0.3, y, rng.integers(2, size=2000))
    assert winze.rank_features(X, y, method).order[0] == 2


@pytest.mark.parametrize("form", ["xor", "shared noise", "levels", "product"])
def test_pairs_find_what_no_column_shows_alone(form):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(1000, 40))).add_prefix("c")
    y = X.c3 * X.c17 + rng.normal(size=1000) if form == "product" else (X.c3 > 0) ^ (X.c17 > 0)
    if form == "shared noise":
        X["c17"] = X.c3 + 0.001 * y
    if form == "levels":
        first, second = rng.integers(3, size=(2, 1000))
        X["c3"], X["c17"], y = first.astype(str), second.astype(str), (first + second) % 3
    for method in ("pairs", "auto"):
        ranking = winze.rank_features(X, y, method)
        assert set(ranking.order[:2]) == {3, 17}
        assert ranking.only_in_combination == ["c3", "c17"]
        assert ranking.partners["c3"] == "c17"
    assert "c3 (with c17)" in str(ranking)


@pytest.mark.parametrize(
    ("method", "classes", "message"),
    [
        ("t", 3, "two classes at most.*use f"),
        ("roc_auc", 0, "needs classes.*use spearman"),
        ("pearson", 2, '"city" is a category; use mutual_info'),
        ("pearsons", 2, "must be one of"),
    ],
)
def test_a_method_that_does_not_apply_names_one_that_does(method, classes, message):
    X, y = table(classes)
    with pytest.raises(ValueError, match=message):
        winze.score_features(pd.DataFrame(X).assign(city=["a", "b", "c"] * 100), y, method)
