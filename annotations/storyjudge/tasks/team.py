"""Judges who join, leave or change their names. Packets that are out still merge."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from storyjudge.kinds.ways.task import Task
from storyjudge.model.labels import label_key
from storyjudge.model.model_marks import with_marks
from storyjudge.model.wording import choices, tidy
from storyjudge.store.bulk import bulk_write
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore
from storyjudge.tasks.assignment import Teams, hand_over, take_over
from storyjudge_engine.errors import StoryjudgeError


def add_judge(store: Store, task: Task, name: str) -> Task:
    task = _with_named_judges(store, task)
    judge = task.spellings().usual(name)
    if not judge:
        raise StoryjudgeError("Give the judge's name.")
    if judge in task.judges:
        raise StoryjudgeError(f"{judge} is already a judge of {task.name!r}.")
    former = tuple(one for one in task.course.former_judges if one != judge)
    task = replace(task, judges=(*task.judges, judge), course=replace(task.course, former_judges=former))
    teams = _teams(store, task)
    overlap = task.setup.plan.get("overlap") or max(map(len, teams.values()), default=0)
    bundles = _bundles(store, task)
    begun = {(bundles[item], who) for item, who in _answered(store, task)}
    return _reshare(store, task, take_over(teams, judge, overlap, begun))


def remove_judge(store: Store, task: Task, name: str) -> Task:
    task = _with_named_judges(store, task)
    judge = _find(task, name, task.judges)
    if len(task.judges) == 1:
        raise StoryjudgeError(f"{judge} is the only judge of {task.name!r}. Add another first, or close the task.")
    course = replace(task.course, former_judges=(*task.course.former_judges, judge))
    task = replace(task, judges=tuple(one for one in task.judges if one != judge), course=course)
    return _reshare(store, task, hand_over(_teams(store, task), judge, task.judges, _answered(store, task)))


def rename_judge(store: Store, task: Task, old_name: str, new_name: str) -> Task:
    known = [*task.all_judges, *JudgmentStore(store).judges(task)]
    old, new = _find(task, old_name, known), tidy(new_name)
    if not new:
        raise StoryjudgeError("Give the judge's new name.")
    if (bearer := task.spellings(*known).usual(new)) in known and bearer != old:
        raise StoryjudgeError(f"{new} is, or once was, the name of another judge of {task.name!r}.")

    def renamed(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(new if name == old else name for name in names)

    earlier = ((was, new if now == old else now) for was, now in task.course.former_names)
    names = {label_key(was): (was, now) for was, now in (*earlier, (old, new), (new, new))}
    course = replace(task.course, former_judges=renamed(task.course.former_judges), former_names=tuple(names.values()))
    tasks = TaskStore(store)
    with bulk_write(store) as bulk:
        _reassign(store, task, {key: renamed(team) for key, team in _teams(store, task).items() if old in team})
        if task.is_model(old):
            task = replace(task, model_marks=with_marks(task.model_marks, [new]))
            tasks.add_model_marks(task)
        for table in ("drafts", "packets"):
            bulk.at_end(f"update {table} set judge = ? where task = ? and judge = ?", new, task.id, old)
        return tasks.revise(replace(task, judges=renamed(task.judges), course=course))


def _find(task: Task, name: str, known: Sequence[str]) -> str:
    if (judge := task.spellings(*known).usual(name)) not in known:
        raise StoryjudgeError(f"{tidy(name)} is not a judge of {task.name!r}. {choices(dict.fromkeys(known))}")
    return judge


def _with_named_judges(store: Store, task: Task) -> Task:
    """In a task that anyone may judge, those who have answered become its judges."""
    return task if task.judges else replace(task, judges=tuple(JudgmentStore(store).judges(task)))


def _teams(store: Store, task: Task) -> Teams:
    """Of the bundles of items that are shared out, in an order that favours none."""
    items = TaskStore(store).items(task)
    Random(task.seed).shuffle(items)
    return {task.bundle_of(item): item.judges for item in items if item.judges}


def _bundles(store: Store, task: Task) -> dict[str, str]:
    return {item.id: task.bundle_of(item) for item in TaskStore(store).items(task)}


def _reassign(store: Store, task: Task, teams: Teams) -> None:
    moved = {item: teams[bundle] for item, bundle in _bundles(store, task).items() if bundle in teams}
    TaskStore(store).reassign(task, moved)


def _answered(store: Store, task: Task) -> set[tuple[str, str]]:
    return {(item, judge) for item, rows in TaskStore(store).ballots(task).by_item.items() for judge in rows}


def _reshare(store: Store, task: Task, teams: Teams) -> Task:
    """The revision comes first, so that answers to the old shares can be merged whatever happens next."""
    tasks = TaskStore(store)
    task = tasks.revise(replace(task, course=replace(task.course, reshared=task.course.reshared or bool(teams))))
    _reassign(store, task, teams)
    return task
