"""Big files through the command: reading, growth with rows and columns, and a Parquet set larger than the memory used.

`parquet_set` writes WINZE_SCALE_GB gigabytes (default 0.2) under TMPDIR; `parquet_set_5gb` writes 5, and as much again.
"""

import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from harness import SEED, Bench, case, main

MEMORY_LIMIT_MB = 2000
# A child inherits its parent's peak memory, so a small process starts the command and reports on it.
MEASURE = """
import os, sys
_, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, "winze", sys.argv[1:]), 0)
print(usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def table(rows: int, columns: int, seed: int = 0) -> pl.DataFrame:
    """The target depends on x0 / x1; the other columns are noise."""
    random = np.random.default_rng([seed, SEED])
    values = random.random((columns, rows)) + 0.5
    y = values[0] / values[1] + 0.05 * random.normal(size=rows) > 1.1
    return pl.DataFrame({**{f"x{j}": values[j] for j in range(columns)}, "y": y.astype(np.int8)})


def command(bench: Bench, *words: object) -> Callable[[], float]:
    """A call that runs winze and gives its peak memory in MB."""
    line = [sys.executable, "-Sc", MEASURE, "winze", *map(str, words), "--quiet", "--threads", str(bench.threads)]
    return lambda: float(subprocess.check_output(line, text=True).splitlines()[-1])


def measure(bench: Bench, label: str, *words: object) -> tuple[float, float]:
    row = bench.compare(label, winze=command(bench, *words), quality=lambda peak: {"peak MB": peak})
    return row.timings["winze"].seconds, row.timings["winze"].quality["peak MB"]


def discover_and_transform(bench: Bench, label: str, data: Path) -> dict[str, tuple[float, float]]:
    recipe, output = data.with_name("recipe.json"), data.with_name("out.parquet")
    os.sync()  # or the command, in syncing its output, would wait for its input to reach the disk too
    costs = {
        "discover": measure(bench, f"discover {label}", "discover", data, "--target", "y", "-o", recipe),
        "transform": measure(bench, f"transform {label}", "transform", recipe, data, "-o", output),
    }
    best = json.loads(recipe.read_text("utf-8"))["recipe"]["features"][0]["name"]
    print(f"    best feature: {best}; {pq.read_metadata(output).num_rows:,} rows written")
    return costs


@case("growth")
def _(bench: Bench) -> None:
    rows, columns = 50_000, 20
    shapes = {"base": (rows, columns), "10x rows": (10 * rows, columns), "10x columns": (rows, 10 * columns)}
    costs = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, shape in shapes.items():
            table(*shape).write_parquet(Path(folder, "data.parquet"))
            costs[name] = discover_and_transform(bench, "{:,} x {}".format(*shape), Path(folder, "data.parquet"))
    base = costs.pop("base")
    for name, steps in costs.items():
        for step, (seconds, peak) in steps.items():
            print(f"{step} at {name}: {seconds / base[step][0]:.1f}x the time, {peak / base[step][1]:.1f}x the memory")


def parquet_set(bench: Bench, gigabytes: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        parts = Path(folder, "parts")
        parts.mkdir()
        size = number = 0
        while size < gigabytes * 1e9:
            path = parts / f"part-{number}.parquet"
            table(500_000, 50, seed=number).write_parquet(path, compression="snappy")
            size, number = size + path.stat().st_size, number + 1
        costs = discover_and_transform(bench, f"{size / 1e9:.1f} GB", parts)
    if (peak := max(peak for _, peak in costs.values())) > MEMORY_LIMIT_MB:
        raise SystemExit(f"{peak:.0f} MB is more than the {MEMORY_LIMIT_MB} MB allowed")


@case("parquet_set")
def _(bench: Bench) -> None:
    parquet_set(bench, float(os.environ.get("WINZE_SCALE_GB", "0.2")))


@case("parquet_set_5gb", full=True)
def _(bench: Bench) -> None:
    parquet_set(bench, 5)


def compare_formats(bench: Bench, label: str, frame: pl.DataFrame) -> None:
    """The peer adds the same ratio with Polars, in a process that is already running. It compresses and syncs alike."""
    with tempfile.TemporaryDirectory() as folder:
        files = {"CSV": Path(folder, "data.csv"), "Parquet": Path(folder, "data.parquet")}
        recipe, threads = Path(folder, "recipe.json"), ("--quiet", "--threads", str(bench.threads))
        frame[:5000].write_csv(files["CSV"])
        command(bench, "discover", files["CSV"], "--target", "y", "--max-features", 1, "-o", recipe)()
        frame.write_csv(files["CSV"])
        frame.write_parquet(files["Parquet"], compression="snappy")
        os.sync()
        scans = {"CSV": pl.scan_csv, "Parquet": pl.scan_parquet}
        sinks = {"CSV": pl.LazyFrame.sink_csv, "Parquet": partial(pl.LazyFrame.sink_parquet, compression="snappy")}
        for source, sink in itertools.product(files, repeat=2):
            output = files[sink].with_stem("out")
            line = ["winze", "transform", recipe, files[source], "-o", output, *threads]
            query = scans[source](files[source]).with_columns(ratio=pl.col("x0") / pl.col("x1"))
            bench.compare(
                f"{label}, {source} to {sink}",
                winze=partial(subprocess.check_call, line),
                polars=partial(sinks[sink], query, output, sync_on_close="all"),
            )


@case("file_transform")
def _(bench: Bench) -> None:
    numbers = table(1_000_000, 20).with_columns(pl.col(pl.Float64).round(4))
    compare_formats(bench, "1M x 20", numbers)
    texts = [pl.format("kind {}", (pl.col(f"x{j}") * 10 * j).cast(pl.Int32)).alias(f"x{j}") for j in range(2, 8)]
    compare_formats(bench, "500k x 20 with text", numbers[:500_000].with_columns(texts))


if __name__ == "__main__":
    main()
