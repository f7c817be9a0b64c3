"""Taking in the work in packets and in copies of the project. Order and repetition do not matter."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, get_args

from storyjudge.kinds.ways import count_ballots
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.model.items import Item, Setup
from storyjudge.model.judgments import Judgment, Status
from storyjudge.model.labels import Spellings, label_key
from storyjudge.model.results import Row, Table
from storyjudge.model.standing import all_standing, voice
from storyjudge.model.wording import counted
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import Backups
from storyjudge.store.bulk import bulk_write
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore
from storyjudge.tasks.workbooks import Workbook
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article

_OUTCOMES = ("added", "changed", "already present", "in conflict")
_TYPES = {
    "id": str,
    "item": str,
    "judge": str,
    "answer": Answer,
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
    returned: list[tuple[Task, str]] = field(default_factory=list)  # Whose packets these are.
    # What the files have of tasks that the project lacks, in whole or in part.
    tasks: list[Task] = field(default_factory=list)
    revisions: list[Task] = field(default_factory=list)
    items: list[tuple[Task, list[Item]]] = field(default_factory=list)
    shares: dict[str, tuple[Task, dict[str, tuple[str, ...] | None]]] = field(default_factory=dict)
    marked: list[Task] = field(default_factory=list)  # With marks of models that the project lacks.
    articles: dict[str, tuple[Article, dict[str, Any]]] = field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not (self.new_rows or self.tasks or self.revisions or self.items or self.marked)

    def total(self, outcome: str) -> int:
        return sum(found[outcome] for found in self.counts.values())

    def remarks(self) -> list[str]:
        said = [f"The project lacked the task “{task.name}”, which comes with its answers." for task in self.tasks]
        said += [f"In “{task.name}”, judges were marked or unmarked as models." for task in self.marked]
        if conflicts := self.total("in conflict"):
            said.append(
                f"On {counted(conflicts, 'item')}, a judge answered differently in two copies. Both answers are kept, "
                "and neither counts until one is chosen: see the task's conflicts."
            )
        return said

    def __str__(self) -> str:
        if not self.backup:
            return "There is nothing new to merge."
        merged = counted(self.total("added") + self.total("changed"), "answer")
        return " ".join([f"Merged {merged}.", *self.remarks(), f"The project as it was is in {self.backup}."])

    def table(self) -> Table:
        rows = [Row([*who, *(found[outcome] for outcome in _OUTCOMES)]) for who, found in sorted(self.counts.items())]
        return Table("merge", "Answers in the files", ["Task", "Judge", *map(str.capitalize, _OUTCOMES)], rows)


@dataclass
class _TaskMerge:
    task: Task
    items: dict[str, Item]
    ours: dict[str, Judgment]
    judges: Spellings
    theirs: dict[str, Judgment] = field(default_factory=dict)


class _Planner:
    def __init__(self, store: Store) -> None:
        self._store, self.merge = store, Merge()
        self._tasks: dict[str, _TaskMerge] = {}

    def read(self, path: Path, salvaging: bool) -> None:
        with Store.read_only(path) as other:
            if not salvaging and not other.is_sound():
                raise StoryjudgeError(f"{path.name} is damaged. Ask for it to be sent again.")
            if other.meta("project_id") != self._store.meta("project_id"):
                raise StoryjudgeError(f"{path.name} belongs to another project.")
            try:
                for task in TaskStore(other).all():
                    self._read_task(other, task)
            except (ValueError, TypeError, KeyError, AttributeError):
                raise StoryjudgeError(f"{path.name} is damaged: its judgments cannot be read.") from None

    def _read_task(self, other: Store, task: Task) -> None:
        packet_judge = other.packet_judge
        if task.id not in self._tasks:
            self._tasks[task.id] = self._start(task, bool(packet_judge))
        merged = self._tasks[task.id]
        for later in TaskStore(other).revisions():
            if later.id == task.id and later.revision > merged.task.revision:
                merged.task = replace(
                    merged.task,
                    revision=later.revision,
                    kind=later.kind,
                    questions=later.questions,
                    guidelines=later.guidelines,
                )
                if not packet_judge:  # A packet knows only its own judge.
                    merged.task = replace(merged.task, judges=later.judges, course=later.course)
                    merged.judges = merged.task.spellings(*JudgmentStore(self._store).judges(merged.task))
                    self.merge.shares[task.id] = task, {item.id: item.judges for item in TaskStore(other).items(task)}
                self.merge.revisions.append(merged.task)
        if not packet_judge and (marks := set(task.model_marks) - set(merged.task.model_marks)):
            merged.task = replace(merged.task, model_marks=(*merged.task.model_marks, *marks))
            self.merge.marked.append(merged.task)
        history = JudgmentStore(other).history(task)
        # A packet's unanswered items may have been removed since, with their articles. What it has answered comes back.
        wanted = {row.item for row in history} if packet_judge and not merged.task.setup.recovered else None
        self._take_items(other, merged, wanted)
        if packet_judge:
            packet_judge = self._sent_by(merged, packet_judge)
        for row in history:
            if not row.adjudicated:
                row = row._replace(judge=merged.judges.usual(row.judge))
            row = row._replace(answer=merged.task.upgraded(row.answer))
            try:
                known = merged.ours.get(row.id) or merged.theirs.get(row.id)
                if known is None:
                    _check(merged.task, merged.items, packet_judge, row)
                elif not _is_same(merged.task, known, row):
                    raise StoryjudgeError("It differs from the judgment with the same id that is already here.")
            except StoryjudgeError as error:
                raise StoryjudgeError(f"{other.path.name} holds a judgment that cannot be merged. {error}") from None
            merged.theirs[row.id] = known or row

    def _sent_by(self, merged: _TaskMerge, name: str) -> str:
        judge = merged.judges.usual(name)
        self.merge.counts.setdefault((merged.task.name, judge), Counter())
        self.merge.returned.append((merged.task, judge))
        return judge

    def read_workbook(self, path: Path) -> None:
        workbook = Workbook(path)
        task = next((task for task in TaskStore(self._store).all() if task.id == workbook.task_id), None)
        if task is None:
            raise StoryjudgeError(f"{path.name} is about a task that this project does not have.")
        if task.id not in self._tasks:
            self._tasks[task.id] = self._start(task, True)
        merged = self._tasks[task.id]
        known = {**merged.ours, **merged.theirs}
        revisions = (old for old in TaskStore(self._store).revisions() if old.id == task.id)
        then = next((old for old in revisions if old.revision == workbook.revision), task)
        rows = workbook.judgments(merged.task, self._sent_by(merged, workbook.judge), merged.items, known, then)
        merged.theirs |= {row.id: row for row in rows}

    def _start(self, theirs: Task, from_packet: bool) -> _TaskMerge:
        tasks, judgments = TaskStore(self._store), JudgmentStore(self._store)
        if task := next((task for task in tasks.all() if task.id == theirs.id), None):
            items = {item.id: item for item in tasks.items(task)}
            ours = {row.id: row for row in judgments.history(task)}
            return _TaskMerge(task, items, ours, task.spellings(*judgments.judges(task)))
        taken = {task.name for task in (*tasks.all(), *self.merge.tasks)}
        names = (theirs.name if number == 1 else f"{theirs.name} ({number})" for number in count(1))
        task = replace(theirs, name=next(name for name in names if name not in taken), revision=-1, model_marks=())
        if from_packet:  # It knows only one of the task's judges, and their items.
            task = replace(task, judges=(), setup=Setup(task.setup.order, recovered=True))
        self.merge.tasks.append(task)
        return _TaskMerge(task, {}, {}, task.spellings())

    def _take_items(self, other: Store, merged: _TaskMerge, wanted: Set[str] | None) -> None:
        tasks, articles = TaskStore(other), ArticleStore(other)
        lacking = (id_ for id_ in tasks.item_ids(merged.task) if id_ not in merged.items)
        new = tasks.items(merged.task, [id_ for id_ in lacking if wanted is None or id_ in wanted])
        if not new:
            return
        merged.items |= {item.id: item for item in new}
        self.merge.items.append((merged.task, new))
        needed = sorted({article for item in new for article in item.article_ids})
        present = {article.id: article for article in ArticleStore(self._store).get(needed)}
        for article, extra in articles.with_extras(articles.keys_of(needed)):
            if article.id not in present:
                present[article.id] = self.merge.articles.setdefault(article.id, (article, extra))[0]
            if present[article.id] != article:
                raise StoryjudgeError(
                    f"The task {merged.task.name!r} in {other.path.name} is about an article {article.id}, "
                    "and this project has a different one under that id."
                )

    def count(self) -> Merge:
        for merged in self._tasks.values():
            self._count_task(merged)
        return self.merge

    def _count_task(self, merged: _TaskMerge) -> None:
        new = [row for row in merged.theirs.values() if row.id not in merged.ours]
        self.merge.new_rows += new
        history = sorted([*merged.ours.values(), *new], key=lambda row: (row.created, row.id))
        ballots = count_ballots(merged.task, history, merged.items.values)
        before, after = all_standing(merged.ours.values()), ballots.by_voice

        def counts(judge: str) -> Counter[str]:
            return self.merge.counts.setdefault((merged.task.name, judge), Counter())

        for conflict in ballots.conflicts:
            counts(conflict.judge)["in conflict"] += 1
        for key in {voice(row) for row in merged.theirs.values()}:
            was = [(row.status, row.answer, row.note) for row in before.get(key, []) if row.status != "withdrawn"]
            row, *rivals = after[key]
            if rivals or (not was and row.status == "withdrawn"):
                continue
            unchanged = was == [(row.status, row.answer, row.note)]
            counts(row.judge)["already present" if unchanged else "changed" if was else "added"] += 1


def plan_merge(store: Store, paths: Sequence[Path], progress: Progress, *, salvaging: bool = False) -> Merge:
    """When `salvaging`, a damaged file is read as long as the damage is elsewhere."""
    planner = _Planner(store)
    for done, path in enumerate(paths):
        progress("Reading packets", done, len(paths))
        if path.suffix.lower() == ".xlsx":
            planner.read_workbook(path)
        else:
            planner.read(path, salvaging)
    return planner.count()


def apply_merge(store: Store, merge: Merge) -> Merge:
    """Back up, then add all of it or none."""
    if not merge.is_empty:
        merge.backup = Backups(store).make("before merging")
        write_merge(store, merge)
    for task, judge in merge.returned:
        TaskStore(store).note_packet(task, judge, "merged")
    return merge


def write_merge(store: Store, merge: Merge) -> None:
    tasks = TaskStore(store)
    with bulk_write(store):
        # Since the preview, the same files may have been merged by someone else.
        known = {(task.id, task.revision) for task in tasks.revisions()}
        for task in merge.tasks:
            if not tasks.exists(task):
                tasks.add_without_revision(task)
        for task in merge.revisions:
            if (task.id, task.revision) not in known:
                tasks.add_revision(task)
        for task in merge.marked:
            tasks.add_model_marks(task)
        for task, items in merge.items:
            tasks.add_items(task, items)
        for task, teams in merge.shares.values():
            tasks.reassign(task, teams)
        if merge.articles:
            ArticleStore(store).add_with_extras(merge.articles.values())
        JudgmentStore(store).add_many(merge.new_rows)


def _check(task: Task, items: dict[str, Item], packet_judge: str | None, row: Judgment) -> None:
    well_typed = all(type(getattr(row, name)) is wanted for name, wanted in _TYPES.items())
    if not well_typed or row.status not in get_args(Status) or not isinstance(row.seconds, float | None):
        raise StoryjudgeError("It is damaged.")
    if packet_judge and (label_key(row.judge) != label_key(packet_judge) or row.adjudicated):
        raise StoryjudgeError(f"It is not by {packet_judge}, whose packet this is.")
    if (
        task.judges
        and row.judge not in task.all_judges
        and not row.adjudicated
        and not task.may_answer_anything(row.judge)
    ):
        raise StoryjudgeError(f"{row.judge} is not a judge of {task.name!r}.")
    task.check(row, items)


def _is_same(task: Task, known: Judgment, row: Judgment) -> bool:
    """But for the spelling of the judge's name, and for what a scheme has renamed since."""
    same_judge = label_key(task.spellings().usual(known.judge)) == label_key(task.spellings().usual(row.judge))
    return same_judge and row == known._replace(judge=row.judge, answer=task.upgraded(known.answer))
