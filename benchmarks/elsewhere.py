"""Calls a function in another Python, for peers whose requirements clash with the project's or with each other's.

`./dev bench` makes an environment under build/peers for each `peer-*` dependency group of pyproject.toml.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import Skip


def python_of(peer: str) -> Path:
    python = Path(__file__).parents[1] / "build" / "peers" / peer / "bin" / "python"
    if not python.exists():
        raise Skip(f"{peer} has no environment; ./dev bench makes it")
    return python


def call_in(python: Path | str, function: Callable[..., Any], *arguments: Any, seconds: float | None = None) -> Any:
    """Arguments and result are pickled, so they should hold only NumPy arrays and plain values.

    The peer runs in an empty folder. Raises Skip if it fails or takes more than `seconds`.
    """
    with tempfile.TemporaryDirectory() as folder:
        exchange, printed = Path(folder, "exchange"), Path(folder, "printed")
        exchange.write_bytes(pickle.dumps((function, arguments)))
        with printed.open("wb") as log:
            line = [python, Path(__file__).resolve(), exchange]
            peer = subprocess.Popen(line, cwd=folder, stdout=log, stderr=log, start_new_session=True)
        try:
            peer.wait(seconds)
        except subprocess.TimeoutExpired:
            raise Skip(f"not done in {seconds:g} s") from None
        finally:
            if peer.poll() is None:
                os.killpg(peer.pid, signal.SIGKILL)  # with its worker processes
                peer.wait()
        if peer.returncode:
            last_words = printed.read_text("utf-8", "replace").strip().rpartition("\n")[2]
            raise Skip(f"failed with status {peer.returncode}: {last_words[:200]}")
        return pickle.loads(exchange.read_bytes())


if __name__ == "__main__":
    path = Path(sys.argv[1])
    called, given = pickle.loads(path.read_bytes())
    path.write_bytes(pickle.dumps(called(*given)))
