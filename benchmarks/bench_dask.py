"""What Dask adds to the time of discovery and prediction, on worker processes of this machine.

The other contestant is winze without Dask on the same cores, so a ratio below 1 is the overhead.
"""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import winze
from harness import SEED, Bench, case, main
from winze import _core
from winze._dask import screen_runner
from winze._datasets import read_dataset


@contextlib.contextmanager
def local_client(workers: int) -> Iterator[Any]:
    from distributed import Client, LocalCluster

    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        client.run(getattr, winze, "FeatureDiscoverer")  # imports the package
        yield client


def hidden_ratio(rows: int, columns: int) -> tuple[pd.DataFrame, pd.Series]:
    rng = np.random.default_rng(SEED)
    X = pd.DataFrame(rng.lognormal(size=(rows, columns))).add_prefix("c")
    return X, X["c1"] / X[f"c{columns - 2}"] > rng.lognormal(0, 0.2, rows)


def compare_discovery(bench: Bench, client: Any, columns: int) -> None:
    X, y = hidden_ratio(4000, columns)
    finder = winze.FeatureDiscoverer(n_jobs=bench.threads)
    bench.compare(
        f"{columns} columns",
        winze=lambda: finder.fit(X, y, client=client),
        no_client=lambda: finder.fit(X, y),
        quality=lambda fitted: {"features": len(fitted.features_)},
    )


def describe_jobs(bench: Bench, client: Any, columns: int) -> None:
    """The terms of the cost model in docs/clusters.md."""
    spread = screen_runner(client)
    totals = {"jobs": 0.0, "MB sent": 0.0, "MB returned": 0.0, "s on workers": 0.0, "s in place": 0.0}

    def measured(job: bytes, blocks: int) -> list[bytes]:
        start = time.perf_counter()
        results = spread(job, blocks)
        middle = time.perf_counter()
        _core.screen_blocks(job, list(range(blocks)), bench.threads)
        figures = (1, len(job) / 1e6, sum(map(len, results)) / 1e6, middle - start, time.perf_counter() - middle)
        for name, figure in zip(totals, figures, strict=True):
            totals[name] += figure
        return results

    start = time.perf_counter()
    _core.discover(read_dataset(*hidden_ratio(4000, columns)), {}, bench.threads, measured)
    totals["s outside the screen"] = time.perf_counter() - start - totals["s on workers"] - totals["s in place"]
    print("    " + ", ".join(f"{figure:.3g} {name}" for name, figure in totals.items()), flush=True)


def discovery(bench: Bench, widths: tuple[int, ...]) -> None:
    with local_client(bench.threads) as client:
        for columns in widths:
            compare_discovery(bench, client, columns)
            describe_jobs(bench, client, columns)


@case("dask_discover")
def _(bench: Bench) -> None:
    discovery(bench, (20, 300, 1000))


@case("dask_discover_3000", full=True)
def _(bench: Bench) -> None:
    discovery(bench, (3000,))


@case("dask_partitions")
def _(bench: Bench) -> None:
    import dask.dataframe as dd

    X, y = hidden_ratio(1_000_000, 10)
    finder = winze.FeatureDiscoverer(n_jobs=bench.threads).fit(X[:5000], y[:5000])
    for formula in ("log(c0) * c2", "(c3 - c4) / (c5 + c6)"):
        finder.add_formula(formula, X[:5000], y[:5000])
    model = winze.GradientBoostingClassifier(n_estimators=100, early_stopping=False, n_jobs=bench.threads)
    model.fit(X[:5000], y[:5000])
    with local_client(bench.threads) as client:
        parts = client.scatter([X[start : start + 125_000] for start in range(0, len(X), 125_000)])
        frame = dd.from_delayed(parts, meta=X[:0])
        for label, method in (("transform", finder.transform), ("predict_proba", model.predict_proba)):
            bench.compare(
                label,
                winze=lambda method=method: method(frame).map_partitions(len).compute(),
                no_dask=lambda method=method: method(X),
            )


if __name__ == "__main__":
    main()
