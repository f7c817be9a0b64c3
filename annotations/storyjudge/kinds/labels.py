"""One label for each item. An item may be an article, or anything else that has an id."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from storyjudge.formats.annotation import LABEL
from storyjudge.formats.columns import text_of
from storyjudge.formats.judgments import Rating
from storyjudge.formats.tools import trec
from storyjudge.kinds.base import Kind, ReadArticles, score_cell
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import Field, Record, Value
from storyjudge.model.items import Description, Item
from storyjudge.model.labels import Spellings
from storyjudge.model.problems import Refuse, Where, refusing_at
from storyjudge.model.questions import Question, make_question, sorted_labels
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate


class Labels(Kind):
    name, noun, plural = "labels", "label", "labels"
    description = "One label for each article or item, such as its topic, or yes or no."
    signature = ("item", "label")
    fields = (Field("item", "Item", required=True, editable=False), Field("label", "Label", required=True))
    own_details = ("article_id",)
    loose_names = MappingProxyType(
        {"item": ("item id", "article id", "id"), "label": ("prediction", "predicted", "class", "category", "topic")}
    )
    has_one_row_for_each_article = True
    typed_by = "label"
    columns = MappingProxyType({"label": 8, "Score": 6})
    ways_without_runs = ("verdict",)
    question = "Which label fits?"
    is_label = True

    def describe(self, candidate: Candidate, story: Description) -> Description:
        return Description(self.headline(candidate, story))

    def summary(self, record: Record) -> str:
        return str(record["item"])

    def read(self, path: Path, rows: Iterable[tuple[Where, Record]], refuse: Refuse) -> list[Candidate]:
        found: dict[str, Candidate] = {}
        spellings = Spellings()
        for line, row in rows:
            with refusing_at(path, line, refuse):
                candidate = self.read_row({**row, "label": spellings.usual(text_of(row, "label"))})
                item = candidate.fields["item"]
                if found.setdefault(item, candidate).fields != candidate.fields:
                    raise ValueError(f"item {item} has two labels. Answers of several judges are imported as judgments")
        return list(found.values())

    def linked(self, candidates: list[Candidate], read: ReadArticles) -> list[Candidate]:
        return linked_by("item", candidates, read)

    def rows(self, candidate: Candidate) -> Iterator[dict[str, Value]]:
        is_about_others = candidate.article_ids and candidate.article_ids != (candidate.fields["item"],)
        articles = {"article_ids": candidate.article_ids} if is_about_others else {}
        yield {**candidate.fields, **articles, **score_cell(candidate), **candidate.details}

    def tool_labels(self, candidate: Candidate) -> Iterator[tuple[str, dict[str, str]]]:
        yield candidate.fields["item"], {LABEL: candidate.fields["label"]}

    def trec_lines(self, candidate: Candidate, score: float | None) -> Iterator[trec.Line]:
        topic, document = self.topic_and_document(Item(candidate.fields["item"]))
        is_graded = score is None or candidate.score is None
        yield trec.Line(topic, "0", document, trec.grade_of(candidate.fields["label"]) if is_graded else score or 0)

    def from_answers(self, ratings: Sequence[Rating]) -> list[Candidate]:
        return [Candidate((), {"item": one.item, "label": one.label}, one.more.get("score")) for one in ratings]

    def default_questions(self, runs: Sequence[Sequence[Candidate]]) -> tuple[Question, ...]:
        labels = sorted_labels(candidate.fields["label"] for run in runs for candidate in run)
        if len(labels) < 2:
            raise StoryjudgeError("Write the question and its labels, like: Which desk? = Home, World, Sport")
        return (make_question(0, self.question, labels),)

    def item_id(self, candidate: Candidate) -> str:
        """Judges choose a label afresh, so runs that label one item differently share it."""
        return str(candidate.fields["item"])

    def blank(self, article: str) -> Candidate:
        return Candidate((article,), {"item": article})

    def item(self, candidate: Candidate, description: Description, with_evidence: bool) -> Item:
        id_ = self.item_id(candidate)
        return Item(id_, tuple(sorted(candidate.article_ids)), {"item": id_}, *description)

    def subjects(self, candidate: Candidate) -> Sequence[str]:
        return [candidate.fields["item"]]

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.labels import score_labels

        return score_labels(contest)


def linked_by(name: str, candidates: list[Candidate], read: ReadArticles) -> list[Candidate]:
    """Where a field is the id of one of the project's articles, that article can be read."""
    known = {article.id for article in read([found.fields[name] for found in candidates])}
    return [
        replace(found, article_ids=(found.fields[name],)) if found.fields[name] in known else found
        for found in candidates
    ]


LABELS = Labels()
