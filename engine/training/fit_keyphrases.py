"""Fits the key-phrase ranker to DUC-2001."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.keyphrases.candidates import find_candidates
from storyjudge_engine.detectors.keyphrases.features import Features, describe
from storyjudge_engine.detectors.keyphrases.settings import Tagging
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, Use, usual_spelling
from storyjudge_engine.detectors.keyphrases.tagging.reader import tag_articles
from storyjudge_engine.learning.arrays import Bools
from storyjudge_engine.learning.network import Network
from storyjudge_engine.text.words import words
from training.corpora import read_articles, read_lines
from training.networks import ensemble, fit_mlp, for_raw_inputs

CORPORA = ("duc2001",)
NETWORKS, HIDDEN, PENALTY, EPOCHS = 8, 24, 0.03, 12
MOST_DEVIATIONS = 4


class Example(NamedTuple):
    phrases: Mapping[Key, list[Use]]
    features: Features
    right: Bools
    wanted: int  # Gold phrases, those that no candidate matches included.


def matched(phrase: str) -> Key:
    """Phrases match whatever their case, articles and plural s."""
    return tuple(word.removesuffix("s") for word in words(phrase) if word not in ("a", "an", "the"))


def read_gold(folder: Path) -> dict[str, set[Key]]:
    rows = read_lines(folder / "gold-keyphrases.jsonl")
    return {row["article_id"]: set(map(matched, row["keyphrases"])) for row in rows}


def examples(folder: Path, tagging: Tagging) -> list[Example]:
    gold, made = read_gold(folder), []
    for tagged in tag_articles(read_articles(folder), tagging, Context()):
        found, wanted = find_candidates(tagged), gold[tagged.article.id]
        right = np.array([matched(usual_spelling(uses)) in wanted for uses in found.phrases.values()])
        made.append(Example(found.phrases, describe(tagged, found), right, len(wanted)))
    return made


def fit(training: Sequence[Example]) -> Network:
    table = np.vstack([np.array(list(one.features.values()), np.float32).T for one in training])
    right = np.concatenate([one.right for one in training])
    means, scales = table.mean(axis=0), table.std(axis=0) + 0.05
    inputs = ((table - means) / scales).clip(-MOST_DEVIATIONS, MOST_DEVIATIONS)
    options = {"alpha": PENALTY, "batch_size": 256, "learning_rate_init": 0.002, "max_iter": EPOCHS}
    models = [
        fit_mlp(MLPClassifier((HIDDEN,), random_state=seed, **options), inputs, right) for seed in range(NETWORKS)
    ]
    limits = np.array([means - MOST_DEVIATIONS * scales, means + MOST_DEVIATIONS * scales])
    return for_raw_inputs(ensemble(models), means, scales, features=list(training[0].features), limits=limits)


def train(data: Path) -> Network:
    return fit(examples(data / "duc2001", "built-in"))
