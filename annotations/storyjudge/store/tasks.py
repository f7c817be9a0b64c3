"""Tasks and their items."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Literal

import orjson

from storyjudge.kinds import KINDS
from storyjudge.kinds.ways import count_ballots, task_class
from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.register import RegisterTask
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.model.course import Course
from storyjudge.model.items import Item, Setup
from storyjudge.model.judgments import IMPORTED, RESTORED
from storyjudge.model.model_marks import ModelMark
from storyjudge.model.questions import questions_from
from storyjudge.model.wording import choices, tidy
from storyjudge.store.bulk import SHOWN, bulk_write
from storyjudge.store.database import Store, insert_statement, now, to_json
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.schemes import ADD_SCHEME, scheme_row, stored_kind
from storyjudge_engine.errors import StoryjudgeError

_ADD_ITEM = insert_statement("items", 8) + " on conflict do nothing"
_REMOVED_AT_ONCE = 500


def _stored(task: Task, item: Item, batch: int) -> tuple[Any, ...]:
    contents = map(to_json, (item.article_ids, item.fields, item.shown()))
    expected = to_json(item.expected.to_json()) if item.expected else None
    return task.id, item.id, *contents, item.judges and to_json(item.judges), expected, batch


def _item(row: Sequence[Any]) -> Item:
    id_, articles, fields, shown, judges, expected = row
    assigned = judges and tuple(orjson.loads(judges))
    item = Item(id_, tuple(orjson.loads(articles)), orjson.loads(fields), judges=assigned, expected=_expected(expected))
    return item if shown == "{}" else item.showing(orjson.loads(shown))


def _expected(stored: str | None) -> Answer | None:
    """A check item's known answer is JSON or, as format 1 has it, an option of the first question."""
    if stored is None:
        return None
    return Answer.from_json(orjson.loads(stored) if stored.startswith('{"') else {"q1": stored})


def _task(row: Sequence[Any]) -> Task:
    id_, name, kind_name, way, judges, seed, created, setup, revision, questions, guidelines, scheme, course = row
    if not scheme and kind_name not in KINDS:
        raise StoryjudgeError(f"The task {name!r} is about {kind_name}, which this Storyjudge does not know.")
    kind = stored_kind(scheme) if scheme else KINDS[kind_name]
    made = tuple(orjson.loads(judges)), seed, created, Setup.from_json(orjson.loads(setup))
    make = RegisterTask if way == RegisterTask.way else task_class(kind, way)
    task = make(id_, name, kind, *made, revision, questions_from(orjson.loads(questions)), guidelines)
    if course is None:
        return task
    stored = orjson.loads(course)
    return replace(task, judges=tuple(stored["judges"]), course=Course.from_json(stored))


class TaskStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Task]:
        """Each at its latest revision."""
        return list({task.id: task for task in self.revisions()}.values())

    def revisions(self) -> list[Task]:
        """Every task as it was at each of its revisions, oldest first."""
        rows = self._store.rows(
            "select id, name, kind, way, judges, seed, tasks.created, private, number, questions, guidelines, "
            "scheme, course from tasks join revisions on task = id order by tasks.rowid, number"
        )
        marks: dict[str, list[ModelMark]] = {}
        for id_, created, judge, is_model in self._store.rows("select * from model_marks order by created, judge"):
            marks.setdefault(id_, []).append(ModelMark(created, judge, bool(is_model)))
        return [replace(task, model_marks=tuple(marks.get(task.id, ()))) for task in map(_task, rows)]

    def exists(self, task: Task) -> bool:
        return bool(self._store.value("select 1 from tasks where id = ?", task.id))

    def find(self, name: str) -> Task | None:
        task = next((task for task in self.all() if task.name == tidy(name)), None)
        if task and task.is_register:
            raise StoryjudgeError(f"{task.name!r} is the name of the register, which has its own commands.")
        return task

    def get(self, name: str) -> Task:
        if task := self.find(name):
            return task
        names = (task.name for task in self.all() if not task.is_register)
        raise StoryjudgeError(f"No task is called {name!r}. {choices(names)}")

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
            described = (
                task.kind.name,
                task.way,
                to_json(task.judges),
                task.seed,
                task.created,
                to_json(task.setup.to_json()),
            )
            bulk.at_end(insert_statement("tasks", 8), task.id, task.name, *described)

    def add_revision(self, task: Task) -> None:
        with bulk_write(self._store) as bulk:
            row = (task.id, task.revision, now(), to_json(task.questions), task.guidelines)
            course = to_json({"judges": task.judges, **task.course.to_json()})
            scheme = task.kind.scheme and scheme_row(task.kind.scheme)
            bulk.at_end(insert_statement("revisions", 7), *row, scheme and scheme[-1], course)
            if scheme:
                bulk.at_end(ADD_SCHEME, *scheme)

    def revise(self, task: Task) -> Task:
        """Keep this as the task's next revision."""
        task = replace(task, revision=task.revision + 1)
        self.add_revision(task)
        return task

    def update(self, task: Task) -> None:
        """Its name and its setup, which have no revisions."""
        with bulk_write(self._store) as bulk:
            bulk.at_end(
                "update tasks set name = ?, private = ? where id = ?", task.name, to_json(task.setup.to_json()), task.id
            )

    def reassign(self, task: Task, teams: Mapping[str, Sequence[str] | None]) -> None:
        """Set the judges of some items."""
        rows = ((team and to_json(team), task.id, item) for item, team in teams.items())
        with bulk_write(self._store) as bulk:
            bulk.run(["update items set judges = ? where task = ? and id = ?"], rows)

    def remove_unanswered(self, task: Task, items: Sequence[str]) -> None:
        with bulk_write(self._store) as bulk:
            bulk.run(["delete from items where task = ? and id = ?"], ((task.id, item) for item in items))

    def remove(self, task: Task) -> None:
        with bulk_write(self._store) as bulk:
            with self._store.writing():
                for table in ("revisions", "drafts", "packets", "model_marks"):
                    self._store.rows(f"delete from {table} where task = ?", task.id)
                self._store.rows("delete from tasks where id = ?", task.id)
            bulk.sweep()

    def note_packet(self, task: Task, judge: str, event: Literal["written", "merged"]) -> None:
        sql = f"insert into packets (task, judge, {event}) values (?, ?, ?) on conflict do update set {event} = ?3"
        with self._store.writing():
            self._store.rows(sql, task.id, judge, datetime.now(UTC).isoformat())

    def packets(self, task: Task) -> dict[str, bool]:
        """For each judge who was given a packet, whether one has come back since."""
        rows = self._store.rows(
            "select judge, coalesce(merged >= written, written is null) from packets where task = ?", task.id
        )
        return {judge: bool(is_back) for judge, is_back in rows}

    def add_model_marks(self, task: Task) -> None:
        """Those that are already there are passed over."""
        with bulk_write(self._store) as bulk:
            for mark in task.model_marks:
                bulk.at_end(insert_statement("model_marks", 4) + " on conflict do nothing", task.id, *mark)

    def add_items(self, task: Task, items: Sequence[Item]) -> None:
        with bulk_write(self._store) as bulk:
            bulk.run([_ADD_ITEM], (_stored(task, item, bulk.batch) for item in sorted(items, key=lambda one: one.id)))

    def add_items_at_once(self, task: Task, items: Sequence[Item]) -> None:
        """A few, inside the caller's transaction."""
        self._store.connection.executemany(_ADD_ITEM, [_stored(task, item, 0) for item in items])

    def remove_unless_judged(self, task: Task, items: Sequence[str]) -> None:
        sql = (
            "delete from items where task = ?1 and id in (select value from json_each(?2)) "
            "and id not in (select item from judgments where task = ?1)"
        )
        if items:
            with bulk_write(self._store) as bulk:
                for start in range(0, len(items), _REMOVED_AT_ONCE):
                    bulk.run([sql], [(task.id, to_json(items[start : start + _REMOVED_AT_ONCE]))])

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
                self._store.rows("delete from model_marks where task = ?", task.id)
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
        """All the items, or one judge's share: what they are given, and whatever else they have worked on."""
        sql = f"select id as value from items where task = ?1 and {SHOWN}"
        if judge is None:
            return self._store.column(sql, task.id)
        given = "judges is null or exists (select 1 from json_each(judges) given where given.value = ?2)"
        worked_on = (
            f"select item from judgments where task = ?1 and judge in (select value from json_each(?3)) and {SHOWN}"
        )
        drafted = "select item from drafts where task = ?1 and judge = ?2"
        names = to_json(JudgmentStore(self._store).spellings_of(task, judge))
        is_active = judge not in task.course.former_judges
        sql += f" and ((?4 and ({given})) or id in ({worked_on} and not adjudicated) or (?4 and id in ({drafted})))"
        return self._store.column(sql, task.id, judge, names, is_active)

    def checks(self, task: Task) -> set[str]:
        """The ids of its check items."""
        sql = f"select id as value from items where task = ? and expected is not null and {SHOWN}"
        return set(self._store.column(sql, task.id))

    def ballots(self, task: Task, *, with_models: bool = False) -> Ballots:
        history = JudgmentStore(self._store).history(task)
        if task.models and not with_models:
            history = [row for row in history if row.adjudicated or not task.is_model(row.judge)]
        return count_ballots(task, history, lambda: self.items(task), self.checks(task))

    def scheme_versions(self, task: Task) -> dict[int, int]:
        """The version of its scheme at each of its revisions."""
        return {
            old.revision: old.kind.scheme.version for old in self.revisions() if old.id == task.id and old.kind.scheme
        }
