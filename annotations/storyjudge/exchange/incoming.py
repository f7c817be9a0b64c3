"""Other tools' annotations as judgments or as gold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from storyjudge.formats.judgments import Rating
from storyjudge.formats.opening import stem_of
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.annotation import Annotation, Span
from storyjudge.judging.answers import value_key
from storyjudge.judging.marks import from_marks
from storyjudge.judging.model import SPANS
from storyjudge.kinds import CLUSTERING, KEYPHRASES, LABELS, NAMED_EVENTS, PLACES, Kind
from storyjudge.model.problems import bad_line
from storyjudge.model.wording import choices
from storyjudge.store.articles import ArticleStore
from storyjudge.store.intake import digest
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

SPAN_LABELS = {PLACES.name: "Place", KEYPHRASES.name: "Keyphrase", NAMED_EVENTS.name: "NamedEvent"}
STORY = "story"  # The question whose labels are clusters.
HEADING_GAP = "\n\n"


class AmbiguousPart(StoryjudgeError):
    """The file has several questions or sorts of span, and a task or a gold takes one."""

    def __init__(self, message: str, parts: Sequence[str]) -> None:
        super().__init__(message)
        self.parts = parts


class Incoming(NamedTuple):
    kind: Kind
    ratings: list[Rating]
    new_articles: Sequence[Article] = ()  # Texts that the project lacks.


def from_annotations(
    path: Path, annotations: Sequence[Annotation], articles: ArticleStore, part: str | None
) -> Incoming:
    questions = dict.fromkeys(question for found in annotations for question in found.choices)
    parts = [*questions, *dict.fromkeys(span.label for found in annotations for span in found.spans or [])]
    if not parts:
        raise StoryjudgeError(f"{path.name} has no answers.")
    if part not in parts and (part or len(parts) > 1):
        raise AmbiguousPart(
            f"Say which question or sort of span of {path.name} to take (--part). {choices(parts)}", parts
        )
    part = part or parts[0]
    kind = next((kind for kind in (KEYPHRASES, NAMED_EVENTS) if SPAN_LABELS[kind.name] == part), PLACES)
    if part in questions:
        kind = CLUSTERING if part == STORY else LABELS

    stored = {article.id: article for article in articles.get([found.article_id for found in annotations])}
    by_text = articles.ids_of_texts(
        {found.text for found in annotations if found.article_id not in stored and not found.item}
    )
    new, ratings = {}, []
    for found in annotations:
        if part not in questions and found.spans is None and found.choices:
            continue  # Its judge was asked something else, and did not say that there is nothing to mark.
        id_ = (
            found.article_id
            if found.article_id in stored
            else by_text.get(found.text) or found.article_id or digest(Article("", text=found.text))
        )
        if id_ not in stored and found.text not in by_text and not found.item:
            new[id_] = Article(id_, text=found.text)
        label, answer = "", {}
        if not found.skipped and part in questions:
            if not (label := found.choices.get(part, "")):
                continue
        elif not found.skipped:
            article = stored.get(id_) or Article(id_, text=found.text)
            try:
                answer = {
                    SPANS: [_placed(span, found.text, article) for span in found.spans or [] if span.label == part]
                }
            except ValueError as error:
                raise bad_line(path, found.where, error) from None
        ratings.append(Rating(found.where, found.item or id_, found.judge, label, answer, found.note, found.seconds))
    return Incoming(kind, ratings, list(new.values()))


def _placed(span: Span, text: str, article: Article) -> dict[str, Any]:
    """Offsets into the tool's text, as offsets into the article's title or text."""
    heading = len(article.title + HEADING_GAP) if text == article.title + HEADING_GAP + article.text else 0
    if text == article.text or (heading and span.start >= heading):
        part, shift = "text", heading
    elif text == article.title or (heading and span.end <= len(article.title)):
        part, shift = "title", 0
    else:
        raise ValueError(f"its text is not that of the project's article {article.id}, so the spans would be misplaced")
    return {"field": part, "start": span.start - shift, "end": span.end - shift, "surface": text[span.start : span.end]}


def from_qrels(path: Path, encoding: str | None) -> Incoming:
    is_run, lines = trec.read(path, encoding)
    if is_run:
        raise StoryjudgeError(f"{path.name} is a TREC run, not judgments. Import it as a run.")
    ratings = []
    for line in lines:
        item = line.document if line.topic == "-" else f"{line.topic} {line.document}"
        judge = stem_of(path) if line.second in ("0", "Q0") else line.second.replace("_", " ")
        ratings.append(Rating(line.number, item, judge, "" if line.value < 0 else str(int(line.value)), {}))
    return Incoming(LABELS, ratings)


def trec_candidates(path: Path, encoding: str | None) -> list[Candidate]:
    is_run, lines = trec.read(path, encoding)
    found: dict[tuple[str, str], Candidate] = {}
    for line in lines:
        fields = {"topic": line.topic, "document": line.document}
        if (line.topic, line.document) in found:
            raise bad_line(path, line.number, f"{line.document} is there twice for the topic {line.topic}")
        if is_run or line.value >= 0:
            graded = fields if is_run else fields | {"grade": int(line.value)}
            found[line.topic, line.document] = Candidate((line.document,), graded, line.value if is_run else None)
    return list(found.values())


def as_candidates(path: Path, incoming: Incoming) -> tuple[list[Candidate], list[str]]:
    """The answers, and the articles that were read for spans."""
    answers: dict[str, Rating] = {}
    for rating in incoming.ratings:
        if rating.label or rating.answer:
            first = answers.setdefault(rating.item, rating)
            if (value_key(first.label), first.answer) != (value_key(rating.label), rating.answer):
                advice = "Import the file as judgments, and build gold from those"
                raise bad_line(path, rating.line, f"{first.judge} and {rating.judge} differ on {rating.item}. {advice}")
    if incoming.kind is LABELS:
        return [Candidate((), {"item": item, "label": rating.label}) for item, rating in answers.items()], []
    if incoming.kind is CLUSTERING:
        stories: dict[str, list[str]] = {}
        for item, rating in answers.items():
            stories.setdefault(rating.label, []).append(item)
        return [Candidate(tuple(members), details={"cluster": name}) for name, members in stories.items()], []
    return from_marks(
        incoming.kind, {item: [(span, {}) for span in rating.answer[SPANS]] for item, rating in answers.items()}
    ), list(answers)
