"""Runs the examples of each page, in order and in an empty folder. One page: pytest -k "docs and models"."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (winze\b(?:.*\\\n)*.*)", re.MULTILINE)


def examples(page):
    """(line, language, source) of each Python block and winze command."""
    text = page.read_text("utf-8")
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(2))
        for source in [block[2]] if block[1] == "python" else COMMAND.findall(block[2]):
            yield line, block[1], source


PAGES = [page for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))] if any(examples(page))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for line, language, source in examples(page):
        if language == "python":
            exec(compile("\n" * line + source, str(page), "exec"), namespace)
        else:
            done = subprocess.run(source, shell=True, capture_output=True, text=True, check=False)
            assert done.returncode == 0, f"{page.name}, line {line + 1}: {source}\n{done.stderr}"
