"""Judgments, gold and runs for other tools."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from storyjudge.exchange.incoming import HEADING_GAP, SPAN_LABELS, STORY
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.annotation import LABEL, Annotation, Span
from storyjudge.formats.tools.choosing import write_annotations
from storyjudge.judging.ballots import Ballots
from storyjudge.judging.marks import to_marks
from storyjudge.judging.model import SPANS
from storyjudge.kinds import CLUSTERING, LABELS, RELEVANCE, Kind
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate


def _marked(
    kind: Kind, article: Article, judge: str, marks: Iterable[Mapping[str, Any]], with_title: bool
) -> Annotation:
    """The title goes before the text only where a mark is in it, so that most offsets stay the article's own."""
    heading = article.title + HEADING_GAP if with_title and article.text else ""
    shifts = {"text": len(heading), "title": 0}
    shifted = ((mark, shifts[mark.get("field", "text")]) for mark in marks)
    spans = [Span(mark["start"] + shift, mark["end"] + shift, SPAN_LABELS[kind.name]) for mark, shift in shifted]
    return Annotation(heading + (article.text or article.title), judge, article_id=article.id, spans=spans)


def _has_title_mark(marks: Iterable[Mapping[str, Any]]) -> bool:
    return any(mark.get("field") == "title" for mark in marks)


def _labelled(item: str, articles: Sequence[Article], judge: str, choices: dict[str, str]) -> Annotation:
    if [article.id for article in articles] == [item]:
        text = HEADING_GAP.join(filter(None, (articles[0].title, articles[0].text)))
        return Annotation(text, judge, article_id=item, choices=choices)
    return Annotation("\n".join(article.headline for article in articles) or item, judge, item, choices=choices)


def _of_judgments(ballots: Ballots) -> Iterator[Annotation]:
    task, articles = ballots.task, ArticleStore(ballots.store)
    if task.way == "grouping":
        for judge, grouping in ballots.groupings.items():
            for article in articles.get(list(grouping)):
                yield _labelled(article.id, [article], judge, {STORY: str(grouping[article.id])})
        return
    for row in ballots.standing:
        if row.status == "withdrawn" or row.adjudicated or row.item in ballots.checks:
            continue
        shown = articles.get(ballots.items[row.item].article_ids)
        if task.way == "marking":
            everyones = (mark for answer in ballots.answers(row.item).values() for mark in answer[SPANS])
            found = _marked(task.kind, shown[0], row.judge, row.answer.get(SPANS, []), _has_title_mark(everyones))
        else:
            answers = {
                LABEL if q.id == "q1" else q.id: q.labels()[row.answer[q.id]] for q in task.questions if row.answer
            }
            found = _labelled(row.item, shown, row.judge, answers)
        found.skipped, found.seconds, found.note = row.status == "skipped", row.seconds, row.note
        yield found


def _topic_and_document(item: str) -> tuple[str, str]:
    topic, _, document = item.rpartition(" ")
    return topic or "-", document


def write_judgments(path: Path, tool: str, ballots: Ballots) -> int:
    if tool != "trec":
        return write_annotations(path, tool, list(_of_judgments(ballots)))
    if not ballots.task.questions:
        raise StoryjudgeError(f"qrels hold grades, and a task of {ballots.task.way} has none.")
    question, lines = ballots.task.questions[0], []
    for item, votes in ballots.votes(question).items():
        fields = ballots.items[item].fields
        topic, document = (
            (fields["topic"], fields["document"]) if ballots.task.kind is RELEVANCE else _topic_and_document(item)
        )
        for judge, option in votes.items():
            grade = option in question.accepting if question.accepting else trec.grade_of(question.labels()[option])
            lines.append(trec.Line(topic, judge, document, grade))
    trec.write_qrels(path, lines)
    return len(lines)


def _of_candidates(
    kind: Kind, name: str, candidates: Sequence[Candidate], read: Sequence[str], articles: ArticleStore
) -> Iterator[Annotation]:
    if kind is LABELS:
        for found in candidates:
            yield _labelled(found.fields["item"], articles.get(found.article_ids), name, {LABEL: found.fields["label"]})
    elif kind is CLUSTERING:
        for story in candidates:
            for id_ in story.article_ids:
                yield _labelled(id_, articles.get([id_]), name, {STORY: _cluster(story)})
    elif kind.name in SPAN_LABELS:
        claims: dict[str, list[Candidate]] = {id_: [] for id_ in read}
        for found in candidates:
            for id_ in found.article_ids:
                claims.setdefault(id_, []).append(found)
        if unknown := articles.unknown(claims):
            raise StoryjudgeError(f"Spans need their texts, and the project lacks {len(unknown):,} of the articles.")
        for article in articles.get(list(claims)):
            marks = to_marks(kind, article, claims[article.id])
            yield _marked(kind, article, name, marks, _has_title_mark(marks))
    else:
        raise StoryjudgeError(f"That format has no place for {kind.plural}. Use JSON Lines.")


def _cluster(story: Candidate) -> str:
    return str(story.details.get("cluster") or CLUSTERING.candidate_id(story))


def _trec_lines(kind: Kind, candidates: Sequence[Candidate], graded: bool) -> Iterator[trec.Line]:
    for rank, found in enumerate(candidates):
        score = -rank if found.score is None else found.score
        if kind is RELEVANCE:
            yield trec.Line(
                found.fields["topic"], "0", found.fields["document"], found.fields.get("grade", 1) if graded else score
            )
        elif kind is CLUSTERING:
            yield from (
                trec.Line(_cluster(found), "0", id_, 1 if graded else -at) for at, id_ in enumerate(found.article_ids)
            )
        elif kind is LABELS:
            topic, document = _topic_and_document(found.fields["item"])
            yield trec.Line(
                topic, "0", document, trec.grade_of(found.fields["label"]) if graded or found.score is None else score
            )
        else:
            raise StoryjudgeError(f"TREC files have no place for {kind.plural}. Use JSON Lines.")


def write_collection(
    path: Path,
    tool: str,
    name: str,
    kind: Kind,
    candidates: Sequence[Candidate],
    read: Sequence[str],
    articles: ArticleStore,
    *,
    is_gold: bool,
) -> int:
    if tool != "trec":
        return write_annotations(path, tool, list(_of_candidates(kind, name, candidates, read, articles)))
    lines = list(_trec_lines(kind, candidates, is_gold))
    if is_gold:
        trec.write_qrels(path, lines)
    else:
        trec.write_run(path, name, lines)
    return len(lines)
