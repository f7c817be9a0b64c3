"""Points as GeoJSON, KML, GeoRSS or a page."""

import html
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

import orjson

from storyjudge.formats.files import write_text, write_xml
from storyjudge.reports.maps.points import Point
from storyjudge.store.database import now
from storyjudge_engine.progress import silent
from storyjudge_engine.records import Candidate


def _child(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes)
    child.text = text
    return child


def _geojson(points: Sequence[Point], candidates: Sequence[Candidate]) -> str:
    features = [
        {
            "type": "Feature",
            "id": point.id,
            "geometry": {"type": "Point", "coordinates": [point.marker.lon, point.marker.lat]},
            "properties": {
                "title": point.title,
                "coverage": point.marker.coverage,
                "article_ids": found.article_ids,
                **found.fields,
            },
        }
        for point in points
        for found in [candidates[point.marker.position]]
    ]
    return orjson.dumps({"type": "FeatureCollection", "features": features}).decode()


def _kml(points: Sequence[Point]) -> Element:
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = _child(root, "Document")
    # Viewers read a balloon as HTML, and by default put the name into it. Ours shows only escaped text.
    _child(_child(_child(document, "Style", id="text"), "BalloonStyle"), "text", "$[description]")
    for point in points:
        mark = _child(document, "Placemark")
        _child(mark, "name", point.title)
        _child(mark, "description", html.escape(f"{point.title}\n{point.summary}").replace("\n", "<br>"))
        if point.day:
            _child(_child(mark, "TimeStamp"), "when", point.day)
        _child(mark, "styleUrl", "#text")
        _child(_child(mark, "Point"), "coordinates", f"{point.marker.lon},{point.marker.lat}")
    return root


def _georss(points: Sequence[Point], name: str) -> Element:
    """Atom, because unlike RSS it can say that a title is plain text."""
    feed = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", "xmlns:georss": "http://www.georss.org/georss"})
    _child(feed, "title", name, type="text")
    _child(feed, "id", f"urn:storyjudge:{name.encode().hex()}")
    _child(feed, "updated", now())
    _child(_child(feed, "author"), "name", "Storyjudge")
    for point in points:
        entry = _child(feed, "entry")
        _child(entry, "title", point.title, type="text")
        _child(entry, "id", f"urn:storyjudge:{point.id}")
        _child(entry, "updated", f"{point.day}T00:00:00Z" if point.day else now())
        _child(entry, "content", point.summary, type="text")
        _child(entry, "category", term=point.marker.type)
        if point.url:
            _child(entry, "link", href=point.url)
        _child(entry, "georss:point", f"{point.marker.lat} {point.marker.lon}")
    return feed


def write_map(path: Path, name: str, points: Sequence[Point], candidates: Sequence[Candidate]) -> int:
    match path.suffix.lower():
        case ".geojson":
            write_text(path, _geojson(points, candidates))
        case ".kml":
            write_xml(path, _kml(points))
        case ".html":
            from storyjudge.reports.maps.page import map_page

            write_text(path, map_page(points, silent))
        case _:
            write_xml(path, _georss(points, name))
    return len(points)
