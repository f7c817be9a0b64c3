"""Reads the outlines in a TopoJSON file."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from storyjudge_engine.learning.arrays import Floats


def outlines(path: Path, layer: str) -> Iterator[tuple[str, list[Floats]]]:
    """Each shape's id, and the outer ring of each of its polygons as rows of longitude and latitude."""
    topology = json.loads(path.read_bytes())
    transform = topology["transform"]
    arcs = [np.cumsum(arc, axis=0) * transform["scale"] + transform["translate"] for arc in topology["arcs"]]
    for shape in topology["objects"][layer]["geometries"]:
        polygons = shape["arcs"] if shape["type"] == "MultiPolygon" else [shape["arcs"]]
        rings = [np.concatenate([arcs[at] if at >= 0 else arcs[~at][::-1] for at in outer]) for outer, *_ in polygons]
        yield shape.get("id", ""), rings
