"""The things on which agreement is measured: each question and field, and the answer as a whole."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from storyjudge.kinds.ways.disputes import alike_judges
from storyjudge.kinds.ways.entries import ByItem
from storyjudge.kinds.ways.task import Task
from storyjudge.model.choice_fields import Choice, top_label
from storyjudge.model.fields import POINT, Field, Level, Value, is_blank
from storyjudge.model.items import Item
from storyjudge.model.labels import label_key
from storyjudge.model.questions import Question
from storyjudge.model.results import Figure

Unit = tuple[str, Hashable]  # An item, and one of its entries.


@dataclass
class Variable:
    name: str
    label: str
    level: Level
    answers: list[tuple[str | Unit, str, Hashable]]  # An item or a unit, a judge, and a value's key. None is empty.
    labels: dict[Hashable, str]  # Each key in words, in the order of the scale.
    positions: dict[Hashable, float | None]


def question_variable(question: Question, by_item: ByItem) -> Variable:
    answers: list[tuple[str | Unit, str, Hashable]] = [
        (item, judge, option)
        for item, rows in by_item.items()
        for judge, row in rows.items()
        if (option := row.answer.choices.get(question.id))
    ]
    options = question.options
    labels, positions = ({one.id: getattr(one, part) for one in options} for part in ("label", "value"))
    return Variable(question.id, question.text, question.level, answers, dict(labels.items()), dict(positions.items()))


def detail_variables(task: Task, items: Mapping[str, Item], by_item: ByItem) -> Iterator[Variable]:
    answers = {item: {judge: row.answer for judge, row in rows.items()} for item, rows in by_item.items()}
    fields = [field for field in task.fields if field not in POINT]  # Half a point means nothing.
    entries = [(id_, entry) for id_ in answers if fields for entry in task.entries(items[id_], answers[id_])]
    given = {
        field: [((id_, entry.key), *said) for id_, entry in entries for said in entry.values_of(field).items()]
        for field in fields
    }
    yield from (_field_variable(field, given[field]) for field in fields)
    for field in fields:
        if isinstance(field, Choice) and field.is_nested:
            tops = [(unit, judge, _top_level(field, value)) for unit, judge, value in given[field]]
            yield _field_variable(replace(field, name=f"{field.name} (top)", label=f"{field.label}, top level"), tops)
    if task.presence_field:
        there = [
            ((id_, key), judge, value)
            for id_ in answers
            for key, judge, value in task.presence(items[id_], answers[id_])
        ]
        yield _field_variable(task.presence_field, there)


def _top_level(field: Field, value: Value) -> Value:
    if not value:
        return value
    return list(dict.fromkeys(map(top_label, value))) if field.is_list else top_label(value)


def _field_variable(field: Field, given: Sequence[tuple[Unit, str, Value]]) -> Variable:
    if field.level not in ("nominal", "sets"):  # A label that a scale has dropped has no place on it.
        given = [
            (unit, judge, value) for unit, judge, value in given if is_blank(value) or field.position(value) is not None
        ]
    values = {field.key(value): value for _, _, value in reversed(given) if not is_blank(value)}
    positions = {key: field.position(value) for key, value in values.items()}
    ordered = sorted(values, key=lambda key: (positions[key] or 0, field.show(values[key])))
    answers: list[tuple[str | Unit, str, Hashable]] = [(unit, judge, field.key(value)) for unit, judge, value in given]
    labels = {key: field.show(values[key]) for key in ordered}
    return Variable(field.name, field.label, field.level, answers, labels, {key: positions[key] for key in ordered})


def whole_answers(task: Task, items: Mapping[str, Item], by_item: ByItem) -> Variable:
    """Two answers are one value if they agree in every question and field."""
    variable = Variable("answer", "The whole answer", "nominal", [], {}, {})
    for id_, rows in by_item.items():
        answers = {judge: row.answer for judge, row in rows.items()}
        for side in alike_judges(task, items[id_], answers):
            words = task.in_words(items[id_], answers[side[0]], ", ".join) or "Nothing"
            variable.labels.setdefault(key := label_key(words), words)
            variable.positions[key] = None
            variable.answers += [(id_, judge, key) for judge in side]
    return variable


class Matches(NamedTuple):
    """Agreement between judges who make marks or groups, where one is scored against another."""

    names: Mapping[str, str]  # The measures' labels. The first is the main one.
    figures: dict[str, Figure]
    pairs: dict[tuple[str, str], dict[str, Figure]]
    things: str  # What the judges make.
    units: str  # What is resampled.
    note: str = ""
