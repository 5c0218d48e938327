"""Discovery on every real table of --data, beside OpenFE, autofeat and TabPrep.

Times are CPU seconds of the search on one thread. Lift is the per cent of another library's test loss that the new
columns remove. The ratio is against OpenFE, the one peer that searches for both kinds of model.
"""

import time
import warnings
from dataclasses import dataclass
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
TEST_ROWS = 10_000
PEER_SECONDS = {"openfe": 600, "autofeat": 60, "tabprep": 600}
JUDGES = {"trees": booster_loss, "linear": linear_loss}


@dataclass
class Search:
    seconds: float
    new: Any  # the new columns, of the training rows and then the test rows
    coded: list[int]


class Contest:
    """The searches of one table, and what their columns are worth."""

    def __init__(self, name: str, data: Split) -> None:
        self.frame = pd.concat([data.X, data.X_test[:TEST_ROWS]])
        self.y, self.classes, self.rows = np.r_[data.y, data.y_test[:TEST_ROWS]], data.classes, len(data.y)
        self.values, self.coded = as_codes(self.frame)
        self.searches = {f"winze, {model}": self.ours(model) for model in JUDGES}
        for peer in discovery_peers.PEERS:
            try:
                self.searches[peer] = self.theirs(peer)
            except Skip as reason:
                print(f"    ({peer} on {name}: {reason})", flush=True)

    def ours(self, model: str) -> Search:
        task = "classification" if self.classes else "regression"
        finder = winze.FeatureDiscoverer(task=task, for_model=model, n_jobs=1)
        start = time.process_time()
        finder.fit(self.frame[: self.rows], self.y[: self.rows])
        seconds = time.process_time() - start
        return Search(seconds, finder.transform(self.frame).iloc[:, self.frame.shape[1] :].to_numpy(float), [])

    def theirs(self, peer: str) -> Search:
        table = (self.values, self.coded, self.y[: self.rows], self.classes)
        return Search(*call_in(python_of(peer), discovery_peers.search, peer, *table, seconds=PEER_SECONDS[peer]))

    def loss(self, model: str, search: Search, count: int | None = None) -> float:
        new = search.new[:, :count]
        values = np.c_[self.values, np.where(np.isfinite(new), new, np.nan)]
        coded = self.coded + [self.values.shape[1] + j for j in search.coded if j < new.shape[1]]
        warnings.simplefilter("ignore")  # in a worker too
        return JUDGES[model](Split.at(self.rows, values, self.y, self.classes), coded)

    def judged(self) -> dict[str, Timing]:
        raw = {model: self.loss(model, self.searches["winze, trees"], 0) for model in JUDGES}
        timings = {}
        for name, search in self.searches.items():
            counts = (10, 30) if name == "openfe" else (None,)  # it leaves the count to the user, so it gets the better
            models = [model for model in JUDGES if not name.startswith("winze") or name.endswith(model)]
            losses = {model: min(self.loss(model, search, count) for count in counts) for model in models}
            quality = {f"lift for {model}": 100 * (1 - loss / raw[model]) for model, loss in losses.items()}
            if name == "winze, linear":
                quality["loss over plain LightGBM's"] = losses["linear"] / raw["trees"]
            timings[name] = Timing(search.seconds, 1, {"columns": search.new.shape[1], **quality})
        return timings


@case("lift", full=True)
def _(bench: Bench) -> None:
    contests = {name: Contest(name, real(bench, name, TRAINING_ROWS)) for name in manifest(bench)}
    print("    (the searches are timed; judging their columns)", flush=True)
    tables = joblib.Parallel(bench.threads)(joblib.delayed(contest.judged)() for contest in contests.values())
    for name, timings in zip(contests, tables, strict=True):
        bench.record(name, timings, rivals=["openfe"])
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
