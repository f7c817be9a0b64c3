"""Fits the rule that merges clusters of posts."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.posts.density import tight_seeds
from storyjudge_engine.detectors.posts.detector import prepare
from storyjudge_engine.detectors.posts.evidence import Pairs
from storyjudge_engine.detectors.posts.merging import Rule, merge, network_rule
from storyjudge_engine.detectors.posts.settings import PostSettings
from storyjudge_engine.learning.arrays import Floats, Ints, dense_labels, membership, scale_rows, tally
from storyjudge_engine.learning.neighbours import pair_similarities
from storyjudge_engine.learning.network import Network
from storyjudge_engine.progress import silent
from training.networks import ensemble, fit_mlp, for_raw_inputs
from training.post_corpora import read_corpora, training_samples
from training.story_corpora import Labelled, Random, Sample, unzip

_NETWORKS, _UNITS = 4, 8
_DRAWN = 40_000
_PENALTY = 6
_PAIRS_A_ROUND = 200
_EXPLORING = 0.35  # Merging past the usual threshold shows the rule what wrong merges look like.


class Examples(NamedTuple):
    evidence: dict[str, Floats]
    truth: Floats  # The chance that a post from each side shares an event.
    weights: Floats


def fit(corpora: dict[str, Labelled]) -> Network:
    """Learn from the pairs that a rule of thumb meets, then also from those that the learned rule meets."""
    random = np.random.default_rng(0)
    samples = list(training_samples(corpora, random))
    examples = [found for sample in samples for found in _examples(sample, _rule_of_thumb, random)]
    rule = partial(network_rule, _train(examples, random))
    examples += [found for sample in samples for found in _examples(sample, rule, random)]
    return _train(examples, random)


def _rule_of_thumb(labels: Ints, pairs: Pairs) -> Floats:
    return np.asarray(np.minimum(0.1 + pairs.evidence["terms"], 1))


def _examples(sample: Sample, rule: Rule, random: Random) -> list[Examples]:
    posts, events = unzip(sample.labelled)
    features, graph = prepare(posts, PostSettings.model_validate({}), Context())
    events = dense_labels(events)[features.firsts]
    truth = tally(np.arange(len(events)), events, (len(events), int(events.max()) + 1))
    seen: list[Examples] = []

    def watched(labels: Ints, pairs: Pairs) -> Floats:
        sizes = np.bincount(labels)
        # A decision matters as much as the posts that it moves.
        stakes = sizes[pairs.smaller]
        chances = np.minimum(1, _PAIRS_A_ROUND * stakes / stakes.sum())
        kept = random.random(len(stakes)) < chances
        shares = scale_rows(membership(labels) @ truth, 1 / sizes)
        same = pair_similarities(shares, pairs.smaller[kept], pairs.larger[kept])
        seen.append(Examples({name: own[kept] for name, own in pairs.evidence.items()}, same, (stakes / chances)[kept]))
        return rule(labels, pairs)

    merge(tight_seeds(graph), features, graph.links(), _EXPLORING, watched, silent)
    total = sum(found.weights.sum() for found in seen)
    return [found._replace(weights=found.weights * sample.weight / total) for found in seen]


def _train(examples: list[Examples], random: Random) -> Network:
    names = list(examples[0].evidence)
    evidence = np.column_stack([np.concatenate([found.evidence[name] for found in examples]) for name in names])
    truth = np.concatenate([found.truth for found in examples])
    weights = np.concatenate([found.weights for found in examples])
    mean, spread = evidence.mean(axis=0), evidence.std(axis=0)
    options = {"activation": "tanh", "solver": "lbfgs", "alpha": _PENALTY, "max_iter": 300}
    models = []
    for seed in range(_NETWORKS):
        drawn = random.choice(len(truth), _DRAWN, p=weights / weights.sum())
        answers = random.random(_DRAWN) < truth[drawn]
        model = MLPClassifier((_UNITS,), random_state=seed, **options)
        models.append(fit_mlp(model, (evidence[drawn] - mean) / spread, answers))
    limits = np.array([evidence.min(axis=0), evidence.max(axis=0)], np.float32)
    return for_raw_inputs(ensemble(models), mean, spread, features=names, limits=limits)


def train(data: Path) -> Network:
    return fit(read_corpora(data))
