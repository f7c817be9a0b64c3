"""Fits what the grouping queue believes before the first answer."""

import random
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from storyjudge.judging.queue import PairQueue
from storyjudge.judging.queue.pairs import BUNDLE_FEATURES
from storyjudge.judging.queue.pool import Pool, pool_pairs
from storyjudge.judging.queue.prior import Prior
from storyjudge.judging.queue.questions import CONTEXT_FEATURES
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, dense_labels
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.logistic import fit_logistic
from storyjudge_engine.learning.network import Network
from storyjudge_engine.records import Article
from training.corpora import read_articles, read_stories
from training.networks import ensemble, fit_mlp, for_raw_inputs

# How many articles to draw from each set. The two with huge stories would otherwise outweigh the rest.
CORPORA = {
    "gun-violence": None,
    "allsides-stories": None,
    "vietnamese": None,
    "aggregator-thin": None,
    "aggregator-dense": 1500,
    "crisislex": 1500,
    "trec-tweets": None,
    "ecb-plus": None,
    "ecob-en": None,
    "cstnews": None,
    "wikipedia-itn": None,
    "wikipedia-threads": None,
}
HIDDEN_UNITS = 16
# How far a change of one standard deviation in a feature may move the log odds in a new corpus.
SPREAD = 0.3
ANSWERS_AN_ARTICLE = 1.3
# No run is among the examples, so the weights of what a run did stay as they start, until a judge's answers move them.
STARTING_WEIGHTS = {"odds": 1.0, "run_joined": 1.0, "run_parted": -1.0}
# These features are constant in most corpora, so their deviations say nothing of their scale.
FIXED_DEVIATIONS = {"intercept": 0.25, "dated": 0.25, "run_joined": 0.25, "run_parted": 0.25}


class Corpus(NamedTuple):
    pool: Pool
    stories: Ints  # Of each article.


def read_set(folder: Path, sample: int | None = None) -> tuple[list[Article], Ints]:
    """Articles and the number of each one's story."""
    articles = read_articles(folder)
    if sample:
        articles = random.Random(0).sample(articles, sample)
    return articles, dense_labels(np.array(read_stories(folder, articles)))


def read_corpora(data: Path) -> dict[str, Corpus]:
    sets = {name: read_set(data / name, sample) for name, sample in CORPORA.items()}
    # Links across languages would make the weights depend on whether the multilingual model is installed.
    return {
        name: Corpus(pool_pairs(articles, across_languages=False), stories)
        for name, (articles, stories) in sets.items()
    }


def fit_prior(corpora: Sequence[Corpus]) -> Prior:
    """Fit the network on pairs of articles, then the weights on the questions that the queue really asks."""
    network = fit_pair_network(corpora)
    return fit_weights(network, [asked_questions(corpus, network) for corpus in corpora])


def asked_questions(corpus: Corpus, network: Network) -> tuple[Floats, Bools]:
    """The features and answers of a faultless judge's questions, from a queue that starts with the network alone."""
    names, start = starting_weights(network)
    prior = Prior(network, LinearModel(names, start), np.full(len(names), 0.5))
    queue, stories = PairQueue(corpus.pool, prior=prior), corpus.stories
    for offer in islice(iter(queue.next, None), int(ANSWERS_AN_ARTICLE * len(stories))):
        queue.tell(offer.left, offer.right, stories[offer.left] == stories[offer.right])
    pairs, columns = queue.examples()
    left, right = np.array(pairs).T
    return np.column_stack([columns[name] for name in names]), stories[left] == stories[right]


def starting_weights(network: Network) -> tuple[list[str], Floats]:
    names = [*BUNDLE_FEATURES, *CONTEXT_FEATURES, "odds", "undated_odds", *network.features]
    return names, np.array([STARTING_WEIGHTS.get(name, 0.0) for name in names])


def fit_weights(network: Network, questions: Sequence[tuple[Floats, Bools]]) -> Prior:
    names, start = starting_weights(network)
    features, answers = map(np.concatenate, zip(*questions, strict=True))
    deviations = [FIXED_DEVIATIONS.get(name, found) for name, found in zip(names, features.std(axis=0), strict=True)]
    scales = 1 / np.array(deviations)
    # The network has already weighed the evidence about the pair, so those weights stay near zero until answers come.
    weighed = np.isin(names, ["undated_odds", *network.features])
    weights = fit_logistic(features, answers, start, np.where(weighed, 0.01, 1) * scales)
    return Prior(network, LinearModel(names, weights), SPREAD * scales)


def fit_pair_network(corpora: Sequence[Corpus]) -> Network:
    """Every pair is shown with and without its dates, so that the network can do without them."""
    generator = np.random.default_rng(0)
    rows, answers = [], []
    for pool, stories in corpora:
        # A set has a say in proportion to its articles, unless it has few stories.
        drawn = generator.integers(len(pool.left), size=8 * min(pool.size, 10 * int(stories.max()), 3000))
        content, timing = (np.column_stack(list(columns.values()))[drawn] for columns in pool.evidence)
        rows += [np.hstack([content, timing]), np.hstack([content, 0 * timing])]
        answers += [stories[pool.left[drawn]] == stories[pool.right[drawn]]] * 2
    inputs = np.vstack(rows)
    means, deviations = inputs.mean(axis=0), inputs.std(axis=0)
    # The penalty is heavy because a freer network learns to recognise each corpus, and is far off in a new one.
    options = {"alpha": 2.0, "max_iter": 12, "batch_size": 512, "learning_rate_init": 0.004, "random_state": 0}
    model = fit_mlp(MLPClassifier((HIDDEN_UNITS,), **options), (inputs - means) / deviations, np.concatenate(answers))
    return for_raw_inputs(
        ensemble([model]), means, deviations, features=[*pool.evidence.content, *pool.evidence.timing]
    )


def train(data: Path) -> Prior:
    return fit_prior(list(read_corpora(data).values()))
