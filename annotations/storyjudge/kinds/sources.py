"""Outlets, ranked for a category of news."""

from types import MappingProxyType

from storyjudge.kinds.base import Kind
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import Field


class Sources(Kind):
    name, noun, plural = "sources", "source", "sources"
    description = "The news sites to read for a category, such as sports."
    signature = ("query", "source")
    fields = (Field("query", "Category", required=True), Field("source", "Source", required=True))
    titled_by = ("source",)
    columns = MappingProxyType({"query": 16, "Score": 6, "related": 28})
    question = "Is this a good source for the category?"
    has_cutoff = True

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.rankings import score_list

        return score_list(self, contest)


SOURCES = Sources()
