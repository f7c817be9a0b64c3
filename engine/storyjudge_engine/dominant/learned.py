"""The default relscore: grow the largest groups of like articles into whole stories, and keep the largest."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from storyjudge_engine.dominant.evidence import Comparison, compare, evidence
from storyjudge_engine.dominant.likeness import Vectors
from storyjudge_engine.dominant.rule import Rule
from storyjudge_engine.progress import Progress
from storyjudge_engine.text.arrays import Floats

_SAMPLE = 2000  # A story that dominates shows in a sample, so the cost grows only in line with the articles.
_BLOCK = 1000
_SEEDS = 5
_SEED_SIMILARITY = 0.2
_ROUNDS = 6


def learned_relscores(vectors: Vectors, rule: Rule, progress: Progress) -> Floats:
    size = len(vectors.meanings)
    progress("Seeking the story")
    drawn = np.sort(np.random.default_rng(0).permutation(size)[:_SAMPLE])
    sample = vectors.take(drawn)
    compared = compare(sample, sample, np.arange(len(drawn)))
    stories = []
    for seed in seeds(sample):
        progress("Seeking the story")
        stories.append(grown(compared, seed, rule)[-1])
    if not stories:
        return np.zeros(size)
    story = max(stories, key=lambda chances: chances[chances > 0.5].sum())
    own = np.full(size, -1)
    own[drawn] = np.arange(len(drawn))
    scores = []
    for start in range(0, size, _BLOCK):
        progress("Scoring articles", start, size)
        rows = np.arange(start, min(start + _BLOCK, size))
        scores.append(rule.chances(evidence(compare(vectors.take(rows), sample, own[rows]), story)))
    return np.concatenate(scores)


def seeds(sample: Vectors) -> list[Floats]:
    """The largest groups of two or more under average linkage, each as 1 for its articles and 0 for the rest."""
    if len(sample.meanings) < 2:
        return []
    distances = squareform(np.maximum(1 - sample.similarities(sample), 0), checks=False)
    groups = fcluster(linkage(distances, "average"), 1 - _SEED_SIMILARITY, "distance")
    sizes = np.bincount(groups)
    largest = np.argsort(-sizes, kind="stable")[:_SEEDS]
    return [(groups == group).astype(np.float32) for group in largest if sizes[group] > 1]


def grown(compared: Comparison, seed: Floats, rule: Rule) -> list[Floats]:
    """The sample's chances of belonging, at first and after each round."""
    rounds = [seed]
    for _ in range(_ROUNDS):
        rounds.append(rule.chances(evidence(compared, rounds[-1])))
    return rounds
