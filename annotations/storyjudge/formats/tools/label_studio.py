"""Label Studio's JSON: an array of tasks, each with its annotations."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import orjson

from storyjudge.formats.columns import Row
from storyjudge.formats.files import write_text
from storyjudge.formats.tools.annotation import LABEL, Annotation, checked_span, ids_in, one_label


def recognises(record: Row) -> bool:
    return isinstance(record.get("data"), dict) and not {"annotations", "completions"}.isdisjoint(record)


def read(task: Row, judge: str) -> Iterator[Annotation]:
    data = task["data"]
    for done in task.get("annotations") or task.get("completions") or []:
        results = [entry for entry in done.get("result", []) if "value" in entry]
        shown = next((data[e["to_name"]] for e in results if e.get("to_name") in data), data.get("text"))
        text = (
            shown
            if isinstance(shown, str)
            else max((v for v in data.values() if isinstance(v, str)), key=len, default="")
        )
        found = Annotation(
            text,
            judge,
            **ids_in(data),
            skipped=bool(done.get("was_cancelled")),
            seconds=done.get("lead_time"),
            spans=[],
        )
        who = done.get("completed_by")
        if who is not None:
            found.judge = str(who.get("email") or who.get("id")) if isinstance(who, dict) else f"user {who}"
        for entry in results:
            value, question = entry["value"], entry.get("from_name", LABEL)
            if entry["type"] == "labels" and found.spans is not None:
                found.spans += [
                    checked_span(text, value["start"], value["end"], label, value.get("text"))
                    for label in value["labels"]
                ]
            elif entry["type"] == "textarea" and question == "judge":
                found.judge = value["text"][0]
            elif entry["type"] == "textarea":
                found.note = "\n".join(value["text"])
            elif entry["type"] in ("choices", "rating") and "start" not in value:
                found.choices[question] = one_label(value.get("choices") or [value.get("rating", "")])
        yield found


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
