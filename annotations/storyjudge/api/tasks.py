"""The project's tasks, from making one to merging its packets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from storyjudge.exchange.exporting import export_judgments
from storyjudge.exchange.importing import import_judgments, preview_judgments
from storyjudge.exchange.options import JudgmentOptions
from storyjudge.gold.adjudication import Adjudication
from storyjudge.judging.log import Log
from storyjudge.judging.orders import ItemOrder, prepare_order
from storyjudge.judging.session import Session
from storyjudge.judging.workbench import Workbench
from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.disputes import Docket
from storyjudge.kinds.ways.importing import ImportedJudgments
from storyjudge.kinds.ways.status import TaskStatus
from storyjudge.kinds.ways.task import Task
from storyjudge.model.imports import TablePreview
from storyjudge.model.items import Item
from storyjudge.model.judgments import CHOSEN
from storyjudge.model.labels import Spellings, label_key
from storyjudge.model.model_marks import with_marks
from storyjudge.model.paths import AnyPath
from storyjudge.model.questions import renamed, with_labels
from storyjudge.model.results import Row, Table
from storyjudge.model.selection import Selection
from storyjudge.model.wording import choices, counted
from storyjudge.reports.history import conflicts_table, history_table
from storyjudge.reports.items import items_table, missed_checks_table
from storyjudge.reports.listings import disputes_table
from storyjudge.reports.progress import progress_table
from storyjudge.store.articles import ArticleStore
from storyjudge.store.bulk import bulk_write
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore
from storyjudge.tasks.changing import copy_task, delete_task, extend_task, reworded, send_back, with_question
from storyjudge.tasks.creating import create_task, draft_task
from storyjudge.tasks.merging import Merge, apply_merge, plan_merge
from storyjudge.tasks.packets import write_packets
from storyjudge.tasks.plan import TaskPlan
from storyjudge.tasks.team import add_judge, remove_judge, rename_judge
from storyjudge.tasks.workbooks import write_workbooks
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent


def _paths(given: AnyPath | Sequence[AnyPath]) -> list[Path]:
    paths = [Path(given)] if isinstance(given, str | PathLike) else list(map(Path, given))
    if not paths:
        raise StoryjudgeError("Name at least one file.")
    return paths


class Tasks:
    def __init__(self, store: Store) -> None:
        self._store, self._tasks = store, TaskStore(store)
        self._ballots: WeakValueDictionary[object, Ballots] = WeakValueDictionary()

    def all(self) -> list[Task]:
        return [task for task in self._tasks.all() if not task.is_register]

    def get(self, name: str) -> Task:
        return self._tasks.get(name)

    def table(self) -> Table:
        rows = [Row([t.name, t.kind.plural, t.way, self.size(t.name), len(self.judges(t.name))]) for t in self.all()]
        return Table("tasks", "Tasks", ["Task", "About", "Way", "Items", "Judges"], rows)

    def size(self, name: str) -> int:
        return len(self._tasks.item_ids(self.get(name)))

    def describe(self, name: str) -> str:
        task = self.get(name)
        about = f"{task.name} has {task.size_in_words(self.size(name))}."
        if carried := task.setup.carried_over:
            about += f" {counted(carried, 'answer')} from earlier tasks carried over."
        if task.models:
            about += f" Marked as models: {', '.join(task.models)}."
        return about

    def judges(self, name: str) -> list[str]:
        return JudgmentStore(self._store).judges(self.get(name))

    def ballots(self, name: str, *, with_models: bool = False) -> Ballots:
        # A report holds on to its ballots. While it does, and nothing is written, they need not be read again.
        key = name, with_models, self._store.revision()
        if (ballots := self._ballots.get(key)) is None:
            ballots = self._ballots[key] = self._tasks.ballots(self.get(name), with_models=with_models)
        return ballots

    def mark_models(self, name: str, *judges: str) -> Task:
        """Say that these judges are models, which keeps them out of agreement, disputes and gold."""
        return self._mark(name, judges, is_model=True)

    def unmark_models(self, name: str, *judges: str) -> Task:
        return self._mark(name, judges, is_model=False)

    def _mark(self, name: str, judges: Sequence[str], *, is_model: bool) -> Task:
        self._refuse_in_packet()
        task, known = self.get(name), self.judges(name)
        spelt = list(map(Spellings(*known).usual, judges))
        if unknown := [judge for judge in spelt if judge not in known and not task.is_model(judge)]:
            raise StoryjudgeError(f"{unknown[0]} is not a judge of {task.name!r}. {choices(known)}")
        task = replace(task, model_marks=with_marks(task.model_marks, spelt, is_model))
        self._tasks.add_model_marks(task)
        return task

    def create(self, name: str, *, progress: Progress = silent, **plan: Any) -> Task:
        """The keywords are the fields of `TaskPlan`."""
        self._refuse_in_packet()
        return create_task(self._store, name, TaskPlan(**plan), progress)

    def revise(
        self,
        name: str,
        *,
        guidelines: str | None = None,
        rename: Mapping[str, str] | None = None,
        add_labels: Sequence[str] = (),
        question: int = 1,
        reword: str | None = None,
        add_question: str | None = None,
    ) -> Task:
        """Change the guidelines, or one question's words or labels, or add one. Answers given so far stand."""
        self._refuse_in_packet()
        with bulk_write(self._store):
            task = old = self.get(name)
            if rename or add_labels:
                before = task.question(question)
                after = with_labels(renamed(before, rename or {}), add_labels)
                task = replace(task, questions=tuple(after if one is before else one for one in task.questions))
            if reword is not None:
                task = reworded(task, question, reword)
            if add_question:
                task = with_question(task, add_question)
            if guidelines is not None:
                task = replace(task, guidelines=guidelines)
            return task if task == old else self._tasks.revise(task)

    def preview(self, *, progress: Progress = silent, **plan: Any) -> tuple[Task, list[Item]]:
        """The task and the items that `create` would make. Nothing is saved."""
        return draft_task(self._store, "New task", TaskPlan(**plan), progress)[:2]

    def add_judge(self, name: str, judge: str) -> Task:
        """Where items are shared out, they get a fair part of the others' open ones."""
        return add_judge(self._store, self._own(name), judge)

    def remove_judge(self, name: str, judge: str) -> Task:
        """Their answers stay, their open items go to the others, and a late packet still merges."""
        return remove_judge(self._store, self._own(name), judge)

    def rename_judge(self, name: str, old: str, new: str) -> Task:
        return rename_judge(self._store, self._own(name), old, new)

    def extend(
        self,
        name: str,
        runs: Sequence[str] | str = (),
        *,
        selection: Selection | None = None,
        size: int | None = None,
        progress: Progress = silent,
    ) -> int:
        """Add items for new articles or a newer run, or a random `size` of those. Returns how many."""
        return extend_task(
            self._store, self._own(name), [runs] if isinstance(runs, str) else runs, selection, size, progress
        )

    def reopen(self, name: str, items: Sequence[str] = (), *, disputed: bool = False, message: str = "") -> Task:
        """Send these items, or those in open disputes, back to their judges as a new round."""
        task = self._own(name)
        in_dispute = [dispute.item.id for dispute in self.disputes(name).open()] if disputed else []
        return send_back(self._store, task, [*items, *in_dispute], message)

    def copy(self, name: str, new_name: str) -> Task:
        """Without its answers."""
        return copy_task(self._store, self._own(name), new_name)

    def rename(self, name: str, new_name: str) -> Task:
        task = replace(self._own(name), name=self._tasks.check_new_name(new_name))
        self._tasks.update(task)
        return task

    def close(self, name: str, closed: bool = True) -> Task:
        """Nobody can judge a closed task. Late packets still merge, and disputes can still be settled."""
        task = self._own(name)
        return self._tasks.revise(replace(task, course=replace(task.course, closed=closed)))

    def delete(self, name: str, *, with_answers: bool = False) -> Path:
        """Returns the backup that still has it."""
        return delete_task(self._store, self._own(name), with_answers=with_answers)

    def _own(self, name: str) -> Task:
        self._refuse_in_packet()
        return self.get(name)

    def statuses(self) -> list[TaskStatus]:
        """Where each task stands, and the next thing to do."""
        from storyjudge.analysis.overview import task_status

        return [task_status(self._store, task) for task in self.all()]

    def overview(self, statuses: Sequence[TaskStatus] | None = None) -> Table:
        from storyjudge.analysis.overview import overview_table

        return overview_table(self.statuses() if statuses is None else statuses)

    def items(self, name: str) -> Table:
        """Every item, with each judge's answer and note."""
        return items_table(self._store, self.ballots(name))

    def missed_checks(self, name: str) -> Table:
        return missed_checks_table(self._store, self.ballots(name, with_models=True))

    def top_up(
        self, name: str, runs: Sequence[str] = (), *, margin: float | None = None, progress: Progress = silent
    ) -> str:
        """Give an audit the questions that these runs need and, with a margin, a larger sample. Says what it did."""
        from storyjudge.analysis.audit import top_up_audit

        self._refuse_in_packet()
        return top_up_audit(self._store, name, [runs] if isinstance(runs, str) else runs, margin, progress)

    def session(self, name: str, judge: str, order: ItemOrder | None = None) -> Session:
        return Session(self._store, self.get(name), judge, order)

    def prepare_order(self, name: str, judge: str, progress: Progress = silent) -> ItemOrder:
        """The slow part of opening a session that learns, for a window to do in another process."""
        return prepare_order(self._store, self.get(name), judge, progress)

    def workbench(self, name: str, judge: str) -> Workbench:
        return Workbench(self._store, self.get(name), judge)

    def progress(self, name: str) -> Table:
        return progress_table(self._store, self.ballots(name, with_models=True))

    def history(self, name: str) -> Table:
        """Every answer, skip, note and undo, and whether it still stands."""
        return history_table(self._store, self.ballots(name, with_models=True))

    def conflicts(self, name: str) -> Table:
        """A row for each answer that a judge contradicted in another copy."""
        return conflicts_table(self._store, self.ballots(name, with_models=True))

    def resolve(self, name: str, item: str, judge: str, choice: int) -> None:
        """Let one of the answers in a conflict stand. Choices count from 1, as `conflicts` lists them."""
        ballots = self.ballots(name, with_models=True)
        fitting = (c for c in ballots.conflicts if c.item == item and label_key(c.judge) == label_key(judge))
        if not (conflict := next(fitting, None)):
            raise StoryjudgeError(f"{judge} has no conflict about an item {item!r} in {name!r}.")
        if not 1 <= choice <= len(conflict.choices):
            raise StoryjudgeError(f"Choose from 1 to {len(conflict.choices)}.")
        kept = conflict.choices[choice - 1]
        if kept.answer.step:
            self.workbench(name, judge).settle(kept)
        else:
            log = Log(self._store, ballots.task, kept.judge, adjudicated=conflict.adjudicated)
            log.append(item, "answered", kept.answer, CHOSEN, kept.note, kept.seconds)

    def disputes(self, name: str, *, with_models: bool = False) -> Docket:
        return self.ballots(name, with_models=with_models).disputes(ArticleStore(self._store).get)

    def disputes_table(self, name: str, *, with_models: bool = False) -> Table:
        return disputes_table(self.ballots(name, with_models=with_models), ArticleStore(self._store))

    def adjudication(self, name: str, adjudicator: str, disputes: Docket | None = None) -> Adjudication:
        self._refuse_in_packet()
        return Adjudication(self._store, self.get(name), adjudicator, disputes)

    def import_judgments(self, path: AnyPath | Sequence[AnyPath], name: str, **options: Any) -> ImportedJudgments:
        """Add the judgments in one file or several to a task, which is made if it is missing.

        The keywords are the fields of `JudgmentOptions`.
        """
        return import_judgments(self._store, _paths(path), name, JudgmentOptions(**options))

    def preview_judgments(
        self, path: AnyPath | Sequence[AnyPath], name: str = "", **options: Any
    ) -> TablePreview | None:
        """How `import_judgments` would read the first table. None for another tool's file."""
        return preview_judgments(self._store, _paths(path), name, JudgmentOptions(**options))

    def export_judgments(self, name: str, path: AnyPath, format: str | None = None) -> int:
        return export_judgments(self._store, self.get(name), Path(path), format)

    def write_packets(
        self, name: str, folder: AnyPath, progress: Progress = silent, *, workbooks: bool = False
    ) -> list[Path]:
        return (write_workbooks if workbooks else write_packets)(self._store, self.get(name), Path(folder), progress)

    def preview_merge(self, *paths: AnyPath, progress: Progress = silent) -> Merge:
        self._refuse_in_packet()
        return plan_merge(self._store, list(map(Path, paths)), progress)

    def apply_merge(self, preview: Merge) -> Merge:
        return apply_merge(self._store, preview)

    def merge(self, *paths: AnyPath, progress: Progress = silent) -> Merge:
        return self.apply_merge(self.preview_merge(*paths, progress=progress))

    def _refuse_in_packet(self) -> None:
        if judge := self._store.packet_judge:
            raise StoryjudgeError(
                f"{self._store.path.name} is {judge}'s packet. Do this in the project that it came from."
            )
