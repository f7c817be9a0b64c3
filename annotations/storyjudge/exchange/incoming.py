"""Other tools' annotations as judgments or as gold."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from storyjudge.formats.judgments import Rating
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.annotation import Annotation, LabelledSpan
from storyjudge.kinds import CLUSTERING, KINDS, LABELS, PLACES, Kind
from storyjudge.kinds.clustering import STORY
from storyjudge.model.answers import NO_ANSWER, Answer, Span
from storyjudge.model.fields import value_key
from storyjudge.model.paths import stem_of
from storyjudge.model.problems import AmbiguousPart, at_line, bad_line
from storyjudge.model.wording import choices
from storyjudge.store.articles import ArticleStore
from storyjudge.store.intake import digest
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

HEADING_GAP = "\n\n"


class Incoming(NamedTuple):
    kind: Kind
    ratings: list[Rating]
    new_articles: Sequence[Article] = ()  # Texts that the project lacks.


def _what_to_take(path: Path, annotations: Sequence[Annotation], part: str | None) -> tuple[Kind, str | None]:
    """The kind that the file is read as, and the question to take. With no question, its spans are taken."""
    questions = dict.fromkeys(question for found in annotations for question in found.choices)
    parts = [*questions, *dict.fromkeys(span.label for found in annotations for span in found.spans or [])]
    if not parts:
        raise StoryjudgeError(f"{path.name} has no answers.")
    if part not in parts and (part or len(parts) > 1):
        raise AmbiguousPart(
            f"Say which question or sort of span of {path.name} to take (--part). {choices(parts)}", parts
        )
    part = part or parts[0]
    if part in questions:
        return CLUSTERING if part == STORY else LABELS, part
    return next((kind for kind in KINDS.values() if kind.span_label == part), PLACES), None


def from_annotations(
    path: Path, annotations: Sequence[Annotation], articles: ArticleStore, part: str | None, wanted: Kind | None
) -> Incoming:
    """A scheme takes all of the file. Any other kind takes one question, or the spans with one label."""
    kind, question = (wanted, None) if wanted and wanted.scheme else _what_to_take(path, annotations, part)
    stored = {article.id: article for article in articles.get([found.article_id for found in annotations])}
    by_text = articles.ids_of_texts(
        {found.text for found in annotations if found.article_id not in stored and not found.item}
    )
    new, ratings = {}, []
    for found in annotations:
        if kind.span_label and found.spans is None and found.choices:
            continue  # Its judge was asked something else, and did not say that there is nothing to mark.
        id_ = (
            found.article_id
            if found.article_id in stored
            else by_text.get(found.text) or found.article_id or digest(Article("", text=found.text))
        )
        if id_ not in stored and found.text not in by_text and not found.item:
            new[id_] = Article(id_, text=found.text)
        label, answer = "", NO_ANSWER
        if not found.skipped and question:
            if not (label := found.choices.get(question, "")):
                continue
        elif not found.skipped:
            with at_line(path, found.where):
                answer = _details(kind, found, stored.get(id_) or Article(id_, text=found.text), part)
        ratings.append(Rating(found.where, found.item or id_, found.judge, label, answer, found.note, found.seconds))
    return Incoming(kind, ratings, list(new.values()))


def _details(kind: Kind, found: Annotation, article: Article, part: str | None) -> Answer:
    if not kind.span_label:  # Other tools join the labels of one question with +.
        return Answer(values={name: label.replace(" + ", ";") for name, label in found.choices.items()})
    spans = (span for span in found.spans or [] if part in (None, span.label))
    return Answer(
        spans=tuple(replace(_placed(one, found.text, article), values=kind.from_tool_label(one.label)) for one in spans)
    )


def _placed(span: LabelledSpan, text: str, article: Article) -> Span:
    """Offsets into the tool's text, as offsets into the article's title or text."""
    heading = len(article.title + HEADING_GAP) if text == article.title + HEADING_GAP + article.text else 0
    if text == article.text or (heading and span.start >= heading):
        part, shift = "text", heading
    elif text == article.title or (heading and span.end <= len(article.title)):
        part, shift = "title", 0
    else:
        raise ValueError(f"its text is not that of the project's article {article.id}, so the spans would be misplaced")
    return Span(span.start - shift, span.end - shift, part, text[span.start : span.end])


def from_qrels(path: Path, encoding: str | None) -> Incoming:
    is_run, lines = trec.read(path, encoding)
    if is_run:
        raise StoryjudgeError(f"{path.name} is a TREC run, not judgments. Import it as a run.")
    ratings = []
    for line in lines:
        item = line.document if line.topic == "-" else f"{line.topic} {line.document}"
        judge = stem_of(path) if line.second in ("0", "Q0") else line.second.replace("_", " ")
        ratings.append(Rating(line.number, item, judge, "" if line.value < 0 else str(int(line.value)), NO_ANSWER))
    return Incoming(LABELS, ratings)


def as_candidates(path: Path, incoming: Incoming) -> tuple[list[Candidate], list[str]]:
    """The answers, and the articles that were read for spans."""
    answers: dict[str, Rating] = {}
    for rating in incoming.ratings:
        if rating.label or rating.answer:
            first = answers.setdefault(rating.item, rating)
            if (value_key(first.label), first.answer) != (value_key(rating.label), rating.answer):
                advice = "Import the file as judgments, and build gold from those"
                raise bad_line(path, rating.line, f"{first.judge} and {rating.judge} differ on {rating.item}. {advice}")
    with at_line(path, ""):
        return incoming.kind.from_answers(list(answers.values())), list(answers) if incoming.kind.span_label else []
