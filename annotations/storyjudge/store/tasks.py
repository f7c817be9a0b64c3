"""Tasks and their items."""

from collections.abc import Sequence
from typing import Any

import orjson

from storyjudge.judging.model import Item, Option, Question, Task
from storyjudge.kinds import find_kind
from storyjudge.store.database import Store, now, to_json
from storyjudge.wording import choices, tidy
from storyjudge_engine.errors import StoryjudgeError

_ITEMS = "select id, article_ids, fields, shown, judges, expected from items where task = ?"


def questions_from(stored: Sequence[Any]) -> tuple[Question, ...]:
    return tuple(
        Question(**question | {"options": tuple(Option(**option) for option in question["options"])})
        for question in stored
    )


def _item(row: Sequence[Any]) -> Item:
    id_, articles, fields, shown, judges, expected = row
    assigned = judges and tuple(orjson.loads(judges))
    return Item(id_, tuple(orjson.loads(articles)), orjson.loads(fields), orjson.loads(shown), assigned, expected)


class TaskStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Task]:
        rows = self._store.rows(
            "select id, name, kind, way, judges, seed, tasks.created, private, max(number), questions, guidelines "
            "from tasks join revisions on task = id group by id order by tasks.rowid"
        )
        return [
            Task(
                *(id_, name, find_kind(kind), way, tuple(orjson.loads(judges)), seed, created, orjson.loads(private)),
                *(revision, questions_from(orjson.loads(questions)), guidelines),
            )
            for id_, name, kind, way, judges, seed, created, private, revision, questions, guidelines in rows
        ]

    def find(self, name: str) -> Task | None:
        return next((task for task in self.all() if task.name == tidy(name)), None)

    def get(self, name: str) -> Task:
        if task := self.find(name):
            return task
        raise StoryjudgeError(f"No task is called {name!r}. {choices(task.name for task in self.all())}")

    def check_new_name(self, name: str) -> str:
        if not tidy(name):
            raise StoryjudgeError("Give the task a name.")
        if self.find(name):
            raise StoryjudgeError(f"There is already a task called {name!r}.")
        return tidy(name)

    def add(self, task: Task, items: Sequence[Item]) -> None:
        with self._store.writing():
            self.check_new_name(task.name)
            described = (task.kind.name, task.way, to_json(task.judges), task.seed, task.created, to_json(task.private))
            self._store.insert("tasks", [(task.id, task.name, *described)])
            self.add_revision(task)
            self.add_items(task, items)

    def add_revision(self, task: Task) -> None:
        self._store.insert("revisions", [(task.id, task.revision, now(), to_json(task.questions), task.guidelines)])

    def add_items(self, task: Task, items: Sequence[Item]) -> None:
        self._store.insert(
            "items",
            [
                (
                    *(task.id, item.id, to_json(item.article_ids), to_json(item.fields), to_json(item.shown)),
                    *(item.judges and to_json(item.judges), item.expected),
                )
                for item in items
            ],
        )

    def items(self, task: Task) -> list[Item]:
        return list(map(_item, self._store.rows(_ITEMS, task.id)))

    def item(self, task: Task, item_id: str) -> Item:
        return _item(self._store.rows(f"{_ITEMS} and id = ?", task.id, item_id)[0])

    def item_ids(self, task: Task, judge: str | None = None) -> list[str]:
        """All the items, or one judge's share."""
        rows = self._store.rows(
            "select id from items where task = ?1 and "
            "(?2 is null or judges is null or exists (select 1 from json_each(judges) where value = ?2))",
            task.id,
            judge,
        )
        return [found for (found,) in rows]

    def checks(self, task: Task) -> dict[str, str]:
        """The known answer of each check item."""
        return dict(self._store.rows("select id, expected from items where task = ? and expected is not null", task.id))
