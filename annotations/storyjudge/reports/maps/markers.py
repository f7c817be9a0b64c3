"""Markers as the map's script takes them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from storyjudge.reports.maps.points import Marker
from storyjudge_resources import FOLDER


def script_json(data: object) -> str:
    """With no < in it, the data cannot end its script."""
    return orjson.dumps(data).decode().replace("<", "\\u003c")


def markers_json(markers: Sequence[Marker], texts: Sequence[Mapping[str, str]] = ()) -> str:
    styles = orjson.loads((FOLDER / "map/styles.json").read_bytes())
    types = [
        {"name": name, "count": count}
        | next(style for style in styles if re.search(rf"(?<![a-z])(?:{style['types']})", name.lower()))
        for name, count in Counter(marker.type for marker in markers).most_common()
    ]
    return script_json(
        {"markers": list(map(tuple, markers)), "texts": texts, "types": types, "bounds": _bounds(markers)}
    )


def _bounds(markers: Sequence[Marker]) -> Any:
    """Where nearly all the points are, so that a few strays do not shrink the rest."""
    trim = 0.02 if len(markers) > 50 else 0
    points = [marker.lat for marker in markers], [marker.lon for marker in markers]
    return np.quantile(points, [trim, 1 - trim], axis=1).tolist() if markers else None
