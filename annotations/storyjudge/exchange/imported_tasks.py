"""The task that imported judgments go into."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import uuid4

from storyjudge.exchange.incoming import Incoming
from storyjudge.formats.judgments import Rating
from storyjudge.judging.model import Item, Level, Task
from storyjudge.kinds import CLUSTERING, LABELS, find_kind
from storyjudge.model.labels import label_key
from storyjudge.model.questions import make_question, sorted_labels, with_labels
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store, now
from storyjudge.store.tasks import TaskStore, questions_from
from storyjudge_engine.errors import StoryjudgeError


def task_for(
    store: Store, name: str, incoming: Incoming, level: Level | None, order: Sequence[str]
) -> tuple[Task, list[Item]]:
    """The task of that name as it must be, and its new items. One that an import made grows to take the file."""
    tasks = TaskStore(store)
    task = tasks.find(name) or _new_task(tasks.check_new_name(name), incoming, level, order)
    if level and task.questions and level != task.questions[0].level:
        raise StoryjudgeError(f"The task {name!r} is at the {task.questions[0].level} level. Import under a new name.")
    if not task.private.get("imported"):
        return task, []
    task = _with_new_labels(task, incoming.ratings)
    return task, _new_items(store, task, incoming)


def _new_task(name: str, incoming: Incoming, level: Level | None, order: Sequence[str]) -> Task:
    task = Task(
        str(uuid4()),
        name,
        incoming.kind,
        "verdict",
        (),
        0,
        now(),
        {"imported": True, "ordered": bool(order)},
        0,
        (),
        "",
    )
    if isinstance(own := incoming.ratings[0].more.get("task"), dict):
        try:
            kind, questions = find_kind(own["kind"]), questions_from(own["questions"])
            way = kind.ways[kind.ways.index(own["way"])]
            return replace(task, kind=kind, way=way, questions=questions, guidelines=str(own["guidelines"]))
        except (KeyError, TypeError, ValueError):
            raise StoryjudgeError("The first row describes its task, but not as Storyjudge does.") from None
    if incoming.kind is LABELS:
        return replace(task, questions=(make_question(0, LABELS.question, order, level or "nominal"),))
    return replace(task, way="grouping" if incoming.kind is CLUSTERING else "marking")


def _with_new_labels(task: Task, ratings: Sequence[Rating]) -> Task:
    if not task.questions or task.private["ordered"]:
        return task
    known = {label_key(option.label) for option in task.questions[0].options}
    given = sorted_labels(rating.label for rating in reversed(ratings) if rating.label)
    if not (new := [label for label in given if label_key(label) not in known]):
        return task
    question = with_labels(task.questions[0], new)
    if question.level == "ordinal" and any(option.value is None for option in question.options):
        raise StoryjudgeError(
            "Ordinal labels that are not numbers need their order: give --label for each, lowest first."
        )
    return replace(task, revision=task.revision + 1, questions=(question, *task.questions[1:]))


def _new_items(store: Store, task: Task, incoming: Incoming) -> list[Item]:
    present, first = set(TaskStore(store).item_ids(task)), dict[str, Rating]()
    for rating in incoming.ratings:
        if rating.item not in present and not (rating.adjudicated and task.way == "grouping"):
            first.setdefault(rating.item, rating)
    articles_read = [*ArticleStore(store).get(list(first)), *incoming.new_articles]
    headlines = {article.id: article.headline for article in articles_read if article.id in first}
    if not task.questions and len(headlines) < len(first):
        raise StoryjudgeError(f"The project lacks {len(first) - len(headlines):,} of the articles. Import those first.")
    items = []
    for id_, rating in first.items():
        claim, listed = rating.more.get("claim"), rating.more.get("article_ids")
        claim = claim if isinstance(claim, dict) else {}
        articles = tuple(map(str, listed)) if isinstance(listed, list) else (id_,) * (id_ in headlines)
        fields = claim.get("fields", {"item": id_} if task.kind is LABELS else {})
        shown = claim.get("shown", {"title": headlines[id_]} if id_ in headlines else {})
        expected = (
            task.questions[0].option(str(check)).id if task.questions and (check := rating.more.get("check")) else None
        )
        items.append(Item(id_, articles, fields, shown, None, expected))
    return items
