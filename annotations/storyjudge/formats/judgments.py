"""Reading judgments: one row for each, or one column for each judge."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import orjson

from storyjudge.formats.columns import Columns, Row, text_of
from storyjudge.formats.labels import label_number
from storyjudge.formats.problems import Where, bad_line
from storyjudge.formats.rows import read_rows

_COLUMNS = Columns(
    "item, judge and label; or item and a column for each judge",
    lambda names: (
        "item" in names and ({"judge", "label"} <= names or (len(names) > 2 and not names & {"judge", "label"}))
    ),
    {
        "item": ("item_id", "article_id", "unit", "id"),
        "judge": ("annotator", "rater", "coder", "worker"),
        "label": ("rating", "judgment", "judgement"),
        "note": ("notes", "comment", "comments"),
        "title": ("headline",),
        "text": (),
        "url": (),
    },
)


class Rating(NamedTuple):
    line: Where
    item: str
    judge: str
    label: str  # Empty for a skip.
    answer: dict[str, Any]  # What a label cannot hold, such as unticked articles.
    note: str = ""
    seconds: float | None = None
    adjudicated: bool = False
    created: int = 0  # In microseconds since 1970, if the file says.
    more: Mapping[str, Any] = MappingProxyType({})


def read_ratings(path: Path, encoding: str | None = None) -> Iterator[Rating]:
    for line, row in read_rows(path, _COLUMNS, encoding):
        try:
            item = text_of(row, "item", required=True)
            if "judge" in row:
                yield _rating(line, item, row)
                continue
            for judge in row:
                if judge not in _COLUMNS.names and (label := text_of(row, judge)):
                    yield Rating(line, item, judge, label, {})
        except ValueError as error:
            raise bad_line(path, line, error) from None


def _microseconds(time: str) -> int:
    try:
        moment = datetime.fromisoformat(time)
    except ValueError:
        return 0
    return round(moment.timestamp() * 10**6) if moment.tzinfo else 0


def _rating(line: Where, item: str, row: Row) -> Rating:
    basics = (line, item, text_of(row, "judge", required=True), text_of(row, "label"))
    if len(row) == 3:
        return Rating(*basics, {})
    answer = row.get("answer")
    if isinstance(answer, str) and answer.startswith("{"):
        answer = orjson.loads(answer)
    return Rating(
        *basics,
        answer if isinstance(answer, dict) else {},
        text_of(row, "note"),
        label_number(text_of(row, "seconds")),
        text_of(row, "adjudicated").lower() == "true",
        _microseconds(text_of(row, "time")),
        row,
    )
