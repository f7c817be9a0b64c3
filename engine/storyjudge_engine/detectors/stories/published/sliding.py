"""The live clustering of Piskorski et al., "Online News Event Extraction for Global Crisis Surveillance"."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from storyjudge_engine.detectors.stories.published.linkage import Graph, agglomerate
from storyjudge_engine.detectors.stories.settings import StorySettings
from storyjudge_engine.detectors.stories.tree import MergeTree
from storyjudge_engine.detectors.stories.word_table import Part, WordTable, language_numbers, source_numbers
from storyjudge_engine.learning.arrays import (
    Ints,
    Sparse,
    dense_labels,
    membership,
    rows_of_cells,
    tally,
    unit_sparse_rows,
)
from storyjudge_engine.learning.neighbours import nearest
from storyjudge_engine.progress import Progress, pinned
from storyjudge_engine.records import Article

_STAGE = "Sliding the window"
_FIRST_WORDS = 200
_SHORTEST_WORD = 3
_COMMONEST_WORDS = 100
_MOST_ENTROPY = 0.75
_FEWEST_TERMS = 1000
_FEWEST_ARTICLES = 20  # The paper tops up a quiet window from one twice as long, but gives no number.
_MOST_FOR_ALL_PAIRS = 1000
_NEIGHBOURS = 100


def slide(
    articles: Sequence[Article], word_table: WordTable, families: Ints, settings: StorySettings, progress: Progress
) -> MergeTree:
    """Valid clusters that share an article are one story. `articles` are in order of time."""
    counts, sources = _word_counts(articles, word_table), source_numbers(articles)[0]
    times = np.array([article.time for article in articles], float)
    links: dict[tuple[int, int], float] = {}
    for start, end in _windows(times, 3600 * settings.window_hours, 60 * settings.step_minutes):
        report = pinned(progress, _STAGE, end, len(articles))
        report(_STAGE)
        vectors = _selected(counts[start:end])
        labels = _cluster(vectors, settings.threshold, report)
        valid = (_distinct(labels, sources[start:end]) > 1) & (_distinct(labels, families[start:end]) > 1)
        sizes, leaders = np.bincount(labels), np.unique(labels, return_index=True)[1]
        squares = (membership(labels) @ vectors).power(2).sum(axis=1).A1
        cohesion = ((squares - sizes) / np.maximum(sizes * (sizes - 1), 1)).clip(0, 1)  # The mean cosine of its pairs.
        leader_of = leaders[labels]
        for row in np.flatnonzero(valid[labels] & (leader_of != np.arange(len(labels)))).tolist():
            links[start + int(leader_of[row]), start + row] = cohesion[labels[row]]
    first, second = np.array(list(links), int).reshape(-1, 2).T
    return MergeTree(len(articles), first, second, np.array(list(links.values()), float), np.ones(len(links)))


def _windows(times: np.ndarray, length: float, step: float) -> Iterator[tuple[int, int]]:
    """The rows in the window at each step at which an article has entered it or left it."""
    steps = np.unique(np.ceil(np.concatenate([times, times + length, times + 2 * length]) / step)) * step
    ends, starts, cached = (np.searchsorted(times, steps - back, side="right") for back in (0, length, 2 * length))
    starts = np.minimum(starts, np.maximum(cached, ends - _FEWEST_ARTICLES))
    for start, end in dict.fromkeys(zip(starts.tolist(), ends.tolist(), strict=True)):
        if end - start > 1:
            yield start, end


def _word_counts(articles: Sequence[Article], word_table: WordTable) -> Sparse:
    """The first words of each article, without the short ones and the commonest of its language."""
    rows, words = word_table.rows, word_table.word_numbers
    languages = language_numbers(articles)[0]
    frequencies = tally(languages[rows], words, (int(languages.max()) + 1, len(word_table.words))).toarray()
    usable = np.tile(np.array([len(word) >= _SHORTEST_WORD for word in word_table.words], bool), (len(frequencies), 1))
    for language, uses in enumerate(frequencies):
        # The paper counts over years of news. In a small corpus the top hundred would take in the stories' own words.
        count = min(_COMMONEST_WORDS, np.count_nonzero(uses) // 50)
        usable[language, np.argsort(-uses, kind="stable")[:count]] = False
    early = np.arange(len(rows)) - np.searchsorted(rows, rows) < _FIRST_WORDS
    kept = early & (word_table.parts != Part.ADDRESS) & usable[languages[rows], words]
    return tally(rows[kept], words[kept], (word_table.size, len(word_table.words)))


def _selected(counts: Sparse) -> Sparse:
    """Unit vectors over the words that tell this window's articles apart."""
    columns = dense_labels(counts.indices)
    shares = counts.data / np.bincount(columns, counts.data)[columns]
    entropy = np.bincount(columns, -shares * np.log(shares)) / np.log(max(counts.shape[0], _FEWEST_ARTICLES))
    chosen = (entropy <= _MOST_ENTROPY) & (np.bincount(columns, counts.data > 1) > 1)
    if np.count_nonzero(chosen) < _FEWEST_TERMS:
        chosen = (entropy <= _MOST_ENTROPY) & (np.bincount(columns) > 1)
    rows = rows_of_cells(counts.indptr)
    return unit_sparse_rows(tally(rows, columns, (counts.shape[0], len(chosen)), counts.data * chosen[columns]))


def _cluster(vectors: Sparse, least: float, progress: Progress) -> Ints:
    """Average linkage. SciPy's is much the quicker on the small windows that are usual."""
    if vectors.shape[0] > _MOST_FOR_ALL_PAIRS:
        graph = Graph.of(vectors.shape[0], nearest(vectors, _NEIGHBOURS, progress))
        return agglomerate(graph, least, False, None, progress).cut(least)
    distances = squareform((1 - (vectors @ vectors.T).toarray()).clip(0), checks=False)
    return dense_labels(fcluster(linkage(distances, "average"), 1 - least, "distance"))


def _distinct(labels: Ints, values: Ints) -> Ints:
    """How many different values each cluster has."""
    return np.bincount(np.unique(labels.astype(np.int64) << 32 | values) >> 32)
