"""discover, add and remove."""

import json

import numpy as np
import pandas as pd

import winze
from command import refusal
from command import winze as run
from generated import loans


def test_the_command_discovers_adds_and_removes(tmp_path):
    table, recipe, mine, less = (tmp_path / name for name in ("loans.csv", "recipe.json", "mine.json", "less.json"))
    loans().to_csv(table, index=False)
    found = json.loads(run("discover", table, "--target", "default", "-o", recipe, "--json").stdout)
    assert found["features"][0]["columns"] == ["debt", "income"] and found["evidence"]["low"] > 0
    added = run("add", recipe, table, "--target", "default", "--formula", "mean(age by region)", "-o", mine, "--json")
    assert json.loads(added.stdout)["features"][-1]["evidence"]["rows"] == 600
    run("remove", mine, "--feature", "1", "-o", less)
    assert winze.load(less).features_ == winze.load(mine).features_[1:]
    assert "no feature helps" in run("discover", table, "--target", "region", "-o", recipe).stdout
    assert winze.load(recipe).features_ == []
    mine.write_text(mine.read_text().replace('"divide"', '"multiply"'))
    assert "does not match its steps" in refusal("transform", mine, table, "-o", tmp_path / "out.csv")


def test_add_reads_the_file_as_discover_did(tmp_path):
    table, recipe, mine = (tmp_path / name for name in ("loans.csv", "recipe.json", "mine.json"))
    rows = loans().assign(grade=np.random.default_rng(1).integers(0, 3, 600), day="01/02/2024")
    rows.fillna(-200).to_csv(table, index=False)
    reading = ("--task", "regression", "--missing=-200", "--date-order", "dmy")
    run("discover", table, "--target", "grade", *reading, "-o", recipe)
    formulas = ("--formula", "mean(age by region)", "--formula", "debt / age")
    run("add", recipe, table, "--target", "grade", *formulas, "--for-model", "linear", "-o", mine)
    rich = winze.load(mine).transform(rows.assign(day=pd.Timestamp("2024-02-01")))
    np.testing.assert_allclose(rich["mean(age by region)"], rows.groupby("region").age.transform("mean"))
    assert rich["debt / age"].notna().all()
