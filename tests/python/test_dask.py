import copy
import os
import signal
import threading
import time
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from sklearn.base import clone

import winze
from learners import ESTIMATORS, data_for
from saved import saved_bytes
from winze._dask_sample import Sample, in_memory


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, silence_logs=50, **options) as cluster,
        Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


def hidden_ratio(rows, columns):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.lognormal(size=(rows, columns))).add_prefix("c")
    return X, (X["c1"] / X[f"c{columns - 2}"] > rng.lognormal(0, 0.2, rows)).rename("y")


@pytest.fixture(scope="module")
def wide():
    X, y = hidden_ratio(600, 50)
    finder = winze.FeatureDiscoverer(for_model="linear").fit(X, y)
    assert finder.features_
    return X, y, finder


class OnScreenTask(WorkerPlugin):
    """Notes each worker that starts a task of the screen. With `kills`, the first to finish one dies on the spot."""

    def __init__(self, folder, kills=False, delay=0):
        self.folder, self.kills, self.delay = str(folder), kills, delay

    def transition(self, key, start, finish, **_):
        if "screen_blocks" not in str(key):
            return
        if finish == "executing":
            Path(self.folder, f"worked-{os.getpid()}").touch()
            time.sleep(self.delay)
        if self.kills and start == "executing":
            try:
                Path(self.folder, "killed").mkdir()
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture
def watch(client, tmp_path):
    client.wait_for_workers(2)
    yield lambda **options: client.register_plugin(OnScreenTask(tmp_path, **options), name="watch")
    client.wait_for_workers(2)
    client.unregister_worker_plugin("watch")


def test_workers_share_the_screen_and_give_the_same_bytes(client, wide, watch, tmp_path):
    X, y, alone = wide
    watch(delay=0.01)
    assert saved_bytes(clone(alone).fit(X, y, client=client)) == saved_bytes(alone)
    assert len(list(tmp_path.glob("worked-*"))) == 2


def test_a_worker_killed_in_mid_run_changes_nothing(client, wide, watch, tmp_path):
    X, y, alone = wide
    watch(kills=True)
    assert saved_bytes(clone(alone).fit(X, y, client=client)) == saved_bytes(alone)
    assert (tmp_path / "killed").exists()


def test_ctrl_c_stops_the_fit_and_frees_the_cluster(client, wide, watch, tmp_path):
    X, y, alone = wide
    watch(delay=0.3)

    def interrupt():
        while not list(tmp_path.glob("worked-*")):
            time.sleep(0.01)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt) as interrupted:
            clone(alone).fit(X, y, client=client)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert "_spread" in [entry.name for entry in interrupted.traceback]
    deadline = time.monotonic() + 20
    while client.cluster.scheduler.tasks and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not client.cluster.scheduler.tasks


def test_a_dask_frame_that_fits_gives_the_same_bytes(client):
    X, y = data_for("tree_regressor", rows=400)
    roles = {"sample_weight": X["Возраст"] % 3 + 1, "groups": X["Возраст"], "time": X["when"]}
    alone = winze.FeatureDiscoverer().fit(X, y, **roles)
    spread = {role: dd.from_pandas(series, npartitions=3) for role, series in {"X": X, "y": y, **roles}.items()}
    assert saved_bytes(winze.FeatureDiscoverer().fit(**spread, client=client)) == saved_bytes(alone)


def uneven(frame, ends):
    parts = [frame.iloc[start:end].reset_index(drop=True) for start, end in zip([0, *ends], [*ends, None], strict=True)]
    return dd.from_delayed([dask.delayed(part) for part in parts], meta=frame[:0])


