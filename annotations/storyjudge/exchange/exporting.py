"""A task's judgments as our own rows: a table for people, or JSON Lines that can make the task again."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path

from storyjudge.exchange.candidates import AboutArticles
from storyjudge.exchange.outgoing import write_judgments
from storyjudge.formats.judgments import Rating
from storyjudge.formats.tools.choosing import tool_for
from storyjudge.formats.writing import is_json_lines, write_rows
from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.task import Task
from storyjudge.model.fields import Value, join_entries
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def export_judgments(store: Store, task: Task, path: Path, format: str | None) -> int:
    ballots, articles = TaskStore(store).ballots(task, with_models=True), ArticleStore(store)
    if tool := tool_for(path, format):
        return write_judgments(path, tool, ballots, articles.get)
    versions = TaskStore(store).scheme_versions(task)
    if is_json_lines(path):
        return write_rows(path, lambda: _json_rows(ballots, versions))
    cited = [item.article_ids for item in ballots.items.values()]
    if task.cites_articles:  # Then a record may begin with any of its item's articles.
        cited = [(article,) for ids in cited for article in ids]
    about = AboutArticles(articles, cited)
    first = ["item", "judge", *(["label"] if task.questions or not task.fields else [])]
    return write_rows(path, lambda: _table_rows(ballots, versions, about), first)


def _remarks(ballots: Ballots, rating: Rating, versions: Mapping[int, int]) -> dict[str, Value]:
    remarks = {
        "name": rating.more.get("name"),
        "unfinished": rating.more.get("unfinished"),
        "apart_from": rating.more.get("apart_from"),
        "conflict": rating.more.get("conflict"),
        "note": rating.note,
        "seconds": rating.seconds,
        "adjudicated": rating.adjudicated,
        "is_model": not rating.adjudicated and ballots.task.is_model(rating.judge),
        "scheme_version": versions.get(rating.more.get("revision", -1)),
        "time": rating.created and (_EPOCH + timedelta(microseconds=rating.created)).isoformat(),
    }
    if rating.item in ballots.checks and (known := ballots.items[rating.item].expected):
        is_one_label = known.to_json().keys() == {"q1"}
        remarks["check"] = ballots.task.questions[0].labels()[known.choices["q1"]] if is_one_label else known.to_json()
    return {name: value for name, value in remarks.items() if value}


def _json_rows(ballots: Ballots, versions: Mapping[int, int]) -> Iterator[dict[str, Value]]:
    task, described = ballots.task, set[str]()
    for rating in ballots.ratings():
        row: dict[str, Value] = {"item": rating.item, "judge": rating.judge, "label": rating.label or None}
        row |= _remarks(ballots, rating, versions)
        if (answer := rating.answer.to_json()).keys() - {"q1"}:
            row["answer"] = answer
        item = ballots.items.get(rating.item)
        if item and item.article_ids and task.is_item_by_item:
            row["article_ids"] = item.article_ids
        if item and item.id not in described and not task.kind.is_label:
            row["claim"] = {"fields": item.fields if task.is_item_by_item else {}, "shown": item.shown()}
        if not described:
            row["task"] = _described(task)
        described.add(rating.item)
        yield row


def _described(task: Task) -> dict[str, Value]:
    described: dict[str, Value] = {
        "kind": task.kind.name,
        "way": task.way,
        "questions": task.questions,
        "guidelines": task.guidelines,
    }
    if task.kind.scheme:
        described |= {"scheme": task.kind.scheme.to_data(), "proposals": task.setup.proposals}
    return described


def _table_rows(ballots: Ballots, versions: Mapping[int, int], about: AboutArticles) -> Iterator[dict[str, Value]]:
    """A row for each answer or, where an answer has several records or marks, for each of those."""
    task = ballots.task
    for rating in ballots.ratings():
        item = ballots.items.get(rating.item)
        if item is None:
            continue  # A ruling on a grouping, which only JSON Lines can hold.
        row: dict[str, Value] = {"item": item.id, "judge": rating.judge}
        if item.article_ids:
            row |= {"article_ids": join_entries(item.article_ids), **about.known(item.article_ids)}
        if rating.label:
            row["label"] = rating.label
        row |= {q.text: label for q, label in task.labels_in(rating.answer).items() if q is not task.questions[0]}
        remarks = _remarks(ballots, rating, versions)
        if isinstance(remarks.get("check"), dict):
            remarks["check"] = "yes"
        for details in list(task.table_rows(item, rating.answer)) or [{}]:
            cited = about.known(details["article_ids"]) if "article_ids" in details else {}
            yield row | cited | task.kind.cells(details) | remarks
