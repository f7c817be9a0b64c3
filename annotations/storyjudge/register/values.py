"""Checking the values that a person gives for an event."""

from storyjudge.kinds.base import Kind
from storyjudge.model.fields import POINT, Place, Record, Value, has_point, is_blank, value_key
from storyjudge.model.labels import label_key
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError

_SEARCHED = 30
_PRECISIONS = {"town": "town", "country": "country"}  # Any other level of the gazetteer is a region.
_FAR_LARGER = 10  # Of several places with one name, one with so many times the people is the one that is meant.


def checked_values(kind: Kind, given: Record, current: Record) -> dict[str, Value]:
    """Parsed. A new place that is given as text gets its point from the gazetteer, and never keeps the old one."""
    fields = {field.name: field for field in kind.editable_fields}
    if unknown := [name for name in given if name not in fields]:
        raise StoryjudgeError(f"An event has no field {unknown[0]!r}. {choices(fields)}")
    try:
        values = {name: fields[name].parse(value) for name, value in given.items()}
    except ValueError as error:
        raise StoryjudgeError(f"That cannot be saved: {error}.") from None
    for name, value in list(values.items()):
        if fields[name].required and is_blank(value):
            raise StoryjudgeError(f"That cannot be saved: {name} is required.")
        if isinstance(fields[name], Place) and isinstance(given[name], str) and value and not has_point(value):
            values[name] = {**value, **_looked_up(value["name"])}
    if POINT[0].name in fields:
        values |= _with_point(values, current)
    return values


def _with_point(values: Record, current: Record) -> Record:
    """For the crisis form, whose place is a list of names beside `lat` and `lon`."""
    whole = {name: values.get(name, current.get(name)) for name in ("place", "lat", "lon")}
    if values.keys().isdisjoint(whole):
        return {}
    if (
        values.get("lat") is None
        and values.get("lon") is None
        and "place" in values
        and value_key(whole["place"]) != value_key(current.get("place"))
    ):
        place = _looked_up(", ".join(spellings[0] for spellings in whole["place"]))
        names = [[name] for name in place["name"].split(", ")] if place else whole["place"]
        return {"place": names, "lat": place.get("lat"), "lon": place.get("lon")}
    if (whole["lat"] is None) != (whole["lon"] is None):
        raise StoryjudgeError("That cannot be saved: give both lat and lon, or neither.")
    return whole


def _looked_up(text: str) -> Record:
    """Empty if the gazetteer does not know it."""
    from storyjudge_engine.places.gazetteer import open_gazetteer

    name = label_key(text.partition(",")[0])
    found = open_gazetteer().search(text, _SEARCHED) if name else []
    places = [place for place in found if label_key(place.names[0]) == name]
    if not places:
        return {}
    best = places[0]
    # A town and the province that is named after it are no rivals.
    rivals = [
        place
        for place in places[1:]
        if place.population * _FAR_LARGER > best.population and place.names[-2:] != best.names[-2:]
    ]
    if rivals and best.level != "country":
        listed = "; ".join(place.label for place in (best, *rivals[:4]))
        raise StoryjudgeError(f"Several places are called {text!r}. Say which: {listed}.")
    return {"name": best.label, "lat": best.lat, "lon": best.lon, "precision": _PRECISIONS.get(best.level, "region")}
