"""Fits what the grouping queue believes before the first answer."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from storyjudge.judging.queue.learner import Learner
from storyjudge.judging.queue.links import Links
from storyjudge.judging.queue.pool import Pool, pool_pairs
from storyjudge.judging.queue.prior import Prior
from storyjudge_engine.learning.arrays import Ints, dense_labels
from storyjudge_engine.learning.linear import LinearModel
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
}
NETWORKS, HIDDEN_UNITS = 4, 16
# How far a change of one standard deviation in a feature may move the log odds in a new corpus.
SPREAD = 0.3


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
    return {name: Corpus(pool_pairs(articles), stories) for name, (articles, stories) in sets.items()}


def fit_prior(corpora: Sequence[Corpus]) -> Prior:
    """Fit the network on pairs of articles, then the weights on the questions that spend each whole pool."""
    network = fit_pair_network(corpora)
    questions = []
    for pool, stories in corpora:
        links = Links(pool, network)
        links.restore(stories.tolist(), list(zip(pool.left.tolist(), pool.right.tolist(), strict=True)), [])
        questions.append(links.past_questions())
    features, answers = map(np.concatenate, zip(*questions, strict=True))
    names = np.array(links.names)
    # Two features are constant in most corpora, so their deviations say nothing of their scale.
    scales = 1 / np.where(np.isin(names, ["intercept", "dated"]), 0.25, features.std(axis=0))
    # The network has already weighed the evidence about the pair, so those weights stay near zero until answers come.
    weighed = np.isin(names, ["undated_odds", *pool.evidence.content, *pool.evidence.timing])
    start = (names == "odds").astype(float)
    weights = Learner(start, np.where(weighed, 0.01, 1) * scales, features, answers).weights
    return Prior(network, LinearModel(links.names, weights), SPREAD * scales)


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
    options = {"alpha": 0.03, "max_iter": 30, "batch_size": 512, "learning_rate_init": 0.001}
    models = [MLPClassifier((HIDDEN_UNITS,), random_state=seed, **options) for seed in range(NETWORKS)]
    network = ensemble([fit_mlp(model, (inputs - means) / deviations, np.concatenate(answers)) for model in models])
    return for_raw_inputs(network, means, deviations, features=[*pool.evidence.content, *pool.evidence.timing])


def train(data: Path) -> Prior:
    return fit_prior(list(read_corpora(data).values()))
