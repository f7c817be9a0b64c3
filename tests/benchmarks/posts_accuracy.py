"""Measures the post detector's accuracy as B-cubed F1.

    OMP_NUM_THREADS=1 python tests/benchmarks/posts_accuracy.py DATA [--only PART]...

DATA is the folder of corpora that docs/training.md describes.
"""

from collections import defaultdict
from functools import partial

import numpy as np
from sklearn.metrics.cluster import contingency_matrix

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.posts.cleaning import Steps
from storyjudge_engine.detectors.posts.detector import cluster, prepare
from storyjudge_engine.detectors.posts.merging import fitted_rule, network_rule
from storyjudge_engine.detectors.posts.settings import PostSettings
from storyjudge_engine.progress import silent
from training import post_corpora as corpus
from training.corpora import data_and_parts
from training.fit_posts import fit
from training.post_corpora import CRISES, DENSE, POLITICS, SHOOTINGS, THIN, TOPICS
from training.story_corpora import unzip

RADII = (0.4, 0.5, 0.6, 0.7, 0.8)
DRAWS = 3
UNSEEN = "vietnamese"


def score(labelled, context=None, rule=fitted_rule, **values):
    posts, events = unzip(labelled)
    settings = PostSettings(**values)
    features, graph = prepare(posts, settings, context or Context())
    found = cluster(features, graph, settings, silent, rule)[features.rows]
    shared = contingency_matrix(events, found, sparse=True)
    precision, recall = ((shared.power(2).sum(axis) / shared.sum(axis)).sum() / len(posts) for axis in (0, 1))
    return float(2 * precision * recall / (precision + recall))


def table(corpora, rows):
    contexts = defaultdict(Context)
    for values in rows:
        scores = [score(corpora[name], contexts[name], **values) for name in (CRISES, TOPICS)]
        print(" ".join(f"{key}={value}" for key, value in values.items()) or "default", *map("{:.3f}".format, scores))


def methods(corpora, data):
    rows = [{}, {"rounds": 0}, {"breadth": -0.5}, {"breadth": 0.5}]
    rows += [{"method": method, "radius": radius} for method in ("max-margin", "dbscan") for radius in RADII]
    rows += [{"method": "k-means"}, {"method": "mini-batch-k-means"}]
    rows += [{"vector_weight": 0}, {"vector_weight": 1}, {"use_time": False}, {"vectors": "corpus"}]
    thesis = {"method": "max-margin", "vectors": "corpus", "vector_weight": 1, "use_time": False, "min_posts": 10}
    table(corpora, rows + [thesis | {"radius": radius} for radius in (0.05, 0.1, 0.2, 0.3)])


def cleaning(corpora, data):
    table(corpora, [{}, *({step: False} for step in Steps._fields), dict.fromkeys(Steps._fields, False)])


def variants(labelled, headlines, random):
    events = sorted({event for _, event in labelled})
    yield "as it is", labelled
    yield "unknown language", corpus.ciphered(labelled)
    dated = labelled[0][0].time is not None
    if dated:
        yield "undated", corpus.undated(labelled, 1, random)
    for _ in range(DRAWS):
        yield "three events", corpus.of_events(labelled, set(random.permutation(events)[:3].tolist()))
        yield "with strays", corpus.with_strays(labelled, headlines, len(labelled) // 10, random)
        yield "a third of the posts", corpus.thinned(labelled, 1 / 3, 0, random)
        if dated:
            yield "skewed sizes", corpus.thinned(labelled, 1, 1.2, random)
            yield "all within a day", corpus.overlapping(labelled, 1, 1, random)


def held_out(corpora, data):
    """Fit on half of each set's events, test on the rest. Crises are halved by date, to keep look-alikes together."""
    halves = {}
    for name in (CRISES, TOPICS):
        events = list(dict.fromkeys(event for _, event in corpora[name]))
        parts = np.array_split(events, 2) if name == CRISES else (events[::2], events[1::2])
        halves[name] = [corpus.of_events(corpora[name], set(part)) for part in parts]
    scores, random = defaultdict(list), np.random.default_rng(1)
    for tested in (0, 1):
        rule = partial(network_rule, fit(corpora | {name: both[1 - tested] for name, both in halves.items()}))
        for name, both in halves.items():
            for variant, sample in variants(both[tested], corpora[THIN], random):
                scores[name, variant].append(score(sample, rule=rule))
    for (name, variant), own in sorted(scores.items()):
        print(f"{name}, {variant}: mean {np.mean(own):.3f}, worst {min(own):.3f} of {len(own)}")


def headlines(corpora, data):
    """Titles as if they were posts. Only the last set is not among those fitted on."""
    first_day = [(title, story) for title, story in corpora[DENSE] if title.time == corpora[DENSE][0][0].time]
    sets = {DENSE: first_day, SHOOTINGS: corpora[SHOOTINGS], POLITICS: corpora[POLITICS]}
    for name, titles in (sets | {UNSEEN: corpus.read_posts(data / UNSEEN)}).items():
        print(name, f"{score(titles):.3f}")


PARTS = {"methods": methods, "cleaning": cleaning, "held-out": held_out, "headlines": headlines}

if __name__ == "__main__":
    folder, chosen = data_and_parts(__doc__, PARTS)
    labelled_sets = corpus.read_corpora(folder)
    for part in chosen:
        print(f"\n{part}")
        PARTS[part](labelled_sets, folder)
