"""Finds the days that a sentence names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from storyjudge_engine.detectors.events.grammar.pack import Pack
from storyjudge_engine.detectors.events.grammar.units import Unit

_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_NUMERIC = re.compile(r"(\d\d?)[./](\d\d?)[./]((?:19|20)\d\d|\d\d)")
_DATING = frozenset(["weekday", "day", "month", "digits"])


class NamedDay(NamedTuple):
    day: date
    form: str  # "weekday", "relative" or "date".
    first: int  # The places of its units.
    last: int


def named_days(units: Sequence[Unit], text: str, published: date | None, pack: Pack) -> Iterator[NamedDay]:
    """News looks back, so a day without a week or a year is the latest that is not after publication."""
    for place, unit in enumerate(units):
        if unit.classes.isdisjoint(_DATING):
            continue
        with suppress(ValueError, OverflowError):
            if "month" in unit.classes:
                yield from _with_month(units, place, published)
            elif "digits" in unit.classes:
                yield from (NamedDay(day, "date", place, place) for day in _numeric(text[unit.start : unit.end], pack))
            elif published and (weekday := unit.tagged("weekday=")):
                if not any("month" in following.classes for following in units[place + 1 : place + 3]):
                    back = (published.weekday() - int(weekday)) % 7
                    yield NamedDay(published - timedelta(back), "weekday", place, place)
            elif published and (offset := unit.tagged("day=")):
                yield NamedDay(published + timedelta(int(offset)), "relative", place, place)


def _numeric(word: str, pack: Pack) -> Iterator[date]:
    if found := _ISO.fullmatch(word):
        yield date(*map(int, found.groups()))
    elif found := _NUMERIC.fullmatch(word):
        day, month, year = map(int, found.groups())
        day, month = (month, day) if pack.month_first else (day, month)
        yield date(year if year > 99 else year + (2000 if year < 70 else 1900), month, day)


def _with_month(units: Sequence[Unit], place: int, published: date | None) -> Iterator[NamedDay]:
    def is_day(at: int) -> bool:
        return at >= 0 and "digits" in units[at].classes and 1 <= (units[at].value or 0) <= 31

    linked = [place - 2] if "of" in units[place - 1].classes else []
    at = next(filter(is_day, [place + 1, place - 1, *linked]), None)
    if at is None:
        return
    # In "18 NOV 89" and "3 May 12 people", the day comes first.
    at = place - 1 if is_day(place - 1) and units[place].start - units[place - 1].end == 1 else at
    month, number, last = int(units[place].tagged("month=") or 0), int(units[at].value or 0), max(at, place)
    year = next((unit.value for unit in units[last + 1 : last + 3] if "year" in unit.classes), None)
    if year:
        yield NamedDay(date(int(year), month, number), "date", min(at, place), last)
    elif published:
        is_ahead = (month, number) > (published.month, published.day + 1)
        year = published.year - 1 if is_ahead else published.year
        yield NamedDay(date(year, month, number), "date", min(at, place), last)
