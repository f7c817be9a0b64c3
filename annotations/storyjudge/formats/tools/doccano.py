"""doccano's JSON Lines: a file for each judge, usually in a zip archive."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import orjson

from storyjudge.formats.columns import Row
from storyjudge.formats.files import file_names, replacing
from storyjudge.formats.tools.annotation import LABEL, Annotation, checked_span, ids_in, one_label
from storyjudge.formats.writing import write_rows
from storyjudge_engine.errors import StoryjudgeError


def recognises(record: Row) -> bool:
    has_text = isinstance(record.get("text", record.get("data")), str)
    return has_text and any(
        isinstance(record.get(name), list) for name in ("label", "labels", "entities", "cats", "annotations")
    )


def read(record: Row, judge: str) -> Iterator[Annotation]:
    text = record["text"] if "text" in record else record["data"]
    # Old exports list everyone's answers in one row, by number.
    by_judge: dict[str, list[object]] = {
        judge: [e for name in ("label", "labels", "entities", "cats") for e in record.get(name) or []]
    }
    for entry in record.get("annotations", []):
        by_judge.setdefault(f"user {entry['user']}", []).append(entry if "start_offset" in entry else entry["label"])
    for name, entries in by_judge.items():
        triples = [[e["start_offset"], e["end_offset"], e["label"]] if isinstance(e, dict) else e for e in entries]
        spans = [checked_span(text, *triple) for triple in triples if isinstance(triple, list)]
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
            )


def _row(found: Annotation) -> Row:
    label = list(found.choices.values())[:1] if found.spans is None else list(map(list, found.spans))
    return {"text": found.text, "label": label, **found.metadata()} | ({} if label else {"answered": True})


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
