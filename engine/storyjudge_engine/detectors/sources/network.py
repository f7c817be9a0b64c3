"""The network of categories: who publishes in each, and which appear in one URL."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import combinations
from math import sqrt

from storyjudge_engine.detectors.sources.classifying import SUBJECTS
from storyjudge_engine.detectors.sources.sections import Item, Sections
from storyjudge_engine.detectors.sources.urls import category_name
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

    def readings(self, query: str) -> Iterator[str]:
        """The categories that a query may mean, likeliest first. Its own name comes before those that contain it."""
        typed = "-".join(query.lower().split())
        names = [name for name in (typed, category_name(typed)) if name]
        yield from (category for category in self.largest if category in names)
        if names[-1] in SUBJECTS:
            yield names[-1]
        yield from (category for category in self.largest if any(f"-{name}-" in f"-{category}-" for name in names))
        yield names[-1]
        yield from (category for category in self.largest if any(name in category for name in names))

    def hints(self, query: str) -> list[str]:
        return get_close_matches(query.lower(), self.largest[:2000], 5, 0.7) or self.largest[:10]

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
