"""Judgments, gold and runs for other tools."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from storyjudge.exchange.texts import HEADING_GAP
from storyjudge.formats.annotation import Annotation, LabelledSpan
from storyjudge.formats.judgments import Rating
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.choosing import write_annotations
from storyjudge.kinds.base import Kind, ReadArticles
from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.marking import claims_by_article, marks_in
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Span
from storyjudge.model.coverage import Gold
from storyjudge.model.items import Item
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import Collection
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate


def _marked(kind: Kind, article: Article, judge: str, marks: Iterable[Span], with_title: bool) -> Annotation:
    """The title goes before the text only where a mark is in it, so that most offsets stay the article's own."""
    heading = article.title + HEADING_GAP if with_title and article.text else ""
    shifts = {"text": len(heading), "title": 0}
    spans = [LabelledSpan(m.start + shifts[m.field], m.end + shifts[m.field], kind.tool_label(m)) for m in marks]
    return Annotation(heading + (article.text or article.title), judge, article_id=article.id, spans=spans)


def _has_title_mark(marks: Iterable[Span]) -> bool:
    return any(mark.field == "title" for mark in marks)


def _labelled(item: str, articles: Sequence[Article], judge: str, choices: dict[str, str]) -> Annotation:
    if [article.id for article in articles] == [item]:
        text = HEADING_GAP.join(filter(None, (articles[0].title, articles[0].text)))
        return Annotation(text, judge, article_id=item, choices=choices)
    return Annotation("\n".join(article.headline for article in articles) or item, judge, item, choices=choices)


def _of_judgments(ballots: Ballots, read: ReadArticles) -> Iterator[Annotation]:
    task = ballots.task
    for rating in ballots.ratings():
        if rating.adjudicated or rating.in_conflict or rating.item in ballots.checks:
            continue
        item = ballots.items[rating.item]
        shown = read(item.article_ids)
        if task.proposal(item).spans is None:
            found = _labelled(item.id, shown, rating.judge, _choices(task, item, rating))
        else:
            everyones = (mark for answer in ballots.answers(item.id).values() for mark in answer.spans or ())
            found = _marked(task.kind, shown[0], rating.judge, rating.answer.spans or (), _has_title_mark(everyones))
        found.skipped, found.seconds, found.note = not (rating.label or rating.answer), rating.seconds, rating.note
        yield found


def _choices(task: Task, item: Item, rating: Rating) -> dict[str, str]:
    answer, choices = rating.answer, {task.label_name: rating.label} if rating.label else {}
    choices |= {q.id: label for q, label in task.labels_in(answer).items() if q is not task.questions[0]}
    if task.kind.scheme and not task.rejects(answer):
        for _, labels in task.kind.tool_labels(Candidate(item.article_ids, answer.values)):
            choices |= labels
    return choices


def write_judgments(path: Path, tool: str, ballots: Ballots, read: ReadArticles) -> int:
    task = ballots.task
    if tool != "trec":
        return write_annotations(path, tool, list(_of_judgments(ballots, read)))
    if not task.questions:
        raise StoryjudgeError(f"qrels hold grades, and the task {task.name!r} asks for none.")
    question, lines = task.questions[0], []
    for item, votes in ballots.votes(question).items():
        topic, document = task.kind.topic_and_document(ballots.items[item])
        for judge, option in votes.items():
            grade = option in task.accepting if task.accepting else trec.grade_of(question.labels()[option])
            lines.append(trec.Line(topic, judge, document, grade))
    trec.write_qrels(path, lines)
    return len(lines)


def _of_candidates(kind: Kind, name: str, contents: Gold, articles: ArticleStore) -> Iterator[Annotation]:
    if not kind.span_label:
        for found in contents.candidates:
            for item, choices in kind.tool_labels(found):
                yield _labelled(
                    item, articles.get([item] if item in found.article_ids else found.article_ids), name, choices
                )
        return
    claims = {id_: list[Candidate]() for id_ in contents.coverage.articles} | claims_by_article(contents.candidates)
    if unknown := articles.unknown(claims):
        raise StoryjudgeError(f"Spans need their texts, and the project lacks {len(unknown):,} of the articles.")
    for article in articles.get(list(claims)):
        marks = marks_in(kind, article, claims[article.id])
        yield _marked(kind, article, name, marks, _has_title_mark(marks))


def write_collection(path: Path, tool: str, source: Collection, contents: Gold, articles: ArticleStore) -> int:
    if tool != "trec":
        return write_annotations(path, tool, list(_of_candidates(source.kind, source.name, contents, articles)))
    lines: list[trec.Line] = []
    for rank, found in enumerate(contents.candidates):
        score = -rank if found.score is None else found.score
        lines += source.kind.trec_lines(found, None if source.role == "gold" else score)
    if source.role == "gold":
        trec.write_qrels(path, lines)
    else:
        trec.write_run(path, source.name, lines)
    return len(lines)
