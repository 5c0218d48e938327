"""What discovery found, as plain values."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Evidence:
    """How a model did with and without features, on rows that took no part in finding them.

    `gain` is the share of `loss_before` that they removed, and `low` to `high` is its 95% interval.
    """

    loss: str
    model: str
    method: str
    rows: int
    loss_before: float
    loss_after: float
    gain: float
    low: float
    high: float


@dataclass(frozen=True)
class Feature:
    """A new column. `gain` is its part of the whole gain; a typed formula also has `evidence` of its own."""

    name: str
    formula: str
    columns: list[str]
    family: str
    gain: float
    evidence: Evidence | None

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Dependency:
    """A relation among the columns. `fit` is its R^2, of logarithms for a power law."""

    left: str
    right: str
    columns: list[str]
    fit: float
    differs_by_target: bool

    def __str__(self) -> str:
        return f"{self.left} = {self.right}"


def evidence_from(fields: dict[str, Any] | None) -> Evidence | None:
    return None if fields is None else Evidence(**fields)


def feature_from(fields: dict[str, Any]) -> Feature:
    return Feature(**{**fields, "evidence": evidence_from(fields["evidence"])})
