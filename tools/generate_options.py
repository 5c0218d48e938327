"""Writes the Python constructors and docs/options.md from the engine's option descriptions.

    python tools/generate_options.py [--check]

`declare_options("Name", ...)` in python/bindings gives the class `NameParameters` in winze/_parameters/name.py.
"""

import json
import re
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

from winze import _core

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "python" / "winze" / "_parameters"


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    default: object
    help: str
    allowed: str = ""
    positional: bool = False


N_JOBS = Parameter("n_jobs", "int | None", None, "Threads; None or -1 is every core. Results do not depend on it.")
TASK = Parameter("task", "str", "auto", "Inferred from y when auto.", "one of auto, classification, regression")
ESTIMATOR = Parameter("estimator", "Any", None, "The winze model to bag; by default a full tree.", positional=True)
RECIPE = [
    Parameter(
        "features",
        "Any",
        None,
        "Features to add: a recipe's path or a fitted FeatureDiscoverer. One that is not fitted, as after `clone`, "
        "searches during `fit`. The model then holds the recipe, and takes raw columns.",
    ),
    Parameter("discover", "Any", False, "True, or a dict of discovery options, to search for features during `fit`."),
]

# Parameters that Python has beside the engine's options and n_jobs, by the name given to declare_options.
PYTHON_ONLY: dict[str, list[Parameter]] = {
    "Discovery": [TASK],
    "BaggingClassifier": [ESTIMATOR],
    "BaggingRegressor": [ESTIMATOR],
    "Selection": [TASK, Parameter("estimator", "Any", None, "Any scikit-learn estimator, in place of learner.")],
}

INTRODUCTION = """\
These are the Python parameters. On the command line `max_depth` is `--max-depth`, `None` is `none`, and a switch is
`--bootstrap` or `--no-bootstrap`. `scoring` is `--metric`, and in `train`, discovery's `max_features` is
`--max-new-features`. Everything here also takes `random_state` (`--seed`), the seed of every random choice, which is 0
by default, and `n_jobs` (`--threads`), by default every core. [Commands](commands.md), [files](files.md) and
[export](export.md) have the other flags. `tools/generate_options.py` writes this page."""

ANNOTATIONS = {"flag": "bool", "integer": "int", "number": "float", "text": "str", "choice": "str", "mixed": "Any"}
IMPORTS = {
    "Sequence": "from collections.abc import Sequence",
    "Any": "from typing import Any",
    "RandomState": "\nfrom .._settings import RandomState",
}


def from_option(option: _core.Option) -> Parameter:
    annotation = ANNOTATIONS.get(option.kind, "Sequence[str]")
    if option.name == "random_state":
        annotation = "RandomState"
    elif option.may_be_none and annotation != "Any":
        annotation += " | None"
    default = tuple(option.default) if isinstance(option.default, list) else option.default
    return Parameter(option.name, annotation, default, option.help, "" if option.kind == "mixed" else option.allowed)


def literal(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' if len(value) == 1 else ''})"
    return json.dumps(value) if isinstance(value, str) else repr(value).replace("e+", "e")


def constructor(name: str, parameters: list[Parameter]) -> str:
    lines = ['"""Written by tools/generate_options.py; do not edit."""', ""]
    imports = [line for word, line in IMPORTS.items() if any(word in p.annotation for p in parameters)]
    lines += ["\n".join(imports).strip(), ""] if imports else []
    lines += ["", f"class {name}Parameters:", '    """', "    Parameters", "    ----------"]
    for p in parameters:
        lines.append(f"    {p.name} : {p.annotation}, default={literal(p.default)}")
        text = f"{p.help} Takes {p.allowed}." if p.allowed and p.annotation != "bool" else p.help
        lines += textwrap.wrap(text, 116, initial_indent=" " * 8, subsequent_indent=" " * 8)
    lines += ['    """', "", "    def __init__(", "        self,"]
    for positional in (True, False):
        lines += [] if positional else ["        *,"]
        chosen = [p for p in parameters if p.positional == positional]
        lines += [f"        {p.name}: {p.annotation} = {literal(p.default)}," for p in chosen]
    lines += ["    ) -> None:", *(f"        self.{p.name} = {p.name}" for p in parameters)]
    return "\n".join(lines) + "\n"


def section(title: str, parameters: list[Parameter]) -> str:
    rows = [(f"`{p.name}`", f"`{literal(p.default)}`", p.allowed or "see meaning", p.help) for p in parameters]
    table = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join([f"## {title}", "", "| option | default | takes | meaning |", "| --- | --- | --- | --- |", *table])


def place(title: str) -> tuple[int, str]:
    """In the order of the work: features, columns, models, and last the explanations."""
    stages = ["Discovery", "Ranking", "Every model", "Model"]
    return next((i for i, stage in enumerate(stages) if title.startswith(stage)), len(stages)), title


def generated_files() -> dict[Path, str]:
    files = {}
    by_title: dict[str, dict[str, Parameter]] = {}
    sections = [
        "# Options",
        INTRODUCTION,
    ]
    for declared in sorted(_core.option_sets(), key=lambda declared: declared.name):
        parameters = [*PYTHON_ONLY.get(declared.name, []), *map(from_option, declared.options)]
        module = re.sub(r"(?<!^)(?=[A-Z])", "_", declared.name).lower()
        is_model = declared.name.endswith(("Classifier", "Regressor"))
        files[PACKAGE / f"{module}.py"] = constructor(declared.name, [*parameters, *RECIPE * is_model, N_JOBS])
        by_title.setdefault(declared.title, {}).update({p.name: p for p in parameters if p.name != "random_state"})
    by_title["Every model"] = {p.name: p for p in RECIPE}
    sections += [section(title, list(by_title[title].values())) for title in sorted(by_title, key=place)]
    return {**files, ROOT / "docs" / "options.md": "\n\n".join(sections) + "\n"}


def main() -> int:
    files = generated_files()
    stale = [path for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text]
    orphans = [path for path in PACKAGE.glob("[!_]*.py") if path not in files]
    if "--check" in sys.argv:
        for path in stale + orphans:
            print(f"{path.relative_to(ROOT)} is stale; run tools/generate_options.py")
        return 1 if stale or orphans else 0
    for path in stale:
        path.write_text(files[path], "utf-8")
    for path in orphans:
        path.unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main())
