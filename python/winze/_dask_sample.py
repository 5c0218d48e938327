"""The arguments of `fit` in memory, from a Dask frame and its series: all the rows, or a uniform sample."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._dask import is_dask
from ._settings import settings_from

_DEFAULT_ROWS = 1_000_000
_DEFAULT_CELLS = 40_000_000
_GROUP_BITS = 16
# Labels for the series while they travel as columns of X.
_PREFIX = "winze role: "


class Sample(NamedTuple):
    X: Any
    y: Any
    sample_weight: Any
    groups: Any
    time: Any
    note: str | None = None  # says what was left out
    sampled_from: int = 0  # the rows of the whole frame


def in_memory(given: Sample, sample_rows: int | None, random_state: Any, client: Any = None) -> Sample:
    """`given` as it is, unless X is a Dask frame. That is read twice: to count its rows, then to take them."""
    X = given.X
    if not is_dask(X):
        if sample_rows is not None:
            raise ValueError("sample_rows applies only to a Dask DataFrame")
        return given
    import dask
    from dask.dataframe.dispatch import concat

    limit = min(_DEFAULT_ROWS, _DEFAULT_CELLS // max(1, len(X.columns))) if sample_rows is None else sample_rows
    if not isinstance(limit, Integral) or limit < 1:
        raise ValueError(f"sample_rows must be an integer of at least 1; got {sample_rows!r}")
    seed = settings_from({"random_state": random_state}).get("random_state", 0)
    roles = {role: series for role in Sample._fields[1:-2] if (series := getattr(given, role)) is not None}
    whole = _with_roles(X, roles)
    if given.groups is None:
        total, parts = _some_rows(whole, int(limit), seed, client)
    else:
        total, parts = _some_groups(whole, given.groups, int(limit), seed, client)
    frame = concat(list(dask.compute(*parts, scheduler=client)))
    series = {role: frame.pop(_PREFIX + role).rename(roles[role].name) for role in roles}
    frame.columns = X.columns
    how = "" if given.groups is None else ", in whole groups"
    note = f"Used a uniform sample of {len(frame):,} of the {total:,} rows{how}; sample_rows sets its size."
    return given._replace(X=frame, **series, note=note if len(frame) < total else None, sampled_from=total)


def _with_roles(X: Any, roles: dict[str, Any]) -> Any:
    for role, series in roles.items():
        if not is_dask(series, "Series") or series.npartitions != X.npartitions:
            raise ValueError(f"X is a Dask DataFrame, so {role} must be a Dask Series with the same partitions")
    names = list(roles)
    meta = _beside(X._meta, *(series._meta for series in roles.values()), names=names)
    return X.map_partitions(_beside, *roles.values(), names=names, meta=meta)


def _beside(frame: Any, *series: Any, names: list[str]) -> Any:
    for role, values in zip(names, series, strict=True):
        if not values.index.equals(frame.index):
            raise ValueError(f"{role} has other rows than X in one of its partitions")
    return frame.assign(**{_PREFIX + role: values.array for role, values in zip(names, series, strict=True)})


def _some_rows(whole: Any, limit: int, seed: int, client: Any) -> tuple[int, list[Any]]:
    """The draw is over row numbers, so it does not depend on where the partitions end."""
    import dask

    partitions = whole.to_delayed()
    (sizes,) = dask.compute([dask.delayed(len)(part) for part in partitions], scheduler=client)
    ends = np.cumsum(sizes)
    total = int(ends[-1])
    if total <= limit:
        return total, partitions
    chosen = np.sort(np.random.default_rng(seed).choice(total, limit, replace=False, shuffle=False))
    shares = np.split(chosen, np.searchsorted(chosen, ends[:-1]))
    return total, [part.take(rows - start) for part, rows, start in zip(partitions, shares, ends - sizes, strict=True)]


def _some_groups(whole: Any, groups: Any, limit: int, seed: int, client: Any) -> tuple[int, list[Any]]:
    """Groups are hashed to lots, and lots are taken in order while they fit; the first one always."""
    import dask
    import dask.array as da

    counts = [
        da.from_delayed(dask.delayed(_rows_by_lot)(part, seed), (1 << _GROUP_BITS,), np.int64)
        for part in groups.to_delayed()
    ]
    rows_so_far = np.cumsum(da.stack(counts).sum(axis=0).compute(scheduler=client))
    lots = max(np.searchsorted(rows_so_far, limit, "right"), np.searchsorted(rows_so_far, 0, "right") + 1)
    return int(rows_so_far[-1]), [dask.delayed(_in_first_lots)(part, lots, seed) for part in whole.to_delayed()]


def _lots(groups: Any, seed: int) -> NDArray[np.int64]:
    from pandas.util import hash_array, hash_pandas_object

    # A partition with a missing key holds its integers as floats.
    keys = groups.astype(float) if groups.dtype.kind in "iuf" else groups
    hashes = hash_array(hash_pandas_object(keys, index=False).to_numpy() ^ np.uint64(seed))
    return np.asarray(hashes >> np.uint64(64 - _GROUP_BITS), dtype=np.int64)


def _rows_by_lot(groups: Any, seed: int) -> NDArray[np.int64]:
    return np.bincount(_lots(groups, seed), minlength=1 << _GROUP_BITS)


def _in_first_lots(frame: Any, lots: int, seed: int) -> Any:
    return frame[_lots(frame[_PREFIX + "groups"], seed) < lots]
