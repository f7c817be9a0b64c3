"""Making a task from a plan."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, replace
from random import Random
from uuid import uuid4

from storyjudge.judging.model import CARRIED_OVER, CHOSEN, NOTE, RESTORED, UNDO, Judgment, Question, Task
from storyjudge.kinds import CLUSTERING, LABELS, PLACES, Kind, Way, find_kind
from storyjudge.model.labels import Spellings
from storyjudge.model.questions import make_question, parse_question, sorted_labels
from storyjudge.model.standing import all_standing
from storyjudge.model.wording import choices, tidy
from storyjudge.store.articles import ArticleStore
from storyjudge.store.bulk import bulk_write
from storyjudge.store.collections import Collections
from storyjudge.store.database import Store, now
from storyjudge.store.judgments import JudgmentStore, new_judgment
from storyjudge.store.tasks import TaskStore
from storyjudge.tasks.assignment import assign
from storyjudge.tasks.checks import check_items
from storyjudge.tasks.plan import TaskPlan
from storyjudge.tasks.pooling import Pool
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Candidate
from storyjudge_resources import FOLDER


def default_guidelines(kind: Kind, way: Way) -> str:
    name = "stories" if kind is CLUSTERING and way == "verdict" else way
    return (FOLDER / "guidelines" / f"{name}.md").read_text(encoding="utf-8")


def ways_without_runs(kind: Kind) -> list[Way]:
    """A verdict needs something to be about, and so does a place's form. A label needs only an article."""
    return [way for way in kind.ways if kind is LABELS or (way != "verdict" and (kind, way) != (PLACES, "form"))]


def create_task(store: Store, name: str, plan: TaskPlan, progress: Progress) -> Task:
    tasks, all_runs = TaskStore(store), Collections(store, "run")
    name = tasks.check_new_name(name)
    kind, way = _kind_and_way(plan, [all_runs.get(run).kind for run in plan.runs])
    judges = _judges(plan, way)
    runs = [all_runs.candidates(run) for run in plan.runs]
    seed = secrets.randbits(31) if plan.seed is None else plan.seed
    guidelines = default_guidelines(kind, way) if plan.guidelines is None else plan.guidelines
    task = Task(
        str(uuid4()), name, kind, way, judges, seed, now(), {}, 1, _questions(plan, kind, way, runs), guidelines
    )

    random = Random(seed)
    pool = Pool(ArticleStore(store), kind, runs, plan, random)
    items = pool.items(way, progress)
    if not items:
        lone = " Stories of one article are left out unless you lower the least size." if way == "verdict" else ""
        raise StoryjudgeError(f"There is nothing to judge in that selection.{lone if kind is CLUSTERING else ''}")
    earlier = _earlier_answers(store, task, {item.id for item in items}) if plan.carry_over else []
    if plan.overlap and plan.overlap < len(judges):
        answered: dict[str, list[str]] = {}
        for row in earlier:
            answered.setdefault(row.item, []).append(row.judge)
        teams = assign([item.id for item in items], judges, plan.overlap, random, answered)
        items = [replace(item, judges=teams[item.id]) for item in items]
        earlier = [row for row in earlier if row.judge in teams[row.item]]
    if plan.checks:
        gold = _gold_for_checks(store, task, plan.checks)
        items += check_items(pool, kind, task.questions[0], gold, plan.check_count, items, runs, random)

    made = {key: value for key, value in asdict(plan).items() if key not in ("guidelines", "questions", "judges")}
    task = replace(task, private=made | {"runs": list(plan.runs), "carried_over": len(earlier)})
    carried = [
        new_judgment(task, row.item, row.judge, "answered", row.answer, origin=CARRIED_OVER, note=row.note)
        for row in earlier
    ]
    with bulk_write(store):
        tasks.add(task, items)
        JudgmentStore(store).add_many(carried)
    return task


def _kind_and_way(plan: TaskPlan, run_kinds: Sequence[Kind]) -> tuple[Kind, Way]:
    kinds = {*run_kinds, *([find_kind(plan.kind)] if plan.kind else [])} or {CLUSTERING}
    if len(kinds) > 1:
        raise StoryjudgeError(f"A task holds one kind of thing, not {' and '.join(sorted(k.plural for k in kinds))}.")
    kind = kinds.pop()
    ways = kind.ways if plan.runs else ways_without_runs(kind)
    if plan.way and plan.way not in ways:
        what = f"{kind.plural.capitalize()}{'' if plan.runs else ' without a run'}"
        raise StoryjudgeError(f"{what} cannot be judged by {plan.way}. {choices(ways)}")
    way = plan.way or ways[0]
    if plan.with_empty and (way != "form" or kind is PLACES):
        raise StoryjudgeError("Only a task of forms can have blank ones. For places, use marking.")
    return kind, way


def _judges(plan: TaskPlan, way: Way) -> tuple[str, ...]:
    judges = tuple(dict.fromkeys(filter(None, map(Spellings().usual, plan.judges))))
    if plan.overlap is not None and not 1 <= plan.overlap <= len(judges):
        raise StoryjudgeError(f"The overlap must be between 1 and the number of judges named, which is {len(judges)}.")
    if way == "grouping" and plan.overlap not in (None, len(judges)):
        raise StoryjudgeError("In grouping, every judge groups all the articles, so there is no overlap to set.")
    return judges


def _questions(plan: TaskPlan, kind: Kind, way: Way, runs: Sequence[Sequence[Candidate]]) -> tuple[Question, ...]:
    if way in ("grouping", "marking"):
        if plan.questions:
            raise StoryjudgeError(f"A task of {way} has no questions. Say what you want in its guidelines.")
        return ()
    if plan.questions or kind is not LABELS:
        return tuple(parse_question(*numbered) for numbered in enumerate(plan.questions or [kind.question]))
    labels = sorted_labels(candidate.fields["label"] for run in runs for candidate in run)
    if len(labels) < 2:
        raise StoryjudgeError("Write the question and its labels, like: Which desk? = Home, World, Sport")
    return (make_question(0, kind.question, labels),)


def _earlier_answers(store: Store, task: Task, items: set[str]) -> list[Judgment]:
    """What the same judges said about the same candidates in other tasks, under the same questions and guidelines."""
    tasks, spelling, found = TaskStore(store), Spellings(*task.judges), {}
    alike = {(old.id, old.revision) for old in tasks.revisions() if tidy(old.guidelines) == tidy(task.guidelines)}
    for other in tasks.all():
        if (other.kind, other.way, other.questions) != (task.kind, task.way, task.questions) or task.way == "grouping":
            continue
        if other.private.get("imported"):  # Its items may only happen to have the same names.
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


def _gold_for_checks(store: Store, task: Task, name: str) -> list[Candidate]:
    golds = Collections(store, "gold")
    if not task.questions:
        raise StoryjudgeError("Check items need a question, so they suit verdicts and forms only.")
    if golds.get(name).kind is not task.kind:
        raise StoryjudgeError(f"Check items need a gold of {task.kind.plural}, and {name!r} is not one.")
    return golds.candidates(name)
