"""An entry of an infobox while it is being made."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from storyjudge_engine.detectors.keyphrases.tagging.phrases import Use
from storyjudge_engine.records import Article

EntryType = Literal["person", "place", "organisation", "concept"]


class Mention(NamedTuple):
    article: Article
    use: Use

    @property
    def sentence(self) -> tuple[str, str, int]:
        """The same for all the mentions in one sentence."""
        return self.article.id, self.use.passage.field, self.use.passage.sentence(self.use.first)[0]


@dataclass(eq=False)
class Entry:
    phrase: str
    aliases: list[str]
    type: EntryType
    mentions: list[Mention]
    is_name: bool
    score: float = 0

    @cached_property
    def article_ids(self) -> set[str]:
        return {mention.article.id for mention in self.mentions}

    @cached_property
    def sentences(self) -> set[tuple[str, str, int]]:
        return {mention.sentence for mention in self.mentions}
