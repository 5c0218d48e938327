"""Which columns a command learns from, and what it takes from a recipe."""

import json

import numpy as np
import pandas as pd
import pytest

from command import refusal, winze
from generated import loans
from winze import load


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def result(line):
    return json.loads(winze(*line.split(), "--json").stdout)


def sorted_noise(rows):
    return pd.DataFrame({"x": np.random.default_rng(0).normal(size=rows), "y": np.arange(rows) >= rows // 2})


@pytest.mark.parametrize("name", ["", "Unnamed: 0", "index", "__index_level_0__", "RowNumber", "ID"])
def test_the_row_numbers_of_a_sorted_file_do_not_give_the_target_away(name):
    sorted_noise(800)[::2].to_csv("t.csv", index_label=name)
    trained = result("train t.csv --target y --learner linear --cv 2")
    assert trained["columns"] == ["x"]
    assert trained["cross_validation"]["metrics"]["accuracy"] < 0.6
    assert result("select t.csv --target y")["kept"] == []


def test_an_identifier_can_be_kept_and_a_year_is():
    sorted_noise(60).assign(id=range(60), year=range(1960, 2020), code=[f"c{i}" for i in range(60)]).to_csv(
        "t.csv", index=False
    )
    notes = winze("train", "t.csv", "--target", "y").stderr
    assert 'Left out "id"' in notes and 'Left out "code"' in notes and '"year" is a running number' in notes
    assert result("train t.csv --target y")["columns"] == ["x", "year"]
    assert result("train t.csv --target y --numeric id --categorical code")["columns"] == ["x", "id", "year", "code"]
    winze("select", "t.csv", "--target", "y", "--keep", "code", "-o", "kept.csv")
    assert list(pd.read_csv("kept.csv")) == ["code", "year", "y"]


def test_an_identifier_may_also_be_excluded_from_discovery():
    sorted_noise(60).assign(id=range(60)).to_csv("t.csv", index=False)
    line = "train t.csv --target y --discover --exclude"
    assert result(f"{line} ID -o m.json")["columns"] == list(load("m.json").feature_names_in_) == ["x"]
    assert '"idd"' in refusal(*line.split(), "idd")


@pytest.mark.parametrize(("sample", "shuffled"), [(100, False), (1000, False), (1000, True)])
def test_a_running_number_is_recognised_in_a_sample(sample, shuffled):
    table = sorted_noise(20_000).assign(serial=range(20_000), second=range(0, 20_000 * 60, 60))
    (table.sample(frac=1, random_state=0) if shuffled else table).to_csv("t.csv", index=False)
    notes = result(f"discover t.csv --target y --sample-rows {sample}")["notes"]
    assert notes == ['Column "serial" looks like a row identifier and was left out.']


def test_an_empty_recipe_remembers_its_model():
    sorted_noise(20).to_csv("t.csv", index=False)
    assert result("discover t.csv --target y --for-model linear -o r.json")["features"] == []
    assert load("r.json").for_model == "linear"
    assert result("add r.json t.csv --formula x*x")["features"][0]["evidence"]["model"] == "linear"


def test_a_recipe_says_how_its_table_is_read():
    table = loans(300).assign(branch=[1, 2, 3] * 100, stars=[1, 2, 3, 4, 5] * 60, memo=[*range(299), "see above"])
    table.fillna(-1).to_csv("t.csv", index=False)
    flags = "--target stars --task regression --categorical branch --missing=-1 --drop memo,default"
    assert result(f"discover t.csv {flags} -o r.json")["features"] == []
    winze(*f"train t.csv {flags} --learner linear -o typed.json".split())
    winze("train", "t.csv", "--features", "r.json", "--drop", "memo,default", "--learner", "linear", "-o", "m.json")
    assert np.array_equal(load("m.json").predict(table), load("typed.json").predict(table))
    assert 'also uses "default", which' in winze("train", "t.csv", "--features", "r.json", "--drop", "memo").stderr
    assert result("add r.json t.csv --formula debt/age -o mine.json")["target"] == "stars"
    assert 'cannot change "age"' in refusal("train", "t.csv", "--features", "mine.json", "--categorical", "age")


def test_every_flag_finds_a_name_with_a_comma_or_in_another_case():
    loans().rename(columns={"debt": "debt, net"}).to_csv("t.csv", index=False)
    learn = ["t.csv", "--target", "default", "--exclude", "Debt, net,AGE", "--json"]
    assert json.loads(winze("discover", *learn).stdout)["features"] == []
    assert json.loads(winze("train", *learn, "--discover", "-o", "m.json").stdout)["features"] == []
    shuffled = winze("explain", "m.json", "t.csv", "--method", "permutation", "--together", "debt, net,Income")
    assert "debt, net & income" in shuffled.stdout
    assert 'AS "debt, net"' in winze("export", "m.json", "--to", "sql", "--keep", "debt, net").stdout
    assert "debt, net" in winze("explain", "m.json", "--classic").stdout
    assert "DATA is required" in refusal("explain", "m.json")


def test_levels_that_training_never_saw_are_counted():
    table = loans(60)
    table.to_csv("t.csv", index=False)
    table.replace("Köln", "KÖLN").to_csv("new.csv", index=False)
    winze("train", "t.csv", "--target", "default", "-o", "m.json")
    assert "not seen" not in winze("predict", "m.json", "t.csv").stderr
    note = f'"region" has {(table.region == "Köln").sum()} values not seen in training, such as "KÖLN"'
    assert note in winze("predict", "m.json", "new.csv").stderr
    assert note in winze("evaluate", "m.json", "new.csv").stderr


@pytest.mark.parametrize(("labels", "typed"), [((False, True), "False"), (("none", "some"), "none")])
def test_the_positive_class_is_typed_as_the_file_has_it(labels, typed):
    pd.DataFrame({"x": [1.5, 2.5] * 10, "y": labels * 10}).to_csv("t.csv", index=False)
    scores = result(f"rank t.csv --target y --method pearson --positive {typed}")["columns"]
    assert scores[0]["score"] == pytest.approx(-1)


@pytest.mark.parametrize(
    ("labels", "note"),
    [
        (["Yes", "yes", "no"] * 10, '"Yes" and "yes" count as two classes'),
        (pd.date_range("2024", periods=30), "predictions are in seconds since 1970"),
    ],
)
def test_a_surprising_target_is_noted(labels, note):
    sorted_noise(30).assign(y=labels).to_csv("t.csv", index=False)
    assert note in winze("train", "t.csv", "--target", "y").stderr


def test_a_method_that_ignores_groups_says_so():
    loans().to_csv("t.csv", index=False)
    words = ["rank", "t.csv", "--target", "default", "--groups", "region"]
    assert "independent, despite --groups" in winze(*words, "--method", "f").stderr
    assert "independent" not in winze(*words).stderr
