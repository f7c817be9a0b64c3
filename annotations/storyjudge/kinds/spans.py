"""What kinds share whose candidates are each one stretch of an article."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from storyjudge.formats.annotation import checked_span
from storyjudge.kinds.base import Kind, Marked, ReadArticles
from storyjudge.model.answers import Span
from storyjudge.model.fields import Count, Field, Record
from storyjudge.model.items import Description, Item
from storyjudge_engine.records import Article, Candidate

OFFSETS = (
    Count("start", "Start", required=True, editable=False),
    Count("end", "End", required=True, editable=False),
    Field("surface", "Name", editable=False),
    Field("field", "In", editable=False),  # "title" for a span of the headline. Any other is of the text.
)


class SpanKind(Kind):
    signature: tuple[str, ...] = ("article_id", "start", "end")
    titled_by = ("surface",)

    @property
    def mark_fields(self) -> Sequence[Field]:
        return self.editable_fields

    def evidence(self, candidate: Candidate) -> list[Span]:
        if "start" not in candidate.fields:
            return []
        return [
            Span(
                candidate.fields["start"],
                candidate.fields["end"],
                _part(candidate),
                article_id=candidate.article_ids[0],
            )
        ]

    def read_row(self, row: Record) -> Candidate:
        found = super().read_row(row)
        start, end = found.fields.get("start"), found.fields.get("end")
        if start is None or end is None or start >= end:
            raise ValueError("start must be less than end")
        if _part(found) not in ("title", "text"):
            raise ValueError(f"field must be title or text, not {_part(found)!r}")
        values = {name: value for name, value in found.fields.items() if name != "field" or value == "title"}
        return replace(found, fields=values)

    def linked(self, candidates: list[Candidate], read: ReadArticles) -> list[Candidate]:
        """Check that each span is at its words, and quote it where the file does not."""
        articles = {article.id: article for article in read(list({span.article_ids[0] for span in candidates}))}
        quoted = []
        for span in candidates:
            article, start, end = span.article_ids[0], span.fields["start"], span.fields["end"]
            text = getattr(articles[article], _part(span)) if article in articles else ""
            if article in articles:
                try:
                    start, end, _ = checked_span(text, start, end, "", span.fields.get("surface"))
                except ValueError as error:
                    raise ValueError(f"in article {article}, {error}") from None
            surface = span.fields.get("surface") or text[start:end]
            quoted.append(replace(span, fields={**span.fields, "start": start, "end": end, "surface": surface}))
        return quoted

    def item(self, candidate: Candidate, description: Description, with_evidence: bool) -> Item:
        return super().item(candidate, description, True)  # The span is the claim.

    def to_marks(self, article: Article, claim: Candidate) -> Iterator[Span]:
        if "start" in claim.fields:
            yield Span.from_json(claim.fields)

    def from_marks(self, marked: Marked) -> list[Candidate]:
        return [Candidate((id_,), _record(mark), None, how) for id_, marks in marked.items() for mark, how in marks]


def _record(mark: Span) -> Record:
    part = {"field": "title"} if mark.field == "title" else {}
    return {"start": mark.start, "end": mark.end, "surface": mark.surface, **part, **mark.values}


def _part(span: Candidate) -> str:
    return str(span.fields.get("field") or "text")


def overlap(one: Candidate, other: Candidate) -> bool:
    if _part(one) != _part(other):
        return False
    return bool(one.fields["start"] < other.fields["end"] and other.fields["start"] < one.fields["end"])


def same_span(one: Candidate, other: Candidate) -> bool:
    return _part(one) == _part(other) and all(one.fields[side] == other.fields[side] for side in ("start", "end"))
