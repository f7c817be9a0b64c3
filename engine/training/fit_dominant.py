"""Fits the rule by which `dominant` scores articles."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from storyjudge_engine.detectors.dominant.evidence import Comparison, compare, evidence
from storyjudge_engine.detectors.dominant.learned import grown, seeds
from storyjudge_engine.detectors.dominant.vectors import TEXT_CHARACTERS, make_vectors
from storyjudge_engine.learning.arrays import Bools, Floats
from storyjudge_engine.learning.network import Network
from storyjudge_engine.progress import silent
from storyjudge_engine.text.wording import read_openings
from training.dominant_timeframes import Timeframe, halves, timeframes
from training.networks import ensemble, fit_mlp, for_raw_inputs
from training.story_corpora import HEADLINES

CORPORA = {HEADLINES: 162, "crisislex": 36, "gun-violence": 72, "vietnamese": 54}  # Timeframes.

_PASSES = 3
_ROUNDS = 6  # Of growth. The states after the first and the last are learned from.
_HIDDEN = 16
_ROWS = 120  # From each state of each timeframe, so that large ones do not outweigh the rest.


class TrainingExample(NamedTuple):
    compared: Comparison
    seed: Floats
    belongs: Bools


def examples_of(frame: Timeframe) -> list[TrainingExample]:
    """One for the dominant story and one for another, since a lesser seed must not grow beyond its story either."""
    vectors = make_vectors(frame.articles, read_openings(frame.articles, TEXT_CHARACTERS, silent), silent)
    compared = compare(vectors, vectors, np.arange(len(frame.articles)))
    largest: dict[int, Floats] = {}
    for seed in seeds(vectors):
        largest.setdefault(int(np.bincount(frame.stories, seed).argmax()), seed)
    chosen = sorted(largest, key=lambda story: story != frame.dominant)[:2]
    return [TrainingExample(compared, largest[story], frame.stories == story) for story in chosen]


def fit(examples: Sequence[TrainingExample]) -> Network:
    """Each pass adds the states that the last rule led to, so that the rule learns to recover from its own errors."""
    random = np.random.default_rng(0)
    rule, rows, labels = None, [], []
    for _ in range(_PASSES):
        for compared, seed, belongs in examples:
            states = [seed, belongs.astype(np.float32)]
            if rule:
                _, first, *_, last = grown(compared, seed, rule, _ROUNDS)
                states = [first, last]
            for state in states:
                drawn = random.permutation(len(belongs))[:_ROWS]
                rows.append(evidence(compared, state)[drawn])
                labels.append(belongs[drawn])
        rule = _network(np.concatenate(rows), np.concatenate(labels))
    assert rule
    return rule


def _network(rows: Floats, labels: Bools) -> Network:
    scaler = StandardScaler().fit(rows)
    options = {"activation": "tanh", "alpha": 0.05, "batch_size": 512, "max_iter": 40, "random_state": 0}
    model = fit_mlp(MLPClassifier((_HIDDEN,), **options), scaler.transform(rows), labels)
    return for_raw_inputs(ensemble([model]), scaler.mean_, scaler.scale_)


def train(data: Path) -> Network:
    frames = (frame for name, count in CORPORA.items() for frame in timeframes(halves(data, name)[0], name, count))
    return fit([example for frame in frames for example in examples_of(frame)])
