"""Other tools' annotations as judgments or as gold."""

from collections.abc import Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from storyjudge.exchange import span_scheme
from storyjudge.exchange.texts import HEADING_GAP
from storyjudge.exchange.tool_items import with_articles, with_judges
from storyjudge.formats.annotation import LABEL, Annotation, LabelledSpan
from storyjudge.formats.judgments import Rating
from storyjudge.formats.tools import trec
from storyjudge.kinds import CLUSTERING, KINDS, LABELS, PLACES, Kind
from storyjudge.kinds.clustering import STORY
from storyjudge.model.answers import NO_ANSWER, Answer, Span
from storyjudge.model.fields import value_key
from storyjudge.model.imports import AmbiguousReading, ImportReport, listed
from storyjudge.model.paths import stem_of
from storyjudge.model.problems import AmbiguousPart, Refuse, at_line
from storyjudge.model.wording import choices, counted
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge.store.schemes import SchemeStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

ALL_QUESTIONS, ALL_SPANS = "all-questions", "all-spans"


class Incoming(NamedTuple):
    kind: Kind
    ratings: list[Rating]
    new_articles: Sequence[Article] = ()  # Texts that the project lacks.
    questions: Sequence[str] = ("",)  # In the file's order. One that has no name is "".
    unsure_judges: Set[str] = frozenset()  # Names that someone else's file may have had too.


class Wanted(NamedTuple):
    """What to take from another tool's file."""

    kind: Kind | None = None
    part: str | None = None
    several_questions: bool = False  # A task can have those. A run or a gold cannot.
    judge: str = ""


def people_only(source: str, annotations: Sequence[Annotation], report: ImportReport[Any]) -> list[Annotation]:
    predictions = sum(found.predicted for found in annotations)
    if predictions and not any(found.judge and not found.predicted for found in annotations):
        raise StoryjudgeError(f"{source} has only a model's predictions. Import it as a run.")
    if predictions:
        report.note(source, f"left out {counted(predictions, 'prediction')}, which can be imported as a run")
    return [found for found in annotations if not found.predicted]


def one_model(
    source: str, annotations: Sequence[Annotation], model: str | None, report: ImportReport[Any]
) -> Sequence[Annotation]:
    """A file with predictions is, as a run, those of one model."""
    models = list(dict.fromkeys(found.judge for found in annotations if found.predicted))
    if not models:
        return annotations
    if model not in models and (model or len(models) > 1):
        readings = {name: {"model": name} for name in models}
        raise AmbiguousReading(f"{source} has the predictions of {listed(models)}.", readings)
    report.note(source, f"took the predictions of {model or models[0]}")
    return [one for one in annotations if not one.judge or (one.predicted and one.judge == (model or models[0]))]


def _what_to_take(
    source: str, annotations: Sequence[Annotation], wanted: Wanted, schemes: SchemeStore
) -> tuple[Kind, list[str], str | None]:
    """The kind that the file is read as, the questions to take and, if only one is taken, the label of the spans."""
    questions = list(dict.fromkeys(question for found in annotations for question in found.choices))
    labels = list(dict.fromkeys(span.label for found in annotations for span in found.spans or []))
    kind, part = wanted.kind, wanted.part
    if kind and kind.name == span_scheme.NAME:
        return span_scheme.span_kind(schemes, [part] if part else labels), [], part if part in labels else None
    if kind and kind.scheme:
        return kind, [], part
    if not questions and not labels:
        raise StoryjudgeError(f"{source} has no answers.")
    wholes = [ALL_QUESTIONS] if len(questions) > 1 and wanted.several_questions else []
    wholes += [ALL_SPANS] if len(labels) > 1 and not kind else []
    parts = [*questions, *labels, *wholes]
    if not part and not (questions and labels):
        part = wholes[0] if wholes else parts[0] if len(parts) == 1 else None
    if part not in parts:
        raise AmbiguousPart(f"Say which question or sort of span of {source} to take (--part). {choices(parts)}", parts)
    if part in questions:
        return CLUSTERING if part == STORY else LABELS, [part], None
    if part in labels:
        return next((kind for kind in KINDS.values() if kind.span_label == part), PLACES), [], part
    return (LABELS, questions, None) if part == ALL_QUESTIONS else (span_scheme.span_kind(schemes, labels), [], None)


