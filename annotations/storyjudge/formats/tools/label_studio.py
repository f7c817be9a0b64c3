"""Label Studio's JSON: an array of tasks, each with its annotations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import orjson

from storyjudge.formats.annotation import LABEL, Annotation, checked_span, ids_in, one_label
from storyjudge.formats.columns import Row
from storyjudge.formats.files import write_text
from storyjudge.model.choice_fields import NESTING
from storyjudge.model.wording import tidy

_WORK = ("annotations", "completions", "predictions")


def recognises(record: Row) -> bool:
    return isinstance(record.get("data"), dict) and any(name in record for name in _WORK)


def label_of(value: Row) -> str:
    """An answer about the whole task. Empty if it is of another sort."""
    if "taxonomy" in value:
        return one_label([NESTING.join(path) for path in value["taxonomy"]])
    if "choices" in value:
        return one_label(value["choices"])
    given = (value[name] for name in ("rating", "number", "selected", "datetime") if value.get(name) is not None)
    return str(next(given, ""))


def read(task: Row, judge: str) -> Iterator[Annotation]:
    texts = {
        name: value if isinstance(value, str) else orjson.dumps(value).decode()
        for name, value in task["data"].items()
        if name not in ("item", "article_id") and value not in (None, "")
    }
    people = task.get("annotations") or task.get("completions") or []
    # Some exports give only the ids of the predictions.
    models = [done for done in task.get("predictions") or [] if isinstance(done, dict)]
    shown = _shown(texts, [entry for done in (*people, *models) for entry in done.get("result") or []])
    blank = Annotation(texts.pop(shown, ""), "", **ids_in(task["data"]), data=texts)
    yield blank
    for done in people:
        who = done.get("completed_by")
        if isinstance(who, dict):
            who = who.get("email") or f"user {who.get('id')}"
        elif who is not None:
            who = f"user {who}"
        found = replace(
            blank, judge=who or judge, skipped=bool(done.get("was_cancelled")), seconds=done.get("lead_time")
        )
        yield _with_results(found, done.get("result") or [])
    for done in models:
        found = replace(blank, judge=str(done.get("model_version") or "model"), predicted=True, score=done.get("score"))
        yield _with_results(found, done.get("result") or [])


def _shown(texts: dict[str, str], results: Sequence[Row]) -> str:
    """The key of the text. `to_name` names a tag of the labelling set-up, so it is only a hint."""
    hints = [*(entry.get("to_name") for entry in results if entry.get("type") == "labels"), "text"]
    longest_first = sorted(texts, key=lambda name: -len(texts[name]))
    likely = [*(name for name in hints if name in texts), *longest_first, ""]
    quotes = [entry["value"].get("text") or "" for entry in results if entry.get("type") == "labels"]
    return next(
        (name for name in likely if all(tidy(quote) in tidy(texts.get(name, "")) for quote in quotes)), likely[0]
    )


def _with_results(found: Annotation, results: Sequence[Row]) -> Annotation:
    found.choices, found.spans = {}, []
    for entry in results:
        value, question = entry.get("value", {}), entry.get("from_name", LABEL)
        if entry["type"] == "labels":
            quote = value.get("text")
            found.spans += [
                checked_span(found.text, value["start"], value["end"], one, quote) for one in value["labels"]
            ]
        elif entry["type"] == "textarea" and question == "judge":
            found.judge = value["text"][0]
        elif entry["type"] == "textarea" and "start" not in value:
            found.note = "\n".join(filter(None, [found.note, *value["text"]]))
        elif "start" not in value and "x" not in value and (label := label_of(value)):
            found.choices[question] = label
    return found


def _results(annotation: Annotation) -> Iterator[dict[str, Any]]:
    for question, label in annotation.choices.items():
        yield {"from_name": question, "type": "choices", "value": {"choices": [label]}}
    for start, end, label in annotation.spans or []:
        value = {"start": start, "end": end, "text": annotation.text[start:end], "labels": [label]}
        yield {"from_name": "spans", "type": "labels", "value": value}
    # Label Studio refuses a `completed_by` who has no account there, so the name goes in as an answer.
    for question, text in (("judge", annotation.judge), ("note", annotation.note)):
        if text:
            yield {"from_name": question, "type": "textarea", "value": {"text": [text]}}


def _configuration(annotations: Sequence[Annotation]) -> str:
    view = Element("View")
    controls: dict[tuple[str, str, str], dict[str, None]] = {}
    for found in annotations:
        for question, label in found.choices.items():
            controls.setdefault(("Choices", "Choice", question), {})[label] = None
        for span in found.spans or []:
            controls.setdefault(("Labels", "Label", "spans"), {})[span.label] = None
    for (tag, option, name), labels in controls.items():
        control = SubElement(view, tag, name=name, toName="text")
        control.extend(Element(option, value=label) for label in labels)
    SubElement(view, "Text", name="text", value="$text")
    view.extend(Element("TextArea", name=name, toName="text", placeholder=name) for name in ("judge", "note"))
    return tostring(view, encoding="unicode")


def write(path: Path, annotations: Sequence[Annotation]) -> None:
    """The labelling configuration that the file needs goes beside it, as FILE.xml."""
    tasks: dict[tuple[str, str], Any] = {}
    for found in annotations:
        task = tasks.setdefault(
            (found.item, found.article_id), {"data": {"text": found.text, **found.ids()}, "annotations": []}
        )
        results = [{"id": f"r{at}", "to_name": "text", **entry} for at, entry in enumerate(_results(found))]
        task["annotations"].append({"result": results, "was_cancelled": found.skipped, "lead_time": found.seconds})
    write_text(path, orjson.dumps(list(tasks.values())).decode())
    write_text(Path(f"{path}.xml"), _configuration(annotations))
