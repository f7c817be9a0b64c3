"""A ruling that takes each field from whichever answer has it right."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

from storyjudge.kinds.ways.entries import Answers, Aspect, Entry, aspect_key
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.model.fields import Record, Value
from storyjudge.model.items import Item


class Mix:
    """Some answers side by side, and which of them the adjudicator has picked on each line where they differ."""

    def __init__(self, task: Task, item: Item, answers: Answers, headlines: Mapping[str, str]) -> None:
        self._task, self._item, self._answers = task, item, answers
        self._entries = task.entries(item, answers)
        self.lines = task.aspects(item, answers, headlines)
        self.picks: dict[Hashable, str] = {}  # By the line's key, the answer's name.

    @property
    def is_possible(self) -> bool:
        """With one difference, there is nothing to mix."""
        return len({line.key for line in self.lines if line.disputed and line.key is not None}) > 1

    def open_lines(self) -> list[Aspect]:
        """The fields of what has been picked as not there need no pick."""
        moot: set[Hashable] = set()
        for entry in self._entries:
            if (name := self.picks.get(aspect_key(entry))) and entry.said.get(name) is None:
                moot.update(aspect_key(entry, field) for field in self._task.compared_fields)
        return [line for line in self.lines if line.disputed and line.key not in self.picks and line.key not in moot]

    def answer(self) -> Answer:
        """Where nothing is picked, the first answer that says anything stands."""
        choices: dict[str, str] = {}
        for question in self._task.questions:
            given = {
                name: one.choices[question.id] for name, one in self._answers.items() if question.id in one.choices
            }
            if given:
                choices[question.id] = given[self._picked(question.id, given)]
        there = (entry for entry in self._entries if entry.said)
        kept = [
            (entry, self._record(entry))
            for entry in there
            if entry.said[self._picked(aspect_key(entry), entry.said)] is not None
        ]
        return replace(self._task.from_entries(kept), choices=choices)

    def _picked(self, key: Hashable, given: Mapping[str, object]) -> str:
        name = self.picks.get(key, "")
        return name if name in given else next(iter(given))

    def _record(self, entry: Entry) -> Record:
        record: dict[str, Value] = {}
        for field in self._task.compared_fields:
            if given := entry.values_of(field):
                record[field.name] = given[self._picked(aspect_key(entry, field), given)]
        return record
