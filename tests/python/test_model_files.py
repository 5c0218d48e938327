"""Saved models: old files still load, and damaged ones are refused."""

import json
import pickle
import random
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone

import winze
from learners import ESTIMATORS, data_for, outputs

SAVED = Path(__file__).resolve().parents[1] / "saved" / "version1"


@pytest.mark.parametrize(
    "name",
    [
        "list",
        "tree",
        "bagging",
        "committee",
        "forest",
        "adaboost",
        "boosting",
        "linear",
        "prototype",
        "regression",
        "pipeline",
        "recipe",
    ],
)
def test_files_of_version_1_give_what_they_gave(name):
    loaded = winze.load(SAVED / f"{name}.json")
    X = pd.read_csv(SAVED / "rows.csv", parse_dates=["when"])
    got = (
        loaded.set_output(transform="pandas").transform(X).iloc[:, X.shape[1] :]
        if name == "recipe"
        else outputs(loaded, X)
    )
    assert_allclose(got, json.loads((SAVED / "predictions.json").read_text())[name], rtol=1e-12)


def places(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places(value[key], (*path, key))


def altered(document, path, new):
    """A copy with `new` at the path; ... deletes what is there."""
    key, rest, copy = path[0], path[1:], document.copy()
    if rest or new is not ...:
        copy[key] = altered(document[key], rest, new) if rest else new
    else:
        del copy[key]
    return copy


def load_text(text, folder):
    (folder / "altered.json").write_text(text)
    return winze.load(folder / "altered.json")


@pytest.mark.parametrize(
    "path",
    sorted(set(SAVED.glob("*.json")) - {SAVED / "predictions.json", SAVED / "recipe.json"}),
    ids=lambda path: path.stem,
)
def test_any_alteration_is_refused_or_harmless(path, tmp_path):
    document = json.loads(path.read_text())
    X = pd.read_csv(SAVED / "rows.csv", parse_dates=["when"])
    rows = X.to_numpy()
    by_field = {}
    for place in list(places(document))[1:]:
        by_field.setdefault(tuple(key for key in place if isinstance(key, str)), []).append(place)
    rng = random.Random(0)
    refused = 0
    for choices in by_field.values():
        for new in (..., None, -1, 0, 7, 2**31 - 1, 2**62, 1e308, "inf", [], {}):
            try:
                model = load_text(json.dumps(altered(document, rng.choice(choices), new)), tmp_path)
                model.to_text()
                assert len(model.predict(rows)) == len(X)
            except ValueError:
                refused += 1
    assert refused > 5 * len(by_field)


TREE = ("model", "parameters", "trees", 0)


@pytest.mark.parametrize(
    ("path", "new", "message"),
    [
        (("version",), 2, "version 2, from a newer winze"),
        (("format",), "other", "not a winze recipe or model"),
        ((*TREE, "left", 1), 0, "is damaged"),
        ((*TREE, "right", 0), 10**6, "is damaged"),
        ((*TREE, "column", 0), 99, "is damaged"),
        ((*TREE, "width"), 10**15, '"width" must be from 1 to'),
        ((*TREE, "values", 0), "x", '"values" must be a number'),
        ((*TREE, "cover"), ..., 'has no "cover"'),
        (("model", "training", "learner"), "list", "is damaged"),
        (("model", "training", "row_hashes", 0), 2**60, '"row_hashes" must be from 0 to'),
    ],
)
def test_damage_is_named(path, new, message, tmp_path):
    document = json.loads((SAVED / "tree.json").read_text())
    with pytest.raises(ValueError, match=f"altered.json.*{message}"):
        load_text(json.dumps(altered(document, path, new)), tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "not valid JSON"), ("a,b\n1,2", "not valid JSON"), ("[" * 9999 + "]" * 9999, "nests deeper than 200")],
    ids=["empty", "table", "deep"],
)
def test_other_files_are_refused(text, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        load_text(text, tmp_path)


def test_a_cut_file_is_refused(tmp_path):
    text = (SAVED / "forest.json").read_text()
    for length in range(1, len(text) - 2, 97):
        with pytest.raises(ValueError, match="is damaged"):
            load_text(text[:length], tmp_path)


def test_file_errors_are_os_errors(tmp_path):
    with pytest.raises(OSError, match="absent"):
        winze.load(tmp_path / "absent.json")
    with pytest.raises(OSError, match="absent"):
        clone(ESTIMATORS["tree"]).fit(*data_for("tree")).save(tmp_path / "absent" / "model.json")


def unpickled(kind, state):
    made = kind.__new__(kind)
    made.__setstate__(state)
    return made


@pytest.mark.parametrize("name", ESTIMATORS)
def test_a_pickle_holds_all_that_a_file_does_and_threads_do_not_change_the_file(name, tmp_path):
    model = clone(ESTIMATORS[name]).fit(*data_for(name))
    model.set_params(n_jobs=1).save(tmp_path / "first.json")
    pickle.loads(pickle.dumps(model)).set_params(n_jobs=3).save(tmp_path / "second.json")
    assert (tmp_path / "first.json").read_bytes() == (tmp_path / "second.json").read_bytes()


def test_a_damaged_pickle_is_refused_or_harmless(tmp_path):
    model = winze.RandomForestClassifier(n_estimators=2)
    X, y = data_for("forest")
    kind, state = type(model.fit(X, y)._trained), model._trained.__getstate__()
    text = state[: state.index(0)]
    for cut in (0, len(text) // 2, len(text), len(text) + 1, len(state) - 1):
        with pytest.raises(ValueError, match=r"the pickle is (damaged|cut short)"):
            unpickled(kind, state[:cut])
    with pytest.raises(ValueError, match='"column" must be integers'):
        unpickled(kind, state.replace(b'"int8"', b'"float64"', 1))
    with pytest.raises(ValueError, match='"values" must be a number'):
        unpickled(kind, state[:-8] + b"\xff" * 8)
    refused, rng = 0, random.Random(0)
    for at in rng.choices(range(text.index(b'"packed"'), len(state)), k=400):
        try:
            model._trained = unpickled(kind, state[:at] + rng.randbytes(1) + state[at + 1 :])
        except ValueError as error:
            refused += str(error).startswith("the pickle is damaged")
        else:
            assert len(model.predict(X)) == len(X)
    assert refused > 20
    (tmp_path / "packed.json").write_bytes(text)
    with pytest.raises(ValueError, match='"column" must be a list'):
        winze.load(tmp_path / "packed.json")
