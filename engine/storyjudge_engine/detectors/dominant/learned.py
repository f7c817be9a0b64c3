"""The default relscore: grow the largest groups of like articles into whole stories, and keep the largest."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from storyjudge_engine.detectors.dominant.evidence import Comparison, compare, evidence
from storyjudge_engine.detectors.dominant.vectors import Vectors
from storyjudge_engine.learning.arrays import Floats, column_sums
from storyjudge_engine.learning.network import Network
from storyjudge_engine.progress import Progress, paced

_SAMPLE = 2000  # A story that dominates shows in a sample, so the cost grows only in line with the articles.
_BLOCK = 1000
_SEEDS = 4  # At each similarity.
_SEED_SIMILARITIES = (0.1, 0.25)
_ROUNDS = 2  # Scoring adds one. With many more, a loosely worded story withers to its core.


def learned_relscores(vectors: Vectors, rule: Network, progress: Progress) -> Floats:
    size = len(vectors.embeddings)
    progress("Seeking the story")
    drawn = np.sort(np.random.default_rng(0).permutation(size)[:_SAMPLE])
    sample = vectors.take(drawn)
    compared = compare(sample, sample, np.arange(len(drawn)))
    stories = [grown(compared, seed, rule)[-1] for seed in paced(seeds(sample), "Seeking the story", progress, every=1)]
    if not stories:
        return np.zeros(size)
    story = max(stories, key=lambda chances: _prominence(sample, chances))
    own = np.full(size, -1)
    own[drawn] = np.arange(len(drawn))
    scores = []
    for start in range(0, size, _BLOCK):
        progress("Scoring articles", start, size)
        rows = np.arange(start, min(start + _BLOCK, size))
        scores.append(rule.probabilities(evidence(compare(vectors.take(rows), sample, own[rows]), story)))
    return np.concatenate(scores)


def seeds(sample: Vectors) -> list[Floats]:
    """The largest groups of two or more under average linkage, each as 1 for its articles and 0 for the rest."""
    if len(sample.embeddings) < 2:
        return []
    distances = squareform(np.maximum(1 - sample.similarities(sample), 0), checks=False)
    tree, found = linkage(distances, "average"), []
    for similarity in _SEED_SIMILARITIES:
        groups = fcluster(tree, 1 - similarity, "distance")
        sizes = np.bincount(groups)
        largest = np.argsort(-sizes, kind="stable")[:_SEEDS]
        found += [(groups == group).astype(np.float32) for group in largest if sizes[group] > 1]
    return found


def grown(compared: Comparison, seed: Floats, rule: Network, count: int = _ROUNDS) -> list[Floats]:
    """The sample's chances of belonging, at first and after each round."""
    rounds = [seed]
    for _ in range(count):
        rounds.append(rule.probabilities(evidence(compared, rounds[-1])))
    return rounds


def _prominence(sample: Vectors, chances: Floats) -> float:
    """Size, discounted for looseness, so that a whole subject such as business does not beat a story."""
    members = sample.take(np.flatnonzero(chances > 0.5))
    size = len(members.embeddings)
    if size < 2:
        return 0
    totals = (column_sums(members.words), members.embeddings.sum(axis=0))
    cohesion = sum(total @ total - size for total in totals) / (2 * size * (size - 1))
    return float(size * np.sqrt(max(cohesion, 0)))
