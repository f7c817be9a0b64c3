"""Tasks and their items."""

from collections.abc import Sequence
from typing import Any

import orjson

from storyjudge.judging.model import IMPORTED, RESTORED, Item, Option, Question, Task
from storyjudge.kinds import find_kind
from storyjudge.model.wording import choices, tidy
from storyjudge.store.bulk import SHOWN, bulk_write
from storyjudge.store.database import Store, insert_statement, now, to_json
from storyjudge_engine.errors import StoryjudgeError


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
        """Each at its latest revision."""
        return list({task.id: task for task in self.revisions()}.values())

    def revisions(self) -> list[Task]:
        """Every task as it was at each of its revisions, oldest first."""
        rows = self._store.rows(
            "select id, name, kind, way, judges, seed, tasks.created, private, number, questions, guidelines "
            "from tasks join revisions on task = id order by tasks.rowid, number"
        )
        return [
            Task(
                *(id_, name, find_kind(kind), way, tuple(orjson.loads(judges)), seed, created, orjson.loads(private)),
                *(revision, questions_from(orjson.loads(questions)), guidelines),
            )
            for id_, name, kind, way, judges, seed, created, private, revision, questions, guidelines in rows
        ]

    def exists(self, task: Task) -> bool:
        return bool(self._store.value("select 1 from tasks where id = ?", task.id))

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

    def add(self, task: Task, items: Sequence[Item] = ()) -> None:
        with bulk_write(self._store):
            self.add_without_revision(task)
            self.add_revision(task)
            self.add_items(task, items)

    def add_without_revision(self, task: Task) -> None:
        with bulk_write(self._store) as bulk:
            self.check_new_name(task.name)
            described = (task.kind.name, task.way, to_json(task.judges), task.seed, task.created, to_json(task.private))
            bulk.at_end(insert_statement("tasks", 8), task.id, task.name, *described)

    def add_revision(self, task: Task) -> None:
        with bulk_write(self._store) as bulk:
            row = (task.id, task.revision, now(), to_json(task.questions), task.guidelines)
            bulk.at_end(insert_statement("revisions", 5), *row)

    def add_items(self, task: Task, items: Sequence[Item]) -> None:
        with bulk_write(self._store) as bulk:
            rows = (
                (
                    *(task.id, item.id, to_json(item.article_ids), to_json(item.fields), to_json(item.shown)),
                    *(item.judges and to_json(item.judges), item.expected, bulk.batch),
                )
                for item in sorted(items, key=lambda item: item.id)
            )
            bulk.run([insert_statement("items", 8) + " on conflict do nothing"], rows)

    def remove_if_only_imported(self, task: Task) -> None:
        """A task that holds nothing but what came from files."""
        with bulk_write(self._store) as bulk:
            last = self._store.value("select max(rowid) from judgments") or 0
            own_work = f"select 1 from judgments where task = ? and origin not in ('{IMPORTED}', '{RESTORED}')"
            if self._store.value(own_work, task.id):
                return
            with self._store.writing():
                if self._store.value("select 1 from judgments where rowid > ? and +task = ?", last, task.id):
                    return
                self._store.rows("delete from revisions where task = ?", task.id)
                self._store.rows("delete from tasks where id = ?", task.id)
            bulk.sweep()

    def items(self, task: Task, ids: Sequence[str] | None = None) -> list[Item]:
        """These, or all of them."""
        sql = (
            "select items.id, article_ids, fields, shown, judges, expected "
            "from json_each(?) cross join items on task = ? and items.id = value"
        )
        return list(map(_item, self._store.look_up(sql, self.item_ids(task) if ids is None else ids, task.id)))

    def item_ids(self, task: Task, judge: str | None = None) -> list[str]:
        """All the items, or one judge's share."""
        return self._store.column(
            f"select id as value from items where task = ?1 and {SHOWN} and "
            "(?2 is null or judges is null or exists (select 1 from json_each(judges) given where given.value = ?2))",
            task.id,
            judge,
        )

    def checks(self, task: Task) -> dict[str, str]:
        """The known answer of each check item."""
        sql = f"select id, expected from items where task = ? and expected is not null and {SHOWN}"
        return dict(self._store.rows(sql, task.id))
