"""Find the dependencies hidden between a table's columns; train, select and explain."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._core import version as __version__

# Modules load at first use, since scikit-learn alone takes a second to import.
_MODULE_OF: dict[str, str] = {
    # discovery
    "FeatureDiscoverer": "_discovery",
    "LeakWarning": "_discovery",
    # ranking
    # models
    # explaining
}

if TYPE_CHECKING:
    # discovery
    from ._discovery import FeatureDiscoverer as FeatureDiscoverer
    from ._discovery import LeakWarning as LeakWarning
    # ranking
    # models
    # explaining
    pass
else:
    __all__ = ["__version__", *_MODULE_OF]

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'winze' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
        return value

    def __dir__() -> list[str]:
        return __all__
