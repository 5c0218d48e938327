"""The progress bar of a long call."""

import sys
from typing import Any

_WIDTH = 24


class ProgressBar:
    """One line on a terminal or in a notebook, cleared at the end; nothing anywhere else."""

    def __init__(self) -> None:
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self._cell: Any = None
        if hasattr(shell, "kernel"):
            self._cell = sys.modules["IPython.display"].display({"text/plain": ""}, raw=True, display_id=True)
        self._terminal = self._cell is None and sys.stderr is not None and sys.stderr.isatty()
        self._length = 0

    def update(self, stage: str, share_done: float) -> None:
        filled = "#" * round(share_done * _WIDTH)
        self._show(f"[{filled:-<{_WIDTH}}] {share_done:4.0%} {stage}")

    def close(self) -> None:
        self._show("")

    def _show(self, line: str) -> None:
        if self._cell is not None:
            self._cell.update({"text/plain": line}, raw=True)
        elif self._terminal:
            print("\r" + line.ljust(self._length), end="\r", file=sys.stderr, flush=True)
            self._length = len(line)
