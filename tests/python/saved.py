"""What a model or a recipe writes when it is saved."""

import json
import tempfile
from pathlib import Path


def saved_bytes(estimator):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "saved.json")
        estimator.save(path)
        return path.read_bytes()


def saved_parameters(model):
    return json.loads(saved_bytes(model))["model"]["parameters"]
