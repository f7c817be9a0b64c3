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

NO_DATE = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n"}  # As R, pandas, Excel and SQL write it.

_ISO = re.compile(r"\d{4}-\d\d-\d\d(T\d\d(:\d\d(:\d\d(\.\d+)?)?)?(Z|[+-]\d\d(:?\d\d)?)?)?")
_YEAR_OR_MONTH = re.compile(r"\d{4}(-\d\d)?")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)日?(.*)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)(Z?))?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)(?!\d)(.*)")
_NAMED_DAY = (
    r"(?:\b(\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de )?([^\W\d]{3,})\.?|([^\W\d]{3,})\.? (\d\d?)(?:st|nd|rd|th)?)"
    r",?[ -](?:de )?(\d{4}|\d\d)(?!\d)"
)
_MONTH_NAMED = re.compile(rf"(?:[^\W\d]+(?:-feira)?\.?,? )??{_NAMED_DAY}(.*)")
_MONTH_AND_YEAR = re.compile(r"([^\W\d]{3,})\.?,? (\d{4})")
_CLOCK = re.compile(
    r"(?:T|,? (?:at |à |um |- )?)(\d\d?)[:h](\d\d)(:\d\d(?:\.\d+)?)? ?([ap]\.?m\b\.?)? ?"
    r"(?:(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?(?: UTC| \(.*\))?|([a-z]{1,5}))?",
    re.IGNORECASE,
)
# Names with several meanings are left out, as IST is India's, Ireland's and Israel's. Those of RFC 2822 are kept.
_ZONES_BY_OFFSET = {
    "Z": "Z UT UTC GMT",
    "-10:00": "HST",
    "-09:00": "AKST",
    "-08:00": "PST AKDT",
    "-07:00": "PDT MST",
    "-06:00": "MDT CST",
    "-05:00": "CDT EST COT PET",
    "-04:00": "EDT VET",
    "-03:30": "NST",
    "-03:00": "ADT ART BRT",
    "-02:30": "NDT",
    "-02:00": "BRST",
    "+00:00": "WET",
    "+01:00": "WEST BST CET MET MEZ WAT",
    "+02:00": "CEST MEST MESZ EET SAST CAT",
    "+03:00": "EEST MSK EAT TRT IDT",
    "+05:00": "PKT",
    "+05:45": "NPT",
    "+07:00": "ICT WIB",
    "+08:00": "SGT HKT MYT PHT AWST WITA",
    "+09:00": "JST KST WIT",
    "+09:30": "ACST",
    "+10:00": "AEST",
    "+10:30": "ACDT",
    "+11:00": "AEDT",
    "+12:00": "NZST",
    "+13:00": "NZDT",
}
_ZONES = {name: offset for offset, names in _ZONES_BY_OFFSET.items() for name in names.split()}
_EPOCH = re.compile(r"(1\d{9})(\d{3})?(\.\d+)?")
_YEAR_AFTER_CLOCK = re.compile(
    r"[A-Z][a-z]{2} ([A-Z][a-z]{2}) +(\d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})"
)  # C, Twitter.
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
            if "1700" < (day := iso_time(match[0], no_order)) < "2100":  # Not the hour in "March 4, 1500 GMT".
                return day
    return ""


def month_in(line: str) -> str:
    """For a line that starts with a month and a year, as a magazine's date does; or nothing."""
    if match := _MONTH_AND_YEAR.match(line):
        with suppress(ValueError):
            return f"{match[2]}-{_month(match[1].lower()):02}"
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
        iso = (
            text if _ISO.fullmatch(text) or _YEAR_OR_MONTH.fullmatch(text) else _respelt(" ".join(text.split()), order)
        )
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
    elif match := _YEAR_AFTER_CLOCK.fullmatch(text):
        return _respelt(f"{match[1]} {match[2]} {match[4]} {match[3]}", order)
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
    elif _MONTH_AND_YEAR.fullmatch(text) and (year_and_month := month_in(text)):
        return year_and_month
    else:
        raise ValueError(text)
    if len(year) == 2:
        year = str(datetime.strptime(year, "%y").year)
    return f"{year}-{int(month):02}-{int(day):02}{_clock(rest) if rest else ''}"


@lru_cache(maxsize=256)
def _month(name: str) -> int:
    (number,) = (number for number, names in enumerate(_MONTHS, 1) if any(known.startswith(name) for known in names))
    return number


def _clock(text: str) -> str:
    if not (match := _CLOCK.fullmatch(text)):
        raise ValueError(text)
    hours, minutes, rest, half, sign, offset_hours, offset_minutes, zone = match.groups("")
    hour = int(hours) % 12 + 12 * (half[0] in "Pp") if half else int(hours)
    if sign:
        offset = f"{sign}{int(offset_hours):02}:{offset_minutes or '00'}"
    elif zone.upper() in _ZONES or zone.isupper() or zone in ("", "Uhr"):
        offset = _ZONES.get(zone.upper(), "")  # In a zone that we cannot place, the time stays as the clock showed it.
    else:
        raise ValueError(text)
    return f"T{hour:02}:{minutes}{rest}{offset}"
