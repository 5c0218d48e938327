"""One examination for every learner."""

import os
import pickle
import signal
import subprocess
import sys
import time

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import winze
from learners import CLASSIFIERS, ESTIMATORS, data_for, outputs
from saved import saved_bytes

every_learner = pytest.mark.parametrize("name", ESTIMATORS)
every_classifier = pytest.mark.parametrize("name", CLASSIFIERS)


def fitted(name, X=None, y=None, sample_weight=None, **parameters):
    if X is None:
        X, y = data_for(name)
    return clone(ESTIMATORS[name]).set_params(**parameters).fit(X, y, sample_weight)


@every_learner
def test_learns_saves_and_loads(name, tmp_path):
    model = fitted(name)
    X, y = data_for(name, seed=1)
    assert model.score(X, y) > 0.7
    model.save(tmp_path / "model.json")
    text = (tmp_path / "model.json").read_bytes()
    for copy in (winze.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))):
        assert (type(copy), repr(copy), copy.to_text()) == (type(model), repr(model), model.to_text())
        assert_array_equal(copy.feature_names_in_, X.columns)
        assert_array_equal(outputs(copy, X), outputs(model, X))
        assert_array_equal(copy.predict(X), model.predict(X))
        assert saved_bytes(copy) == text


@every_learner
def test_threads_do_not_change_the_bytes(name):
    X, y = data_for(name, rows=12_000)
    models = [fitted(name, X, y, n_jobs=n_jobs) for n_jobs in (1, 2, 7)]
    assert len({saved_bytes(model) for model in models}) == 1
    assert len({outputs(model, X).tobytes() for model in models}) == 1


@every_learner
def test_a_row_is_predicted_alike_in_any_company(name):
    model = fitted(name)
    X, _ = data_for(name, rows=700, seed=1)
    expected = outputs(model, X)
    assert_array_equal(np.concatenate([outputs(model, X[i : i + 1]) for i in range(20)]), expected[:20])
    levels = pd.CategoricalDtype(["Rome", "unseen", "NA", 'a "b"', "Oslo"])
    other = X.astype({'x, "y"': levels}).assign(extra=1)[["extra", *reversed(X.columns)]]
    for same in (other, pl.from_pandas(X), X.to_numpy()):
        assert_array_equal(outputs(model, same), expected)
    assert len(model.predict(X[:0])) == 0


@every_learner
def test_new_data_with_surprises(name):
    model = fitted(name)
    X, _ = data_for(name, rows=20, seed=1)
    surprising = X.assign(**{'x, "y"': "Paris", "net-gain": np.inf})
    expected = outputs(model, X.assign(**{'x, "y"': None, "net-gain": np.nan}))
    assert np.isfinite(expected).all()
    assert_array_equal(outputs(model, surprising), expected)
    with pytest.raises(ValueError, match='no column "Возраст"'):
        model.predict(X.drop(columns="Возраст"))


@every_learner
def test_rows_without_a_target_are_left_out(name):
    X, y = data_for(name)
    X.index = y.index = np.arange(len(X))[::-1] * 3
    before = X.copy()
    model = fitted(name, X, y.where(np.arange(len(y)) >= 7))
    assert model.n_rows_without_target_ == 7
    assert_array_equal(outputs(model, X), outputs(fitted(name, X[7:], y[7:]), X))
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.parametrize("name", [name for name in ESTIMATORS if not name.startswith(("bag", "comm", "forest"))])
def test_whole_weights_are_repeated_rows(name):
    X, y = data_for(name, rows=600)
    weights = np.random.default_rng(0).integers(0, 4, len(X))
    repeated = np.repeat(np.arange(len(X)), weights)
    expected = outputs(fitted(name, X.iloc[repeated], y.iloc[repeated]), X)
    assert_allclose(outputs(fitted(name, X, y, weights), X), expected, atol=1e-5)


@every_classifier
@pytest.mark.parametrize("labels", [[True, False], [-5, 100, 7], ["b", "Я", "a", "rare"]], ids=["bool", "int", "str"])
def test_predictions_are_the_users_labels(name, labels):
    labels = np.array(labels)
    codes = np.append(np.arange(150) % min(3, len(labels)), len(labels) - 1)
    X = codes[:, None] + np.random.default_rng(0).normal(scale=0.05, size=(len(codes), 4))
    model = fitted(name, X, labels[codes])
    assert_array_equal(model.classes_, np.sort(labels), strict=True)
    assert np.mean(model.predict(X) == labels[codes]) > 0.95


