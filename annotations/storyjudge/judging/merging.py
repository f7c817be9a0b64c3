"""Taking in the judgments of packets. It is a set union, so order and repetition do not matter."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from storyjudge.judging.answers import complete
from storyjudge.judging.model import Item, Judgment, Status, Task
from storyjudge.judging.partition import check_step
from storyjudge.judging.regions import check_ruling
from storyjudge.reports.tables import Row, Table
from storyjudge.store.backups import Backups
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore, latest
from storyjudge.store.tasks import TaskStore
from storyjudge.wording import counted
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress

_OUTCOMES = ("added", "changed", "already present")
_TYPES = {
    "id": str,
    "item": str,
    "judge": str,
    "answer": dict,
    "note": str,
    "origin": str,
    "revision": int,
    "created": int,
}


@dataclass
class Merge:
    """What merging would do. The counts are of items, by task and judge."""

    new_rows: list[Judgment] = field(default_factory=list)
    counts: dict[tuple[str, str], Counter[str]] = field(default_factory=dict)
    backup: Path | None = None

    def __str__(self) -> str:
        if not self.backup:
            return "There is nothing new to merge."
        merged = counted(sum(found["added"] + found["changed"] for found in self.counts.values()), "answer")
        return f"Merged {merged}. The project as it was is in {self.backup}."

    def table(self) -> Table:
        rows = [Row([*who, *(found[outcome] for outcome in _OUTCOMES)]) for who, found in sorted(self.counts.items())]
        return Table("merge", "Answers in the files", ["Task", "Judge", *map(str.capitalize, _OUTCOMES)], rows)


def plan_merge(store: Store, paths: Sequence[Path], progress: Progress) -> Merge:
    tasks = {task.id: task for task in TaskStore(store).all()}
    items: dict[str, dict[str, Item]] = {}
    ours: dict[str, dict[str, Judgment]] = {}
    theirs: dict[str, dict[str, Judgment]] = {}
    merge = Merge()
    for done, path in enumerate(paths):
        progress("Reading packets", done, len(paths))
        for task, judge, rows in _read(store, path, tasks):
            if task.id not in ours:
                items[task.id] = {item.id: item for item in TaskStore(store).items(task)}
                ours[task.id], theirs[task.id] = {row.id: row for row in JudgmentStore(store).history(task)}, {}
            if judge:
                merge.counts.setdefault((task.name, judge), Counter())
            for row in rows:
                try:
                    known = ours[task.id].get(row.id) or theirs[task.id].get(row.id)
                    if known is None:
                        _check(task, items[task.id], judge, row)
                    elif known != row:
                        raise StoryjudgeError("It differs from the judgment with the same id that is already here.")
                except StoryjudgeError as error:
                    raise StoryjudgeError(f"{path.name} holds a judgment that cannot be merged. {error}") from None
                theirs[task.id][row.id] = row
    for task_id in ours:
        _compare(merge, tasks[task_id], ours[task_id], theirs[task_id])
    return merge


def apply_merge(store: Store, merge: Merge) -> Merge:
    """Back up, then add all the rows in one transaction."""
    if merge.new_rows:
        merge.backup = Backups(store).make("before merging")
        with store.writing():
            present = {id_ for (id_,) in store.rows("select id from judgments")}
            JudgmentStore(store).add([row for row in merge.new_rows if row.id not in present])
    return merge


def _read(store: Store, path: Path, tasks: dict[str, Task]) -> Iterator[tuple[Task, str | None, list[Judgment]]]:
    other = Store.in_memory(path, copy=True)
    try:
        # A view in place of a table could run for ever.
        if (
            other.value("select count(*) from sqlite_master where type = 'view'")
            or other.value("pragma quick_check") != "ok"
        ):
            raise StoryjudgeError(f"{path.name} is damaged. Ask for it to be sent again.")
        if other.meta("project_id") != store.meta("project_id"):
            raise StoryjudgeError(f"{path.name} belongs to another project.")
        judge = other.packet_judge
        for task_id, name in other.rows("select id, name from tasks"):
            if task_id not in tasks:
                raise StoryjudgeError(f"{path.name} has the task {name!r}, which this project does not have.")
            yield tasks[task_id], judge, JudgmentStore(other).history(tasks[task_id])
    except (ValueError, TypeError):
        raise StoryjudgeError(f"{path.name} is damaged: its judgments cannot be read.") from None
    finally:
        other.close()


def _check(task: Task, items: dict[str, Item], packet_judge: str | None, row: Judgment) -> None:
    well_typed = all(type(getattr(row, name)) is wanted for name, wanted in _TYPES.items())
    if not well_typed or row.status not in get_args(Status) or not isinstance(row.seconds, float | None):
        raise StoryjudgeError("It is damaged.")
    if packet_judge and (row.judge != packet_judge or row.adjudicated):
        raise StoryjudgeError(f"It is not by {packet_judge}, whose packet this is.")
    if task.judges and row.judge not in task.judges and not row.adjudicated:
        raise StoryjudgeError(f"{row.judge} is not a judge of {task.name!r}.")
    if task.way == "grouping":
        if row.status == "answered":
            (check_ruling if row.adjudicated else check_step)(row.answer, items)
        return
    item = items.get(row.item)
    if item is None or (item.judges and row.judge not in item.judges and not row.adjudicated):
        raise StoryjudgeError(f"Its item was not given to {row.judge}.")
    if row.status == "answered":
        complete(task, item, row.answer)


def _compare(merge: Merge, task: Task, ours: dict[str, Judgment], theirs: dict[str, Judgment]) -> None:
    new = [row for row in theirs.values() if row.id not in ours]
    merge.new_rows += new
    before = latest(ours.values())
    after = latest(sorted([*before.values(), *new], key=lambda row: (row.created, row.id)))
    for key in latest(theirs.values()):
        old, row = before.get(key), after[key]
        had = old is not None and old.status != "withdrawn"
        if had or row.status != "withdrawn":
            outcome = "already present" if old is row else "changed" if had else "added"
            merge.counts.setdefault((task.name, row.judge), Counter())[outcome] += 1
