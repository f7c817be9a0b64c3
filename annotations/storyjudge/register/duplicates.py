"""Which events are likely duplicates: by the detector's chance of a link, or else by place, day and type."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date

from storyjudge.kinds.base import Kind
from storyjudge.measures.similarity import kilometres
from storyjudge.model.items import Location
from storyjudge.model.labels import label_key
from storyjudge_engine.records import Candidate

_NEAR_KM, _FAR_KM = 25, 150
_NEAR_DAYS, _FAR_DAYS = 1, 7
_KM_A_DEGREE = 111
_MOST = 3
_SURE_LINK, _POSSIBLE_LINK = 0.45, 0.1


def _day(location: Location) -> int | None:
    """None if it has only a month or a year."""
    day = (location.day or "")[:10]
    return date.fromisoformat(day).toordinal() if len(day) == 10 else None


def _distance(one: Location, other: Location) -> float:
    return kilometres(one._asdict(), other._asdict()) or 0.0


def are_far_apart(kind: Kind, one: Candidate, other: Candidate) -> bool:
    """Whether their places or days show that they are two events."""
    here, there = kind.location(one), kind.location(other)
    if not here or not there:
        return False
    days = _day(here), _day(there)
    return _distance(here, there) > _FAR_KM or bool(days[0] and days[1] and abs(days[0] - days[1]) > _FAR_DAYS)


def is_likely(kind: Kind, one: Candidate, other: Candidate, chance: float) -> bool:
    """Of a weak link, a person is asked only if the types and the places allow it."""
    if chance >= _SURE_LINK or chance < _POSSIBLE_LINK:
        return chance >= _SURE_LINK
    paths = [(ours, theirs) for ours in kind.type_paths(one) for theirs in kind.type_paths(other)]
    if paths and not any(ours[-1] in theirs or theirs[-1] in ours for ours, theirs in paths):
        return False
    here, there = kind.named_place(one), kind.named_place(other)
    if (
        not (here and there and here.names and there.names)
        or here.names[0] in there.names
        or there.names[0] in here.names
    ):
        return True
    distance = kilometres(here._asdict(), there._asdict())
    return distance is None or distance <= kind.reach_km(one)


def remoteness(kind: Kind, one: Candidate, other: Candidate) -> float:
    """For listing. A day counts as much as _FAR_KM, and so does another type. What is unknown counts as a week."""
    here, there = kind.location(one), kind.location(other)
    if not here or not there:
        return _FAR_DAYS
    first, second = _day(here), _day(there)
    days = abs(first - second) if first and second else _FAR_DAYS
    return days + _distance(here, there) / _FAR_KM + (not _same_type(here, there))


def alike(kind: Kind, wanted: Iterable[str], events: Mapping[str, Candidate]) -> dict[str, list[str]]:
    """For each of the `wanted` events, the nearest others of its type at about its place and day."""
    located = {id_: (at, day) for id_, one in events.items() if (at := kind.location(one)) and (day := _day(at))}
    cells = defaultdict(list)
    for id_, (at, day) in located.items():
        cells[day, _band(at)].append(id_)
    found = {}
    for id_ in filter(located.__contains__, wanted):
        here, day = located[id_]
        days, bands = range(day - _NEAR_DAYS, day + _NEAR_DAYS + 1), range(_band(here) - 1, _band(here) + 2)
        around = (other for one in days for band in bands for other in cells.get((one, band), ()) if other != id_)
        near = {other: _distance(here, there) for other in around if _same_type(here, there := located[other][0])}
        found[id_] = sorted((other for other in near if near[other] <= _NEAR_KM), key=near.__getitem__)[:_MOST]
    return found


def _band(location: Location) -> int:
    return int(location.lat * _KM_A_DEGREE // _NEAR_KM)


def _same_type(one: Location, other: Location) -> bool:
    return not (one.type and other.type) or label_key(one.type) == label_key(other.type)
