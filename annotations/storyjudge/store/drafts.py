"""Edits that are not yet an answer. Each step is kept, so that it can be undone."""

from typing import NamedTuple

import orjson

from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.store.database import Store, to_json

_ANSWERED_STEPS_KEPT = 200


class Draft(NamedTuple):
    item: str
    created: int  # On the clock of the judge's judgments. 0 for a starting point, which is no step to undo.
    answer: Answer  # So far, and as it was typed.
    note: str


class DraftStore:
    """One judge's drafts in one task. Adjudicators share theirs, under an empty name."""

    def __init__(self, store: Store, task: Task, judge: str) -> None:
        self._store, self._whose = store, (task.id, judge)

    def open(self) -> list[Draft]:
        """The steps that no answer has taken in, oldest first."""
        sql = "select item, created, content from drafts where task = ? and judge = ? and answer is null"
        rows = self._store.rows(f"{sql} order by created", *self._whose)
        read = ((item, created, *orjson.loads(content)) for item, created, content in rows)
        return [Draft(item, created, Answer.from_json(answer), note) for item, created, answer, note in read]

    def add(self, draft: Draft) -> None:
        self._store.insert(
            "drafts", [(*self._whose, draft.item, draft.created, None, to_json([draft.answer.to_json(), draft.note]))]
        )

    def remove(self, draft: Draft) -> None:
        self._change("delete from drafts", "item = ? and created = ? and answer is null", draft.item, draft.created)

    def take_in(self, item: str, answer: str) -> None:
        """The steps are now part of the judgment with this id. They come back if that is undone."""
        self._change("update drafts set answer = ?4", "item = ?3 and answer is null", item, answer)
        older = "select rowid from drafts where task = ?1 and judge = ?2 and answer is not null order by created desc"
        self._change("delete from drafts", f"rowid in ({older} limit -1 offset {_ANSWERED_STEPS_KEPT})")

    def give_back(self, answer: str) -> None:
        self._change("update drafts set answer = null", "answer = ?", answer)

    def _change(self, statement: str, where: str, *values: object) -> None:
        with self._store.writing():
            self._store.rows(f"{statement} where task = ?1 and judge = ?2 and {where}", *self._whose, *values)
