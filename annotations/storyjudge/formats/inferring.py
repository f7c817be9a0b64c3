"""Telling the column of texts and that of dates by what they hold, where their names do not say."""

import re
from collections.abc import Sequence
from contextlib import suppress
from statistics import mean

from storyjudge.formats.columns import Row
from storyjudge.model.dates import NO_DATE, DateOrder, iso_time

SAMPLE_ROWS = 200
_FEWEST_WORDS = 4
_CLEARLY_LONGER = 2
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|\S*[^\W\d]\S*")  # Two characters where there are no spaces.
_ABOUT_TIME = re.compile(r"time|date|created|posted|publi", re.IGNORECASE)
_NOT_PUBLICATION = re.compile(
    r"updat|modif|scrap|crawl|collect|download|access|retriev|fetch|coded|birth", re.IGNORECASE
)
_NOT_TEXT = re.compile(r"author|byline|keyword|tag|categor|topic|subject|note|label|reason|location|bio", re.IGNORECASE)


def _values(rows: Sequence[Row], name: str) -> list[str]:
    values = (row.get(name) for row in rows)
    return [text for value in values if isinstance(value, str | int | float) and (text := str(value).strip())]


def text_columns(rows: Sequence[Row], names: Sequence[str]) -> list[str]:
    """Those that could be the text, longest first. A column of sentences that is far shorter than another cannot."""
    lengths = {}
    for name in names:
        values = [] if _NOT_TEXT.search(name) else _values(rows, name)
        is_varied = len(set(values)) > len(values) / 2 and not any(
            value.startswith(("['", '["', '{"', "{'")) for value in values
        )
        if is_varied and mean(len(_WORD.findall(value[:500])) for value in values) >= _FEWEST_WORDS:
            lengths[name] = mean(map(len, values))
    longest = max(lengths.values(), default=0)
    return sorted(
        (name for name in lengths if lengths[name] * _CLEARLY_LONGER > longest), key=lambda name: -lengths[name]
    )


def _is_day(text: str, order: DateOrder) -> bool:
    with suppress(ValueError):
        return len(iso_time(text, lambda: order)) >= len("2024-03-31")
    return False


def _is_date(text: str) -> bool:
    return _is_day(text, "day-first") or _is_day(text, "month-first")


def date_columns(rows: Sequence[Row], names: Sequence[str]) -> list[str]:
    """Those in which every value is a date. Plain numbers count only under a name that speaks of time."""
    found = []
    for name in names:
        values = [] if _NOT_PUBLICATION.search(name) else _values(rows, name)
        values = [value for value in values if value.lower() not in NO_DATE]
        if (
            values
            and all(map(_is_date, values))
            and (_ABOUT_TIME.search(name) or not values[0].replace(".", "", 1).isdigit())
        ):
            found.append(name)
    return found
