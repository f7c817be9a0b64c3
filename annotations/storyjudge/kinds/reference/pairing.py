"""Aligning two tables of events one to one, by place, time and type.

Each event is compared only with those of its own days and, among them, of its own surroundings or its division.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from storyjudge.kinds.reference.event_table import EventTable
from storyjudge.kinds.reference.places import EARTH_RADIUS_KM
from storyjudge.measures.alignment import best_matches
from storyjudge.model.tolerances import Tolerances
from storyjudge_engine.places.schema import NONE, Level

_KM_PER_DEGREE = 111
_SAME_POINT_KM = 0.1  # Tables round their points.
_USUAL_SLACK_KM = 25  # Only an area has more.
_DIVISIONS = {"district": Level.DISTRICT, "region": Level.REGION, "country": Level.COUNTRY}
_MOST_RIVALS = 20  # For each event. It bounds the work where many share a town and a day.
_VAGUE_DAYS = 7
_TOLLS_AGREE, _TOLLS_CLASH = 0.75, 0.5  # The smaller toll over the larger, each plus one.


class Pairing(NamedTuple):
    ours: Any  # The positions of the matched events.
    theirs: Any
    our_undecided: Any  # Whether each event is known so vaguely that it could be any of several.
    their_undecided: Any
    rivals: Any  # For each of our events, how many of theirs were within the tolerances.


def distances_km(one: Any, other: Any) -> Any:
    chord = np.sqrt(((one["xyz"] - other["xyz"]) ** 2).sum(axis=-1))
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chord / 2, 1))


def days_apart(one: Any, other: Any) -> Any:
    return np.maximum(0, np.maximum(one["first"] - other["last"], other["first"] - one["last"]))


def pair_events(ours: EventTable, theirs: EventTable, agreement: Any, tolerances: Tolerances) -> Pairing:
    """`agreement` has a row for each of our types, and a column for each of theirs.

    Events with a place and a day are aligned first. One of which only the country or the month is known would fit
    many by chance, so it gets one of the rest only if no other fits.
    """
    sides = ours.events, theirs.events
    free = [table.is_dated & table.is_placed for table in (ours, theirs)]
    vague = list(map(_is_vague, sides))
    edges, counts = [], np.zeros(len(ours), int)
    for at, rivals, weights, _ in _rivals(sides, free[0] & ~vague[0], free[1] & ~vague[1], agreement, tolerances):
        counts[at] = len(rivals)
        best = np.argsort(-weights, kind="stable")[:_MOST_RIVALS]
        edges.append((np.full(len(best), at), rivals[best], weights[best]))
    left, right = _matched(edges)
    free[0][left] = free[1][right] = False

    sole, undecided = {}, [np.zeros(len(side), bool) for side in sides]
    for side, other, types in ((0, 1, agreement), (1, 0, agreement.T)):
        tables, asking = (sides[side], sides[other]), free[side] & vague[side]
        for at, rivals, weights, tolls in _rivals(tables, asking, free[other], types, tolerances):
            fitting = np.flatnonzero(~(tolls < _TOLLS_CLASH))
            chosen = fitting if len(fitting) == 1 else np.flatnonzero(tolls >= _TOLLS_AGREE)
            if len(chosen) == 1:
                rival = int(rivals[chosen[0]])
                sole[(rival, at) if side else (at, rival)] = weights[chosen[0]]
            else:
                undecided[side][at] = len(fitting) > 1
    more_left, more_right = _matched([([one], [other], [weight]) for (one, other), weight in sole.items()])
    return Pairing(
        np.concatenate([left, more_left]), np.concatenate([right, more_right]), undecided[0], undecided[1], counts
    )


def _is_vague(events: Any) -> Any:
    return (events["level"] == Level.COUNTRY) | (events["last"] - events["first"] >= _VAGUE_DAYS)


def _matched(edges: list[Any]) -> tuple[Any, Any]:
    if not edges:
        return np.zeros(0, int), np.zeros(0, int)
    left, right, weights = map(np.concatenate, zip(*edges, strict=True))
    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (left, right))
    # Whole numbers, since the solver can circle for long among weights that differ only by rounding.
    chosen = best_matches(rows, columns, np.ceil(weights * 1000))
    return left[chosen], right[chosen]


def _rivals(
    sides: tuple[Any, Any], asking: Any, offered: Any, agreement: Any, tolerances: Tolerances
) -> Iterator[tuple[int, Any, Any, Any]]:
    """For each asking event of the first side, those of the second that it may be, their weights and toll ratios."""
    events, others = sides
    offered = np.flatnonzero(offered)
    offered = offered[np.argsort(others["lat"][offered], kind="stable")]
    firsts, lasts = others["first"][offered], others["last"][offered]
    asking = np.flatnonzero(asking)
    spans = dict(zip(asking.tolist(), events[["first", "last"]][asking].tolist(), strict=True))
    for (first, last), group in groupby(sorted(spans, key=spans.__getitem__), key=spans.__getitem__):
        block = _Block(others, offered[(firsts <= last + tolerances.days) & (lasts >= first - tolerances.days)])
        for at in group if len(block.rows) else ():
            event = events[at]
            rows = block.around(event, tolerances.km, agreement[event["type"]] > 0)
            if not len(rows):
                continue
            rivals = others.take(rows)
            place = _closeness(event, rivals, tolerances.km)
            fits = place > 0
            if fits.any():
                rivals = rivals.compress(fits)
                tolls = (np.minimum(event["killed"], rivals["killed"]) + 1) / (
                    np.maximum(event["killed"], rivals["killed"]) + 1
                )
                time = 1 / (1 + days_apart(event, rivals) / 2)
                types = agreement[event["type"], rivals["type"]]
                yield at, rows[fits], place[fits] * time * types * np.nan_to_num(0.2 + tolls**2, nan=0.6), tolls


class _Block:
    """The events of some days, from south to north."""

    def __init__(self, events: Any, rows: Any) -> None:
        self.rows = rows
        self._columns = {
            name: events[name][rows] for name in ("xyz", "lat", "type", "level", "name", "territory", *_DIVISIONS)
        }
        level = self._columns["level"]
        # The division that each event is somewhere in, if it is known no better.
        self._division = np.select(
            [level == one for one in _DIVISIONS.values()], [self._columns[name] for name in _DIVISIONS], NONE
        )
        self._is_wide = (level == Level.AREA) | events["only_named"][rows]

    def around(self, event: Any, km: float, types: Any) -> Any:
        """All of these types that may be at its place, and few others."""
        columns, reach = self._columns, (km + event["slack"] + _USUAL_SLACK_KM + 1) / _KM_PER_DEGREE
        south, north = np.searchsorted(columns["lat"], np.array([event["lat"] - reach, event["lat"] + reach], "f4"))
        kept = self._is_wide.copy()
        kept[south:north] |= columns["xyz"][south:north] @ event["xyz"] >= np.cos(np.radians(reach))
        for division in {event[name] for name in (*_DIVISIONS, "territory")} - {NONE}:
            kept |= self._division == division
        for name, level in (*_DIVISIONS.items(), ("territory", Level.COUNTRY)):
            if event["level"] == level and event[name] != NONE:
                kept |= columns[name] == event[name]
        if event["only_named"]:
            kept |= columns["name"] == event["name"]
        near = np.flatnonzero(kept)
        return self.rows[near[types[columns["type"][near]]]]


def _closeness(event: Any, rivals: Any, km: float) -> Any:
    """From 0, for another place, to 1. The point of a country says nothing about where in it."""
    reach, apart = km + event["slack"] + rivals["slack"] + _SAME_POINT_KM, distances_km(event, rivals)
    is_country = (rivals["level"] == Level.COUNTRY) | (event["level"] == Level.COUNTRY)
    closeness = np.where((apart <= reach) & ~is_country, 1 - apart / reach / 2, 0)
    for division, level in (("district", Level.DISTRICT), ("region", Level.REGION)):
        if event[division] != NONE:
            is_inside = (rivals[division] == event[division]) & ((rivals["level"] == level) | (event["level"] == level))
            closeness = np.maximum(closeness, 0.5 * (is_inside & ~is_country))
    same_country = np.zeros(len(rivals), bool)
    for country in {event["country"], event["territory"]} - {NONE}:
        same_country |= (rivals["country"] == country) | (rivals["territory"] == country)
    closeness = np.maximum(closeness, 0.25 * (is_country & same_country))
    is_namesake = (rivals["name"] == event["name"]) & (rivals["only_named"] | event["only_named"])
    return np.maximum(
        closeness, is_namesake & (same_country | (rivals["country"] == NONE) | (event["country"] == NONE))
    )
