"""Recipes and models as SQL and C."""

from collections.abc import Sequence

from . import _core
from ._tables import column_name


class Exportable:
    """An estimator whose recipe or model can be written as code. An argument left at None takes its default."""

    def to_sql(
        self,
        table: str | None = None,
        dialect: str | None = None,
        *,
        schema: str | None = None,
        keep: Sequence[str] | None = None,
    ) -> str:
        """One query on `table` ("data"), for the `dialect` "duckdb" (the default), "sqlite" or "postgresql".

        It gives the columns to `keep`, then a recipe's features, or a model's "prediction" and "probability_LABEL" for
        each class. By default a recipe keeps the columns seen in `fit`, and a model keeps none.
        """
        kept = None if keep is None else [column_name(label) for label in ([keep] if isinstance(keep, str) else keep)]
        return _core.to_sql(self._exported(), _given(table=table, dialect=dialect, schema=schema, keep=kept))

    def to_c(self, prefix: str | None = None) -> str:
        """One C99 file with the function `winze_transform` or `winze_predict`; `prefix` replaces "winze"."""
        return _core.to_c(self._exported(), _given(prefix=prefix))

    def _exported(self) -> _core.Recipe | _core.Model:
        raise NotImplementedError


def _given(**settings: object) -> dict[str, object]:
    return {name: value for name, value in settings.items() if value is not None}
