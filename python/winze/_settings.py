"""Keyword parameters as the engine's settings."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from ._columns import label_text

RandomState: TypeAlias = int | np.random.RandomState | np.random.Generator | None


def settings_from(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Plain values for the engine, which checks their names and ranges."""
    return {name: _seed(value) if name == "random_state" else _plain(name, value) for name, value in parameters.items()}


def _seed(random_state: RandomState) -> Any:
    """As in scikit-learn, None draws from NumPy's global generator."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int((random_state or np.random).randint(2**31 - 1))
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31 - 1))
    return _plain("random_state", random_state)


def _plain(name: str, value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | str | float):
        return value
    if isinstance(value, Integral) and abs(int(value)) < 2**63:
        return int(value)
    if isinstance(value, Real):
        return float(value)
    if isinstance(value, Mapping):
        if all(isinstance(weight, Real) for weight in value.values()):
            return {label_text(label): float(weight) for label, weight in value.items()}
    elif isinstance(value, Iterable):
        items = list(value)
        if all(isinstance(item, str) for item in items):
            return [str(item) for item in items]
    raise ValueError(f"{name} cannot be {value!r}")
