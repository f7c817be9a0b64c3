"""Pools the pairs of articles worth considering, from several measures of similarity."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from storyjudge.judging.queue.evidence import Evidence, pair_evidence
from storyjudge.judging.queue.languages import links_across_languages
from storyjudge.judging.queue.views import Views, article_views
from storyjudge_engine.contract import Cache, Context, MemoryCache
from storyjudge_engine.language.mixing import is_mixed
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, distinct_pairs, pair_keys, rank_within, with_values
from storyjudge_engine.learning.neighbours import Neighbours, nearest_within
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import document_frequencies
from storyjudge_engine.text.windows import Windows, publication_days

# How many neighbours each view proposes for an article: among all articles, and among those of about its time.
_NEIGHBOURS = {"words": 10, "meaning": 5, "names": 4, "titles": 4, "leads": 4}
_TIMELY_NEIGHBOURS = {"words": 6, "meaning": 6, "titles": 3}
_COMPARED_WHOLE = 12_000  # With more articles, each is compared only with the thousands nearest in time.
_TIMELY_STEP = 100  # An article is compared with at least this many before it, and as many after.
_PRODUCTS_IN_ALL, _PRODUCTS_AN_ARTICLE = 50_000_000, 5000  # In one view's search, whichever is more.
_ALWAYS_SEARCHED = 0.15

STRATEGIES = (*_NEIGHBOURS, "time", "languages")


class Pool(NamedTuple):
    """Pair `i` is the articles `left[i]` and `right[i]`."""

    size: int  # The number of articles.
    left: Ints
    right: Ints
    strategies: Ints  # Places in STRATEGIES.
    evidence: Evidence
    across_languages: Floats  # The chance that the two tell one story, by the rule for different languages; or 0.


def pool_pairs(
    articles: Sequence[Article],
    progress: Progress = silent,
    cache: Cache | None = None,
    *,
    across_languages: bool = True,
) -> Pool:
    """`cache` keeps the multilingual model's vectors."""
    views = article_views(articles, progress)
    proposals = list(_proposals(views, publication_days(articles), progress))
    if mixes_languages := across_languages and is_mixed(articles):
        links = links_across_languages(articles, Context(progress, cache=cache or MemoryCache()))
        proposals.append(_rows(Neighbours(*links), "languages"))
    left, right, strategies, ranks = np.concatenate(proposals).T
    # Keep each pair once, credited to the strategy that ranked it highest.
    order = np.lexsort((strategies, ranks))
    left, right, firsts = distinct_pairs(left[order], right[order])
    evidence = pair_evidence(articles, views, left, right, progress)
    chances = np.zeros(len(left), np.float32)
    if mixes_languages:
        chances[np.searchsorted(pair_keys(left, right), pair_keys(links.first, links.second))] = links.chances
    return Pool(len(articles), left, right, strategies[order[firsts]], evidence, chances)


def _proposals(views: Views, days: Floats, progress: Progress) -> Iterator[Ints]:
    everyone = np.arange(len(days))
    reach = list(Windows(days).around(everyone, days, days)) if len(days) > _COMPARED_WHOLE else [(everyone, everyone)]
    share_compared = sum(len(rows) * len(others) for rows, others in reach) / max(len(days), 1) ** 2
    views = {name: _searchable(views[name], share_compared) for name in _NEIGHBOURS}
    for name, count in _NEIGHBOURS.items():
        yield _rows(nearest_within(views[name], reach, count, progress), name)
    by_time = np.argsort(days, kind="stable")[: np.isfinite(days).sum()]
    windows = [
        (by_time[start : start + _TIMELY_STEP], by_time[max(0, start - _TIMELY_STEP) : start + 2 * _TIMELY_STEP])
        for start in range(0, len(by_time), _TIMELY_STEP)
    ]
    for name, count in _TIMELY_NEIGHBOURS.items():
        # To come first among so few counts for little, so these rank after all the others.
        yield _rows(nearest_within(views[name], windows, count, progress), "time", max(_NEIGHBOURS.values()))


def _searchable(view: Sparse | Floats, share_compared: float) -> Sparse | Floats:
    """Without the commonest terms, if they would make the search long, but for where they weigh much.

    A term costs a product for each two articles that use it. The evidence on the pairs that are found has all terms.
    """
    if isinstance(view, np.ndarray):
        return view
    users = document_frequencies(view)
    rarest_first = np.sort(users)
    products = np.cumsum(rarest_first.astype(float) ** 2) * share_compared
    too_common = rarest_first[products > max(_PRODUCTS_IN_ALL, _PRODUCTS_AN_ARTICLE * view.shape[0])]
    if not len(too_common):
        return view
    return with_values(view, view.data * ((users < too_common[0])[view.indices] | (view.data > _ALWAYS_SEARCHED)))


def _rows(found: Neighbours, strategy: str, first_rank: int = 0) -> Ints:
    """Rows of article, neighbour, strategy and rank."""
    order, ranks = rank_within(found.rows, found.similarities)
    strategies = np.full(len(order), STRATEGIES.index(strategy))
    return np.column_stack([found.rows[order], found.columns[order], strategies, first_rank + ranks])
