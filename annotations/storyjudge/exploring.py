"""What to show of a run's candidates, for any kind."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from storyjudge.describing import Describer
from storyjudge.kinds import CLUSTERING, Kind
from storyjudge.reports.tables import Row, Table
from storyjudge.store.articles import Articles, Selection
from storyjudge_engine.records import Candidate


class Overview(NamedTuple):
    title: str
    size: int
    sources: list[str]  # The busiest first.
    first: str
    last: str
    terms: list[str]
    facts: list[tuple[str, str]]

    @property
    def days(self) -> str:
        return self.first if self.first == self.last else f"{self.first} to {self.last}"

    @property
    def gist(self) -> str:
        return ", ".join([f"{label} {text}" for label, text in self.facts if text != self.title] or self.terms)


class Explorer:
    """Works out each overview when it is asked for, so a run of any size opens at once."""

    def __init__(self, articles: Articles, kind: Kind) -> None:
        self._articles, self._describer, self.kind = articles, Describer(articles), kind

    def overview(self, candidate: Candidate) -> Overview:
        origins = self._articles.origins(candidate.article_ids)
        days = [published[:10] for _, published, _ in origins if published] or [""]
        sources = [source for source, _ in Counter(source for source, _, _ in origins if source).most_common()]
        title, terms = self._describer.describe(self.kind, candidate)
        return Overview(
            title, len(candidate.article_ids), sources, min(days), max(days), terms, self.kind.facts(candidate.fields)
        )

    def matching(self, candidates: Sequence[Candidate], selection: Selection) -> Sequence[Candidate]:
        """Those with an article in the selection. A name or a place must itself have the words searched for."""
        if not (terms := [term.casefold().rstrip("*") for term in selection.terms()]):
            return candidates
        if self.kind.titled_by:
            return [c for c in candidates if all(term in self.kind.title(c.fields).casefold() for term in terms)]
        found = set(self._articles.ids(selection))
        return [candidate for candidate in candidates if not found.isdisjoint(candidate.article_ids)]

    def table(self, candidates: Sequence[Candidate]) -> Table:
        rows = [
            Row([found.title, found.size, len(found.sources), found.days, found.gist])
            for found in map(self.overview, candidates)
        ]
        columns = ["Headline", "Articles", "Sources", "Days", "Key terms" if self.kind is CLUSTERING else "Claim"]
        return Table("candidates", self.kind.plural.capitalize(), columns, rows)
