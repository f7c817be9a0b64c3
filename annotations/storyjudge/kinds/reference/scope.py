"""Which events the other side speaks for. One that it could not have had is neither a miss nor a false alarm."""

from collections import Counter
from typing import Any

import numpy as np

from storyjudge.kinds.reference.days import Days
from storyjudge.kinds.reference.event_table import EventTable
from storyjudge.kinds.reference.types import Types
from storyjudge_engine.places.schema import NONE

Reasons = dict[str, Any]  # For each reason to leave events out, whether it holds of each. The first that holds counts.

NO_DATE, NO_PLACE = "no date", "no place"
UNDECIDED = "so vague a place or date that several events fit"

_WEEK, _MONTH, _CENTURY = 7, 31, 36525
_LEAST_SHARE = 0.1  # Of a country's rows. Fewer that seem to lie in another are villages near a border.


def reference_days(theirs: EventTable) -> Days:
    """A row that is dated to its month does not show that the table has all of that month."""
    first, last = (theirs.events[end][theirs.is_dated] for end in ("first", "last"))
    is_exact = last - first < _WEEK
    days = ((first + last) // 2)[is_exact] if is_exact.any() else np.concatenate([first, last])
    return Days.covered_by(Counter(days.tolist()), _MONTH, _CENTURY)


def reference_countries(theirs: EventTable) -> list[int]:
    """NONE is among them if some rows have a place in no known country."""
    events = theirs.events[["country", "territory"]][theirs.is_placed]
    rows = Counter(events["country"].tolist())
    pairs = Counter(events.tolist())
    lands = (land for (stated, land), count in pairs.items() if land != NONE and count >= _LEAST_SHARE * rows[stated])
    return sorted({*rows, *lands})


def beyond_reference(ours: EventTable, theirs: EventTable, types: Types, days: Days, countries: list[int]) -> Reasons:
    events = ours.events
    recorded = types.they_record(ours.labels, np.bincount(theirs.events["type"]).tolist())

    def by_type(values: list[bool]) -> Any:
        return np.array(values, bool)[events["type"]]

    is_covered = np.isin(events["country"], countries) | np.isin(events["territory"], countries)
    reasons = {
        "a type that the reference does not record": by_type([one is False for one in recorded]),
        NO_DATE: ~ours.is_dated,
        "a date outside the reference's days": ~days.hold(events["first"], events["last"]),
        NO_PLACE: ~ours.is_placed,
        "a place outside the reference's countries": ~is_covered,
        "no type that is known to be in the reference": by_type([one is None for one in recorded]),
    }
    if types.is_lethal_only():
        is_lethal = by_type(list(map(types.is_lethal, ours.labels))) | (events["killed"] > 0)
        reasons["no known deaths, which UCDP requires"] = ~is_lethal
    return reasons


def beyond_news(theirs: EventTable, types: Types, days: Days) -> Reasons:
    events = theirs.events
    return {
        NO_DATE: ~theirs.is_dated,
        "a date outside the days of the news": ~days.hold(events["first"], events["last"]),
        "a type that our form does not record": ~np.array(types.we_record(), bool)[events["type"]],
        NO_PLACE: ~theirs.is_placed,
    }


def sort_out(count: int, matched: Any, reasons: Reasons) -> tuple[Any, dict[str, Any]]:
    """The positions of the unmatched events that count, and of those left out for each reason."""
    rest, left_out = np.ones(count, bool), {}
    rest[matched] = False
    for reason, holds in reasons.items():
        if (rest & holds).any():
            left_out[reason] = np.flatnonzero(rest & holds)
            rest &= ~holds
    return np.flatnonzero(rest), left_out
