"""What the explaining functions return."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._frames import to_array
from ._reports import LaterText, Reportable


class Explanation(Reportable):
    """Prints as the command's text, and shows its report in a notebook.

    Attributes
    ----------
    by_formula : the same kind of result, or None
        For a model that holds features: in terms of the raw columns and the formulas, as its learner saw them.
    notes : list of str
    """

    def __init__(self, engine: _core.Explanation, view: int = 0) -> None:
        self._text, self._html = LaterText(engine.text), LaterText(engine.page)
        self.notes: list[str] = engine.notes
        self._read(engine.fields(view))
        self.by_formula: Any = type(self)(engine, view + 1) if view + 1 < engine.views else None

    def __repr__(self) -> str:
        return str(self._text).rstrip()

    def _read(self, fields: dict[str, Any]) -> None:
        raise NotImplementedError


class ImpurityImportance(Explanation):
    """`importances` has a value for each of `feature_names`; `measure` says what they are."""

    def _read(self, fields: dict[str, Any]) -> None:
        self.feature_names: list[str] = fields["names"]
        self.measure: str = fields["measure"]
        self.importances: NDArray[np.float64] = fields["values"]


class PermutationImportance(Explanation):
    """`importances`, `importances_mean` and `importances_std` are as in scikit-learn, for each of `feature_names`.

    Groups come first, then the other columns in their order. `low` and `high` bound the 95% interval of the mean.
    """

    def _read(self, fields: dict[str, Any]) -> None:
        self.feature_names: list[str] = fields["names"]
        self.measure: str = fields["measure"]
        self.importances: NDArray[np.float64] = fields["repeats"]
        self.importances_mean: NDArray[np.float64] = fields["values"]
        self.importances_std: NDArray[np.float64] = self.importances.std(axis=1)
        self.low: NDArray[np.float64] = fields["low"]
        self.high: NDArray[np.float64] = fields["high"]


class ShapValues(Explanation):
    """`values` is (rows, columns) and `base_values` is (rows,), each with a last axis where there are several scores.

    Summed over the columns and added to `base_values`, they give the raw prediction: a booster's log odds, or a tree's
    or forest's probabilities.
    """

    def _read(self, fields: dict[str, Any]) -> None:
        values, base = fields["values"], fields["base"]
        scores = () if len(base) == 1 else base.shape
        self.feature_names: list[str] = fields["names"]
        self.output_names: list[str] | None = fields["classes"] if scores else None
        self.values: NDArray[np.float64] = values.reshape(len(values), len(self.feature_names), *scores)
        self.base_values: NDArray[np.float64] = np.full((len(values), *scores), base)
        self._inputs: _core.Table = fields["inputs"]

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"data": self.data, "_codes": self._codes}
        return {name: value for name, value in state.items() if name != "_inputs"}

    @cached_property
    def data(self) -> NDArray[Any]:
        """The rows that were explained."""
        return to_array(self._inputs)

    @cached_property
    def _codes(self) -> NDArray[np.float64]:
        return self._inputs.values()

    def to_shap(self) -> Any:
        """A `shap.Explanation`, for that package's plots."""
        import shap

        return shap.Explanation(
            self.values,
            base_values=self.base_values,
            data=self._codes,
            display_data=self.data if self.data.dtype == object else None,
            feature_names=self.feature_names,
            output_names=self.output_names,
        )


class LimeExplanations(Explanation):
    """A sparse linear surrogate for each row.

    Attributes
    ----------
    weights : array of shape (rows, parts)
        For each of `feature_names`; zero where the surrogate leaves a part out.
    score : array
        The surrogate's weighted R^2 on each row's neighbours.
    prediction, local_prediction, intercept : array
        The model's output, the surrogate's, and the surrogate's intercept.
    labels : list of str, or None
        The class whose probability each row explains.
    """

    def _read(self, fields: dict[str, Any]) -> None:
        outputs, self.prediction, self.intercept, self.local_prediction, self.score = fields["figures"]
        classes = fields["classes"]
        self.feature_names: list[str] = fields["names"]
        self.weights: NDArray[np.float64] = fields["weights"]
        self.labels: list[str] | None = [classes[int(k)] for k in outputs] if classes else None
        self._terms: list[list[tuple[str, float]]] = fields["terms"]

    def as_list(self, row: int = 0) -> list[tuple[str, float]]:
        """The description and weight of each term of one explained row, the largest effect first."""
        if not -len(self._terms) <= row < len(self._terms):
            raise IndexError(f"there is no row {row}: {len(self._terms)} were explained, counted from 0")
        return list(self._terms[row])


class RowValues(Explanation):
    """`values` has one for each row, NaN where there is none; `mislabelled` numbers the suspects, worst first."""

    def _read(self, fields: dict[str, Any]) -> None:
        self.values: NDArray[np.float64] = fields["values"]
        self.mislabelled: NDArray[np.intp] = fields["suspects"].astype(np.intp)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype) if copy else np.asarray(self.values, dtype=dtype)
