"""Fits the story detector's merge rule."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.detectors.stories.learned.evidence import Links
from storyjudge_engine.detectors.stories.learned.examples import (
    Answers,
    Examples,
    collect_examples,
    gold_answers,
    joined,
    shared_pairs,
    thinned,
)
from storyjudge_engine.detectors.stories.learned.profiles import Profiles, make_profiles
from storyjudge_engine.detectors.stories.learned.rule import MergeRule
from storyjudge_engine.detectors.stories.word_table import read_words
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, dense_labels
from storyjudge_engine.progress import silent
from training.networks import ensemble, fit_mlp
from training.story_corpora import HEADLINES, Sample, unzip
from training.story_samples import CORPORA, samples

NETWORKS, HIDDEN_UNITS, WEIGHT_DECAY = 5, (32, 16), 1.5
DRAWS = 150_000
LEARNING_RATES = np.linspace(0.004, 0.0003, 8)  # One for each draw of examples.
LINEAR_FEATURES = (
    "average",
    "size",
    "small_length",
    "large_length",
    "gap_decay",
    "sprawl",
    "undated",
    "nearest",
    "sixth_to_nearest",
)
NETWORK_SHARE, LINEAR_SHARE = 0.88, 0.25  # The linear model is timid, so the shares add up to more than 1.
EXAMPLES_PER_SAMPLE = 3000
LINKED_DAYS_WEIGHT = 0.05


# A rule of thumb, only to produce the first examples.
FIRST_RULE = MergeRule(("average", "size"), np.zeros(2), np.ones(2), np.array([4.0, 1.2]), 5.0)


class TrainingSet(NamedTuple):
    corpus: str
    profiles: Profiles
    stories: Ints  # -1 where an article's story is withheld.
    weight: float


def prepare(data: Path, corpus: str) -> list[TrainingSet]:
    return [_training_set(sample) for sample in samples(data, corpus)]


def _training_set(sample: Sample) -> TrainingSet:
    articles, stories = unzip(sample.labelled)
    profiles = make_profiles(articles, read_words(articles, silent), silent)
    return TrainingSet(sample.corpus, profiles, stories, sample.weight)


def _answers(training_set: TrainingSet) -> Answers:
    """Among the headlines, pairs from one day have real labels, and outvote the model-labelled pairs across days."""
    stories = training_set.stories
    if training_set.corpus != HEADLINES or np.isnan(training_set.profiles.days).any():
        return gold_answers(stories)
    days = dense_labels(training_set.profiles.days)
    daily = dense_labels(stories * (days.max() + 1) + days)

    def answers(groups: Ints, links: Links) -> tuple[Floats, Floats, Floats]:
        shares, first, second = gold_answers(stories)(groups, links)
        vague = LINKED_DAYS_WEIGHT * first * second
        return (
            (shared_pairs(groups, links, daily) + vague * shares) / (shared_pairs(groups, links, days) + vague),
            first,
            second,
        )

    return answers


def collect_decisions(training_sets: Sequence[TrainingSet], rule: MergeRule) -> list[Examples]:
    """Each set's decisions under the rule, with the set's weight in all."""
    random = np.random.default_rng(0)
    found = []
    for training_set in training_sets:
        if examples := collect_examples(training_set.profiles, rule, _answers(training_set)):
            examples = thinned(examples, EXAMPLES_PER_SAMPLE, random)
            found.append(examples._replace(weights=examples.weights * training_set.weight / examples.weights.sum()))
    return found


def fit_rule(examples: Examples, networks: int = NETWORKS) -> MergeRule:
    random = np.random.default_rng(0)
    columns = examples.evidence
    means, scales = (np.array([f(values) for values in columns.values()], np.float32) for f in (np.mean, np.std))
    blank = MergeRule(tuple(columns), means, scales + 1e-3, np.zeros(len(columns), np.float32), 0)
    table = blank.standardised(columns)

    def draw() -> tuple[Floats, Bools]:
        rows = random.choice(len(table), DRAWS, p=examples.weights / examples.weights.sum())
        return table[rows], random.random(DRAWS) < examples.answers[rows]

    plain = [blank.names.index(name) for name in LINEAR_FEATURES]
    rows, answers = draw()
    regression = LogisticRegression().fit(rows[:, plain], answers)
    blank.coefficients[plain] = LINEAR_SHARE * regression.coef_[0]

    fitted = []
    for seed in range(networks):
        network = MLPClassifier(
            HIDDEN_UNITS, alpha=WEIGHT_DECAY, batch_size=512, random_state=seed, warm_start=True, max_iter=1
        )
        for rate in LEARNING_RATES:
            fit_mlp(network.set_params(learning_rate_init=rate), *draw())
        fitted.append(network)
    intercept = LINEAR_SHARE * float(regression.intercept_[0])
    return replace(blank, intercept=intercept, network=ensemble(fitted, NETWORK_SHARE))


def rough_rule(training_sets: Sequence[TrainingSet]) -> MergeRule:
    """Good enough to run into the same kinds of decision as the final rule, which is fitted on them."""
    return fit_rule(joined(collect_decisions(training_sets[::3], FIRST_RULE)), networks=1)


def train(data: Path) -> MergeRule:
    training_sets = [training_set for corpus in CORPORA for training_set in prepare(data, corpus)]
    return fit_rule(joined(collect_decisions(training_sets, rough_rule(training_sets))))
