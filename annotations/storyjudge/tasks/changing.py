"""Changing a task that is under way."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from uuid import uuid4

from storyjudge.kinds.ways.task import Task
from storyjudge.model.course import Course, Round
from storyjudge.model.labels import label_key
from storyjudge.model.questions import parse_question
from storyjudge.model.selection import Selection
from storyjudge.model.wording import counted, tidy
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import Backups
from storyjudge.store.bulk import bulk_write
from storyjudge.store.collections import CollectionStore
from storyjudge.store.database import Store, now
from storyjudge.store.tasks import TaskStore
from storyjudge.tasks.assignment import assign
from storyjudge.tasks.plan import TaskPlan
from storyjudge.tasks.pooling import ProjectPool
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress


def _refuse_audit(task: Task) -> None:
    if task.estimates_scores:
        raise StoryjudgeError(f"{task.name!r} is an audit, which chooses its own items. Top it up, or make another.")


def extend_task(
    store: Store, task: Task, runs: Sequence[str], selection: Selection | None, size: int | None, progress: Progress
) -> int:
    """Add the items that the task would have if it were made now. Returns how many."""
    _refuse_audit(task)
    if task.setup.imported or task.setup.recovered:
        raise StoryjudgeError(f"{task.name!r} came from a file, so it has no plan to extend. Import more judgments.")
    made, tasks, articles = task.setup.plan, TaskStore(store), ArticleStore(store)
    all_runs, random = CollectionStore(store, "run"), Random(task.seed + task.revision)
    sources = [all_runs.get(run) for run in runs or task.setup.runs]
    if others := [run.kind for run in sources if not task.kind.can_pool(run.kind)]:
        raise StoryjudgeError(f"{task.name!r} is about {task.kind.plural}, not {others[0].plural}.")
    kept = {name: made[name] for name in ("min_articles", "with_empty", "checks") if name in made}
    plan = TaskPlan(selection=selection or Selection(**made.get("selection", {})), **kept)
    shown = [task.shown_of(all_runs.candidates(run.name), run.kind) for run in sources]
    old = tasks.items(task)
    taken = {item.id for item in old}
    new = [
        item
        for item in task.make_items(ProjectPool(articles, task.kind, shown, plan, random, progress))
        if item.id not in taken
    ]
    if size:
        new = random.sample(new, min(size, len(new)))
    elif made.get("sample", "all") != "all":  # What the sample left out stays out.
        if "last_article_key" not in made:
            raise StoryjudgeError(f"{task.name!r} is a sample, so say how many items to add (--size).")
        new = [item for item in new if max(articles.keys_of(item.article_ids), default=0) > made["last_article_key"]]
    if not new:
        return 0
    task = replace(task, revision=task.revision + 1)
    new = list(task.joining(new, old))
    if (overlap := made.get("overlap")) and overlap < len(task.judges):
        teams = assign([item.id for item in new], task.judges, overlap, random, {})
        new = [replace(item, judges=teams[item.id]) for item in new]
    pooled = list(dict.fromkeys([*task.setup.runs, *(run.name for run in sources)]))
    setup = replace(task.setup, runs=pooled, plan={**made, "last_article_key": articles.last_key()})
    with bulk_write(store):
        tasks.add_revision(task)
        tasks.update(replace(task, setup=setup))
        tasks.add_items(task, new)
    return len(new)


def copy_task(store: Store, task: Task, name: str) -> Task:
    """With its items, questions, guidelines and judges, but no answers."""
    _refuse_audit(task)
    tasks = TaskStore(store)
    setup = replace(task.setup, carried_over=0, imported=False, recovered=False)
    name, course = tasks.check_new_name(name), Course()
    copy = replace(task, id=str(uuid4()), name=name, created=now(), setup=setup, revision=1, course=course)
    items = [
        replace(item, fields={key: value for key, value in item.fields.items() if key != "since"})
        for item in tasks.items(task)
    ]
    if overlap := max((len(item.judges or ()) for item in items), default=0):
        shared = [item.id for item in items if item.judges]
        teams = assign(shared, copy.judges, min(overlap, len(copy.judges)), Random(copy.seed), {})
        items = [replace(item, judges=teams.get(item.id)) for item in items]
    tasks.add(copy, items)
    return copy


def send_back(store: Store, task: Task, items: Sequence[str], message: str) -> Task:
    """Begin a round. Each judge's answer stands until they give another."""
    _refuse_audit(task)
    tasks = TaskStore(store)
    if not task.is_item_by_item:
        raise StoryjudgeError(
            "A grouping has no items to send back. Its judges can always carry on: write new packets."
        )
    if unknown := set(items).difference(tasks.item_ids(task)):
        raise StoryjudgeError(f"{task.name!r} has no item {min(unknown)!r}.")
    if not items:
        raise StoryjudgeError(f"There is nothing to send back in {task.name!r}.")
    rounds = *task.course.rounds, Round(task.revision + 1, tuple(sorted(set(items))), message.strip())
    return tasks.revise(replace(task, course=replace(task.course, rounds=rounds, closed=False)))


def delete_task(store: Store, task: Task, *, with_answers: bool) -> Path:
    """Returns the backup that still has it."""
    answers = sum(row.status == "answered" for row in TaskStore(store).ballots(task).standing)
    if answers and not with_answers:
        raise StoryjudgeError(
            f"{task.name!r} has {counted(answers, 'answer')}. Close it, or say that they go too (--with-answers)."
        )
    backup = Backups(store).make("before deleting a task")
    TaskStore(store).remove(task)
    return backup


def with_question(task: Task, written: str) -> Task:
    if not task.takes_questions:
        raise StoryjudgeError(f"A task of {task.way} has no questions. Say what you want in its guidelines.")
    question = parse_question(len(task.questions), written)
    if (
        not task.questions
    ):  # Earlier answers have no verdict, so a first question that comes late cannot reject an item.
        question = replace(question, options=tuple(replace(option, accepts=False) for option in question.options))
    return _distinct(replace(task, questions=(*task.questions, question)))


def reworded(task: Task, number: int, text: str) -> Task:
    old = task.question(number)
    if not tidy(text):
        raise StoryjudgeError("A question needs some words.")
    questions = tuple(replace(one, text=tidy(text)) if one is old else one for one in task.questions)
    return _distinct(replace(task, questions=questions))


def _distinct(task: Task) -> Task:
    if len({label_key(question.text) for question in task.questions}) < len(task.questions):
        raise StoryjudgeError(f"{task.name!r} already asks that question.")
    return task
