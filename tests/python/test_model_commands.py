"""train, predict, evaluate and show."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.base import clone

import command
import winze
from learners import ESTIMATORS, data_for, mixed_table

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def run(line):
    return command.winze(*line.split())


def write(path, X, y, **more):
    X.replace("NA", "Lima").assign(y=y, **more).to_csv(path, index=False)
    return pd.read_csv(path, parse_dates=["when"] if "when" in X else [])[X.columns]


def ratio_table(rows, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"income": rng.lognormal(10, 1, rows), "age": rng.integers(20, 70, rows)})
    X["debt"] = X.income * rng.uniform(0.3, 0.54, rows)
    return X, np.where(X.debt / X.income > 0.42, "yes", "no")


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        ("list", "list"),
        ("tree --max-depth 4", "tree"),
        ("bagging --n-estimators 5 --voting weighted", "bagging"),
        ("bagging --estimator list --n-estimators 3 --max-features 4", "committee"),
        ("forest --n-estimators 10", "forest"),
        ("adaboost --n-estimators 10", "adaboost"),
        ("boosting --n-estimators 20 --min-samples-leaf 2 --no-early-stopping", "boosting"),
        ("linear", "linear"),
        ("prototype", "prototype"),
    ],
)
def test_the_command_and_python_agree(flags, name):
    X, y = data_for(name)
    X = write("data.csv", X, y, id=[f"{i:03}" for i in range(len(y))])
    run(f"train data.csv --target y --drop id --learner {flags} -o command.json")
    model = clone(ESTIMATORS[name]).fit(X, y)
    model.save("python.json")
    assert_array_equal(winze.load("command.json").predict_proba(X), model.predict_proba(X))
    text = run("predict python.json data.csv --keep id").stdout
    scores = pd.read_csv(io.StringIO(text), dtype={"id": str})
    assert list(scores) == ["id", "prediction", "probability_high", "probability_low", "probability_mid"]
    assert scores.id[7] == "007"
    assert_array_equal(scores.prediction, model.predict(X))
    assert_array_equal(scores.iloc[:, 2:], model.predict_proba(X))
    assert run("show python.json").stdout == model.to_text()


@pytest.mark.parametrize("labels", [[3, 10], [False, True]])
def test_parquet_predictions_keep_the_type_of_the_labels(labels):
    X, y = ratio_table(100, 0)
    y = np.array(labels)[(y == "yes").astype(int)]
    write("data.csv", X, y)
    run("train data.csv --target y --learner tree -o model.json")
    run("predict model.json data.csv -o scores.parquet")
    assert pd.read_parquet("scores.parquet").prediction.tolist() == y.tolist()


@pytest.mark.parametrize("positive", [None, "mid", "binary"])
def test_class_metrics_are_scikit_learns(positive):
    (X, _, y), (X_new, _, y_new) = mixed_table(300), mixed_table(500, seed=1)
    if positive == "binary":
        y, y_new = y.replace("low", "mid"), y_new.replace("low", "mid")
    w = np.random.default_rng(0).random(500)
    model = winze.DecisionTreeClassifier(max_depth=3).fit(X, y)
    model.save("model.json")
    X_new = write("new.csv", X_new, y_new, w=w)
    done = run("evaluate model.json new.csv --weights w --json" + (" --positive mid" if positive == "mid" else ""))
    assert "training rows" not in done.stderr
    result = json.loads(done.stdout)
    p, predicted = model.predict_proba(X_new), model.predict(X_new)
    scored = [-1] if positive else [0, 1, 2]
    by_class = {"labels": model.classes_[scored], "average": "macro", "sample_weight": w}

    def ranking(metric):
        return np.mean([metric(y_new == model.classes_[k], p[:, k], sample_weight=w) for k in scored])

    assert result["metrics"] == pytest.approx(
        {
            "log_loss": metrics.log_loss(y_new, p, sample_weight=w),
            "accuracy": metrics.accuracy_score(y_new, predicted, sample_weight=w),
            "balanced_accuracy": metrics.balanced_accuracy_score(y_new, predicted, sample_weight=w),
            "roc_auc": ranking(metrics.roc_auc_score),
            "average_precision": ranking(metrics.average_precision_score),
            "precision": metrics.precision_score(y_new, predicted, **by_class),
            "recall": metrics.recall_score(y_new, predicted, **by_class),
            "f1": metrics.f1_score(y_new, predicted, **by_class),
            "brier": metrics.brier_score_loss(y_new, p, sample_weight=w),
        }
    )
    assert_allclose(result["confusion_matrix"], metrics.confusion_matrix(y_new, predicted, sample_weight=w))


def test_regression_metrics_are_scikit_learns():
    X, y, _ = mixed_table(300)
    y, w = y + 1e9, np.random.default_rng(0).random(300)
    X = write("data.csv", X, y, w=w)
    run("train data.csv --target y --weights w --learner linear -o model.json")
    done = run("evaluate model.json data.csv --weights w --json")
    assert "training rows" in done.stderr
    given = {"y_true": y, "y_pred": winze.load("model.json").predict(X), "sample_weight": w}
    assert json.loads(done.stdout)["metrics"] == pytest.approx(
        {
            "mse": metrics.mean_squared_error(**given),
            "rmse": metrics.root_mean_squared_error(**given),
            "mae": metrics.mean_absolute_error(**given),
            "r2": metrics.r2_score(**given),
        }
    )


def test_cross_validation_keeps_groups_whole():
    rng = np.random.default_rng(0)
    customer = np.repeat(np.arange(100), 6)
    X = pd.DataFrame(rng.normal(size=(100, 3))[customer] + rng.normal(scale=1e-3, size=(600, 3)), columns=list("abc"))
    write("data.csv", X, rng.integers(0, 2, 100)[customer], customer=customer)

    def accuracy(flags):
        result = json.loads(run(f"train data.csv --target y --learner tree --cv 4 --json {flags}").stdout)
        assert [result["cross_validation"]["rows"], len(result["cross_validation"]["folds"])] == [600, 4]
        return result["cross_validation"]["metrics"]["accuracy"]

    assert accuracy("--drop customer") > 0.9
    assert accuracy("--groups customer") < 0.65


def test_discovery_inside_the_folds_gives_rules_in_formulas():
    write("data.csv", *ratio_table(600, 0))
    result = json.loads(run("train data.csv --target y --learner list --discover --cv 2 --json -o model.json").stdout)
    assert result["cross_validation"]["metrics"]["accuracy"] > 0.97
    assert len(result["rules"]) == 2
    assert all(name in result["rules"][0]["if"] for name in ("debt", "income"))
    assert winze.load("model.json").score(*ratio_table(600, 1)) > 0.98


@pytest.mark.filterwarnings("ignore::winze.LeakWarning")  # the target is a formula of the columns
@pytest.mark.parametrize("learner", ["list", "tree", "linear"])
def test_a_model_holds_its_recipe(learner):
    X, y = ratio_table(600, 0)
    X = write("data.csv", X, y)
    finder = winze.FeatureDiscoverer().set_output(transform="pandas").fit(X, y)
    finder.save("recipe.json")
    done = run(f"train data.csv --target y --learner {learner} --features recipe.json --cv 2 -o model.json")
    assert "outside the folds" in done.stderr
    model = winze.load("model.json")
    assert model.feature_labels_[3] in run("show model.json").stdout
    plain = type(model)().fit(finder.transform(X), y)
    X_new, _ = ratio_table(50, 1)
    for holder in (model, type(model)(features=finder).fit(X, y), type(model)(features="recipe.json").fit(X, y)):
        assert_array_equal(holder.predict_proba(X_new), plain.predict_proba(finder.transform(X_new)))


def test_show_prints_trees_and_the_pruning_path():
    X = pd.DataFrame({'a"\\b': [1.0, 2, 3, 4, 5, 6], "city": list("xxyxxy")})
    y = [0.0, 0, 2, 10, 10, 14]
    model = winze.DecisionTreeRegressor().fit(X, y)
    model.save("tree.json")
    lines = run("show tree.json --max-depth 1").stdout.splitlines()[1:]
    low, high = "  0.666667  (3 rows) ...", "  11.3333  (3 rows) ..."
    assert lines in (['if a"\\b <= 3.5:', low, "else:", high], ['if a"\\b > 3.5:', high, "else:", low])
    drawing = run("show tree.json --graphviz").stdout
    assert drawing == model.to_graphviz()
    assert '0 [label="a\\"\\\\b ' in drawing
    assert drawing.count("->") == 6
    path = json.loads(run("show tree.json --pruning-path --json").stdout)
    assert path["leaves"] == [4, 3, 2, 1]
    assert_allclose(path["ccp_alphas"], model.cost_complexity_pruning_path(X, y).ccp_alphas)
    assert_allclose(path["ccp_alphas"][:3], [0, 8 / 18, 32 / 18])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train data.csv --target y --learner tree --learning-rate 1", "--learning-rate does not apply"),
        ("train data.csv --target y --learner linear --alpha 1", "alpha does not apply to classification"),
        ("train data.csv --target debt --learner list", "the list learner predicts classes"),
        ("train data.csv --target y --for-model linear", "without --discover"),
        ("train data.csv --target y --features model.json", "holds a model, where a recipe is needed"),
        ("train data.csv --target y --cv 2 --metric r2", "must be one of log_loss"),
        ("train data.csv --target y --learner bagging --estimator-options depth=1", "NAME=VALUE"),
        ("evaluate model.json data.csv --positive yess", 'did you mean "yes"'),
        ("predict model.json short.csv", '"debt"'),
        ("predict data.csv data.csv", "not a winze recipe or model"),
        ("show model.json --tree 3", "there is no tree 3"),
    ],
)
def test_bad_input_gets_one_message(line, message):
    X, y = ratio_table(60, 0)
    write("data.csv", X, y)
    write("short.csv", X.drop(columns="debt"), y)
    winze.DecisionTreeClassifier().fit(X, y).save("model.json")
    assert message in command.refusal(*line.split())
