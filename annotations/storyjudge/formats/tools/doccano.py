"""doccano's JSON Lines: a file for each judge, usually in a zip archive."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson

from storyjudge.formats.annotation import (
    LABEL,
    Annotation,
    LabelledSpan,
    checked_span,
    code_point_offsets,
    ids_in,
    one_label,
    utf16_length,
)
from storyjudge.formats.columns import Row
from storyjudge.formats.files import file_names, replacing
from storyjudge.formats.writing import write_rows
from storyjudge_engine.errors import StoryjudgeError


def recognises(record: Row) -> bool:
    has_text = isinstance(record.get("text", record.get("data")), str)
    is_label_studios = "annotation_id" in record or "lead_time" in record
    return (
        has_text
        and not is_label_studios
        and any(isinstance(record.get(name), list) for name in ("label", "labels", "entities", "cats", "annotations"))
    )


def read(record: Row, judge: str) -> Iterator[Annotation]:
    text = record["text"] if "text" in record else record["data"]
    # Old exports have a row for each text and user, or list everyone's answers in one row, by number.
    user = next((record[name] for name in ("username", "annotator", "user") if record.get(name) is not None), None)
    is_named = "username" in record or "annotator" in record or type(user) is int
    if is_named and user is not None:
        judge = f"user {user}" if type(user) is int else str(user)
    task = str(record.get("doc_id", text)) if is_named else ""
    yield Annotation(text, "", **ids_in(record), record=task)
    by_judge: dict[str, list[object]] = {
        judge: [e for name in ("label", "labels", "entities", "cats") for e in record.get(name) or []]
    }
    for entry in record.get("annotations", []):
        by_judge.setdefault(f"user {entry['user']}", []).append(entry if "start_offset" in entry else entry["label"])
    for name, entries in by_judge.items():
        triples = [[e["start_offset"], e["end_offset"], e["label"]] if isinstance(e, dict) else e for e in entries]
        spans = _spans(text, [triple for triple in triples if isinstance(triple, list)], "offsets" in record)
        labels = [entry for entry in triples if not isinstance(entry, list)]
        # An empty label may mean that the judge never saw the item. Only our own files say that they did.
        if entries or record.get("answered"):
            note = "\n".join(
                str(c.get("comment", "") if isinstance(c, dict) else c) for c in record.get("Comments") or []
            )
            yield Annotation(
                text,
                name,
                **ids_in(record),
                choices={str(record.get("question", LABEL)): one_label(labels)} if labels else {},
                spans=spans,
                note=note,
                record=task,
            )


def _spans(text: str, triples: list[list[Any]], is_ours: bool) -> list[LabelledSpan]:
    """doccano counts UTF-16 units. Programs that write its format may count code points, and the words show that."""
    units = utf16_length(text)
    given = [checked_span(" " * units, *triple[:3]) for triple in triples]
    if units == len(text):
        return given
    index_at = code_point_offsets(text)
    moved = [span._replace(start=index_at.get(span.start, -1), end=index_at.get(span.end, -1)) for span in given]
    if not is_ours and _are_words(text, given) and not _are_words(text, moved):
        return given
    if any(-1 in span[:2] for span in moved):
        raise ValueError("a span starts or ends inside a character")
    return moved


def _are_words(text: str, spans: Sequence[LabelledSpan]) -> bool:
    def is_inside_a_word(at: int) -> bool:
        return 0 < at < len(text) and text[at - 1 : at + 1].isalnum()

    return all(
        0 <= start < end <= len(text)
        and text[start:end] == text[start:end].strip()
        and not is_inside_a_word(start)
        and not is_inside_a_word(end)
        for start, end, _ in spans
    )


def _row(found: Annotation) -> Row:
    label: list[Any] = list(found.choices.values())[:1]
    if found.spans is not None:
        label = [
            [utf16_length(found.text[:start]), utf16_length(found.text[:end]), name] for start, end, name in found.spans
        ]
    row = {"text": found.text, "label": label, **found.metadata()}
    if found.spans and utf16_length(found.text) != len(found.text):
        row["offsets"] = "utf-16"
    return row if label else row | {"answered": True}


def write(path: Path, annotations: Sequence[Annotation]) -> None:
    by_judge: dict[str, list[Row]] = {}
    for found in annotations:
        if not found.skipped:
            by_judge.setdefault(found.judge, []).append(_row(found))
    if path.suffix.lower() == ".zip":
        with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
            for name, rows in zip(file_names(by_judge), by_judge.values(), strict=True):
                archive.writestr(f"{name}.jsonl", b"".join(orjson.dumps(row) + b"\n" for row in rows))
    elif len(by_judge) > 1:
        raise StoryjudgeError("doccano keeps each judge in a file of their own, so the name must end in .zip.")
    else:
        write_rows(path, lambda: next(iter(by_judge.values()), []))
