"""The map as one HTML page that needs no network. The window shows the same page."""

import gzip
import re
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import folium
import numpy as np
import orjson
from branca.element import Element

from storyjudge.reports.maps.points import Point
from storyjudge_engine.places.gazetteer import shipped_gazetteer
from storyjudge_engine.progress import Progress
from storyjudge_resources import FOLDER

_TOWNS = 6000
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


class _Verbatim(Element):
    """folium runs the text of its own elements through Jinja, which would execute a {{ in a headline."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def render(self, **kwargs: Any) -> str:
        return self._text


def _packaged(package: str, name: str) -> str:
    return files(f"xstatic.pkg.{package}").joinpath("data", name).read_text(encoding="utf-8")


def _own(name: str) -> str:
    return (FOLDER / "map" / name).read_text(encoding="utf-8")


def _bounds(points: Sequence[Point]) -> Any:
    """Where nearly all the points are, so that a few strays do not shrink the rest."""
    trim = 0.02 if len(points) > 50 else 0
    return (
        np.quantile([(point.lat, point.lon) for point in points], [trim, 1 - trim], axis=0).tolist() if points else None
    )


def map_page(points: Sequence[Point], progress: Progress, *, dark: bool = False, embedded: bool = False) -> str:
    styles = orjson.loads(_own("styles.json"))
    data = {
        "points": points,
        "types": {
            name: {"count": count}
            | next(style for style in styles if re.search(rf"(?<![a-z])(?:{style['types']})", name.lower()))
            for name, count in Counter(point.type for point in points).most_common()
        },
        "towns": [
            (town.names[0], round(town.lat, 2), round(town.lon, 2))
            for town in shipped_gazetteer(progress).largest_towns(_TOWNS)
        ],
        "bounds": _bounds(points),
        "dark": dark,
        "embedded": embedded,
    }
    world = folium.Map((20, 0), tiles=None, zoom_start=2, min_zoom=1, max_zoom=11, zoom_snap=0.25)
    world.default_js, world.default_css, world.glyphicons_css = [], [], ""  # Each would go online.
    page = folium.Figure(title="Storyjudge map")
    page.add_child(world)
    page.header.add_child(
        _Verbatim(
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
            f"<style>{_packaged('leaflet', 'leaflet.css')}\n{_own('map.css')}</style>"
            f"<script>{_packaged('leaflet', 'leaflet.js')}</script><script>{_own('map.js')}</script>"
        )
    )
    shapes = gzip.decompress((FOLDER / "map/shapes.json.gz").read_bytes()).decode()
    # With no < in it, the data cannot end its script.
    text = orjson.dumps(data).decode().replace("<", "\\u003c")
    page.script.add_child(
        _Verbatim(f"addEventListener('load', () => showPoints({world.get_name()}, {shapes}, {text}));")
    )
    return str(page.render())
