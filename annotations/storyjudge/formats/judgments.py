"""Reading judgments: one row for each, or one column for each judge."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from storyjudge.formats.labels import label_number
from storyjudge.formats.rows import Columns, Row, bad_line, read_rows, text_of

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
    line: int
    item: str
    judge: str
    label: str  # Empty for a skip.
    answer: dict[str, Any]  # What a label cannot hold, such as unticked articles.
    note: str = ""
    seconds: float | None = None
    adjudicated: bool = False
    check: str = ""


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


def _rating(line: int, item: str, row: Row) -> Rating:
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
        text_of(row, "check"),
    )
