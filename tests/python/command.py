"""Runs the winze command."""

import subprocess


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
