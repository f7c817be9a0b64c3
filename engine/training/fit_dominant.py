"""Fits the rule by which `dominant` scores articles.

    OMP_NUM_THREADS=1 python -m training.fit_dominant DATA

DATA needs each corpus of FITTED_ON, with gold-clusters.csv.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.preprocessing import StandardScaler

from storyjudge_engine.detectors.dominant.evidence import Comparison, compare, evidence
from storyjudge_engine.detectors.dominant.learned import grown, seeds
from storyjudge_engine.detectors.dominant.rule import RULE_FILE
from storyjudge_engine.detectors.dominant.vectors import TEXT_CHARACTERS, make_vectors
from storyjudge_engine.learning.arrays import Bools, Floats
from storyjudge_engine.learning.network import Network
from storyjudge_engine.progress import silent
from storyjudge_engine.text.wording import read_openings
from training.corpora import (
    data_folder,
)
from training.dominant_timeframes import Timeframe, halves, timeframes
from training.networks import fit_network, for_raw_inputs
from training.story_corpora import HEADLINES

FITTED_ON = {HEADLINES: 162, "crisislex": 36, "gun-violence": 72, "vietnamese": 54}  # Timeframes.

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
            states = (
                grown(compared, seed, rule, _ROUNDS)[1 :: _ROUNDS - 1] if rule else [seed, belongs.astype(np.float32)]
            )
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
    return for_raw_inputs(fit_network(scaler.transform(rows), labels, _HIDDEN, **options), scaler.mean_, scaler.scale_)


def main(data: Path) -> None:
    frames = (frame for name, count in FITTED_ON.items() for frame in timeframes(halves(data, name)[0], name, count))
    rule = fit([example for frame in frames for example in examples_of(frame)])
    numbers = {name: values.astype(float).round(5).tolist() for name, values in rule._asdict().items()}
    RULE_FILE.write_text(json.dumps(numbers) + "\n")


if __name__ == "__main__":
    main(data_folder(__doc__))
