"""The table of judgments."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import orjson

from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.model.judgments import Judgment
from storyjudge.store.bulk import SHOWN, bulk_write
from storyjudge.store.database import Store, insert_statement, to_json

_COLUMNS = ", ".join(f"j.{name}" for name in Judgment._fields)


def _stored(row: Judgment, batch: int) -> tuple[Any, ...]:
    return (*row[:6], to_json(row.answer.to_json()), *row[7:11], " ".join(row.supersedes) or None, row.created, batch)


class JudgmentStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, judgments: Sequence[Judgment]) -> None:
        """A few, at once."""
        self._store.insert("judgments", [_stored(row, 0) for row in judgments])

    def add_many(self, judgments: Sequence[Judgment]) -> None:
        """Those that are already there are passed over."""
        with bulk_write(self._store) as bulk:
            sql = insert_statement("judgments", len(Judgment._fields) + 1) + " on conflict do nothing"
            bulk.run([sql], (_stored(row, bulk.batch) for row in judgments))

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

        sql = f"select {_COLUMNS} from json_each(?) cross join judgments j on j.rowid = value"
        rows = [
            Judgment._make(
                (
                    *row[:3],
                    row[3] if row[4] else names[row[3]],
                    *row[4:6],
                    answer(row[6]),
                    *row[7:11],
                    _ids(row[11]),
                    row[12],
                )
            )
            for row in self._store.look_up(sql, keys)
        ]
        rows.sort(key=lambda row: (row.created, row.id))
        return rows


def _ids(written: str | None) -> tuple[str, ...]:
    return tuple(written.split()) if written else ()
