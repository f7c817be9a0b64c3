"""What a candidate's articles say about it: a headline, its sources and its days."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from storyjudge.judging.describing import Describer
from storyjudge.kinds import Kind
from storyjudge.model.items import Description
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.records import Candidate

_MOST_REMEMBERED = 300_000


class Overview(NamedTuple):
    title: str
    size: int
    sources: list[str]  # The busiest first.
    first: str
    last: str
    terms: Sequence[str]

    @property
    def days(self) -> str:
        return self.first if self.first == self.last else f"{self.first} to {self.last}"


class Origins(NamedTuple):
    sources: list[str]  # The busiest first.
    days: list[str]  # In order.


@dataclass
class _Known:
    """By the ids of a candidate's articles, so that it outlasts an edit of the candidate's fields."""

    origins: dict[tuple[str, ...], Origins] = field(default_factory=dict)
    stories: dict[tuple[str, ...], Description] = field(default_factory=dict)
    headlines: dict[str, str] = field(default_factory=dict)


_known: dict[object, _Known] = {}  # For the latest state of the articles, and shared by all threads.


class Overviews:
    def __init__(self, articles: ArticleStore, kind: Kind) -> None:
        self.articles, self._kind, self._describer = articles, kind, Describer(articles)
        identity = articles.identity()
        known = _known.get(identity)
        if known is None or len(known.origins) > _MOST_REMEMBERED:
            _known.clear()
            known = _known[identity] = _Known()
        self._known = known

    def on(self, articles: ArticleStore) -> "Overviews":
        """On another connection, with all that is known so far."""
        other = Overviews(articles, self._kind)
        other._known = self._known
        return other

    def of(self, candidate: Candidate) -> Overview:
        (title, terms), (sources, days) = self.description(candidate), self.origins(candidate)
        return Overview(title, len(candidate.article_ids), sources, min(days, default=""), max(days, default=""), terms)

    def title(self, candidate: Candidate) -> str:
        if self._kind.titled_by and (own := self._kind.title(candidate.fields)):
            return own
        return self._headline(_chosen(candidate)) or self._kind.headline(candidate, self._story(candidate))

    def read_headlines(self, candidates: Iterable[Candidate]) -> None:
        """Those that need no choosing, for many at once."""
        known = self._known.headlines
        missing = {id_ for id_ in map(_chosen, candidates) if id_ and id_ not in known}
        known |= {article.id: article.headline for article in self.articles.get(list(missing))}

    def description(self, candidate: Candidate) -> Description:
        title, terms = self._kind.describe(candidate, self._story(candidate))
        if "typical" in candidate.details and (typical := self._headline(_chosen(candidate))):
            return Description(typical, candidate.details.get("terms", terms))
        return Description(title, terms)

    def origins(self, candidate: Candidate) -> Origins:
        if (found := self._known.origins.get(candidate.article_ids)) is None:
            self.read_origins([candidate])
            return self._known.origins[candidate.article_ids]
        return found

    def read_origins(self, candidates: Iterable[Candidate]) -> None:
        """For many at once, which is far quicker than one by one."""
        known = self._known.origins
        missing = {found.article_ids for found in candidates if found.article_ids not in known}
        rows = self.articles.origins_by_id(list({id_ for ids in missing for id_ in ids}))
        for ids in missing:
            own = [rows[id_] for id_ in ids if id_ in rows]
            sources = [source for source, _ in own if source]
            if len(sources) > 1:
                sources = [source for source, _ in Counter(sources).most_common()]
            known[ids] = Origins(sources, sorted({published[:10] for _, published in own if published}))

    def _story(self, candidate: Candidate) -> Description:
        ids = candidate.article_ids
        if (story := self._known.stories.get(ids)) is None:
            story = self._known.stories[ids] = self._describer.story_of(ids)
        return story

    def _headline(self, id_: str) -> str:
        headlines = self._known.headlines
        if id_ and id_ not in headlines:
            headlines[id_] = "".join(article.headline for article in self.articles.get([id_]))
        return headlines.get(id_, "")


def _chosen(candidate: Candidate) -> str:
    """The article whose headline stands for it, if the detector chose one or there is no choice."""
    ids = candidate.article_ids
    return str(candidate.details.get("typical") or (ids[0] if len(ids) == 1 else ""))
