import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import make_classification, make_friedman1
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import command
import winze


def kept(X, y, fit=None, **options):
    return winze.FeatureSelector(**options).fit(X, y, **fit or {}).get_support(indices=True).tolist()


def linear_table(rows=600, columns=10, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    return X, X[:, :3] @ [3, -2, 1.5] + rng.normal(size=rows)


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks([winze.FeatureSelector(), winze.FeatureSelector(method="mutual_info", k=2)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_the_default_finds_clusters_on_the_corners_of_a_cube():
    X, y = make_classification(
        2000, 200, n_informative=5, n_redundant=15, n_clusters_per_class=16, class_sep=2, shuffle=False, random_state=0
    )
    columns = np.array(kept(X, y))
    assert (columns < 20).sum() >= 18 and (columns >= 20).sum() <= 2


def test_the_default_finds_curves_and_what_a_strong_column_hides():
    assert kept(*make_friedman1(800, 30, noise=1, random_state=0)) == [0, 1, 2, 3, 4]
    X, _ = linear_table(2000, 20)
    assert kept(X, 30 * X[:, 0] + X[:, 1]) == [0, 1]


def test_the_default_finds_three_way_parity():
    X, _ = linear_table(1000, 30)
    assert kept(X, X[:, 4] * X[:, 9] * X[:, 22] > 0) == kept(X > 0, X[:, 4] * X[:, 9] * X[:, 22] > 0) == [4, 9, 22]


def noise(kind, rng):
    X, y, fit = rng.normal(size=(400, 25)), rng.integers(2, size=400), {}
    if kind == "heavy tails":
        X, y = rng.standard_cauchy(size=X.shape), rng.standard_cauchy(size=400)
    if kind == "rare":
        X, y = rng.random(X.shape) < 0.02, rng.random(400) < 0.03
    if kind == "categories":
        X, y = (
            pd.DataFrame(rng.integers([3, 9, 60, 400], size=(400, 4)).astype(str)),
            rng.integers(30, size=400).astype(str),
        )
    if kind == "weights":
        fit = {"sample_weight": rng.integers(1, 1000, size=400)}
    if kind in ("copies", "groups"):
        X, y = X[:80].repeat(5, axis=0), y[:80].repeat(5)
    if kind == "groups":
        X, fit = X + 0.1 * rng.normal(size=X.shape), {"groups": np.arange(400) // 5}
    return X, y, fit


@pytest.mark.parametrize("kind", ["plain", "heavy tails", "rare", "categories", "weights", "copies", "groups"])
def test_the_default_keeps_no_noise(kind):
    rng = np.random.default_rng(0)
    assert sum(bool(kept(*noise(kind, rng))) for _ in range(30)) <= 2


@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"method": "forward"},
        {"method": "backward"},
        {"method": "forward", "learner": "boosting"},
        {"method": "backward", "learner": "boosting", "k": 3},
        {"method": "mrmr", "k": 3},
        {"method": "boruta"},
        {"method": "lasso"},
        {"method": "f", "fdr": 0.001},
        {"method": "pearson", "threshold": 0.2},
        {"method": "spearman", "quantile": 0.7},
        {"method": "tree", "k": 3},
        {"method": "knn", "k": 3},
        {},
    ],
    ids=str,
)
def test_each_method_keeps_the_relevant_columns_at_any_thread_count(options, classes):
    X, y = linear_table()
    X[::17, 1] = np.nan
    one, many = (winze.FeatureSelector(n_jobs=n, **options).fit(X, y > 0 if classes else y) for n in (1, 7))
    assert sorted(one.selected_[:3]) == ["x0", "x1", "x2"]
    # Shuffled copies cannot expose a column that is correlated with the target by luck.
    assert len(one.selected_) <= (4 if options.get("method") == "boruta" else 3)
    assert one.scores_.tobytes() == many.scores_.tobytes()
    assert sorted(one.ranking_.order) == list(range(10))


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_greedy_selection_equals_scikit_learn(direction):
    X, y = linear_table(240, 8)
    X, folds = X + 0.5 * X[:, ::-1], TimeSeriesSplit(3)
    theirs = SequentialFeatureSelector(
        Ridge(), n_features_to_select=5, direction=direction, cv=folds, scoring="neg_mean_squared_error"
    ).fit(X, y)
    for estimator in (None, Ridge(), winze.LinearRegressor(alpha=0.9)):
        ours = winze.FeatureSelector(method=direction, k=5, cv=3, estimator=estimator, shortlist=None)
        assert (ours.fit(X, y, time=np.arange(240)).support_ == theirs.support_).all()
        narrow = X[:, theirs.support_]
        losses = [np.mean((Ridge().fit(narrow[a], y[a]).predict(narrow[b]) - y[b]) ** 2) for a, b in folds.split(X)]
        assert ours.steps_[-1][1] == pytest.approx(np.mean(losses), rel=5e-3)


@pytest.mark.parametrize(
    "estimator", [KNeighborsClassifier(25), LinearSVC(), winze.DecisionTreeClassifier(max_depth=3)]
)
def test_greedy_selection_takes_any_classifier(estimator):
    X, y = linear_table(300, 5)
    labels = pd.Series(np.where(y > 0, "yes", "no")).mask(np.arange(300) % 50 == 0)
    options = {"method": "forward", "k": 2, "scoring": "accuracy", "estimator": estimator}
    assert kept(pd.DataFrame(X), labels, **options) == [0, 1]


def test_greedy_selection_takes_categories_and_weights():
    X, y = linear_table()
    frame = pd.DataFrame({"noise": X[:, 5], "sign": np.where(X[:, 0] > 0, "+", "-"), "id": np.arange(600).astype(str)})
    weights = {"sample_weight": np.arange(600) % 3}
    assert kept(frame, y, weights, method="forward") == kept(frame.iloc[:, :2], y, weights, method="backward") == [1]


def test_mrmr_passes_over_a_copy():
    X, y = linear_table(2000)
    X[:, 9] = X[:, 0]
    assert kept(X, y, method="mutual_info", k=2) == [0, 9]
    assert kept(X, y, method="mrmr") == [0, 1, 2]


def test_transform_matches_by_name_and_keeps_the_container():
    X, y = linear_table(columns=5)
    names = ["net-gain", "x, y", "Возраст", "a", "a/b"]
    frame = pd.DataFrame(X, columns=names, index=np.arange(600)[::-1])
    selector = pickle.loads(pickle.dumps(winze.FeatureSelector().fit(frame, y)))
    pd.testing.assert_frame_equal(selector.transform(frame[names[2::-1]].assign(extra=1)), frame[names[:3]])
    assert selector.transform(pl.from_pandas(frame)).columns == names[:3] == list(selector.get_feature_names_out())
    with pytest.raises(ValueError, match='no column "x, y"'):
        selector.transform(frame.drop(columns="x, y"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "knn", "fdr": 0.1}, "no p-values"),
        ({"method": "forward", "threshold": 1}, "no threshold"),
        ({"estimator": Ridge()}, "only for the methods forward and backward"),
        ({"estimator": winze.LinearRegressor()}, "only for the methods forward and backward"),
        ({"k": 0}, "at least 1"),
    ],
)
def test_a_rule_that_does_not_apply_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        kept(*linear_table(), **options)


