"""Reading judgments: one row for each, or one column for each judge."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import orjson

from storyjudge.formats.columns import Columns, Row, text_of
from storyjudge.formats.rows import read_rows
from storyjudge.model.answers import NO_ANSWER, Answer, as_answer
from storyjudge.model.labels import label_key, label_number
from storyjudge.model.problems import Where, bad_line
from storyjudge_engine.errors import StoryjudgeError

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
        "seconds": ("duration", "lead_time"),
    },
)
_FEW_ITEMS = 3  # Over so few, real judges may well share no label.


class Rating(NamedTuple):
    line: Where
    item: str
    judge: str
    label: str  # Empty for a skip.
    answer: Answer  # What a label cannot hold, such as unticked articles.
    note: str = ""
    seconds: float | None = None
    adjudicated: bool = False
    created: int = 0  # In microseconds since 1970, if the file says.
    more: Mapping[str, Any] = MappingProxyType({})

    @property
    def in_conflict(self) -> bool:
        return "conflict" in self.more and str(self.more["conflict"]).lower() == "true"


def read_ratings(path: Path, encoding: str | None = None) -> Iterator[Rating]:
    items: set[str] = set()
    given: dict[str, set[str]] = {}
    for line, row in read_rows(path, _COLUMNS, encoding):
        try:
            item = text_of(row, "item", required=True)
            if "judge" in row:
                yield _rating(line, item, row)
                continue
            if item in items:
                raise ValueError(f"item {item} has two rows, but no columns are called judge and label")
            items.add(item)
            for judge in row:
                if judge not in _COLUMNS.names and (label := text_of(row, judge)):
                    given.setdefault(judge, set()).add(label_key(label))
                    yield Rating(line, item, judge, label, NO_ANSWER)
        except (ValueError, StoryjudgeError) as error:
            raise bad_line(path, line, error) from None
    # A column of dates or sources must not pass for a judge who disagrees with everyone.
    users = Counter(label for labels in given.values() for label in labels)
    numbers = {judge: [n for n in map(label_number, labels) if n is not None] for judge, labels in given.items()}
    ranges = {judge: (min(found), max(found)) for judge, found in numbers.items() if found}
    for judge, labels in given.items() if len(items) > _FEW_ITEMS and len(given) > 1 else ():
        if any(users[label] > 1 for label in labels):
            continue
        others = (span for other, span in ranges.items() if other != judge)
        numeric = len(numbers[judge]) == len(labels)
        if not (numeric and any(low <= ranges[judge][1] and ranges[judge][0] <= high for low, high in others)):
            raise bad_line(
                path, "", f"the column {judge!r} shares no label with the others. Remove it if it is no judge"
            )


def _microseconds(time: str) -> int:
    try:
        moment = datetime.fromisoformat(time)
    except ValueError:
        return 0
    return round(moment.timestamp() * 10**6) if moment.tzinfo else 0


def _rating(line: Where, item: str, row: Row) -> Rating:
    basics = (line, item, text_of(row, "judge", required=True), text_of(row, "label"))
    if len(row) == 3:
        return Rating(*basics, NO_ANSWER)
    answer = row.get("answer")
    if isinstance(answer, str) and answer.startswith("{"):
        answer = orjson.loads(answer)
    return Rating(
        *basics,
        as_answer(answer) if isinstance(answer, dict) else NO_ANSWER,
        text_of(row, "note"),
        label_number(text_of(row, "seconds")),
        text_of(row, "adjudicated").lower() == "true",
        _microseconds(text_of(row, "time")),
        row,
    )
