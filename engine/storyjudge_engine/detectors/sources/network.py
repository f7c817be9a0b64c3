"""The network of categories: who publishes in each, and which appear in one URL."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import combinations
from math import sqrt
from operator import contains, eq

from storyjudge_engine.detectors.sources.sections import Item, Sections
from storyjudge_engine.detectors.sources.urls import category_name
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, paced


class CategoryGraph:
    def __init__(self, sections: Sections, min_articles: int, progress: Progress) -> None:
        uses: Counter[tuple[str, str]] = Counter()
        for (source, categories), items in sections.items.items():
            for category in categories:
                uses[source, category] += len(items)
        self.items: dict[str, dict[str, list[Item]]] = {}  # By category, then by source.
        self.links: dict[str, Counter[str]] = defaultdict(Counter)  # The sections whose URLs name both.
        joined = set()
        for (source, categories), items in paced(sections.items.items(), "Linking categories", progress, every=2000):
            kept = tuple(category for category in categories if uses[source, category] >= min_articles)
            for category in kept:
                self.items.setdefault(category, {}).setdefault(source, []).extend(items)
            if (source, kept) not in joined:
                joined.add((source, kept))
                for one, other in combinations(kept, 2):
                    self.links[one][other] += 1
                    self.links[other][one] += 1
        self._sizes = {name: sum(map(len, by_source.values())) for name, by_source in self.items.items()}
        self.largest = sorted(self.items, key=lambda name: (-len(self.items[name]), -self._sizes[name], name))

    def find(self, query: str) -> str:
        """The category of this name or, failing that, the largest whose name contains it."""
        typed = "-".join(query.lower().split())
        names = [name for name in (typed, category_name(typed)) if name]
        for holds in (eq, _holds_words, contains):
            for category in self.largest:
                if any(holds(category, name) for name in names):
                    return category
        hints = get_close_matches(typed, self.largest[:2000], 5, 0.7) or self.largest[:10]
        raise StoryjudgeError(f"No category in the articles' URLs matches {query!r}. Try: {', '.join(hints)}.")

    def related(self, category: str, limit: int = 10) -> list[str]:
        """Its neighbours, best first. One that is linked to everything counts for less."""
        links = self.links[category]
        strength = {name: weight / sqrt(sqrt(self.links[name].total())) for name, weight in links.items()}
        return sorted(links, key=lambda name: (-strength[name], -self._sizes[name], name))[:limit]

    def edges(self, around: Sequence[str], limit: int = 300) -> list[list[str | int]]:
        """The links from these categories to their related ones, then the heaviest of the rest."""
        near = {(min(one, other), max(one, other)) for one in around for other in self.related(one)}
        pairs = [(one, other) for one, links in self.links.items() for other in links if one < other]
        pairs.sort(key=lambda pair: (pair not in near, -self.links[pair[0]][pair[1]], pair))
        return [[one, other, self.links[one][other]] for one, other in pairs[:limit]]


def _holds_words(category: str, name: str) -> bool:
    return f"-{name}-" in f"-{category}-"