def test_the_commands_agree_with_python(tmp_path):
    X, _ = linear_table()
    frame = pd.DataFrame(X).add_prefix("c").assign(y=(X[:, 1] > 0) ^ (X[:, 4] > 0))
    frame.to_csv(tmp_path / "in.csv", index=False)

    def run(name, *flags):
        return command.winze(name, "in.csv", "--target", "y", *flags, cwd=tmp_path).stdout

    assert "only in combination: c1 (with c4), c4 (with c1)" in run("rank")
    columns = json.loads(run("rank", "--method", "knn", "--metric", "accuracy", "--json"))["columns"]
    expected = winze.score_features(frame.drop(columns="y"), frame.y, "knn", scoring="accuracy")
    assert [column["score"] for column in columns] == sorted(expected, reverse=True)
    assert sorted(json.loads(run("select", "-o", "out.csv", "--json"))["kept"]) == ["c1", "c4"]
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv"), frame[["c1", "c4", "y"]])


def test_scikit_learns_names_for_losses_are_taken():
    X, y = make_friedman1(200, 6, random_state=0)
    theirs, ours = (winze.score_features(X, y, "stump", scoring=name) for name in ("neg_mean_absolute_error", "mae"))
    assert np.array_equal(theirs, ours)


def test_boruta_drops_columns_that_only_tell_the_groups_apart():
    random = np.random.default_rng(0)
    groups = np.arange(100).repeat(10)
    y = random.integers(0, 2, 100)[groups]
    X = random.normal(size=(100, 8))[groups] + 0.01 * random.normal(size=(1000, 8))
    X[:, 0] += 2 * y
    kept = winze.FeatureSelector(method="boruta", max_iter=30).fit(X, y, groups=groups).get_support()
    assert kept[0] and kept.sum() <= 3
