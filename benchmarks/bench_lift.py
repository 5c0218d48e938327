"""Discovery on every real table of --data, beside OpenFE, autofeat and TabPrep.

Times are CPU seconds of the search on one thread. Lift is the per cent of another library's test loss that the new
columns remove. The ratio is against OpenFE, the one peer that searches for both kinds of model.
"""

import time
import warnings
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

import discovery_peers
import winze
from elsewhere import call_in, python_of
from harness import Bench, Skip, Timing, case, main
from outside_models import booster_loss, linear_loss
from tables import Split, as_codes, manifest, real

TRAINING_ROWS = 8_000
TEST_ROWS = 20_000
PEER_SECONDS = {"openfe": 600, "autofeat": 90, "tabprep": 600}

# Judging thousands of columns takes far longer than finding them, and depends on nothing but their values.
remembered = joblib.Memory(Path(__file__).parents[1] / "build" / "judged", verbose=0).cache
JUDGES = {"trees": remembered(booster_loss), "linear": remembered(linear_loss)}


class Contest:
    def __init__(self, data: Split) -> None:
        self.frame = pd.concat([data.X, data.X_test[:TEST_ROWS]])
        self.y, self.classes, self.rows = np.r_[data.y, data.y_test[:TEST_ROWS]], data.classes, len(data.y)
        self.values, self.coded = as_codes(self.frame)

    def loss(self, model: str, new: Any, coded: list[int]) -> float:
        values = np.c_[self.values, np.where(np.isfinite(new), new, np.nan)]
        coded = self.coded + [self.values.shape[1] + j for j in coded if j < new.shape[1]]
        return JUDGES[model](Split.at(self.rows, values, self.y, self.classes), coded)

    def lift(self, model: str, new: Any, coded: list[int]) -> float:
        return 100 * (1 - self.loss(model, new, coded) / self.loss(model, new[:, :0], []))

    def ours(self, model: str) -> Timing:
        task = "classification" if self.classes else "regression"
        finder = winze.FeatureDiscoverer(task=task, for_model=model, n_jobs=1)
        start = time.process_time()
        finder.fit(self.frame[: self.rows], self.y[: self.rows])
        seconds = time.process_time() - start
        new = finder.transform(self.frame).iloc[:, self.frame.shape[1] :].to_numpy(float)
        return Timing(seconds, 1, {"columns": new.shape[1], f"lift for {model}": self.lift(model, new, [])})

    def theirs(self, peer: str) -> Timing:
        table = (self.values, self.coded, self.y[: self.rows], self.classes)
        seconds, new, coded = call_in(python_of(peer), discovery_peers.search, peer, *table, seconds=PEER_SECONDS[peer])
        counts = (10, 30) if peer == "openfe" else (None,)  # it leaves the count to the user, so it gets the better
        lifts = {f"lift for {m}": max(self.lift(m, new[:, :count], coded) for count in counts) for m in JUDGES}
        return Timing(seconds, 1, {"columns": new.shape[1], **lifts})


def compare(bench: Bench, name: str) -> dict[str, Timing]:
    contest = Contest(real(bench, name, TRAINING_ROWS))
    timings = {f"winze, {model}": contest.ours(model) for model in JUDGES}
    for peer in discovery_peers.PEERS:
        try:
            timings[peer] = contest.theirs(peer)
        except Skip as reason:
            print(f"    ({peer} on {name}: {reason})", flush=True)
    bench.record(name, timings, rivals=["openfe"])
    return timings


@case("lift", full=True)
def _(bench: Bench) -> None:
    tables = [compare(bench, name) for name in manifest(bench)]
    for peer in discovery_peers.PEERS:
        finished = [table for table in tables if peer in table]
        for model in JUDGES if finished else ():
            sides = [[table[name] for table in finished] for name in (f"winze, {model}", peer)]
            lifts = [np.mean([timing.quality[f"lift for {model}"] for timing in side]) for side in sides]
            seconds = [sum(timing.seconds for timing in side) for side in sides]
            print(
                f"{model}, on the {len(finished)} tables that {peer} finished: mean lift {lifts[0]:.2f} against "
                f"{lifts[1]:.2f}; {seconds[0]:.1f} CPU seconds against {seconds[1]:.1f}"
            )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
