"""Turns links between versions into further merges of the tree."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from storyjudge_engine.detectors.stories.languages.links import Links
from storyjudge_engine.detectors.stories.tree import MergeTree, best_pairs, components
from storyjudge_engine.learning.arrays import Bools, Ints, dense_labels, pair_keys

# The least chance that joins, at a breadth of 1, 0 and -1.
BROADEST, USUAL, NARROWEST = 0.35, 0.7, 0.95

# 1 would be average linkage. A pair without a link was never judged, so it counts less than a full no.
_DILUTION = 0.7


def choose_joins(links: Links, stories: Ints, closed: Bools) -> Links:
    """Join groups of versions, from their `stories` upwards, by all the links between them, so that none can chain.

    Each join comes as its strongest link, with the chance of the whole. No two `closed` groups are joined.
    """
    links = links.only(np.argsort(-links.chances, kind="stable"))
    groups, joins, ceiling = stories, [links.only(np.zeros(0, int))], 1.0
    for least in (USUAL, BROADEST):
        while len((found := _best_joins(links, groups, closed, least)).first):
            joins.append(found._replace(chances=np.minimum(found.chances, ceiling)))
            groups = components(groups.max() + 1, groups[found.first], groups[found.second])[groups]
        ceiling = 0.99 * least
    return Links(*map(np.concatenate, zip(*joins, strict=True)))


def _best_joins(links: Links, groups: Ints, closed: Bools, least: float) -> Links:
    """The pairs of groups that are each other's favourite. `links` are strongest first."""
    sizes, is_closed = np.bincount(groups), np.bincount(groups, closed) > 0
    one, other = groups[links.first], groups[links.second]
    links = links.only((one != other) & ~(is_closed[one] & is_closed[other]))
    bundles = dense_labels(pair_keys(groups[links.first], groups[links.second]))
    heads = links.only(np.unique(bundles, return_index=True)[1])
    one, other = groups[heads.first], groups[heads.second]
    chances = np.bincount(bundles, links.chances) / (sizes[one] * sizes[other]) ** _DILUTION
    by_one, by_other = best_pairs(len(sizes), one, other, chances)
    return heads._replace(chances=np.minimum(chances, heads.chances)).only(by_one & by_other & (chances >= least))


def with_merges(tree: MergeTree, merges: Links, closed: Bools) -> MergeTree:
    """The tree of its own merges and these between articles, strongest first, by Kruskal's algorithm.

    At no cut do two groups with `closed` articles end up together.
    """
    first, second = np.r_[tree.first, merges.first], np.r_[tree.second, merges.second]
    strengths, is_given = (
        np.r_[tree.strengths, merges.chances],
        np.r_[tree.pairs == 0, np.zeros(len(merges.first), bool)],
    )
    groups, is_closed, made, pairs = DisjointSet(range(tree.size)), closed.tolist(), [], []
    for merge in np.argsort(-strengths, kind="stable").tolist():
        one, other = groups[int(first[merge])], groups[int(second[merge])]
        if one == other or (is_closed[one] and is_closed[other] and not is_given[merge]):
            continue
        made.append(merge)
        pairs.append(0 if is_given[merge] else groups.subset_size(one) * groups.subset_size(other))
        groups.merge(one, other)
        is_closed[groups[one]] = is_closed[one] or is_closed[other]
    return MergeTree(tree.size, first[made], second[made], strengths[made], np.array(pairs, float))
