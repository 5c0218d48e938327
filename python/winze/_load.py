"""Saved files as fitted estimators."""

import os
from typing import Any

from . import _core, _ensembles, _linear, _trees
from ._models import ModelEstimator

_MEMBER = "estimator__"
_CLASSES: dict[tuple[str, bool], type[ModelEstimator]] = {
    (kind._learner, kind._task == "classification"): kind
    for module in (_trees, _ensembles, _linear)
    for kind in vars(module).values()
    if hasattr(kind, "_learner") and hasattr(kind, "_task")
}


def load(path: str | os.PathLike[str]) -> Any:
    """The fitted estimator in a file saved from Python, C++ or the command; a recipe gives a FeatureDiscoverer."""
    saved = _core.load(os.fspath(path))
    if isinstance(saved, _core.Trained):
        kind, parameters = _described(saved.plan.learner, saved.plan.settings, saved.model.target.is_classification)
        return kind._from_trained(saved, parameters)
    from . import FeatureDiscoverer

    return FeatureDiscoverer._from_recipe(saved)


def _described(
    learner: str, settings: dict[str, Any], classification: bool
) -> tuple[type[ModelEstimator], dict[str, Any]]:
    kind = _CLASSES[learner, classification]
    parameters = {name: settings[name] for name in kind._get_param_names() if name in settings}
    member = {name.removeprefix(_MEMBER): value for name, value in settings.items() if name.startswith(_MEMBER)}
    if member or "estimator" in parameters:
        member_kind, member_parameters = _described(parameters.get("estimator", "tree"), member, classification)
        parameters["estimator"] = member_kind(**member_parameters)
    return kind, parameters
