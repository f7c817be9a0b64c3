"""The task that imported judgments go into."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any
from uuid import uuid4

from storyjudge.exchange.incoming import Incoming
from storyjudge.formats.judgments import NOTHING, Rating
from storyjudge.kinds import KINDS
from storyjudge.kinds.base import Kind
from storyjudge.kinds.scheme import scheme_kind
from storyjudge.kinds.ways import task_class
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER, as_answer
from storyjudge.model.fields import Level, Record
from storyjudge.model.imports import ImportReport, listed
from storyjudge.model.items import Item, Setup
from storyjudge.model.labels import label_key
from storyjudge.model.questions import Question, make_question, questions_from, sorted_labels, with_labels
from storyjudge.model.schemes import Scheme
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store, now
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.schemes import SchemeStore
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article

_HEADING_LENGTH = 500


def task_for(
    store: Store, name: str, incoming: Incoming, level: Level | None, order: Sequence[str], report: ImportReport[Any]
) -> tuple[Task, list[Rating], list[Item]]:
    """The task of that name as it must be, the ratings as it takes them, and its new items.

    A task that an import made grows to take the file.
    """
    tasks, ratings = TaskStore(store), incoming.ratings
    task = old = tasks.find(name) or _new_task(store, tasks.check_new_name(name), incoming, level, order)
    if level and task.questions and level != task.questions[0].level:
        raise StoryjudgeError(f"The task {name!r} is at the {task.questions[0].level} level. Import under a new name.")
    names = _named_questions(incoming)
    if task.kind.scheme:
        task = replace(task, kind=incoming.kind) if incoming.kind == task.kind and tasks.exists(task) else task
    elif len(names) == 1 and _is_the_only_question(store, task, names[0], ratings):
        ratings = [one._replace(label=one.labels.get(names[0], ""), labels=NOTHING) for one in ratings]
    elif task.setup.imported and task.kind.is_label:
        for text in (text for text in names if label_key(text) not in task.questions_by_name):
            task = replace(
                task, questions=(*task.questions, _question(len(task.questions), text, task.questions[0], task))
            )
    if task.setup.imported and not task.setup.ordered:
        ratings = _within_level(task, ratings, report)
        task = _with_new_labels(task, ratings)
    if task.questions != old.questions or task.kind.scheme != old.kind.scheme:
        task = replace(task, revision=old.revision + 1)
    return task, ratings, _new_items(store, task, ratings, incoming.new_articles) if task.setup.imported else []


def _named_questions(incoming: Incoming) -> list[str]:
    """Those that someone answered, in the file's order."""
    answered = dict.fromkeys(chain.from_iterable(rating.labels for rating in incoming.ratings))
    return list(dict.fromkeys([*(name for name in incoming.questions if name in answered), *answered]))


def _question(position: int, text: str, first: Question, task: Task) -> Question:
    """A further question is on the scale of the first."""
    return make_question(position, text, first.labels().values() if task.setup.ordered else (), first.level)


def _is_the_only_question(store: Store, task: Task, name: str, ratings: Sequence[Rating]) -> bool:
    """Whether a file's one question is the task's first, under another name."""
    if label_key(name) in task.questions_by_name or not task.questions or any(one.label for one in ratings):
        return False
    if not task.setup.imported or task.questions[0].text == task.kind.question:
        return len(task.questions) == 1
    # Judges who have answered the task's question are now answering another.
    judges = {label_key(rating.judge) for rating in ratings}
    return len(task.questions) == 1 and judges.isdisjoint(map(label_key, JudgmentStore(store).judges(task)))


def _new_task(store: Store, name: str, incoming: Incoming, level: Level | None, order: Sequence[str]) -> Task:
    kind, guidelines = incoming.kind, ""
    way = kind.ways_without_runs[-1]  # Other tools' answers are about plain articles.
    texts = _named_questions(incoming)
    if not texts or any(rating.label for rating in incoming.ratings):
        texts.insert(0, kind.question)
    questions: tuple[Question, ...] = ()
    if kind.is_label:
        questions = tuple(make_question(at, text, order, level or "nominal") for at, text in enumerate(texts))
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


def _labels_for(task: Task, ratings: Sequence[Rating]) -> dict[str, list[str]]:
    """By the question's id, each spelling of a label, the latest first."""
    given = {task.questions[0].id: list(dict.fromkeys(rating.label for rating in ratings if rating.label))}
    for name, label in dict.fromkeys(chain.from_iterable(rating.labels.items() for rating in ratings)):
        if question := task.questions_by_name.get(label_key(name)):
            given.setdefault(question.id, []).append(label)
    return {id_: labels[::-1] for id_, labels in given.items()}


def _within_level(task: Task, ratings: list[Rating], report: ImportReport[Any]) -> list[Rating]:
    """Without the rows that have a word where numbers are needed."""
    if not task.questions or task.questions[0].level not in ("interval", "ratio"):
        return ratings
    problems, empty = {}, replace(task.questions[0], options=())
    for label in chain.from_iterable(_labels_for(task, ratings).values()):
        try:
            with_labels(empty, [label])
        except StoryjudgeError as error:
            problems[label] = f"{error} If it means no answer, say so (--missing)"
    kept = []
    for rating in ratings:
        if bad := [label for label in (rating.label, *rating.labels.values()) if label in problems]:
            report.refuse(rating.refusal(problems[bad[0]]))
        else:
            kept.append(rating)
    return kept


def _with_new_labels(task: Task, ratings: Sequence[Rating]) -> Task:
    if not task.questions:
        return task
    given, questions = _labels_for(task, ratings), []
    for question in task.questions:
        known = {label_key(option.label) for option in question.options}
        if new := [label for label in sorted_labels(given.get(question.id, ())) if label_key(label) not in known]:
            question = with_labels(question, new)
            if question.level == "ordinal" and (words := [one.label for one in question.options if one.value is None]):
                raise StoryjudgeError(
                    f"Ordinal labels that are not numbers ({listed(words)}) need their order: "
                    "give --label for each, lowest first, or --missing for any that means no answer."
                )
        questions.append(question)
    return replace(task, questions=tuple(questions))


def _new_items(store: Store, task: Task, ratings: Sequence[Rating], new_articles: Sequence[Article]) -> list[Item]:
    present, first = set(TaskStore(store).item_ids(task)), dict[str, Rating]()
    for rating in ratings:
        if rating.item not in present and not rating.answer.groups:
            first.setdefault(rating.item, rating)
    articles_read = [*ArticleStore(store).get(list(first)), *new_articles]
    headlines = {article.id: article.headline for article in articles_read if article.id in first}
    unread = [id_ for id_, rating in first.items() if id_ not in headlines and "article_ids" not in rating.more]
    if unread and not task.questions:
        raise StoryjudgeError(f"The project lacks {len(unread):,} of the articles. Import those first.")
    return [_item(task, rating, headlines.get(id_)) for id_, rating in first.items()]


def _item(task: Task, rating: Rating, headline: str | None) -> Item:
    """`headline` is that of the article with the item's id, if there is one. Our own export says the rest."""
    articles = () if headline is None else (rating.item,)
    item = Item(
        rating.item,
        articles,
        task.kind.blank(rating.item).fields,
        headline or rating.more.get("heading", "")[:_HEADING_LENGTH],
    )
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
