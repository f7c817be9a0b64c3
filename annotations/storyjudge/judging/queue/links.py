"""Links between groups: the pool's pairs, bundled by the two groups that they join."""

from collections.abc import Sequence

import numpy as np

from storyjudge.judging.queue.history import retrace
from storyjudge.judging.queue.pool import Pool
from storyjudge.judging.queue.prior import pair_odds
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, pair_keys
from storyjudge_engine.learning.network import Network

_INSIDE = -1  # In place of a head, for a pair within one group.
_GROUP_FEATURES = (
    "smaller_size",
    "larger_size",
    "over_2_articles",
    "over_3_articles",
    "over_5_articles",
    "pairs",
    "coverage",
    "support",
    "mean_shortfall",
)
_REFUSAL_FEATURES = slice(len(_GROUP_FEATURES), len(_GROUP_FEATURES) + 2)


class Links:
    """The judge's groups and what lies between them.

    Pairs are kept strongest first. A link goes by the number of its strongest pair, its head, and has its
    features in that pair's row.
    """

    def __init__(self, pool: Pool, network: Network) -> None:
        evidence = pair_odds(network, pool.evidence) | pool.evidence.content | pool.evidence.timing
        order = np.argsort(-evidence["odds"], kind="stable")
        self.left, self.right = pool.left[order].astype(np.intp), pool.right[order].astype(np.intp)
        self.strategies = pool.strategies[order]
        self._odds = evidence["odds"][order]
        self._rivals = _Rivals(self.left, self.right)
        self.names = [*_GROUP_FEATURES, "refused_rivals", "both_refused_rivals", "intercept", *evidence]
        self.features = np.ones((len(order), len(self.names)), np.float32)
        self.features[:, -len(evidence) :] = np.array(list(evidence.values()), np.float32).T[order]
        self._refused_rivals: Ints = np.zeros((2, len(order)), np.int32)
        self.features[:, _REFUSAL_FEATURES] = 0
        self._heads = np.zeros(len(order), int)  # Of each pair's link.
        self._refused = np.zeros(len(order), bool)
        self.possible = np.zeros(len(order), bool)  # The heads of links that no answer rules out.
        self.open = np.zeros(len(order), bool)  # Those of them that were not skipped.
        self.restore(range(pool.size), [], [])

    def restore(
        self, groups: Sequence[int], apart: Sequence[tuple[int, int]], skipped: Sequence[tuple[int, int]]
    ) -> None:
        self.groups = np.unique(np.array(groups), return_inverse=True)[1]
        self._apart = np.array(apart, int).reshape(-1, 2)
        self._skipped = np.array(skipped, int).reshape(-1, 2)
        self._bundle(np.arange(len(self.left)))

    def record(self, left: int, right: int, same: bool | None) -> None:
        if same:
            self.groups[self.groups == self.groups[right]] = self.groups[left]
        elif same is None:
            self._skipped = np.vstack([self._skipped, (left, right)])
        else:
            self._apart = np.vstack([self._apart, (left, right)])
        self._bundle(self._touching([left]))

    def of_groups(self, articles: Sequence[int]) -> Ints:
        """The possible links that touch the groups of these articles."""
        pairs = self._touching(articles)
        return pairs[self.possible[pairs]]

    def between(self, left: int, right: int) -> Ints:
        """The link between two articles' groups, unless it is settled or the pool has none."""
        return np.intersect1d(self.of_groups([left]), self.of_groups([right]))

    def past_questions(self, given: Ints | None = None) -> tuple[Floats, Bools]:
        """The features and answers of questions that would have led to this state from the `given` groups."""
        inside = self._heads == _INSIDE
        settled = np.flatnonzero(inside | self._refused)
        settled_heads = np.searchsorted(settled, self._heads[settled])
        past = retrace(len(self.groups), self.left[settled], self.right[settled], inside[settled], settled_heads)
        heads = settled[past.questions]
        features = self.features[heads]
        features[:, : len(_GROUP_FEATURES)] = self._group_features(heads, settled[past.pairs], past.owners, past.sizes)
        asked = slice(None) if given is None else ~inside[heads] | (given[self.left[heads]] != given[self.right[heads]])
        return features[asked], inside[heads][asked]

    def _touching(self, articles: Sequence[int]) -> Ints:
        member = np.isin(self.groups, self.groups[list(articles)])
        return np.flatnonzero(member[self.left] | member[self.right])

    def _keys(self, left: Ints, right: Ints) -> Ints:
        return pair_keys(self.groups[left], self.groups[right])

    def _bundle(self, pairs: Ints) -> None:
        """Bring these pairs, which must make up whole links, in line with the groups."""
        self._heads[pairs] = _INSIDE
        self.possible[pairs] = self.open[pairs] = self._refused[pairs] = False
        pairs = pairs[self.groups[self.left[pairs]] != self.groups[self.right[pairs]]]
        keys, firsts, owners = np.unique(
            self._keys(self.left[pairs], self.right[pairs]), return_index=True, return_inverse=True
        )
        heads = pairs[firsts]
        refused = np.isin(keys, self._keys(*self._apart.T))
        self._heads[pairs] = heads[owners]
        self._refused[pairs] = refused[owners]
        self.possible[heads] = ~refused
        self.open[heads] = ~refused & ~np.isin(keys, self._keys(*self._skipped.T))
        ends = np.stack([self.left[heads], self.right[heads]])
        sizes = np.bincount(self.groups)[self.groups[ends]]
        self.features[heads, : len(_GROUP_FEATURES)] = self._group_features(heads, pairs, owners, sizes)
        self._count_refused_rivals()

    def _count_refused_rivals(self) -> None:
        """A likeness means less where a stronger one of the same article has already misled."""
        before, self._refused_rivals = self._refused_rivals, self._rivals.stronger(self._refused)
        changed = np.flatnonzero((before != self._refused_rivals).any(axis=0))
        counts = self._refused_rivals[:, changed]
        self.features[changed, _REFUSAL_FEATURES] = np.column_stack([np.log1p(counts.sum(axis=0)), counts.all(axis=0)])

    def _group_features(self, heads: Ints, pairs: Ints, owners: Ints, sizes: Ints) -> Floats:
        """_GROUP_FEATURES for some links. `pairs[i]` belongs to the link `heads[owners[i]]`."""
        shortfalls = self._odds[heads][owners] - self._odds[pairs]
        count = np.bincount(owners)
        total = sizes.sum(axis=0)
        columns = [
            np.log(sizes.min(axis=0)),
            np.log(sizes.max(axis=0)),
            total > 2,
            total > 3,
            total > 5,
            np.log(count),
            count / sizes.prod(axis=0),
            np.log(np.bincount(owners, np.exp(-shortfalls / 2))),
            np.bincount(owners, shortfalls) / count,
        ]
        return np.array(columns, np.float32).T


class _Rivals:
    """Lists each article's pairs, strongest first."""

    def __init__(self, left: Ints, right: Ints) -> None:
        ends = np.column_stack([left, right]).ravel()
        order = np.argsort(ends, kind="stable")
        self._pairs = order // 2
        self._places = np.argsort(order).reshape(-1, 2).T.copy()
        self._starts = np.searchsorted(ends[order], [left, right])

    def stronger(self, marked: Bools) -> Ints:
        """Two rows: for each end of each pair, how many of that article's stronger pairs are marked."""
        running = np.zeros(len(self._pairs) + 1, np.int32)
        np.cumsum(marked[self._pairs], out=running[1:])
        return running[self._places] - running[self._starts]
