"""An event's counts, and who gives which figure."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from storyjudge.model.fields import Field
from storyjudge.model.results import cell_text
from storyjudge.model.selection import oldest_first
from storyjudge.reports.briefing.sources import Source, source_of
from storyjudge_engine.records import Article, Candidate


class Claim(NamedTuple):
    figure: str
    sources: list[Source]  # The latest first.


class Toll(NamedTuple):
    label: str
    figure: str
    doubt: str  # Why it is unsure, if it is.
    set_by: str
    claims: list[Claim]  # The toll's own figure first, if an outlet gives it.

    def __str__(self) -> str:
        """ "12 killed", but "Size: 200"."""
        figure = f"{self.figure}?" if self.doubt else self.figure
        return (
            f"{figure} {self.label.lower()}" if self.label.endswith(("ed", "ead", "ing")) else f"{self.label}: {figure}"
        )


def detail(event: Candidate, name: str, field: str) -> Any:
    """What a detail such as `confidence` has for one field. In an imported run, the detail may hold anything."""
    by_field = event.details.get(name)
    return by_field.get(field) if isinstance(by_field, Mapping) else None


def figures_reported(event: Candidate, field: Field) -> dict[str, int]:
    """By the article's id."""
    reported = detail(event, "reported", field.name)
    return {
        str(one.get("article_id")): one["value"]
        for one in (reported if isinstance(reported, list) else ())
        if isinstance(one, Mapping) and isinstance(one.get("value"), int)
    }


def toll_of(event: Candidate, field: Field, articles: Sequence[Article], doubt: str) -> Toll:
    """Each outlet is cited for its latest figure, and for the toll's own if it ever gave that."""
    value, figures = event.fields[field.name], figures_reported(event, field)
    said = [(figures[one.id], source_of(one)) for one in oldest_first(articles) if one.id in figures]
    latest = {source.outlet: figure for figure, source in said}
    by_figure: dict[int, dict[str, Source]] = {}
    for figure, source in reversed(said):
        if figure in (value, latest[source.outlet]):
            by_figure.setdefault(figure, {}).setdefault(source.outlet, source)
    claims = [
        Claim(cell_text(figure), list(by_figure[figure].values()))
        for figure in sorted(by_figure, key=lambda figure: figure != value)
    ]
    set_by = detail(event, "set_by", field.name) or ""
    return Toll(field.label, cell_text(value), doubt, set_by, claims)
