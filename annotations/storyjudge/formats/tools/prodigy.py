"""Prodigy's JSON Lines: a line for each answer."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from storyjudge.formats.annotation import LABEL, Annotation, checked_span, ids_in, one_label
from storyjudge.formats.columns import Row
from storyjudge.formats.writing import write_rows

_UNNAMED_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")  # Prodigy then uses the time at which it started.


def recognises(record: Row) -> bool:
    return record.get("answer") in ("accept", "reject", "ignore")


def read(record: Row, judge: str) -> Iterator[Annotation]:
    text, answer = record.get("text", ""), record["answer"]
    names = (str(record.get(name) or "") for name in ("_annotator_id", "_session_id"))
    who = next((name for name in names if name and not _UNNAMED_SESSION.fullmatch(name)), judge)
    found = Annotation(text, str(who), **ids_in(record | record.get("meta", {})), note=record.get("user_input", ""))
    found.record = str(record.get("_input_hash") or found.item or found.article_id or text)
    if not text and not found.item and not found.article_id:  # Such as a picture, or a pair of texts.
        found.item = str(record["_input_hash"])
    manual = "manual" in record.get("_view_id", "")
    if "options" in record:
        found.choices = (
            {record.get("meta", {}).get("question", LABEL): one_label(record["accept"])} if record.get("accept") else {}
        )
        found.skipped = answer != "accept"
    elif manual or ("spans" in record and "label" not in record and record.get("_view_id") != "ner"):
        found.spans = [
            checked_span(text, s["start"], s["end"], s["label"], s.get("text")) for s in record.get("spans") or []
        ]
        found.skipped = answer != "accept"
    elif record.get("_view_id") == "ner":
        raise ValueError("yes-or-no answers about single spans are not read. Export a manual recipe's answers")
    else:
        # Here the answer is itself the judgment, of whether the label holds.
        found.choices = {str(record.get("label", LABEL)): "yes" if answer == "accept" else "no"}
        found.skipped = answer == "ignore"
    yield found


def write(path: Path, annotations: Sequence[Annotation]) -> None:
    labels = dict.fromkeys(label for found in annotations for label in list(found.choices.values())[:1])
    options = [{"id": label, "text": label} for label in labels]

    def rows() -> Iterator[Row]:
        for found in annotations:
            if found.spans is None:
                answer = {"options": options, "accept": list(found.choices.values())[:1], "_view_id": "choice"}
            else:
                spans = [span._asdict() | {"text": found.text[span.start : span.end]} for span in found.spans]
                answer = {"spans": spans, "_view_id": "spans_manual"}
            who = {"_annotator_id": found.judge, "_session_id": found.judge} | (
                {"user_input": found.note} if found.note else {}
            )
            yield {
                "text": found.text,
                "meta": found.metadata(),
                **answer,
                "answer": "ignore" if found.skipped else "accept",
                **who,
            }

    write_rows(path, rows)
