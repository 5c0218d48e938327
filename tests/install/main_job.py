"""The main job through an installed winze, and what its wheel promises: python main_job.py PREFIX"""

import importlib.metadata
import importlib.util
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

import winze

prefix = Path(sys.argv[1])
command = prefix / "bin/winze"
package = Path(winze.__file__).parent
assert package.is_relative_to(prefix)
assert importlib.util.find_spec("pyarrow") is None
assert command.read_bytes().startswith(b"\x7fELF")
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()


def run(*words):
    return subprocess.run([command, *words], check=True, stdout=subprocess.PIPE, text=True).stdout


assert run("--version") == f"winze {importlib.metadata.version('winze')}\n"

RUNTIMES = re.compile(r"lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+)\.so")
for binary in [command, *package.glob("_core*.so")]:
    for name, path in re.findall(r"(\S+) => (\S+)", subprocess.check_output(["ldd", binary], text=True)):
        assert RUNTIMES.match(name) or Path(path).resolve().is_relative_to(prefix), f"{binary} needs {name}: {path}"

licensed = {path.parts[3] for path in importlib.metadata.files("winze") if "third-party" in path.parts}
assert licensed >= {"arrow", "Boost", "CLI11", "Eigen3", "fmt", "hwy", "nanobind", "simdjson", "TBB"}, licensed

random = np.random.default_rng(0)
X = random.lognormal(size=(1500, 3))
y = (X[:, 0] / X[:, 1] > 1.3).astype(int)
np.savetxt("loans.csv", np.column_stack([X, y]), delimiter=",", header="debt,income,age,y", comments="")
run("discover", "loans.csv", "--target", "y", "-o", "recipe.json", "--quiet")
best = json.loads(Path("recipe.json").read_text("utf-8"))["recipe"]["features"][0]["name"]
assert "debt" in best and "income" in best, best
run("transform", "recipe.json", "loans.csv", "-o", "rich.parquet", "--quiet")
assert best in run("rank", "rich.parquet", "--target", "y", "--quiet")
assert winze.FeatureDiscoverer().fit_transform(X, y).shape[1] > X.shape[1]
