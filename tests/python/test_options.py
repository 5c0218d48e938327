import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from winze._settings import settings_from

GENERATOR = Path(__file__).resolve().parents[2] / "tools" / "generate_options.py"


def test_generated_files_are_current():
    done = subprocess.run([sys.executable, GENERATOR, "--check"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_parameters_become_plain_values():
    given = {"a": np.int32(3), "b": np.float32(0.5), "c": np.True_, "d": ("x", np.str_("y")), "e": {1.0: 2, False: 3}}
    plain = settings_from(given)
    assert plain == {"a": 3, "b": 0.5, "c": True, "d": ["x", "y"], "e": {"1": 2.0, "false": 3.0}}
    assert [type(value) for value in plain.values()] == [int, float, bool, list, dict]


def test_random_state_may_be_a_generator():
    seeds = [settings_from({"random_state": np.random.RandomState(seed)})["random_state"] for seed in (1, 1, 2)]
    assert seeds[0] == seeds[1] != seeds[2]
    assert isinstance(settings_from({"random_state": None})["random_state"], int)


def test_a_value_of_no_known_kind_is_named():
    with pytest.raises(ValueError, match="max_depth cannot be"):
        settings_from({"max_depth": [1, 2]})
