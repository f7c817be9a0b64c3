"""The map as one HTML page that needs no network. The window shows the same page."""

import gzip
from collections.abc import Sequence
from datetime import date
from importlib.resources import files
from typing import Any

import folium
import orjson
from branca.element import Element

from storyjudge.reports.maps.markers import markers_json, script_json
from storyjudge.reports.maps.points import Point
from storyjudge_engine.places.gazetteer import shipped_gazetteer
from storyjudge_engine.progress import Progress
from storyjudge_engine.text.dates import DAY, main_period
from storyjudge_resources import FOLDER

_TOWNS = 6000
_CURRENT_SHARE = 0.8
_SCRIPTS = ("badges.js", "clusters.js", "map.js")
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


def _period_of_news(points: Sequence[Point]) -> tuple[str, str] | None:
    """From a week before the first report, as a current event may be that old. Stray dates are left out."""
    dated = [point for point in points if point.day]
    if not dated:
        return None
    times = main_period(date.fromisoformat(point.published or point.day).toordinal() * DAY for point in dated)
    first, last = (
        date.fromordinal(max(1, int(time // DAY) + days)).isoformat() for time, days in zip(times, (-7, 0), strict=True)
    )
    days = [point.day for point in dated if first <= point.day <= last]
    if len(days) < _CURRENT_SHARE * len(dated):  # These are old cases, written up later.
        times = main_period(date.fromisoformat(point.day).toordinal() * DAY for point in dated)
        days = [date.fromordinal(int(time // DAY)).isoformat() for time in times]
    return min(days), max(days)


def map_page(points: Sequence[Point], progress: Progress, *, dark: bool = False, embedded: bool = False) -> str:
    texts = [{"title": one.title, "summary": one.summary, "day": one.day, "url": one.url} for one in points]
    data = {
        "points": orjson.Fragment(markers_json([point.marker for point in points], texts)),
        "period": _period_of_news(points),
        "towns": [
            (town.names[0], round(town.lat, 2), round(town.lon, 2))
            for town in shipped_gazetteer(progress).largest_towns(_TOWNS)
        ],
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
            f"<script>{_packaged('leaflet', 'leaflet.js')}</script><script>{''.join(map(_own, _SCRIPTS))}</script>"
        )
    )
    shapes = gzip.decompress((FOLDER / "map/shapes.json.gz").read_bytes()).decode()
    page.script.add_child(
        _Verbatim(f"addEventListener('load', () => startMap({world.get_name()}, {shapes}, {script_json(data)}));")
    )
    return str(page.render())
