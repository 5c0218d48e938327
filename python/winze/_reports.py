"""HTML reports, as files and in notebooks."""

import os
from collections.abc import Callable
from typing import Any

from . import _core
from ._estimator import Estimator

Path = str | os.PathLike[str]


class Report(str):
    """One self-contained HTML page. A notebook shows it."""

    def _repr_html_(self) -> str:
        return _core.embedded_page(str(self))


class LaterText:
    """Text that the engine makes only when it is asked for. It pickles as the text."""

    def __init__(self, make: Callable[..., str], *arguments: Any) -> None:
        self._make, self._arguments = make, arguments

    def __str__(self) -> str:
        return self._make(*self._arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return LaterText, (str, str(self))


def publish(page: str, path: Path | None) -> Report:
    if path is not None:
        _core.save_text(os.fspath(path), page)
    return Report(page)


class Reportable:
    _html: LaterText

    def report(self, path: Path | None = None) -> Report:
        """The HTML report, which is also written to `path` if that is given."""
        return publish(self._page(), path)

    def _repr_html_(self) -> str:
        return _core.embedded_page(self._page())

    def _page(self) -> str:
        return str(self._html)


class ReportableEstimator(Reportable, Estimator):
    """A notebook shows scikit-learn's diagram until the estimator is fitted."""

    def _page(self) -> str:
        self._check_fitted()
        return super()._page()

    def _repr_html_(self) -> str:
        if self.__sklearn_is_fitted__():
            return super()._repr_html_()
        from sklearn.utils import estimator_html_repr

        return str(estimator_html_repr(self))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}
