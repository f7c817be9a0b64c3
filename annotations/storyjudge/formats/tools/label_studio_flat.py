"""Spans in Label Studio's JSON-MIN and CSV, which have a row for each annotation.

Without spans, such a file is a table of judgments like any other.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import orjson

from storyjudge.formats.annotation import Annotation
from storyjudge.formats.columns import Columns, Row, text_of
from storyjudge.formats.opening import read_start
from storyjudge.formats.readers import AnnotationReader, InputFile, Rows
from storyjudge.formats.rows import NoHeader, read_rows
from storyjudge.formats.tools import label_studio
from storyjudge.model.labels import label_number
from storyjudge.model.paths import stem_of, suffix_of
from storyjudge.model.problems import bad_line

_BOOKKEEPING = ("id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time", "agreement")
_COLUMNS = Columns("id", lambda names: "id" in names)
_SAMPLE_ROWS = 500


def _rows(file: InputFile) -> Rows:
    return read_rows(file.path, _COLUMNS, file.encoding, file.refuse)


def _regions(value: Any) -> list[Row]:
    if isinstance(value, str) and value.startswith('[{"'):
        with suppress(orjson.JSONDecodeError):
            value = orjson.loads(value)
    is_spans = isinstance(value, list) and all(
        isinstance(one, dict) and "start" in one and "labels" in one for one in value
    )
    return value if is_spans else []


def _recognises(file: InputFile) -> bool:
    if suffix_of(file.path) != ".json" and "annotation_id" not in read_start(file.path, file.encoding):
        return False
    with suppress(NoHeader):
        rows = (row for _, row in islice(_rows(replace(file, refuse=lambda _: None)), _SAMPLE_ROWS))
        return any("annotation_id" in row and any(map(_regions, row.values())) for row in rows)
    return False


def _read(file: InputFile) -> Iterator[Annotation]:
    for where, row in _rows(file):
        regions = {name: found for name, value in row.items() if (found := _regions(value))}
        results = [{"type": "labels", "value": region} for found in regions.values() for region in found]
        data = {name: value for name, value in row.items() if name not in (*_BOOKKEEPING, *regions)}
        try:
            who = text_of(row, "annotator") or None
            done = {
                "result": results,
                "completed_by": {"email": who} if who and "@" in who else who,
                "lead_time": label_number(text_of(row, "lead_time")),
            }
            task = {"data": data, "annotations": [done] if text_of(row, "annotation_id") else []}
            annotations = list(label_studio.read(task, stem_of(file.path)))
        except (ValueError, KeyError, TypeError) as error:
            file.refuse(bad_line(file.path, where, f"it lacks {error}" if isinstance(error, KeyError) else error))
        else:
            yield from (replace(one, where=where, record=text_of(row, "id")) for one in annotations)


LABEL_STUDIO_FLAT = AnnotationReader((".json", ".csv", ".tsv"), _read, _recognises)
