"""What speaks for and against two linked clusters being one event."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.posts.features import Features, periods
from storyjudge_engine.learning.arrays import (
    Floats,
    Ints,
    Sparse,
    column_sums,
    distinct_pairs,
    membership,
    row_sums,
    scale_columns,
    scale_rows,
    strongest,
    unit_rows,
    unit_sparse_rows,
    values_at,
)
from storyjudge_engine.learning.neighbours import pair_similarities
from storyjudge_engine.progress import Progress
from storyjudge_engine.text.dates import DAY

_PARTNERS = 4
_PROFILE_TERMS = 100
_FAINTEST_ECHO = 0.02
_TINY = 1e-6
_STAGE = "Comparing clusters"


class Pairs(NamedTuple):
    """Clusters that might be merged."""

    smaller: Ints
    larger: Ints
    evidence: dict[str, Floats]


def weigh_pairs(labels: Ints, features: Features, links: Sparse, progress: Progress) -> Pairs:
    """Pair each cluster with those that it has most links to."""
    sizes, member = np.bincount(labels), membership(labels)
    between = member @ links @ member.T
    progress(_STAGE)
    volumes = row_sums(between) + _TINY
    between = between - sparse.diags(between.diagonal())
    outward = row_sums(between) + _TINY
    # The root keeps the largest clusters, which have some links to everything, from taking every place.
    first, second, _ = distinct_pairs(*strongest(scale_columns(between, volumes**-0.5), _PARTNERS).nonzero())
    swap = sizes[first] > sizes[second]
    smaller, larger = np.where(swap, second, first), np.where(swap, first, second)
    if not len(smaller):
        return Pairs(smaller, larger, {})

    def compare(vectors: Sparse | Floats) -> Floats:
        return pair_similarities(vectors, smaller, larger, progress)

    shared = values_at(between, smaller, larger)
    progress(_STAGE)
    sums = (member @ features.terms).sorted_indices()
    progress(_STAGE)
    profiles = strongest(sums, _PROFILE_TERMS)
    directions = unit_sparse_rows(profiles)
    by_terms = compare(directions)
    # Two earthquakes share "quake" with every other one. A term counts here as far as the pair has it to itself.
    owned = directions.multiply(scale_columns(profiles, 1 / column_sums(sums)))
    both, offset = sparse.vstack([directions, owned], format="csr"), len(sizes)
    by_own_terms = pair_similarities(both, smaller, larger + offset, progress)
    by_own_terms += pair_similarities(both, smaller + offset, larger, progress)
    best = np.full(len(sizes), _TINY)
    np.maximum.at(best, np.r_[smaller, larger], np.r_[by_terms, by_terms])
    evidence = {
        "terms": np.sqrt(by_terms),
        "leading terms": np.sqrt(compare(unit_sparse_rows(profiles.power(2)))),
        "own terms": np.sqrt(by_own_terms),
        "names": np.sqrt(compare(unit_sparse_rows(scale_columns(profiles, features.capitalised)))),
        "meaning": compare(unit_rows(member @ features.embeddings)),
        "links against chance": np.log(shared * volumes.sum() / volumes[smaller] / volumes[larger]),
    }
    cohesion = np.sqrt(row_sums(sums.power(2))) / sizes
    for name, side in (("smaller", smaller), ("larger", larger)):
        evidence |= {
            f"size of {name}": np.log(sizes[side]),
            f"cohesion of {name}": cohesion[side],
            f"openness of {name}": outward[side] / volumes[side],
            f"share of links of {name}": np.sqrt(shared / volumes[side]),
            f"share of outward links of {name}": np.sqrt(shared / outward[side]),
            f"terms against best of {name}": by_terms / best[side],
        }
    leaders = strongest(scale_columns(profiles, np.sqrt(features.capitalised)), 5)
    for name, side, other in (("smaller", smaller, larger), ("larger", larger, smaller)):
        for count in (1, 5):
            progress(_STAGE)
            evidence[f"echo of top {count} of {name}"] = _echo(strongest(leaders, count), sums, sizes, side, other)
    progress(_STAGE)
    for name, length in (("hours", DAY / 4), ("days", 3 * DAY)):
        activity = member @ periods(features.times, length)
        dated = row_sums(activity)
        known = (dated[smaller] > 0) & (dated[larger] > 0)
        shares = scale_rows(activity, 1 / (dated + _TINY))
        overall = (column_sums(activity) + _TINY) / (dated.sum() + _TINY)
        # Undated clusters get the values of a corpus in which everything happens at once.
        evidence[f"same {name}"] = np.where(known, compare(shares.sqrt()), 1)
        lift = np.where(known, compare(scale_columns(shares, overall**-0.5)), 1)
        evidence[f"same {name} against chance"] = np.log(np.clip(lift, 0.05, 20))
    return Pairs(smaller, larger, evidence)


def _echo(leaders: Sparse, sums: Sparse, sizes: Ints, side: Ints, other: Ints) -> Floats:
    """The mean log of how much the other cluster uses this one's leading names, against its own use of them.

    A cosine rewards what two events of a kind share. This notices the name that one of them never uses.
    """
    cells = leaders[side].tocoo()
    if not cells.nnz:
        return np.zeros(len(side))
    here, there = (values_at(sums, rows, cells.col) / sizes[rows] for rows in (side[cells.row], other[cells.row]))
    logs = np.log(np.minimum(there / here, 1) + _FAINTEST_ECHO)
    return np.asarray(np.bincount(cells.row, logs * cells.data, len(side)) / (row_sums(leaders)[side] + _TINY))
