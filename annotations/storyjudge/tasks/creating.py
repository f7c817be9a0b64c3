"""Making a task from a plan."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, replace
from random import Random
from typing import NamedTuple
from uuid import uuid4

from storyjudge.judging.orders import order_class
from storyjudge.kinds import CLUSTERING, Kind
from storyjudge.kinds.ways import task_class
from storyjudge.kinds.ways.checks import NOTHING_TO_CHECK_WITH
from storyjudge.kinds.ways.task import Task
from storyjudge.model.coverage import Gold
from storyjudge.model.items import Item, Setup
from storyjudge.model.judgments import CARRIED_OVER, CHOSEN, NOTE, RESTORED, UNDO, Judgment, new_judgment
from storyjudge.model.labels import Spellings
from storyjudge.model.questions import Question, parse_question
from storyjudge.model.standing import all_standing
from storyjudge.model.wording import choices, tidy
from storyjudge.store.articles import ArticleStore
from storyjudge.store.bulk import bulk_write
from storyjudge.store.collections import CollectionStore
from storyjudge.store.database import Store, now
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.schemes import SchemeStore
from storyjudge.store.tasks import TaskStore
from storyjudge.tasks.assignment import assign
from storyjudge.tasks.plan import TaskPlan
from storyjudge.tasks.pooling import ProjectPool
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Candidate

_NOT_RECORDED = ("guidelines", "questions", "judges")  # The task itself has these.


class TaskDraft(NamedTuple):
    """A task that is not yet saved."""

    task: Task
    items: list[Item]
    carried: list[Judgment]


def create_task(store: Store, name: str, plan: TaskPlan, progress: Progress) -> Task:
    task, items, carried = draft_task(store, TaskStore(store).check_new_name(name), plan, progress)
    with bulk_write(store):
        TaskStore(store).add(task, items)
        JudgmentStore(store).add_many(carried)
    return task


def draft_task(store: Store, name: str, plan: TaskPlan, progress: Progress) -> TaskDraft:
    all_runs = CollectionStore(store, "run")
    run_kinds = [all_runs.get(run).kind for run in plan.runs]
    kind = _kind(SchemeStore(store), plan, run_kinds)
    way = _way(plan, kind)
    seed = secrets.randbits(31) if plan.seed is None else plan.seed
    guidelines = way.default_guidelines(kind) if plan.guidelines is None else plan.guidelines
    chosen = {key: value for key, value in asdict(plan).items() if key not in _NOT_RECORDED}
    chosen["last_article_key"] = ArticleStore(store).last_key()
    task = way(str(uuid4()), name, kind, _judges(plan, way), seed, now(), Setup.from_json(chosen), 1, (), guidelines)
    runs = [task.shown_of(all_runs.candidates(run), of) for run, of in zip(plan.runs, run_kinds, strict=True)]
    task, judges, random = replace(task, questions=_questions(plan, task, runs)), task.judges, Random(seed)
    pool = ProjectPool(ArticleStore(store), kind, runs, plan, random, progress)
    items = task.make_items(pool)
    if not items:
        lone = " Stories of one article are left out unless you lower the least size." if kind.least_articles else ""
        raise StoryjudgeError(f"There is nothing to judge in that selection.{lone if way.is_item_by_item else ''}")

    earlier = _earlier_answers(store, task, {item.id for item in items}) if plan.carry_over else []
    if plan.overlap and plan.overlap < len(judges):
        answered: dict[str, list[str]] = {}
        for row in earlier:
            answered.setdefault(row.item, []).append(row.judge)
        teams = assign([item.id for item in items], judges, plan.overlap, random, answered)
        items = [replace(item, judges=teams[item.id]) for item in items]
        earlier = [row for row in earlier if row.judge in teams[row.item]]
    if plan.training:
        gold = _gold_for_checks(store, task, plan.training)
        known = task.check_items(pool, gold, len(gold.candidates) + len(gold.coverage.articles), [], random)
        if not known:
            raise StoryjudgeError(f"The gold {plan.training!r} has no answer to what this task asks.")
        random.shuffle(known)
        own = {item.id for item in items}
        ranked = sorted(_for_training(known, gold), key=lambda item: (not item.explanation, item.id in own))
        training = ranked[: plan.training_count]
        taken = {item.id for item in training}
        items = [item for item in items if item.id not in taken] + training  # Judges will have seen their answers.
        earlier = [row for row in earlier if row.item not in taken]
    if plan.checks:
        checks = task.check_items(pool, _gold_for_checks(store, task, plan.checks), plan.check_count, items, random)
        if not checks:
            raise StoryjudgeError(NOTHING_TO_CHECK_WITH)
        items += checks

    order_class(plan.order).check(task, items)
    made = {**task.setup.plan, "first_question": next((question.text for question in task.questions), "")}
    task = replace(task, setup=replace(task.setup, carried_over=len(earlier), plan=made))
    carried = [
        new_judgment(task, row.item, row.judge, "answered", row.answer, origin=CARRIED_OVER, note=row.note)
        for row in earlier
    ]
    return TaskDraft(task, items, carried)


def _for_training(items: Sequence[Item], gold: Gold) -> list[Item]:
    """An item's explanation is that of the gold's answer about the same articles, if it has one."""
    explained = {
        frozenset(found.article_ids): str(found.details["explanation"])
        for found in gold.candidates
        if found.details.get("explanation")
    }
    return [
        replace(item, is_training=True, explanation=explained.get(frozenset(item.article_ids), "")) for item in items
    ]


def _kind(schemes: SchemeStore, plan: TaskPlan, run_kinds: Sequence[Kind]) -> Kind:
    kind = schemes.kind(plan.kind) if plan.kind else next(iter(run_kinds), CLUSTERING)
    if others := [other for other in run_kinds if not kind.can_pool(other)]:
        raise StoryjudgeError(f"A task holds one kind of thing, not {kind.plural} and {others[0].plural}.")
    if plan.proposals and not (kind.scheme and kind in run_kinds):
        raise StoryjudgeError("Proposals come from a run of the task's scheme, and the task has none.")
    return kind


def _way(plan: TaskPlan, kind: Kind) -> type[Task]:
    ways = kind.ways if plan.runs else kind.ways_without_runs
    if not ways:
        raise StoryjudgeError(f"{kind.plural.capitalize()} can be judged only in a run. Name one.")
    if plan.way and plan.way not in ways:
        what = f"{kind.plural.capitalize()}{'' if plan.runs else ' without a run'}"
        raise StoryjudgeError(f"{what} cannot be judged by {plan.way}. {choices(ways)}")
    way = task_class(kind, plan.way or ways[0])
    if plan.with_empty and not (way.takes_blanks and way.way in kind.ways_without_runs):
        raise StoryjudgeError("Only a task of forms can have blank ones. For places, use marking.")
    return way


def _judges(plan: TaskPlan, way: type[Task]) -> tuple[str, ...]:
    judges = tuple(dict.fromkeys(filter(None, map(Spellings().usual, plan.judges))))
    if plan.overlap is not None and not 1 <= plan.overlap <= len(judges):
        raise StoryjudgeError(f"The overlap must be between 1 and the number of judges named, which is {len(judges)}.")
    if not way.is_item_by_item and plan.overlap not in (None, len(judges)):
        raise StoryjudgeError("In grouping, every judge groups all the articles, so there is no overlap to set.")
    return judges


def _questions(plan: TaskPlan, task: Task, runs: Sequence[Sequence[Candidate]]) -> tuple[Question, ...]:
    if not plan.questions:
        return task.kind.default_questions(runs) if task.takes_questions else ()
    if not task.takes_questions:
        raise StoryjudgeError(f"A task of {task.way} has no questions. Say what you want in its guidelines.")
    return tuple(parse_question(*numbered) for numbered in enumerate(plan.questions))


def _asks_alike(one: Task, other: Task) -> bool:
    def asked(task: Task) -> tuple[object, ...]:
        return type(task), task.kind, task.fields, tidy(task.guidelines), task.setup.proposals

    return asked(one) == asked(other)


def _earlier_answers(store: Store, task: Task, items: set[str]) -> list[Judgment]:
    """What the same judges said about the same candidates in other tasks, under the same questions and guidelines."""
    tasks, spelling, found = TaskStore(store), Spellings(*task.judges), {}
    alike = {(old.id, old.revision) for old in tasks.revisions() if _asks_alike(old, task)}
    for other in tasks.all():
        # An imported task's items may only happen to have the same names.
        if (
            other.questions != task.questions
            or other.kind != task.kind
            or other.setup.imported
            or not task.is_item_by_item
        ):
            continue
        history = JudgmentStore(store).history(other)
        # A note or an undo repeats an answer, perhaps under later guidelines than it was given under.
        given = {
            (row.item, row.judge, repr(row.answer))
            for row in history
            if (other.id, row.revision) in alike and row.origin not in (NOTE, UNDO, CHOSEN, RESTORED)
        }
        for row, *rivals in all_standing(history).values():
            stands = row.status == "answered" and not rivals and not row.adjudicated
            if stands and row.item in items and (row.item, row.judge, repr(row.answer)) in given:
                judge = spelling.usual(row.judge)
                found[row.item, judge] = row._replace(judge=judge)  # The later task wins.
    return [row for row in found.values() if not task.judges or row.judge in task.judges]


def _gold_for_checks(store: Store, task: Task, name: str) -> Gold:
    golds = CollectionStore(store, "gold")
    if golds.get(name).kind != task.kind:
        raise StoryjudgeError(f"Check items need a gold of {task.kind.plural}, and {name!r} is not one.")
    return golds.contents(name)
