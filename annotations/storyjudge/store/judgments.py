"""Judgments. Rows are only ever added; for each item and judge, the latest one counts."""

import time
from collections.abc import Iterable, Sequence
from typing import Any
from uuid import uuid4

import orjson

from storyjudge.judging.model import Answer, Judgment, Status, Task
from storyjudge.store.database import Store, to_json


def new_judgment(
    task: Task,
    item: str,
    judge: str,
    status: Status,
    answer: Answer,
    *,
    origin: str,
    supersedes: Judgment | None = None,
    after: int = 0,
    note: str = "",
    seconds: float | None = None,
    adjudicated: bool = False,
) -> Judgment:
    """A row later than the one it supersedes, and than `after`, even if the clock was put back."""
    created = max(time.time_ns() // 1000, after + 1, supersedes.created + 1 if supersedes else 0)
    what = (task.id, item, judge, adjudicated, status, answer, note, seconds, origin, task.revision)
    return Judgment(str(uuid4()), *what, supersedes.id if supersedes else None, created)


def latest(history: Iterable[Judgment]) -> dict[tuple[str, str | None], Judgment]:
    """What counts now, by item and judge, from rows in order. Adjudicators share one voice, under None."""
    return {(row.item, None if row.adjudicated else row.judge): row for row in history}


class JudgmentStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, judgments: Sequence[Judgment]) -> None:
        self._store.insert("judgments", [(*row[:6], to_json(row.answer), *row[7:]) for row in judgments])

    def history(self, task: Task) -> list[Judgment]:
        """Every row of the task, oldest first."""
        return self._select("task = ?", task.id)

    def of_judge(self, task: Task, judge: str) -> list[Judgment]:
        return self._select("task = ? and judge = ? and not adjudicated", task.id, judge)

    def of_adjudicators(self, task: Task) -> list[Judgment]:
        return self._select("task = ? and adjudicated", task.id)

    def judges(self, task: Task) -> list[str]:
        """Those named in the task, then any others who have answered."""
        rows = self._store.rows("select distinct judge from judgments where task = ? and not adjudicated", task.id)
        return list(dict.fromkeys([*task.judges, *sorted(judge for (judge,) in rows)]))

    def _select(self, where: str, *values: Any) -> list[Judgment]:
        rows = self._store.rows(f"select * from judgments where {where} order by created, id", *values)
        return [Judgment._make((*row[:6], orjson.loads(row[6]), *row[7:])) for row in rows]
