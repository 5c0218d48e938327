"""HTML reports, as files and in notebooks."""

import os
from typing import Any

from . import _core

Path = str | os.PathLike[str]


class Report(str):
    """One self-contained HTML page. A notebook shows it."""

    def _repr_html_(self) -> str:
        return _core.embedded_page(str(self))


def publish(page: str, path: Path | None) -> Report:
    if path is not None:
        _core.save_text(os.fspath(path), page)
    return Report(page)


class Reportable:
    def report(self, path: Path | None = None) -> Report:
        """The HTML report, which is also written to `path` if that is given."""
        return publish(self._page(), path)

    def _repr_html_(self) -> str:
        return _core.embedded_page(self._page())

    def _page(self) -> str:
        raise NotImplementedError


class ReportableEstimator(Reportable):
    """Must come before scikit-learn's base class, whose diagram a notebook still shows until the estimator is fitted."""

    def _repr_html_(self) -> str:
        estimator: Any = self
        if estimator.__sklearn_is_fitted__():
            return super()._repr_html_()
        from sklearn.utils import estimator_html_repr

        return str(estimator_html_repr(self))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}
