"""Outlets, ranked for a category of news."""

import math
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from types import MappingProxyType

from storyjudge.kinds.base import Kind
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import Field
from storyjudge.model.results import Bars, Chart, Figure, Heatmap
from storyjudge_engine.records import Candidate

_WEEKLY = "Articles a week"
_MOST_SOURCES, _MOST_CATEGORIES = 24, 16


class Sources(Kind):
    name, noun, plural = "sources", "source", "sources"
    description = "The news sites to read for a category, such as sports."
    signature = ("query", "source")
    fields = (Field("query", "Category", required=True), Field("source", "Source", required=True))
    titled_by = ("source",)
    columns = MappingProxyType({"query": 24, "Articles a week": 8, "Score": 6})
    typed_by = "query"
    question = "Is this a good source for the category?"
    has_cutoff = cites_examples = True

    def comparison(self, candidates: Sequence[Candidate]) -> Chart | None:
        weekly = {
            (found.fields["source"], found.fields["query"]): figures[_WEEKLY]
            for found in candidates
            if isinstance(figures := found.details.get("figures"), dict) and _WEEKLY in figures
        }
        totals: dict[str, float] = defaultdict(float)
        for (source, _), articles in weekly.items():
            totals[source] += articles
        sources = nlargest(_MOST_SOURCES, totals, key=totals.__getitem__)
        categories = list(dict.fromkeys(category for _, category in weekly))[:_MOST_CATEGORIES]
        if len(categories) < 2:
            figures = [Figure(totals[source]) for source in sources]
            return Bars("sources", f"{_WEEKLY} on {categories[0]}", sources, {_WEEKLY: figures}) if weekly else None
        rounded = {pair: math.ceil(articles) for pair, articles in weekly.items()}
        values = [[rounded.get((source, category)) for category in categories] for source in sources]
        return Heatmap(
            "sources", f"{_WEEKLY}. Blank: not among that category's top sources", sources, categories, values
        )

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.rankings import score_list

        return score_list(self, contest)


SOURCES = Sources()
