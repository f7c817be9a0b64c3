"""Publication times, as people and programs write them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal, NoReturn

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_resources import FOLDER

DateOrder = Literal["day-first", "month-first", "year-first"]

_ISO = re.compile(r"\d{4}-\d\d-\d\d(T\d\d(:\d\d(:\d\d(\.\d+)?)?)?(Z|[+-]\d\d(:?\d\d)?)?)?")
_YEAR_OR_MONTH = re.compile(r"\d{4}(-\d\d)?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)(.*)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)(Z?))?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)(.*)")
_NAMED_DAY = (
    r"(?:\b(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de )?([^\W\d]{3,})\.?|([^\W\d]{3,})\.? (\d\d?)(?:st|nd|rd|th)?)"
    r",?[ -](?:de )?(\d{4}|\d\d)(?!\d)"
)
_MONTH_NAMED = re.compile(rf"(?:[^\W\d]+\.?,? )??{_NAMED_DAY}(.*)")
_CLOCK = re.compile(
    r"(?:T|,? (?:at )?)(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?([ap]\.?m\.?)? ?([a-z]{1,4}|[+-]\d\d(?::?\d\d)?)?",
    re.IGNORECASE,
)
# Hours east of Greenwich. IST is left out, being India's, Ireland's and Israel's.
_ZONES = {"PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CST": -6, "CDT": -5, "EST": -5, "EDT": -4, "WET": 0, "WEST": 1}
_ZONES |= {"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "AEST": 10, "AEDT": 11}
_EPOCH = re.compile(r"(1\d{9})(\d{3})?")
_TWITTER = re.compile(r"[A-Z][a-z]{2} ([A-Z][a-z]{2} \d\d) (\d\d:\d\d:\d\d [+-]\d{4}) (\d{4})")
_MONTHS = [line.split() for line in (FOLDER / "months.txt").read_text(encoding="utf-8").splitlines()]


class AmbiguousDates(StoryjudgeError):
    """The reader must be told whether the day or the month comes first."""


def no_order() -> NoReturn:
    """For a date that stands alone, with no column to tell its order."""
    raise ValueError


def day_in(line: str) -> str:
    """The day that a short line names, as in "Montag 11. Januar 2010, Late Edition"; or nothing."""
    for match in re.finditer(_NAMED_DAY, line if len(line) < 120 else ""):
        with suppress(ValueError):
            return iso_time(match[0], no_order)
    return ""


def order_of(column: Iterable[str]) -> DateOrder | None:
    """The one order that fits every date like 03/04/2024 in a column, if there is just one."""
    dates = [match.groups()[:3] for text in column if (match := _YEAR_LAST.fullmatch(text))]
    firsts, seconds, lasts = ({int(date[at]) for date in dates} for at in range(3))
    day_first, month_first = max(firsts, default=0) > 12, max(seconds, default=0) > 12
    if day_first and max(lasts) <= 31 and (max(lasts) > datetime.now().year % 100 or len(lasts) > len(firsts)):
        return None  # These years lie ahead, or vary more than the days: it may be 24/03/31.
    return None if day_first == month_first else "day-first" if day_first else "month-first"


def iso_time(text: str, order: Callable[[], DateOrder]) -> str:
    """The time in ISO 8601, with the precision and offset given. `order` is asked only if it matters."""
    try:
        iso = text if _ISO.fullmatch(text) or _YEAR_OR_MONTH.fullmatch(text) else _respelt(text, order)
        seconds(iso)
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} cannot be read as a date. Write it like 2024-03-31 or 2024-03-31T14:05") from None
    return iso


@lru_cache(maxsize=4096)
def seconds(iso: str) -> float:
    """Seconds since 1970. A time without an offset counts as UTC."""
    moment = datetime.fromisoformat(iso if len(iso) > 7 else f"{iso}-01-01"[:10])
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _respelt(text: str, order: Callable[[], DateOrder]) -> str:
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day, rest = match.groups()
    elif match := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(match[1]), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    elif match := _TWITTER.fullmatch(text):
        return _respelt(f"{match[1]} {match[3]} {match[2]}", order)
    elif match := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second, zone = match.groups()
        rest = f"T{hour}:{minute}:{second}{zone}" if hour else ""
    elif match := _YEAR_LAST.fullmatch(text):
        day, month, year, rest = match.groups()
        chosen = order() if len(year) == 2 or int(day) != int(month) else None
        if chosen == "year-first":
            day, year = year, day.zfill(2)
        elif chosen == "month-first":
            day, month = month, day
    elif match := _MONTH_NAMED.fullmatch(text):
        name, day, year, rest = (match[2] or match[3]).lower(), match[1] or match[4], match[5], match[6]
        month = str(_month(name))
    else:
        raise ValueError(text)
    if len(year) == 2:
        year = str(datetime.strptime(year, "%y").year)
    return f"{year}-{int(month):02}-{int(day):02}{_clock(rest) if rest else ''}"


def _month(name: str) -> int:
    (number,) = (number for number, names in enumerate(_MONTHS, 1) if any(known.startswith(name) for known in names))
    return number


def _clock(text: str) -> str:
    if not (match := _CLOCK.fullmatch(text)):
        raise ValueError(text)
    hours, minutes, rest, half, zone = match.groups("")
    hour = int(hours) % 12 + 12 * (half[0] in "Pp") if half else int(hours)
    if zone.upper() in ("Z", "UT", "UTC", "GMT"):
        zone = "Z"
    elif zone.upper() in _ZONES:
        zone = f"{_ZONES[zone.upper()]:+03}:00"
    elif zone.isalpha():
        raise ValueError(text)
    elif len(zone) == 5:
        zone = f"{zone[:3]}:{zone[3:]}"
    return f"T{hour:02}:{minutes}{rest}{zone}"
