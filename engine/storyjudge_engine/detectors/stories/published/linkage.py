"""Single-pass, average and complete linkage on a graph of neighbours. A pair without a link has similarity 0."""

from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.stories.tree import MergeTree, TreeBuilder, best_pairs
from storyjudge_engine.learning.arrays import (
    Floats,
    Ints,
    Sparse,
    distinct_pairs,
    membership,
    pair_keys,
    rank_within,
    row_sums,
)
from storyjudge_engine.learning.neighbours import Neighbours
from storyjudge_engine.progress import Progress, paced

_STAGE = "Grouping articles"


class Graph(NamedTuple):
    """Each linked pair once, the earlier article first."""

    size: int
    first: Ints
    second: Ints
    similarities: Floats

    @classmethod
    def of(cls, size: int, neighbours: Neighbours) -> "Graph":
        first, second, positions = distinct_pairs(neighbours.rows, neighbours.columns)
        return cls(size, first, second, neighbours.similarities[positions])


def single_pass(graph: Graph, least: float, sources: Ints | None, progress: Progress) -> MergeTree:
    """Each article in turn joins the story of the likest earlier one, if that story lacks its source."""
    strong = np.flatnonzero(graph.similarities >= least)
    order, ranks = rank_within(graph.second[strong], graph.similarities[strong])
    links = strong[order[ranks == 0] if sources is None else order]
    stories, sizes = list(range(graph.size)), [1] * graph.size
    outlets = (np.arange(graph.size) if sources is None else sources).tolist()
    reported = set(enumerate(outlets))
    made, pairs = [], []
    ends = zip(graph.first[links].tolist(), graph.second[links].tolist(), strict=True)
    for link, (earlier, later) in zip(paced(links, _STAGE, progress, every=10_000), ends, strict=True):
        story = stories[earlier]
        if stories[later] == later and (story, outlets[later]) not in reported:
            stories[later] = story
            reported.add((story, outlets[later]))
            made.append(link)
            pairs.append(sizes[story])
            sizes[story] += 1
    return MergeTree(
        graph.size, graph.first[made], graph.second[made], graph.similarities[made], np.array(pairs, float)
    )


def agglomerate(graph: Graph, least: float, complete: bool, sources: Ints | None, progress: Progress) -> MergeTree:
    """Merge in rounds all the groups that are each other's nearest, which gives the same tree as one at a time."""
    builder = TreeBuilder(np.arange(graph.size))
    outlets: Sparse = None if sources is None else membership(sources).T.tocsr()
    _, first, second, values = graph
    links = np.ones(len(first))  # How many links each pair of groups has. `values` is their sum or their least.
    while len(first):
        sizes = np.bincount(builder.labels)
        progress(_STAGE, graph.size - len(sizes), graph.size)
        pairs = sizes[first] * sizes[second]
        strengths = values * (links == pairs) if complete else values / pairs
        open_ = np.flatnonzero(strengths >= least)
        if outlets is not None:
            open_ = open_[row_sums(outlets[first[open_]].multiply(outlets[second[open_]])) == 0]
        merges = open_[np.logical_and(*best_pairs(len(sizes), first[open_], second[open_], strengths[open_]))]
        if not len(merges):
            break
        # A group that is too weak for every merge now can never gain one, so its links are dead weight.
        alive = np.zeros(len(sizes), bool)
        alive[first[open_]] = alive[second[open_]] = True
        targets = builder.merge(first[merges], second[merges], strengths[merges])
        outlets = None if outlets is None else membership(targets) @ outlets
        kept = alive[first] & alive[second] & (targets[first] != targets[second])
        keys = pair_keys(targets[first[kept]], targets[second[kept]])
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        first, second = np.divmod(keys[order[starts]], 2**32)
        values = (np.minimum if complete else np.add).reduceat(values[kept][order], starts)
        links = np.add.reduceat(links[kept][order], starts)
    return builder.tree()
