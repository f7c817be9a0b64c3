"""A table with a column for each of a scheme's fields, as answers to a task of that scheme."""

from collections.abc import Iterator, Sequence
from typing import Any

from storyjudge.formats.codes.headers import plain
from storyjudge.formats.judgments import Rating
from storyjudge.kinds.base import Kind
from storyjudge.model.fields import Record
from storyjudge.model.imports import ImportReport
from storyjudge.model.labels import label_key


def with_fields(
    kind: Kind, ratings: Sequence[Rating], columns: Sequence[str], report: ImportReport[Any]
) -> Iterator[Rating]:
    """`columns` are the file's. A judge's rows about one item, such as one for each event, are one answer."""
    known = {plain(column): column for field in kind.fields for column in field.columns}
    ours = {theirs: known[plain(theirs)] for theirs in columns if plain(theirs) in known}
    together: dict[tuple[str, str, bool], list[tuple[Rating, Record]]] = {}
    for rating in ratings:
        if rating.answer or not ours:
            yield rating
            continue
        cells = {name: rating.labels.get(theirs, "") for theirs, name in ours.items()}
        cells |= {name: rating.more[name] for name in ("record", "field") if name in rating.more}
        try:
            record = kind.read_answer_row(cells)
        except ValueError as error:
            report.refuse(rating.refusal(error))
            continue
        rating = rating._replace(labels={name: label for name, label in rating.labels.items() if name not in ours})
        if record is None:
            yield rating
        else:
            together.setdefault((rating.item, label_key(rating.judge), rating.adjudicated), []).append((rating, record))
    for rows in together.values():
        answers = kind.answers_of([record for _, record in rows])
        yield from (rating._replace(answer=answer) for (rating, _), answer in zip(rows, answers, strict=False))
