"""The table of judgments."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from sys import intern
from typing import Any

import orjson

from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.model.judgments import Judgment
from storyjudge.store.bulk import SHOWN, bulk_write
from storyjudge.store.database import Store, to_json

# Python binds None and True several times more slowly than text and numbers, so an empty text stands in for null.
_ADD = "insert into judgments values (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?, nullif(?, ''), ?, ?)"
_READ = (
    "select j.id, item, judge, adjudicated, status, answer, note, seconds, origin, revision, supersedes, created "
    "from json_each(?) cross join judgments j on j.rowid = value"
)


def _stored(rows: Sequence[Judgment], batch: int) -> Iterator[tuple[Any, ...]]:
    written: dict[int, str] = {}  # Most answers are one of a few objects.
    for id_, task, item, judge, adjudicated, status, answer, note, seconds, origin, revision, earlier, created in rows:
        if (text := written.get(id(answer))) is None:
            text = written[id(answer)] = to_json(answer.to_json())
        yield (
            *(id_, task, item, judge, int(adjudicated), status, text, note, "" if seconds is None else seconds),
            *(origin, revision, " ".join(earlier), created, batch),
        )


class JudgmentStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, judgments: Sequence[Judgment]) -> None:
        """A few, at once."""
        if judgments:
            with self._store.writing():
                self._store.connection.executemany(_ADD, _stored(judgments, 0))

    def add_many(self, judgments: Sequence[Judgment]) -> None:
        """Those that are already there are passed over."""
        with bulk_write(self._store) as bulk:
            bulk.run([f"{_ADD} on conflict do nothing"], _stored(judgments, bulk.batch))

    def unknown(self, ids: Sequence[str]) -> set[str]:
        sql = f"select j.id from json_each(?) cross join judgments j on j.id = value where {SHOWN}"
        return set(ids).difference(id_ for (id_,) in self._store.look_up(sql, ids))

    def items_worked_on(self, task: Task) -> set[str]:
        """Those with any row, or any unfinished edit."""
        drafted = "select item from drafts where task = ?1"
        sql = f"select item as value from judgments where task = ?1 and {SHOWN} union {drafted}"
        return set(self._store.column(sql, task.id))

    def ids(self) -> list[str]:
        """Of every task."""
        return self._store.column(f"select id as value from judgments where {SHOWN}")

    def history(self, task: Task) -> list[Judgment]:
        """Every row of the task, each after those that it supersedes."""
        return self._select(task, "1")

    def of_judge(self, task: Task, judge: str) -> list[Judgment]:
        rows = self._select(task, "judge in (select value from json_each(?))", to_json(self.spellings_of(task, judge)))
        return [row for row in rows if not row.adjudicated]

    def spellings_of(self, task: Task, judge: str) -> list[str]:
        """The names under which a judge's rows are stored."""
        return [written for written, usual in self._names(task).items() if usual == judge]

    def of_adjudicators(self, task: Task) -> list[Judgment]:
        return self._select(task, "adjudicated")

    def judges(self, task: Task) -> list[str]:
        """Those named in the task, then any others who have answered."""
        sql = f"select 1 from judgments where task = ? and judge = ? and not adjudicated and {SHOWN} limit 1"
        others = (usual for name, usual in self._names(task).items() if self._store.value(sql, task.id, name))
        return list(dict.fromkeys([*task.judges, *others]))

    def _names(self, task: Task) -> dict[str, str]:
        """The usual spelling of each name. In copies of an open task, one person may be both Ana and ana."""
        sql = f"select distinct judge from judgments where task = ? and {SHOWN} order by judge"
        spellings = task.spellings()
        return {name: spellings.usual(name) for (name,) in self._store.rows(sql, task.id)}

    def _select(self, task: Task, where: str, *values: object) -> list[Judgment]:
        sql = f"select rowid as value from judgments where task = ? and {SHOWN} and {where}"
        keys = sorted(self._store.column(sql, task.id, *values))
        names = self._names(task)

        @cache  # Most answers are one of a few.
        def answer(stored: str) -> Answer:
            return task.upgraded(Answer.from_json(orjson.loads(stored)))

        rows = []
        for row in self._store.look_up(_READ, keys):
            id_, item, judge, adjudicated, status, stored, note, seconds, origin, revision, earlier, created = row
            # Interned, the texts that many rows have are held once.
            whose = id_, task.id, intern(item), judge if adjudicated else names[judge], adjudicated
            what = intern(status), answer(stored), note, seconds, intern(origin), revision
            rows.append(Judgment._make((*whose, *what, tuple(earlier.split()) if earlier else (), created)))
        rows.sort(key=attrgetter("id"))
        rows.sort(key=attrgetter("created"))
        return rows
