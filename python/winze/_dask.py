"""Work on a Dask cluster, and lazy results for Dask frames. Dask is imported only once the user has."""

import copy
import functools
import sys
import warnings
from collections.abc import Callable
from typing import Any, TypeVar, cast

from . import _core

Method = TypeVar("Method", bound=Callable[..., Any])

# Each task first reads the whole job, so blocks go in batches: enough of them to even out the workers' loads.
_TASKS_PER_THREAD = 4
_FEWEST_TASKS = 16


def is_dask(value: object, kind: str = "DataFrame") -> bool:
    """Whether `value` is of the dask.dataframe class named `kind`."""
    return isinstance(value, getattr(sys.modules.get("dask.dataframe"), kind, ()))


def screen_runner(client: Any) -> Callable[[bytes, int], list[bytes]] | None:
    """What `_core.discover` calls to have the blocks of a pair screen run by the client's workers."""
    if client is None:
        return None
    is_client = isinstance(client, getattr(sys.modules.get("distributed"), "Client", ()))
    if not is_client or client.asynchronous:
        raise TypeError(f"client must be a dask.distributed.Client that is not asynchronous; got {client!r}")
    return functools.partial(_spread, client)


def _spread(client: Any, job: bytes, blocks: int) -> list[bytes]:
    count = min(blocks, max(_FEWEST_TASKS, _TASKS_PER_THREAD * sum(client.nthreads().values())))
    # Later blocks take longer, so they are dealt out like cards, from the last. A time limit spares the earliest.
    batches = [sorted(range(blocks - 1 - first, -1, -count)) for first in range(count)]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # Scattered data dies with its worker. As part of a task, the job stays with the scheduler.
        futures = [client.submit(_hold_job, job, pure=False)]
    try:
        futures += client.map(_screen_blocks, batches, job=futures[0], version=_core.version, pure=False)
        results = client.gather(futures[1:])
    finally:
        client.cancel(futures)
    by_block = {block: hits for done in zip(batches, results, strict=True) for block, hits in zip(*done, strict=True)}
    return [by_block[block] for block in range(blocks)]


def _hold_job(job: bytes) -> bytes:
    return job


def _screen_blocks(blocks: list[int], job: bytes, version: str) -> list[bytes]:
    if version != _core.version:
        raise RuntimeError(f"a worker has winze {_core.version}, but the client has {version}")
    return _core.screen_blocks(job, blocks, 1)


def lazy_on_dask(method: Method) -> Method:
    """Makes an estimator's method of X give, for a Dask frame, a lazy frame or series with the same partitions."""

    @functools.wraps(method)
    def call(self: Any, X: Any) -> Any:
        if not is_dask(X):
            return method(self, X)
        import dask

        # A later fit must not change the result, and Dask already runs a task on each core.
        frozen = copy.copy(self)
        frozen.n_jobs = 1
        meta = _on_partition(X._meta, frozen, method.__name__)
        return X.map_partitions(_on_partition, dask.delayed(frozen, traverse=False), method.__name__, meta=meta)

    return cast(Method, call)


def _on_partition(frame: Any, estimator: Any, method: str) -> Any:
    import pandas as pd

    result = getattr(estimator, method)(frame)
    if isinstance(result, pd.DataFrame):
        return result
    if result.ndim == 2:
        return pd.DataFrame(result, index=frame.index, columns=estimator.classes_)
    return pd.Series(result, index=frame.index, name="prediction", dtype=object if result.dtype.kind in "OU" else None)
