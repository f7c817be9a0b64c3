"""One side's events as arrays, whatever their kind, so that hundreds of thousands can be compared."""

import math
import re
from array import array
from collections.abc import Iterable
from sys import intern
from typing import Any, NamedTuple

import numpy as np

from storyjudge.kinds.base import Kind
from storyjudge.kinds.reference.days import NO_DAY, day_text, possible_days
from storyjudge.kinds.reference.places import PRECISION_CODES, PRECISIONS, Locator, Whereabouts, unit_vectors
from storyjudge.model.choice_fields import NESTING
from storyjudge.model.event_form import EventForm
from storyjudge.model.fields import Record, Value, is_blank
from storyjudge.model.items import NamedPlace
from storyjudge.model.packed import Packed, pack
from storyjudge_engine.places.spelling import name_key
from storyjudge_engine.records import Candidate

_NOTE_CHARACTERS = 300
_NOWHERE = NamedPlace((), None, None)
_SITE = [
    *(("xyz", "f8", 3), ("lat", "f4"), ("level", "u1"), ("slack", "f4"), ("name", "i8"), ("only_named", "?")),
    *((division, "i4") for division in ("district", "region", "country", "territory")),
]
_EVENT = np.dtype([*_SITE, ("first", "i4"), ("last", "i4"), ("type", "i4"), ("killed", "f4")])


class Entry(NamedTuple):
    """An event as a list shows it."""

    id: str
    date: str
    place: str
    type: str
    notes: str
    values: Record  # Its other fields that are not empty.
    article_ids: list[str]


def whereabouts_of(kind: Kind, event: Candidate) -> Whereabouts:
    """With what a reference's own columns add."""
    place, details = kind.named_place(event) or _NOWHERE, event.details
    precision = place.precision
    for column, codes in PRECISION_CODES.items():
        if column in details:
            code = str(details[column]).lower()
            precision = codes.get(code) or (code if code in PRECISIONS else precision)
    names = tuple(map(intern, place.names))  # Those of regions and countries come very often.
    point = (None, None) if place.lat == place.lon == 0 else (place.lat, place.lon)  # Tables write none so.
    return Whereabouts(names, *point, precision, intern(str(details.get("country") or "")))


def type_of(form: EventForm, event: Candidate) -> str:
    """As "Type > Sub-type"."""
    parts = (event.details.get("event_type") or form.type_of(event.fields), event.details.get("sub_event_type"))
    return NESTING.join(str(part) for part in parts if part)


def id_of(kind: Kind, event: Candidate) -> str:
    own = next(filter(None, map(event.details.get, ("reference_id", "register_id", "id"))), None)
    return str(own or kind.candidate_id(event))


def count_range(value: Value) -> tuple[float, float]:
    """A count's least and most. It may be a range like 200-300, or 200+."""
    if isinstance(value, str):
        ends = list(map(float, re.findall(r"\d+", value)))
        return ends[0], math.inf if value.endswith("+") else ends[-1]
    return value, value


class EventTable:
    def __init__(self, kind: Kind, candidates: Iterable[Candidate], locator: Locator) -> None:
        form = kind.event_form
        assert form
        self.kind, self.form = kind, form
        self.given: set[str] = set()  # The other fields that any event has a value for.
        places, labels, packs = dict[Whereabouts, int](), dict[str, int](), list[bytes]()
        numbers, tolls, aligned = array("i"), array("f"), form.names
        has_toll = any(field.name == "killed" and field.type == "count" for field in kind.fields)
        for event in candidates:
            written, place, label = event.fields.get(form.date.name), whereabouts_of(kind, event), type_of(form, event)
            first, last = possible_days(written, event.details)
            values = {name: one for name, one in event.fields.items() if name not in aligned and not is_blank(one)}
            self.given.update(values)
            numbers.extend((places.setdefault(place, len(places)), first, last, labels.setdefault(label, len(labels))))
            tolls.append(count_range(values["killed"])[0] if has_toll and "killed" in values else math.nan)
            days = f"{day_text(first)} to {day_text(last)}" if last > first else written or ""
            notes = str(event.details.get("notes") or "")
            notes = notes if len(notes) <= _NOTE_CHARACTERS else f"{notes[:_NOTE_CHARACTERS]}…"
            packs.append(pack((id_of(kind, event), days, _shown(place), label, notes, values, event.article_ids)))
        self.labels, self.entries = list(labels), Packed(packs, Entry._make)
        place_at, *rest = np.array(numbers, "i4").reshape(-1, 4).T
        self.events = _sites(list(places), locator)[place_at]
        for name, column in zip(("first", "last", "type", "killed"), (*rest, tolls), strict=True):
            self.events[name] = column

    def __len__(self) -> int:
        return len(self.events)

    @property
    def is_dated(self) -> Any:
        return self.events["first"] != NO_DAY

    @property
    def is_placed(self) -> Any:
        return np.isfinite(self.events["lat"]) | self.events["only_named"]


def _shown(place: Whereabouts) -> str:
    names = ", ".join(place.names) or (f"{place.lat}, {place.lon}" if place.lat is not None else "")
    is_rough = place.precision not in ("", "site", "town")
    return f"{names} (roughly: {place.precision})" if is_rough else names


def _sites(places: list[Whereabouts], locator: Locator) -> Any:
    table, sites = np.zeros(len(places), _EVENT), locator.sites(places)
    for name in ("lat", "only_named", "district", "region", "country", "territory"):
        table[name] = [getattr(site, name) for site in sites]
    table["xyz"] = unit_vectors([site.lat for site in sites], [site.lon for site in sites])
    roughness = np.array([PRECISIONS[site.precision or "town"] for site in sites]).reshape(-1, 2)
    table["level"], table["slack"] = roughness.T
    table["name"] = [hash(name_key(place.names[0])) if place.names else 0 for place in places]
    return table