def from_annotations(
    source: str, annotations: Sequence[Annotation], store: Store, wanted: Wanted, report: ImportReport[Any]
) -> Incoming:
    """A scheme takes all of the file. Any other kind takes questions, or the spans with one label."""
    kind, questions, span_label = _what_to_take(source, annotations, wanted, SchemeStore(store))
    placed, new = with_articles(annotations, ArticleStore(store), report, for_spans=bool(kind.span_label))
    unsure = with_judges(placed, wanted.judge)
    # A run, a gold and a grouping have no use for the question's name.
    is_named = wanted.several_questions and kind.is_label
    names = {question: question if is_named and question != LABEL else "" for question in questions}
    ratings = []
    for found, article in placed:
        if kind.span_label and found.spans is None and found.choices:
            continue  # Its judge was asked something else, and did not say that there is nothing to mark.
        rating = Rating(found.where, found.item or article.id, found.judge, "", NO_ANSWER, found.note, found.seconds)
        rating = rating._replace(file=found.file, more={"score": found.score})
        if not found.skipped and questions:
            labels = {names[question]: label for question, label in found.choices.items() if question in names}
            if not labels:
                continue
            rating = rating._replace(label=labels.pop("", ""), labels=labels)
        elif not found.skipped:
            try:
                rating = rating._replace(answer=_details(kind, found, article, span_label))
            except ValueError as error:
                report.refuse(rating.refusal(error))
                continue
        ratings.append(rating)
    taken = listed(questions) or (f"the spans of {span_label}" if span_label else f"all of it, as {kind.plural}")
    report.note(source, f"took {taken}, by {listed(dict.fromkeys(wanted.judge or one.judge for one in ratings))}")
    used = {rating.item for rating in ratings}
    return Incoming(kind, ratings, [one for one in new if one.id in used], list(names.values()), unsure)


def _details(kind: Kind, found: Annotation, article: Article, part: str | None) -> Answer:
    if not kind.span_label:  # Other tools join the labels of one question with +.
        return Answer(values={name: label.replace(" + ", ";") for name, label in found.choices.items()})
    spans = list(dict.fromkeys(span for span in found.spans or [] if part in (None, span.label)))
    if len({span[:2] for span in spans}) < len(spans):
        raise ValueError("it has two labels on the same words, and a mark has one. Take one label at a time (--part)")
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


def from_qrels(path: Path, encoding: str | None, refuse: Refuse) -> Incoming:
    is_run, lines = trec.read(path, encoding, refuse)
    if is_run:
        raise StoryjudgeError(f"{path.name} is a TREC run, not judgments. Import it as a run.")
    ratings = []
    for line in lines:
        item = line.document if line.topic == "-" else f"{line.topic} {line.document}"
        judge = stem_of(path) if line.second in ("0", "Q0") else line.second.replace("_", " ")
        label = "" if line.value < 0 else str(int(line.value))
        ratings.append(Rating(line.number, item, judge, label, NO_ANSWER, file=path.name))
    return Incoming(LABELS, ratings)


def as_candidates(path: Path, incoming: Incoming, refuse: Refuse) -> tuple[list[Candidate], list[str]]:
    """The answers, and the articles that were read for spans."""
    answers: dict[str, Rating] = {}
    for rating in incoming.ratings:
        if rating.label or rating.answer:
            first = answers.setdefault(rating.item, rating)
            if (value_key(first.label), first.answer) != (value_key(rating.label), rating.answer):
                advice = "Import the file as judgments, and build gold from those"
                refuse(rating.refusal(f"{first.judge} and {rating.judge} differ on {rating.item}. {advice}"))
    with at_line(path, ""):
        return incoming.kind.from_answers(list(answers.values())), list(answers) if incoming.kind.span_label else []
