"""Several judges' groupings as one. A judge has a vote on a pair of articles only if they have dealt with that pair."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from statistics import fmean
from typing import NamedTuple

from storyjudge.kinds.ways.links import Links
from storyjudge.measures.rules import Rule

Decides = Callable[[Sequence[float | None]], bool]  # From each judge's vote for joining two clusters, whether to.


class Opinion(NamedTuple):
    """One judge's grouping, as far as it goes."""

    group_of: Mapping[str, int]  # Of each article that they have dealt with.
    closed: Set[int]  # Groups that they have declared complete, and so apart from each other.
    apart: Mapping[int, Set[int]]  # What else they have said to be apart.

    def vote(self, one: Counter[int], other: Counter[int]) -> float | None:
        """Of the pairs between two clusters that the judge knows about, the share that they have together.

        Each cluster is given as the number of its articles in each of their groups.
        """
        if len(one) > len(other):
            one, other = other, one
        together = apart = 0
        closed = sum(count for group, count in other.items() if group in self.closed)
        for group, count in one.items():
            together += count * other[group]
            named = self.apart.get(group, ())
            if group in self.closed:
                apart += count * (closed - other[group] + sum(other[far] for far in named if far not in self.closed))
            else:
                apart += count * sum(other[far] for far in named)
        return together / (together + apart) if together + apart else None

    def groups_within(self, articles: Iterable[str]) -> list[tuple[str, ...]]:
        groups: dict[int, list[str]] = {}
        for article in articles:
            if article in self.group_of:
                groups.setdefault(self.group_of[article], []).append(article)
        return list(map(tuple, groups.values()))

    def known_apart(self) -> list[list[str]]:
        """As a gold has it: sets of articles, in each of which different groups are apart."""
        one_of = {group: article for article, group in self.group_of.items()}
        pairs = {(one, other) for one, others in self.apart.items() for other in others if one < other}
        sets = [[one_of[one], one_of[other]] for one, other in sorted(pairs) if not {one, other} <= self.closed]
        closed = [article for article, group in self.group_of.items() if group in self.closed]
        return [closed, *sets] if closed else sets


class Consensus:
    """Average linkage on the judges' votes, so that one stray link cannot chain two stories. Rulings come first."""

    def __init__(
        self, opinions: Sequence[Opinion], rulings: Sequence[Sequence[Sequence[str]]], decides: Decides
    ) -> None:
        """`rulings` are newest first."""
        self._opinions, self._decides = opinions, decides
        self.links = Links()
        for ruling in rulings:
            self.links.follow(ruling)
        atoms: dict[tuple[int | None, ...], list[str]] = {}
        for article in sorted({article for opinion in opinions for article in opinion.group_of}):
            atoms.setdefault(tuple(opinion.group_of.get(article) for opinion in opinions), []).append(article)
            self.links.root(article)
        for groups, articles in atoms.items():  # No judge tells an atom's articles apart.
            if decides([None if group is None else 1 for group in groups]):
                self.links.join(articles)
        self._counts: dict[str, list[Counter[int]]] = {}  # By root, for each judge.
        self._in_group: list[dict[int, set[str]]] = [{} for _ in opinions]  # The roots that each group touches.
        for cluster in self.links.groups():
            self._enter(self.links.root(cluster[0]), [self._count(opinion, cluster) for opinion in opinions])
        for root in list(self._counts):
            while root in self._counts and (best := self._best_partner(root)):
                root = self._join(root, best)

    @staticmethod
    def _count(opinion: Opinion, articles: Sequence[str]) -> Counter[int]:
        return Counter(opinion.group_of[article] for article in articles if article in opinion.group_of)

    def _enter(self, root: str, counts: list[Counter[int]]) -> None:
        self._counts[root] = counts
        for in_group, own in zip(self._in_group, counts, strict=True):
            for group in own:
                in_group.setdefault(group, set()).add(root)

    def _join(self, one: str, other: str) -> str:
        counts = [a + b for a, b in zip(self._counts.pop(one), self._counts.pop(other), strict=True)]
        for in_group, own in zip(self._in_group, counts, strict=True):
            for group in own:
                in_group[group] -= {one, other}
        self.links.join([one, other])
        self._enter(self.links.root(one), counts)
        return self.links.root(one)

    def knows(self, article: str) -> bool:
        return any(article in opinion.group_of for opinion in self._opinions)

    def votes(self, one: str, other: str) -> list[float | None]:
        """Each judge's, on joining the clusters of these two articles."""
        sides = self._counts[self.links.root(one)], self._counts[self.links.root(other)]
        return [opinion.vote(ours, theirs) for opinion, ours, theirs in zip(self._opinions, *sides, strict=True)]

    def _best_partner(self, root: str) -> str | None:
        groups = (
            in_group[group] for in_group, own in zip(self._in_group, self._counts[root], strict=True) for group in own
        )
        best, most = None, (0.0, 0)
        for other in sorted({other for roots in groups for other in roots if self.links.same(root, other) is None}):
            if self._decides(votes := self.votes(root, other)):
                support = fmean(vote for vote in votes if vote is not None), len(self.links.members(other))
                best, most = (other, support) if support > most else (best, most)
        return best

    def shared_groups(self) -> list[list[str]]:
        """For each judge's group that touches several clusters, an article of each of those, the largest first."""
        shared = (roots for in_group in self._in_group for roots in in_group.values() if len(roots) > 1)
        return [sorted(roots, key=lambda root: (-len(self.links.members(root)), root)) for roots in shared]


def by_rule(rule: Rule, favoured: int | None = None) -> Decides:
    """What the rule cannot settle goes the way of the favoured judge, or else is not joined."""

    def decides(votes: Sequence[float | None]) -> bool:
        cast = [vote for vote in votes if vote is not None]
        if favoured is None or rule.settles(sum(cast), len(cast)):
            return rule.accepts(sum(cast), len(cast))
        return (votes[favoured] or 0) > 0.5

    return decides
