"""Writes two tables into a folder and runs winze on them: python examples/demo.py FOLDER"""

import csv
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer


def write_table(path: Path, columns: dict[str, np.ndarray]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])


def processors(rows: int = 2000) -> dict[str, np.ndarray]:
    """Both makers cover the same speeds and nearly the same powers. One draws 4% more power at any given speed."""
    random = np.random.default_rng(0)
    is_borealis = random.random(rows) < 0.5
    speed = np.exp(random.uniform(np.log(400), np.log(5200), rows))
    watts_per_mhz = np.where(is_borealis, 0.0260, 0.0250) * (1 + 0.01 * random.normal(size=rows))
    return {
        "speed_mhz": speed.round(),
        "power_w": (speed * watts_per_mhz).round(2),
        "cores": random.choice([2, 4, 6, 8, 12, 16], rows),
        "cache_mb": random.choice([4, 8, 16, 32, 64], rows),
        "price": random.lognormal(5.3, 0.5, rows).round(2),
        "maker": np.where(is_borealis, "Borealis", "Aurum"),
    }


def breast_cancer() -> dict[str, np.ndarray]:
    data = load_breast_cancer()
    return {**dict(zip(data.feature_names, data.data.T, strict=True)), "diagnosis": data.target_names[data.target]}


def main(folder: Path) -> None:
    def tell(text: str) -> None:
        print(f"\n# {text}", flush=True)

    def run(command: str) -> None:
        print(f"$ {command}", flush=True)
        subprocess.run(shlex.split(command), cwd=folder, check=True)

    folder.mkdir(parents=True, exist_ok=True)
    write_table(folder / "processors.csv", processors())
    write_table(folder / "breast_cancer.csv", breast_cancer())

    tell("Processors from two makers. No column tells them apart; how power relates to speed does.")
    run("winze discover processors.csv --target maker -o processors.json --report processors.html")
    tell("Real measurements of tumours. Features are kept only if they help on rows that the search never saw.")
    run("winze discover breast_cancer.csv --target diagnosis -o breast_cancer.json")
    tell("Over the features found, a hyperplane separates the makers.")
    run("winze train processors.csv --target maker --learner linear --features processors.json -o plane.json --quiet")
    run("winze show plane.json")
    tell(f"The tables, recipes, model and report (processors.html) are in {folder}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
