"""The task that imported judgments go into."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import uuid4

from storyjudge.exchange.incoming import Incoming
from storyjudge.formats.judgments import Rating
from storyjudge.kinds import KINDS
from storyjudge.kinds.base import Kind
from storyjudge.kinds.scheme import scheme_kind
from storyjudge.kinds.ways import task_class
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER, as_answer
from storyjudge.model.fields import Level, Record
from storyjudge.model.items import Item, Setup
from storyjudge.model.labels import label_key
from storyjudge.model.questions import Question, make_question, questions_from, sorted_labels, with_labels
from storyjudge.model.schemes import Scheme
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store, now
from storyjudge.store.schemes import SchemeStore
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError


def task_for(
    store: Store, name: str, incoming: Incoming, level: Level | None, order: Sequence[str]
) -> tuple[Task, list[Item]]:
    """The task of that name as it must be, and its new items. One that an import made grows to take the file."""
    tasks = TaskStore(store)
    task = tasks.find(name) or _new_task(store, tasks.check_new_name(name), incoming, level, order)
    if level and task.questions and level != task.questions[0].level:
        raise StoryjudgeError(f"The task {name!r} is at the {task.questions[0].level} level. Import under a new name.")
    if not task.setup.imported:
        return task, []
    task = _with_new_labels(task, incoming.ratings)
    return task, _new_items(store, task, incoming)


def _new_task(store: Store, name: str, incoming: Incoming, level: Level | None, order: Sequence[str]) -> Task:
    kind, guidelines = incoming.kind, ""
    way = kind.ways_without_runs[-1]  # Other tools' answers are about plain articles.
    questions: tuple[Question, ...] = (
        (make_question(0, kind.question, order, level or "nominal"),) if kind.is_label else ()
    )
    if isinstance(own := incoming.ratings[0].more.get("task"), dict):
        try:
            kind = _own_kind(SchemeStore(store), own["scheme"]) if "scheme" in own else KINDS[own["kind"]]
            way, questions, guidelines = own["way"], questions_from(own["questions"]), str(own["guidelines"])
        except (KeyError, TypeError, ValueError):
            raise StoryjudgeError("The first row describes its task, but not as Storyjudge does.") from None
    setup = Setup(proposals=isinstance(own, dict) and bool(own.get("proposals")), imported=True, ordered=bool(order))
    return task_class(kind, way)(str(uuid4()), name, kind, (), 0, now(), setup, 0, questions, guidelines)


def _own_kind(schemes: SchemeStore, data: Record) -> Kind:
    """The project's scheme of that name, if it has one that the file's is a version of."""
    scheme = Scheme.from_data(data)
    if not (versions := schemes.versions(scheme.name)):
        return scheme_kind(replace(scheme, version=max(1, scheme.version)))
    if not any((old.unit, old.fields) == (scheme.unit, scheme.fields) for old in versions):
        raise StoryjudgeError(f"The file's scheme {scheme.name!r} is not the project's scheme of that name.")
    return schemes.kind(scheme.name)


def _with_new_labels(task: Task, ratings: Sequence[Rating]) -> Task:
    if not task.questions or task.setup.ordered:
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
        if rating.item not in present and not rating.answer.groups:
            first.setdefault(rating.item, rating)
    articles_read = [*ArticleStore(store).get(list(first)), *incoming.new_articles]
    headlines = {article.id: article.headline for article in articles_read if article.id in first}
    unread = [id_ for id_, rating in first.items() if id_ not in headlines and "article_ids" not in rating.more]
    if unread and not task.questions:
        raise StoryjudgeError(f"The project lacks {len(unread):,} of the articles. Import those first.")
    return [_item(task, rating, headlines.get(id_)) for id_, rating in first.items()]


def _item(task: Task, rating: Rating, headline: str | None) -> Item:
    """`headline` is that of the article with the item's id, if there is one. Our own export says the rest."""
    articles = () if headline is None else (rating.item,)
    item = Item(rating.item, articles, task.kind.blank(rating.item).fields, headline or "")
    if isinstance(listed := rating.more.get("article_ids"), list):
        item = replace(item, article_ids=tuple(map(str, listed)))
    if isinstance(claim := rating.more.get("claim"), dict):
        item = replace(item, fields=claim.get("fields", {})).showing(claim.get("shown", {}))
    if check := rating.more.get("check"):
        known = (
            as_answer(check) if isinstance(check, dict) else task.from_rating(Rating("", "", "", str(check), NO_ANSWER))
        )
        item = replace(item, expected=known)
    return item