@every_classifier
def test_hundreds_of_classes(name):
    y = np.arange(800) % 200 * 3
    X = y[:, None] + np.random.default_rng(0).normal(scale=0.1, size=(800, 4))
    probabilities = fitted(name, X, y).predict_proba(X)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert probabilities[np.arange(800), y // 3].mean() > 1 / 200


@pytest.mark.parametrize("name", [name for name in CLASSIFIERS if name != "prototype"])
def test_class_weights_move_the_predictions(name):
    plain, weighted = (fitted(name, class_weight=weights) for weights in (None, {"mid": 20}))
    X, _ = data_for(name, seed=1)
    assert weighted.predict_proba(X)[:, 2].mean() > plain.predict_proba(X)[:, 2].mean()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@every_learner
@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_any_small_table_gives_a_sound_model(name, data):
    rows = data.draw(st.integers(2, 25))
    values = st.floats(-1e9, 1e9, width=32) | st.sampled_from([0, 1, np.nan, np.inf])
    X = data.draw(arrays(float, (rows, 4), elements=values))
    y = np.append(data.draw(arrays(int, rows - 2, elements=st.integers(0, 3))), [0, 1])
    model = fitted(name, X, y)
    predictions = outputs(model, X)
    assert np.isfinite(predictions).all()
    if name in CLASSIFIERS:
        assert_allclose(predictions.sum(axis=1), 1)
    assert_array_equal(outputs(pickle.loads(pickle.dumps(model)), X), predictions)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_fit_fork_and_fit_again():
    def results():
        X = data_for("list", rows=5_000)[0]
        return [outputs(fitted(name, *data_for(name, rows=5_000), n_jobs=2), X).tobytes() for name in ESTIMATORS]

    expected = results()
    if (child := os.fork()) == 0:
        try:
            signal.alarm(120)
            os._exit(0 if results() == expected else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert results() == expected


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_joblib(backend):
    X, y = data_for("forest")
    with joblib.parallel_config(backend):
        scores = cross_val_score(ESTIMATORS["forest"], X, y, cv=2, n_jobs=2)
    assert_array_equal(scores, cross_val_score(ESTIMATORS["forest"], X, y, cv=2))


ENDLESS_FITS = """
import numpy as np, winze
X = np.random.default_rng(0).normal(size=(50_000, 30))
y = np.arange(len(X)) % 2
for model in (
    winze.DecisionListClassifier(prune=False),
    winze.BaggingClassifier(winze.LinearClassifier(), n_estimators=100_000),
    winze.GradientBoostingClassifier(n_estimators=1_000_000, early_stopping=False),
):
    try:
        print("started", flush=True)
        model.fit(X, y)
    except KeyboardInterrupt:
        print("stopped", hasattr(model, "_columns"), flush=True)
"""


def test_ctrl_c_stops_a_fit_that_would_take_minutes():
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS_FITS], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        for _ in range(3):
            assert child.stdout.readline() == b"started\n"
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            assert child.stdout.readline() == b"stopped False\n"
        assert child.communicate() == (b"", b"")  # and no progress bar went to the pipe
    assert child.returncode == 0


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, winze; print({'sklearn', 'pandas', 'scipy', 'narwhals'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


SLOW_FIT = """
import sys, types, numpy as np, winze
if sys.argv[1] == "notebook":
    cell = types.SimpleNamespace(update=lambda data, raw: print("cell:", data["text/plain"], file=sys.stderr))
    sys.modules["IPython"] = types.SimpleNamespace(get_ipython=lambda: types.SimpleNamespace(kernel=None))
    sys.modules["IPython.display"] = types.SimpleNamespace(display=lambda data, raw, display_id: cell)
X = np.random.default_rng(0).normal(size=(5_000, 30))
winze.GradientBoostingRegressor(n_estimators=1_000_000, early_stopping=False).fit(X, X[:, 0])
"""


@pytest.mark.parametrize(("place", "start"), [("terminal", b"\r["), ("notebook", b"cell: [")])
def test_a_long_fit_shows_its_progress(place, start):
    screen, terminal = os.openpty()
    with subprocess.Popen([sys.executable, "-c", SLOW_FIT, place], stderr=terminal) as child:
        os.close(terminal)
        shown = b""
        while b"%" not in shown:
            shown += os.read(screen, 1000)
        child.kill()
    os.close(screen)
    assert shown.startswith(start)


def test_numbers_that_a_frame_holds_as_text_are_warned_of():
    X = pd.DataFrame({"power": [*map(str, range(59)), "?"], "zip": [f"{code:05}" for code in range(60)]})
    with pytest.warns(UserWarning, match=r'"power" is text.* apart from "\?"') as caught:
        winze.LinearRegressor().fit(X, np.arange(60))
    assert len(caught) == 1


def test_a_columns_name_is_not_taken_for_the_column():
    with pytest.raises(ValueError, match="groups takes a value for each row, not a column's name"):
        winze.LinearRegressor().fit(np.eye(3), [1, 2, 3], groups="customer")
