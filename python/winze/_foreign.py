"""Any Python model, or function of the rows, as a model of the engine."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._columns import label_text
from ._core import Dataset, Table
from ._frames import to_frame

# What a bare function returns for this many rows tells whether it gives labels, probabilities or values.
_PROBED_ROWS = 1000


@dataclass
class Foreign:
    """Calls the user's model with the kind of container that `like` is, and checks what comes back."""

    function: Callable[[Any], Any]
    like: Any
    classes: list[str]  # none in regression
    gives_labels: bool = False
    gives_probabilities: bool = False

    def as_model(self, tables: list[Table], target: str = "y") -> _core.Trained:
        return _core.python_model(tables, target, self.classes, self._predict)

    def output(self, table: Table) -> NDArray[Any]:
        rows = to_frame(table, self.like)
        if isinstance(self.like, np.ndarray) and self.like.dtype == np.float32:
            rows = rows.astype(np.float32)
        output = np.asarray(self.function(rows))
        if output.ndim not in (1, 2) or len(output) != table.rows or output.size == 0:
            raise ValueError(
                f"the model must return a value or a row of values for each of {table.rows} rows; "
                f"it returned shape {output.shape}"
            )
        return output[:, 0] if output.shape[1:] == (1,) else output

    def _predict(self, table: Table) -> NDArray[np.float64]:
        output = self.output(table)
        values = self._votes(output) if self.gives_labels and output.ndim == 1 else _as_numbers(output)
        if values.ndim == 1:
            values = np.column_stack([1 - values, values]) if len(self.classes) == 2 else values[:, np.newaxis]
        if values.shape[1] != max(len(self.classes), 1):
            wanted = f"one for each of {len(self.classes)} classes" if self.classes else "one"
            raise ValueError(f"the model returned {values.shape[1]} values for a row; it must return {wanted}")
        if self.gives_probabilities and (values.min() < -1e-6 or values.max() > 1 + 1e-6):
            raise ValueError("the model must return probabilities, from 0 to 1, to be scored against classes")
        return np.ascontiguousarray(values)

    def _votes(self, labels: NDArray[Any]) -> NDArray[np.float64]:
        index_of = {text: k for k, text in enumerate(self.classes)}
        listed = labels.tolist()
        place = {label: index_of.get(label_text(label), -1) for label in set(listed)}
        for label, k in place.items():
            if k < 0:
                raise ValueError(f"the model returned {label!r}, which is not one of the classes {self.classes}")
        votes = np.zeros((len(listed), len(self.classes)))
        votes[np.arange(len(listed)), [place[label] for label in listed]] = 1
        return votes


def _as_numbers(output: NDArray[Any]) -> NDArray[np.float64]:
    try:
        values = output.astype(np.float64, copy=False)
    except (TypeError, ValueError):
        raise ValueError(f"the model must return numbers; it returned values such as {output.flat[0]!r}") from None
    if not np.isfinite(values).all():
        raise ValueError("the model returned NaN or an infinite value")
    return values


def declared(model: Any, like: Any) -> Foreign | None:
    """An estimator that says whether it predicts classes; None for anything else."""
    if isinstance(model, type):
        raise TypeError(f"model must be a fitted model or a function, not the class {model.__name__}")
    if hasattr(model, "classes_") and hasattr(model, "predict"):
        classes = [label_text(label) for label in np.asarray(model.classes_).tolist()]
        if hasattr(model, "predict_proba"):
            return Foreign(model.predict_proba, like, classes, gives_probabilities=True)
        return Foreign(model.predict, like, classes, gives_labels=True)
    if hasattr(model, "get_params") and hasattr(model, "__sklearn_tags__"):
        from sklearn.base import is_regressor

        if is_regressor(model):
            return Foreign(model.predict, like, [])
    return None


def probed(model: Any, like: Any, table: Table, data: Dataset | None = None) -> Foreign:
    """A function or an object that predicts, judged by what it returns and by the target in `data`, if any."""
    function = getattr(model, "predict_proba", None) or getattr(model, "predict", model)
    if not callable(function):
        raise TypeError(f"model must be a function or have a predict method; got {type(model).__name__}")
    foreign = Foreign(function, like, [])
    step = -(-table.rows // _PROBED_ROWS)
    output = foreign.output(_core.take_rows(table, list(range(0, table.rows, step))))
    if data is None:
        foreign.gives_labels = output.dtype.kind in "USO" and all(
            isinstance(label, str | bytes) for label in output.flat
        )
        if foreign.gives_labels:
            foreign.classes = sorted(set(map(label_text, foreign.output(table).ravel().tolist())))
        elif output.ndim == 2:
            foreign.classes = [str(k) for k in range(output.shape[1])]
    elif data.target.is_classification:
        classes = data.target.classes
        texts = set(map(label_text, output.ravel().tolist()))
        foreign.gives_labels = output.ndim == 1 and (
            output.dtype.kind in "USOb" or (output.dtype.kind in "iu" and texts <= set(classes))
        )
        is_share = not foreign.gives_labels and len(classes) == 2 and bool(np.all((output >= 0) & (output <= 1)))
        foreign.gives_probabilities = output.ndim == 2 or is_share
        if foreign.gives_labels or foreign.gives_probabilities:
            foreign.classes = classes
    return foreign


def refitter(
    model: Any, like: Any, data: Dataset, labels: NDArray[Any] | None
) -> Callable[[Dataset, int], _core.Trained]:
    """Fits a copy of a scikit-learn estimator on a bag of `data`. `labels` are its classes as the user has them."""
    from sklearn.base import clone

    def fit(bag: Dataset, seed: int) -> _core.Trained:
        copy = clone(model)
        unseeded = [
            name for name, value in copy.get_params().items() if name.endswith("random_state") and value is None
        ]
        copy.set_params(**dict.fromkeys(unseeded, seed))
        y = bag.y() if labels is None else labels[bag.y().astype(np.intp)]
        weights = bag.weights()
        copy.fit(to_frame(bag.table, like), y, **({"sample_weight": weights} if len(weights) else {}))
        foreign = declared(copy, like) or Foreign(copy.predict, like, [])
        if foreign.gives_probabilities:  # a rare class may be absent from the bag
            places = [data.target.classes.index(text) for text in foreign.classes]
            foreign.function = lambda rows: _widened(copy.predict_proba(rows), places, len(data.target.classes))
        foreign.classes = data.target.classes
        return foreign.as_model([data.table])

    return fit


def _widened(probabilities: NDArray[Any], places: list[int], width: int) -> NDArray[np.float64]:
    wide = np.zeros((len(probabilities), width))
    wide[:, places] = probabilities
    return wide
