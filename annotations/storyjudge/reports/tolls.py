"""The figures that an event's articles give for its counts."""

from dataclasses import replace
from typing import NamedTuple

from storyjudge.kinds import Kind
from storyjudge.model.answers import Span
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.tokens import sentence_around


class ReportedFigure(NamedTuple):
    value: int
    outlet: str
    time: float | None
    span: Span  # With the article's id.
    sentence: str


class Toll(NamedTuple):
    name: str
    label: str
    value: int | None  # The event's own.
    figures: list[ReportedFigure]  # In order of time, and then the undated.


def reported_tolls(articles: ArticleStore, kind: Kind, candidate: Candidate) -> list[Toll]:
    """One for each count that an article gives a figure for."""
    spans = {field: kind.reported(candidate, field.name) for field in kind.toll_fields}
    cited = {span.article_id for own in spans.values() for span in own}.intersection(candidate.article_ids)
    by_id = {article.id: article for article in articles.get(list(cited))}
    tolls = []
    for field, own in spans.items():
        figures = []
        for span in own:
            if article := by_id.get(span.article_id):
                text = getattr(article, span.field)
                start, end = sentence_around(text, span.start, span.end)
                placed = replace(span, slot=field.name, sentence=(start, end))
                outlet = article.source or "no source"
                figures.append(ReportedFigure(span.values["value"], outlet, article.time, placed, text[start:end]))
        figures.sort(key=lambda figure: (figure.time is None, figure.time))
        value = candidate.fields.get(field.name)
        if figures:
            tolls.append(Toll(field.name, field.label, value if isinstance(value, int) else None, figures))
    return tolls
