"""Decision lists beside wittgenstein's RIPPER."""

import warnings
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits

import winze
from harness import Bench, case, main
from tables import Split, generated, real


def compare_lists(bench: Bench, label: str, data: Split) -> None:
    import wittgenstein

    # RIPPER covers the rarer class, and takes categories as objects.
    data = data.framed().changed(lambda X: X.astype(dict.fromkeys(X.select_dtypes("category"), object)))
    rarer = int(np.bincount(data.y).argmin())

    def ripper() -> Any:
        model = wittgenstein.RIPPER(random_state=0)
        model.fit(data.X, (data.y == rarer).astype(int), pos_class=1)
        return model

    def quality(model: Any) -> dict[str, float]:
        predicted = model.predict(data.X_test.reset_index(drop=True))
        if hasattr(model, "rules_"):
            return {"accuracy": np.mean(predicted == data.y_test), "rules": len(model.rules_) - 1}
        return {"accuracy": np.mean(predicted == (data.y_test == rarer)), "rules": len(model.ruleset_.rules)}

    ours = winze.DecisionListClassifier(n_jobs=bench.threads)
    bench.compare(label, winze=lambda: ours.fit(data.X, data.y), wittgenstein=ripper, quality=quality)


@case("list_small")
def _(bench: Bench) -> None:
    compare_lists(bench, "breast cancer", Split.at(400, *load_breast_cancer(return_X_y=True), 2))


@case("list_generated")
def _(bench: Bench) -> None:
    compare_lists(bench, "10k rows", generated(10_000, tested=4_000))
    compare_lists(bench, "3k rows, categories and gaps", generated(3_000, mixed=True, tested=4_000))


@case("list_real", full=True)
def _(bench: Bench) -> None:
    for name in ("adult", "magic", "telco_churn", "credit_default"):
        compare_lists(bench, name, real(bench, name))


def time_list(bench: Bench, label: str, data: Split) -> None:
    bench.compare(
        label,
        winze=lambda: winze.DecisionListClassifier(n_jobs=bench.threads).fit(data.X, data.y),
        quality=lambda model: {"accuracy": model.score(data.X_test, data.y_test), "rules": len(model.rules_) - 1},
    )


@case("list_alone", full=True)
def _(bench: Bench) -> None:
    """RIPPER has two classes only, and is too slow for a million rows."""
    time_list(bench, "10 classes", Split.at(1200, *load_digits(return_X_y=True), 10))
    time_list(bench, "1M rows", generated(1_000_000))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
