"""A dense vector for each article, whose similarities are on about the same scale in every language."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, membership, unit_rows, with_values
from storyjudge_engine.progress import Progress
from storyjudge_engine.text.embeddings import DIMENSIONS

_STAGE = "Looking up meanings"
# Beyond Latin and Cyrillic, WordLlama spells words letter by letter, and all of them look alike.
_UNKNOWN_LETTER = re.compile("[^\0-\u017f\u0400-\u04ff]")
_LENGTH_PER_IDF = 3  # Gives random vectors about the length of WordLlama's.
_CENTRING_CAUTION = 20
_BATCH = 20_000


def article_embeddings(
    counts: Sparse,
    spellings: Sequence[str],
    vectors: Floats,
    stems: Ints,
    stem_weights: Floats,
    languages: Ints,
    progress: Progress,
) -> Floats:
    """`counts`, `vectors` and `stems` go by spelling. Words that WordLlama cannot read get random `vectors`."""
    unknown = np.flatnonzero([bool(_UNKNOWN_LETTER.search(spelling)) for spelling in spellings])
    distinct, which = np.unique(stems[unknown], return_inverse=True)
    random = np.random.default_rng(0).standard_normal((len(distinct), DIMENSIONS), np.float32)
    vectors[unknown] = (unit_rows(random) * _LENGTH_PER_IDF * stem_weights[distinct, None].astype(np.float32))[which]

    damped = with_values(counts, np.log1p(counts.data))
    embeddings = np.zeros((len(languages), DIMENSIONS), np.float32)
    for rows in _slices(len(embeddings), progress):
        embeddings[rows] = unit_rows(damped[rows] @ vectors)
    # Each language has a direction of its own. A few articles on one subject must not be taken for it.
    centres = membership(languages) @ embeddings / (np.bincount(languages)[:, None] + _CENTRING_CAUTION)
    for rows in _slices(len(embeddings), progress):
        embeddings[rows] = unit_rows(
            embeddings[rows] - centres[languages[rows]] * embeddings[rows].any(axis=1, keepdims=True)
        )
    return _flattened(embeddings, progress)


def _flattened(embeddings: Floats, progress: Progress) -> Floats:
    """Damp the corpus's strongest directions, which are its subjects and styles rather than its stories."""
    progress(_STAGE)
    variances, directions = np.linalg.eigh(embeddings.T @ embeddings)
    ceiling = 2 * (1 + 500 / len(embeddings)) * variances.mean() + 1e-9  # A small corpus's directions are its stories.
    damping = directions / np.sqrt(1 + variances.clip(0) / ceiling)
    for rows in _slices(len(embeddings), progress):
        embeddings[rows] = unit_rows(embeddings[rows] @ damping)
    return embeddings


def _slices(total: int, progress: Progress) -> Iterator[slice]:
    for start in range(0, total, _BATCH):
        progress(_STAGE, start, total)
        yield slice(start, start + _BATCH)
