"""Markers as the map's script takes them."""

import re
from collections.abc import Mapping, Sequence

import orjson

from storyjudge.reports.maps.points import Marker
from storyjudge_resources import FOLDER


def script_json(data: object) -> str:
    """With no < in it, the data cannot end its script."""
    return orjson.dumps(data).decode().replace("<", "\\u003c")


def markers_json(markers: Sequence[Marker], texts: Sequence[Mapping[str, str]] = ()) -> str:
    styles = orjson.loads((FOLDER / "map/styles.json").read_bytes())
    by_type = {
        name: next(style for style in styles if re.search(rf"(?<![a-z])(?:{style['types']})", name.lower()))
        for name in {marker.type for marker in markers}
    }
    return script_json({"markers": list(map(tuple, markers)), "texts": texts, "styles": sorted(by_type.items())})
