"""The one format of fitted weights: a safetensors file, whose header says how its arrays fit together."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from storyjudge_resources import FOLDER

WEIGHTS_FOLDER = FOLDER / "weights"


def weights_file(name: str) -> Path:
    return WEIGHTS_FOLDER / f"{name}.safetensors"


def save_weights(path: Path, model: object) -> None:
    """`model` is any nest of dataclasses, dicts and lists. Its arrays are stored as tensors, and the rest as JSON."""
    tensors: dict[str, Any] = {}

    def encode(value: Any) -> dict[str, Any]:
        if not isinstance(value, np.ndarray):
            return asdict(value)
        name = str(len(tensors))
        tensors[name] = np.ascontiguousarray(value)
        return {"tensor": name}

    layout = json.dumps(model, default=encode)
    path.write_bytes(save(tensors, {"layout": layout}))


def load_weights(path: Path) -> Any:
    """What was saved, with a dict of its fields in place of each dataclass."""
    with safe_open(path, "numpy") as file:

        def decode(node: dict[str, Any]) -> Any:
            return file.get_tensor(node["tensor"]) if node.keys() == {"tensor"} else node

        return json.loads(file.metadata()["layout"], object_hook=decode)
