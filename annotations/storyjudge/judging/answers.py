"""What a complete answer is in each way of judging, and when two answers say the same."""

from collections.abc import Hashable, Mapping
from typing import Any

from storyjudge.judging.model import MEMBERS, MISSED, SPANS, Answer, Item, Task
from storyjudge.kinds import CLUSTERING, Kind
from storyjudge.model.fields import Field
from storyjudge.model.labels import label_key
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article


def form_fields(task: Task) -> list[Field]:
    return [field for field in task.kind.fields if field.editable] if task.way == "form" else []


def has_members(task: Task) -> bool:
    return task.kind is CLUSTERING and task.way == "verdict"


def proposal(task: Task, item: Item) -> dict[str, Any]:
    """What a judge confirms by changing nothing."""
    if has_members(task):
        return {MEMBERS: list(item.article_ids)}
    if task.way == "marking":
        return {SPANS: list(item.fields.get(SPANS, []))}
    if task.way == "form":
        return {
            field.name: item.fields.get(field.name, [] if field.is_list else None) for field in form_fields(task)
        } | {MISSED: []}
    return {}


def complete(task: Task, item: Item, given: Answer, article: Article | None = None) -> dict[str, Any]:
    """A checked, whole answer. Questions are answered by option id. Spans are quoted from `article`, if given."""
    answer = proposal(task, item)
    if unknown := given.keys() - answer.keys() - {question.id for question in task.questions}:
        raise StoryjudgeError(f"The task {task.name!r} does not ask for {min(unknown)!r}.")
    for question in task.questions:
        if not any(option.id == given.get(question.id) for option in question.options):
            raise StoryjudgeError(f"“{question.text}” needs one of its answers.")
    answer |= given
    if task.rejects(answer):
        kept = {MISSED, *(question.id for question in task.questions)}
        answer = {name: value for name, value in answer.items() if name in kept}
    try:
        if MEMBERS in answer:
            answer[MEMBERS] = _members(item, answer[MEMBERS])
        if SPANS in answer:
            spans = {entry_key(SPANS, span): _span(span, article) for span in answer[SPANS]}
            answer[SPANS] = sorted(spans.values(), key=lambda span: entry_key(SPANS, span))
        if MISSED in answer:
            answer[MISSED] = [_record(task.kind, record) for record in answer[MISSED]]
        answer |= {field.name: field.parse(answer[field.name]) for field in form_fields(task) if field.name in answer}
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise StoryjudgeError(f"That answer cannot be saved: {error}.") from None
    return answer


def _members(item: Item, members: list[str]) -> list[str]:
    kept = set(members)
    if not kept or not kept <= set(item.article_ids):
        raise ValueError("a story needs at least one of its own articles. If there is no story, answer No")
    return [article for article in item.article_ids if article in kept]


def _span(span: Mapping[str, Any], article: Article | None) -> dict[str, Any]:
    part, start, end = span.get("field", "text"), span["start"], span["end"]
    if part not in ("title", "text") or type(start) is not int or type(end) is not int or not 0 <= start < end:
        raise ValueError(f"{start}-{end} is not a span of the title or the text")
    if article is None:
        return {**span, "surface": str(span["surface"])}
    text = getattr(article, part)
    if end > len(text):
        raise ValueError(f"the span {start}-{end} runs past the end of the article")
    return {**span, "field": part, "surface": text[start:end]}


def _record(kind: Kind, record: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: field.parse(record.get(field.name)) for field in kind.fields}


def value_key(value: Any) -> Hashable:
    """Equal for values that differ only in letter case, spacing or order."""
    if isinstance(value, str):
        return label_key(value)
    if isinstance(value, list):
        return frozenset(map(value_key, value))
    if isinstance(value, dict):
        return frozenset((name, value_key(inner)) for name, inner in value.items())
    key: Hashable = value
    return key


def entry_key(part: str, entry: Any) -> Any:
    """What identifies one entry of a list in an answer."""
    if part == SPANS:
        return entry.get("field", "text") != "title", entry["start"], entry["end"]
    return entry if part == MEMBERS else value_key(entry)


def entry_keys(part: str, answer: Answer) -> set[Any]:
    return {entry_key(part, entry) for entry in answer[part]}
