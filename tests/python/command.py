"""Runs the winze command, for the tests of its files and refusals."""

import subprocess

import numpy as np
import pandas as pd


def winze(*words, status=0, **how):
    done = subprocess.run(["winze", *map(str, words)], capture_output=True, text=True, check=False, **how)
    assert done.returncode == status, done.stderr
    return done


def refusal(*words, **how):
    """The one message of a run that must be refused."""
    done = winze(*words, "--quiet", status=2, **how)
    assert done.stdout == ""
    assert done.stderr.startswith("winze: ") and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def loans(rows=600):
    """The target depends on debt / income."""
    random = np.random.default_rng(0)
    debt, income = random.lognormal(8, 1, (2, rows)).round(2)
    return pd.DataFrame(
        {
            "debt": debt,
            "income": income,
            "age": np.where(random.random(rows) < 0.1, np.nan, random.integers(18, 80, rows)),
            "region": random.choice(["Köln", "NA", "New York"], rows),
            "default": np.where(debt / income > 1.3, "yes", "no"),
        }
    )