def test_rows_are_sampled_uniformly_wherever_the_partitions_end():
    frame = pd.DataFrame({"row": np.arange(20_000)})

    def sample(ends, seed=0):
        X = uneven(frame, ends)
        return in_memory(Sample(X, -X["row"], None, None, None), 2000, seed)

    taken = sample([100, 100, 15_000])
    rows = taken.X["row"].to_numpy()
    assert len(rows) == 2000
    assert np.all(np.diff(rows) > 0)
    assert np.all(np.abs(np.bincount(rows // 2000) - 200) < 50)
    np.testing.assert_array_equal(taken.y, -rows)
    np.testing.assert_array_equal(sample([7000]).X["row"], rows)
    assert not np.array_equal(sample([7000], seed=1).X["row"], rows)


@pytest.mark.parametrize("key", [int, str])
def test_groups_are_sampled_whole(key):
    X = uneven(pd.DataFrame({"group": [key(row % 1000) for row in range(10_000)]}), [300, 4321])
    taken = in_memory(Sample(X, X["group"], None, X["group"], None), 2000, 0)
    sizes = taken.groups.value_counts()
    assert set(sizes) == {10}
    assert 1950 < len(taken.X) <= 2000
    assert 70 < np.sum(sizes.index.astype(int) < 500) < 130
    assert "in whole groups" in taken.note


def test_sampling_is_noted(client):
    X, y = (dd.from_pandas(part, npartitions=4) for part in hidden_ratio(3000, 5))
    finder = winze.FeatureDiscoverer().fit(X, y, client=client, sample_rows=500)
    assert "sample of 500 of the 3,000 rows" in finder.notes_[-1]
    assert b"sample of 500" in saved_bytes(finder)
    with pytest.warns(UserWarning, match="sample of 500 of the 3,000 rows"):
        winze.LinearClassifier().fit(X, y, sample_rows=500)


def test_a_running_number_is_recognised_in_a_sample(client):
    X, y = hidden_ratio(3000, 2)
    X, y = (dd.from_pandas(part, npartitions=4) for part in (X.assign(serial=range(3000)), y))
    assert '"serial" looks like' in winze.FeatureDiscoverer().fit(X, y, client=client, sample_rows=200).notes_[0]


def test_transform_is_lazy_and_outlives_a_change_of_the_recipe(client, wide):
    X, _, fitted = wide
    finder = copy.copy(fitted)
    expected = finder.transform(X)
    rich = finder.transform(dd.from_pandas(X, npartitions=3))
    finder.remove_feature(*finder.features_)
    assert rich.npartitions == 3
    assert expected.shape[1] > 2
    pd.testing.assert_frame_equal(rich.compute(scheduler=client), expected)

    unreadable = finder.transform(dd.from_delayed([dask.delayed(divmod)(1, 0)], meta=X[:0]))
    with pytest.raises(ZeroDivisionError):
        unreadable.compute()


@pytest.mark.parametrize("name", ["boosting", "list", "prototype", "linear_regressor"])
def test_predictions_map_over_partitions(client, name):
    X, y = data_for(name)
    model = clone(ESTIMATORS[name]).fit(X, y)
    frame = uneven(X, [1, 1, 200])
    assert model.predict(frame).compute(scheduler=client).tolist() == model.predict(X).tolist()
    if hasattr(model, "classes_"):
        shares = model.predict_proba(frame).compute(scheduler=client)
        assert list(shares.columns) == list(model.classes_)
        np.testing.assert_array_equal(shares, model.predict_proba(X))


def test_refusals(wide):
    X, y, finder = wide
    frame = dd.from_pandas(X, npartitions=2)
    with pytest.raises(TypeError, match="client must be"):
        clone(finder).fit(X, y, client="tcp")
    with pytest.raises(ValueError, match="y must be a Dask Series"):
        clone(finder).fit(frame, y)
    with pytest.raises(ValueError, match="y has other rows"):
        clone(finder).fit(frame, dd.from_pandas(y, npartitions=2).map_partitions(lambda part: part[::-1]))
    with pytest.raises(ValueError, match='no column "c1"'):
        finder.transform(frame.drop(columns="c1"))


def test_workers_skip_blocks_once_the_time_limit_has_passed():
    rng = np.random.default_rng(0)
    data = winze._datasets.read_dataset(rng.random((200, 40)), rng.random(200))
    sizes = []

    def late_workers(job, blocks):
        time.sleep(0 if sizes else 1.7)
        results = winze._core.screen_blocks(job, list(range(blocks)), 1)
        sizes.append([len(hits) for hits in results])
        return results

    recipe = winze._core.discover(data, {"time_limit": 4.0}, 1, late_workers)
    first, *later = sizes[0]
    assert later and max(later) == 8 < first  # an empty list is only its count
    assert "time limit" in recipe.text()
