"""Checks that a folder includes only the folders above it, and that some libraries stay where they belong.

Also that no two headers define one type name in one namespace: the linker would mix them up without a word.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = (
    *("base", "kernels", "data", "metrics", "formula", "model", "learn", "explain"),
    *("select", "discover", "pipeline", "format", "report", "io"),
)
# The only folder that may include each library.
HOMES = {"arrow/": "io", "parquet/": "io", "hwy/": "kernels", "CLI/": "cli"}
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


NAMESPACE = re.compile(r"^namespace ([\w:]+) \{", re.MULTILINE)
TYPE = re.compile(r"^(?:struct|class|enum class) (\w+)(?: final)? [:{]", re.MULTILINE)


def faults(folder: str, included: str) -> Iterator[str]:
    for prefix, home in HOMES.items():
        if included.startswith(prefix) and folder != home:
            yield f"only {home}/ may include {included}"
    if included.startswith(".."):
        yield f"{included} must be named from the root"
    if included.startswith("winze/"):
        allowed = LAYERS[: LAYERS.index(folder) + 1] if folder in LAYERS else LAYERS if folder == "cli" else LAYERS[:-1]
        if included.split("/")[1] not in allowed:
            yield f"{folder}/ may not include {included}"


def clashes(root: Path) -> Iterator[str]:
    first_in: dict[tuple[str, str], Path] = {}
    for path in sorted((root / "src").rglob("*.h")):
        text = path.read_text("utf-8")
        for found in TYPE.finditer(text):
            first = first_in.setdefault((NAMESPACE.findall(text, 0, found.start())[-1], found[1]), path)
            if first != path:
                yield f"{path.relative_to(root)}: {found[1]} is also defined in {first.relative_to(root)}"


def check(root: Path) -> list[str]:
    engine = [path for path in sorted((root / "src/winze").iterdir()) if path.is_dir()]
    found = [f"{path.relative_to(root)}: not one of the layers" for path in engine if path.name not in LAYERS]
    for folder in [*engine, root / "cli", root / "python/bindings"]:
        for path in sorted([*folder.rglob("*.h"), *folder.rglob("*.cpp")]):
            for included in INCLUDE.findall(path.read_text("utf-8")):
                found += [f"{path.relative_to(root)}: {fault}" for fault in faults(folder.name, included)]
    return [*found, *clashes(root)]


if __name__ == "__main__":
    sys.exit("\n".join(check(Path(__file__).resolve().parents[1])) or 0)
