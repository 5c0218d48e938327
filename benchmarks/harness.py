"""Times winze and its peers side by side, in one run and with equal threads.

A script registers cases and calls `main`:

    @case("boosting_fit_10k")
    def _(bench):
        X, y = ...
        bench.compare(
            winze=lambda: winze.GradientBoostingClassifier(n_jobs=bench.threads).fit(X, y),
            lightgbm=lambda: LGBMClassifier(n_jobs=bench.threads).fit(X, y),
            quality=lambda model: {"log loss": log_loss(y_test, model.predict_proba(X_test))},
        )

    if __name__ == "__main__":
        main()

`python benchmarks/harness.py [FLAGS]` runs every bench_*.py and lists all rows, lowest ratio first.
"""

import argparse
import fnmatch
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import joblib
from threadpoolctl import threadpool_limits

# Another seed gives other generated tables, and other splits of the real ones.
SEED = int(os.environ.get("WINZE_BENCH_SEED", "0"))

Quality = Callable[[Any], Mapping[str, float]]


class Skip(Exception):
    """The case cannot run here; the message says why."""


@dataclass
class Timing:
    seconds: float  # the median of the repeats
    repeats: int
    quality: dict[str, float]


@dataclass
class Row:
    script: str
    case: str
    threads: int
    timings: dict[str, Timing]
    ratio: float | None  # the fastest peer's time over winze's slowest


@dataclass
class Bench:
    """What a case is given."""

    name: str
    threads: int
    full: bool
    data: Path | None
    budget: float
    clock: Callable[[], float]
    peer_python: str | None = None
    rows: list[Row] = field(default_factory=list)

    def time(self, calls: Mapping[str, Callable[[], Any]], quality: Quality | None = None) -> dict[str, Timing]:
        """The calls take turns until each has used its budget. A quick one's first call only warms up.

        `quality` is given each one's result, untimed.
        """
        times: dict[str, list[float]] = {name: [] for name in calls}
        qualities = {}
        waiting = dict(calls)
        while waiting:
            for name, call in list(waiting.items()):
                # Very quick calls go in runs, or each would start with the caches that another left.
                turn_ends = time.perf_counter() + self.budget / 10
                while not times[name] or time.perf_counter() < turn_ends:
                    start = self.clock()
                    result = call()
                    times[name].append(self.clock() - start)
                    if name not in qualities:
                        qualities[name] = {key: float(v) for key, v in quality(result).items()} if quality else {}
                    del result
                # One pause, as for garbage, must not pass for a quick call's time.
                budget = self.budget if len(times[name]) > 3 else max(self.budget, 0.5)
                if sum(times[name]) >= budget or len(times[name]) >= 2000:
                    del waiting[name]
        return {name: Timing(statistics.median(t[1:] or t), len(t), qualities[name]) for name, t in times.items()}

    def record(self, label: str, timings: dict[str, Timing], rivals: list[str] | None = None) -> Row:
        """Names that start with `winze` are ours. The ratio is against all the others, or those in `rivals`."""
        ours = [timing.seconds for name, timing in timings.items() if name.startswith("winze")]
        rivals = rivals or [name for name in timings if not name.startswith("winze")]
        peers = [timings[name].seconds for name in rivals if name in timings]
        ratio = min(peers) / max(ours) if peers and ours else None
        row = Row(Path(sys.argv[0]).stem, f"{self.name} {label}".strip(), self.threads, timings, ratio)
        self.rows.append(row)
        print(row_text(row), flush=True)
        return row

    def compare(
        self,
        label: str = "",
        *,
        quality: Quality | None = None,
        timed: Mapping[str, Timing] | None = None,
        **contestants: Callable[[], Any],
    ) -> Row:
        """Times and records the contestants. `timed` holds peers that were timed already, as by another process."""
        return self.record(label, {**self.time(contestants, quality), **(timed or {})})


_cases: dict[str, tuple[Callable[[Bench], object], bool]] = {}


def case(name: str, *, full: bool = False) -> Callable[[Callable[[Bench], object]], Callable[[Bench], object]]:
    """Registers a case. One marked `full` runs only with --full, or when named exactly."""

    def register(run: Callable[[Bench], object]) -> Callable[[Bench], object]:
        _cases[name] = (run, full)
        return run

    return register


def duration_text(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("us", 1e6)
    return f"{seconds * scale:.1f} {unit}" if scale > 1 else f"{seconds:.2f} s"


def row_text(row: Row) -> str:
    lines = [row.case + (f": {row.ratio:.2f}x the fastest peer" if row.ratio else "")]
    for name, timing in row.timings.items():
        figures = "  ".join(f"{key} {value:.5g}" for key, value in timing.quality.items())
        lines.append(f"    {name:<22}{duration_text(timing.seconds):>10}  {figures}".rstrip())
    return "\n".join(lines)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("cases", nargs="*", help="parts of case names, or patterns; by default, all")
    parser.add_argument("--data", type=Path, help="a folder of real tables with manifest.json")
    parser.add_argument("--full", action="store_true", help="also the cases with slow peers")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--budget", type=float, default=1.0, help="seconds of repeats for each contestant")
    parser.add_argument("--cpu", action="store_true", help="count this process's CPU time, for a busy machine")
    parser.add_argument("--rows", type=Path, help="append each result to this file as a line of JSON")
    parser.add_argument("--peer-python", help="another Python, for the peers that need a newer one")
    parser.add_argument("--list", action="store_true", help="only name the cases")
    return parser.parse_args()


def start_workers(threads: int) -> None:
    """Those of scikit-learn's `n_jobs`, whose start would else be charged to the first peer that uses them."""
    joblib.Parallel(threads)(joblib.delayed(exec)("import sklearn.ensemble") for _ in range(2 * threads))


def main() -> None:
    given = parse_arguments()
    os.environ["OMP_NUM_THREADS"] = os.environ["POLARS_MAX_THREADS"] = str(given.threads)
    for name, (run, full) in _cases.items():
        chosen = not given.cases or any(fnmatch.fnmatch(name, f"*{pattern}*") for pattern in given.cases)
        if given.list and chosen:
            print(name + (" (--full)" if full else ""))
        if given.list or not chosen or (full and not given.full and name not in given.cases):
            continue
        clock = time.process_time if given.cpu else time.perf_counter
        bench = Bench(
            name, given.threads, given.full, given.data and given.data.resolve(), given.budget, clock, given.peer_python
        )
        try:
            with threadpool_limits(given.threads):
                run(bench)
        except (Skip, ModuleNotFoundError) as reason:
            print(f"{name}: skipped ({reason})", flush=True)
        if given.rows:
            with given.rows.open("a", encoding="utf-8") as file:
                file.writelines(json.dumps(asdict(row)) + "\n" for row in bench.rows)


def sweep() -> int:
    given = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        path = given.rows or Path(folder) / "rows.jsonl"
        path.touch()
        scripts = sorted(Path(__file__).parent.glob("bench_*.py"))
        failed = [s.name for s in scripts if subprocess.call([sys.executable, s, *sys.argv[1:], "--rows", path])]
        rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    print("\nThe fastest peer's time over winze's, lowest first:")
    for row in sorted((row for row in rows if row["ratio"]), key=lambda row: row["ratio"]):
        print(f"{row['ratio']:9.2f}x  {row['script']}  {row['case']}")
    for name in failed:
        print(f"{name} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(sweep())
