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
    "Divergence": "_ranking",
    "LassoPath": "_ranking",
    "Ranking": "_ranking",
    "divergence": "_ranking",
    "lasso_path": "_ranking",
    "rank_features": "_ranking",
    "score_features": "_ranking",
    "FeatureSelector": "_selection",
    # models
    "DecisionListClassifier": "_trees",
    "DecisionTreeClassifier": "_trees",
    "DecisionTreeRegressor": "_trees",
    "AdaBoostClassifier": "_ensembles",
    "BaggingClassifier": "_ensembles",
    "BaggingRegressor": "_ensembles",
    "GradientBoostingClassifier": "_ensembles",
    "GradientBoostingRegressor": "_ensembles",
    "RandomForestClassifier": "_ensembles",
    "RandomForestRegressor": "_ensembles",
    "LinearClassifier": "_linear",
    "LinearRegressor": "_linear",
    "NearestPrototypeClassifier": "_linear",
    "load": "_load",
    # explaining
    "impurity_importance": "_explain",
    "lime": "_explain",
    "permutation_importance": "_explain",
    "row_values": "_explain",
    "shap_values": "_explain",
}

if TYPE_CHECKING:
    from ._discovery import FeatureDiscoverer as FeatureDiscoverer
    from ._discovery import LeakWarning as LeakWarning
    from ._ensembles import AdaBoostClassifier as AdaBoostClassifier
    from ._ensembles import BaggingClassifier as BaggingClassifier
    from ._ensembles import BaggingRegressor as BaggingRegressor
    from ._ensembles import GradientBoostingClassifier as GradientBoostingClassifier
    from ._ensembles import GradientBoostingRegressor as GradientBoostingRegressor
    from ._ensembles import RandomForestClassifier as RandomForestClassifier
    from ._ensembles import RandomForestRegressor as RandomForestRegressor
    from ._explain import impurity_importance as impurity_importance
    from ._explain import lime as lime
    from ._explain import permutation_importance as permutation_importance
    from ._explain import row_values as row_values
    from ._explain import shap_values as shap_values
    from ._linear import LinearClassifier as LinearClassifier
    from ._linear import LinearRegressor as LinearRegressor
    from ._linear import NearestPrototypeClassifier as NearestPrototypeClassifier
    from ._load import load as load
    from ._ranking import Divergence as Divergence
    from ._ranking import LassoPath as LassoPath
    from ._ranking import Ranking as Ranking
    from ._ranking import divergence as divergence
    from ._ranking import lasso_path as lasso_path
    from ._ranking import rank_features as rank_features
    from ._ranking import score_features as score_features
    from ._selection import FeatureSelector as FeatureSelector
    from ._trees import DecisionListClassifier as DecisionListClassifier
    from ._trees import DecisionTreeClassifier as DecisionTreeClassifier
    from ._trees import DecisionTreeRegressor as DecisionTreeRegressor
else:
    __all__ = ["__version__", *_MODULE_OF]

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'winze' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
        return value

    def __dir__() -> list[str]:
        return __all__
