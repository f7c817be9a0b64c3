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
_DAY = re.compile(r"(\d\d?)(?:[^\W\d]{1,2}|°)?")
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
                yield from _with_month(units, place, text, published)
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


def _with_month(units: Sequence[Unit], place: int, text: str, published: date | None) -> Iterator[NamedDay]:
    if (found := _day_of_month(units, place, text)) is None:
        return
    number, first, last = found
    month = int(units[place].tagged("month=") or 0)
    year = next((unit.value for unit in units[last + 1 : last + 3] if "year" in unit.classes), None)
    if year:
        yield NamedDay(date(int(year), month, number), "date", first, last)
    elif published:
        is_ahead = (month, number) > (published.month, published.day + 1)
        year = published.year - 1 if is_ahead else published.year
        yield NamedDay(date(year, month, number), "date", first, last)


def _day_of_month(units: Sequence[Unit], month: int, text: str) -> tuple[int, int, int] | None:
    """The day beside the month at this place, with the places of the first and last units of the two."""

    def number(first: int, last: int) -> int:
        """Written "12" or "12th", which may be two units."""
        if first < 0 or last >= len(units) or not units[first].classes & {"digits", "ordinal"}:
            return 0
        found = _DAY.fullmatch(text, units[first].start, units[last].end)
        return int(found[1]) if found and int(found[1]) <= 31 else 0

    end = month - 2 if "of" in units[month - 1].classes else month - 1
    before = [(day, first, month) for first in (end, end - 1) if (day := number(first, end))]
    after = [(day, month, last) for last in (month + 2, month + 1) if (day := number(month + 1, last))]
    # In "18 NOV 89" and "3 May 12 people", the day comes first.
    is_attached = units[month].start - units[month - 1].end == 1
    return next(iter([*before, *after] if is_attached else [*after, *before]), None)
