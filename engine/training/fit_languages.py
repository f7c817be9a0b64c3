"""Fits the two rules that join stories across languages: one with the multilingual model, and one without.

One-sentence news in 40 languages has no story that stands alone, and a wire has little else. So it learns from both,
and from parts of both, with and without dates. cross_language_labels.csv has the wire's model-labelled pairs.
"""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.languages.evidence import Evidence, gather_evidence
from storyjudge_engine.detectors.stories.languages.versions import find_versions
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.detectors.stories.tree import components
from storyjudge_engine.detectors.stories.updating import story_numbers
from storyjudge_engine.language.mixing import checked_languages
from storyjudge_engine.learning.arrays import Floats, Ints, dense_labels, members, pair_keys
from storyjudge_engine.learning.network import Network
from storyjudge_engine.parallel.workers import Workers
from storyjudge_engine.progress import silent
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import factorize
from storyjudge_engine.text.windows import in_time_order
from training.corpora import read_articles, read_stories
from training.networks import ensemble, fit_mlp, for_raw_inputs

WIRES = ("headlines-rss", "headlines-fr", "headlines-it", "headlines-ru")
CORPORA = ("wikipedia-itn", *WIRES)
# First day, last day and, for a thin stream of 200 headlines in each language, the place of the first.
SAMPLES = (
    ("2023-03-21", "2023-03-23", None),
    ("2023-04-16", "2023-04-18", None),
    ("2023-03-24", "2023-04-15", 0),
    ("2023-03-24", "2023-04-15", 7),
)
LABELS = Path(__file__).with_name("cross_language_labels.csv")


class Corpus(NamedTuple):
    articles: list[Article]
    languages: Ints
    stories: Ints  # Each lies within one language.
    affairs: Ints  # Articles of different affairs tell different stories.
    same: Ints | None  # Pairs of `stories` that are one, as keys. None if all those of an affair are.
    different: Ints


class Examples(NamedTuple):
    columns: dict[str, Floats]
    answers: Floats  # NaN if unknown.


def train(data: Path) -> dict[str, Network]:
    context = Context(workers=Workers(most=1))
    return fit_rules([both for corpus in (encyclopedia(data), *wires(data)) for both in examples(corpus, context)])


def fit_rules(parts: Sequence[tuple[Examples, Examples]]) -> dict[str, Network]:
    with_model, without_model = zip(*parts, strict=True)
    return {"with_model": fit(with_model), "without_model": fit(without_model)}


def encyclopedia(data: Path) -> Corpus:
    articles = in_time_order(read_articles(data / "wikipedia-itn"))
    gold = np.array(read_stories(data / "wikipedia-itn", articles))
    return Corpus(articles, _languages(articles), np.arange(len(articles)), gold, None, np.zeros(0, int))


def wires(data: Path) -> Iterator[Corpus]:
    everything = [one._replace(id=f"{name}/{one.id}") for name in WIRES for one in read_articles(data / name)]
    for first, last, turn in SAMPLES:
        articles = in_time_order([one for one in everything if first <= (one.published or "")[:10] <= last])
        if turn is not None:
            by_language = members(factorize(one.lang for one in articles)[0])
            articles = in_time_order([articles[row] for rows in by_language for row in rows[turn :: len(rows) // 200]])
        # A method without fitted weights, so that this step need not follow that of the merge rule.
        found = STORIES.detect(articles, STORIES.configure({"method": "average", "threshold": 0.3}))
        languages = _languages(articles)
        stories = dense_labels(story_numbers(articles, found) * (languages.max() + 1) + languages)
        same, related, unrelated = (stories[labelled_pairs(articles, one)] for one in ("same", "related", "unrelated"))
        affairs = components(len(articles), *np.hstack([same, related]))[stories]
        yield Corpus(
            articles, languages, stories, affairs, pair_keys(*same), pair_keys(*np.hstack([related, unrelated]))
        )


def labelled_pairs(articles: Sequence[Article], label: str) -> Ints:
    """Two lines of rows. "related" is for two developments of one affair."""
    rows = {article.id: row for row, article in enumerate(articles)}
    with LABELS.open(encoding="utf-8", newline="") as file:
        pairs = [(pair["first"], pair["second"]) for pair in csv.DictReader(file) if pair["label"] == label]
    return (
        np.array([(rows[first], rows[second]) for first, second in pairs if {first, second} <= rows.keys()], int)
        .reshape(-1, 2)
        .T
    )


def examples(corpus: Corpus, context: Context) -> Iterator[tuple[Examples, Examples]]:
    """For each part of the corpus, with the model and without. The first part is the whole."""
    for number, rows in enumerate(_parts(corpus)):
        articles = [corpus.articles[row] for row in rows.tolist()]
        if number % 4 == 3:
            articles = [article._replace(time=None) for article in articles]
        versions = find_versions(articles, corpus.stories[rows], dense_labels(corpus.languages[rows]), silent)
        with_model, without_model = (
            _answered(corpus, gather_evidence(versions, meanings, silent), rows[versions.middles])
            for meanings in (versions.meanings(versions.sizes > 0, context), None)
        )
        yield with_model, without_model


def _answered(corpus: Corpus, evidence: Evidence, rows: Ints) -> Examples:
    """All likely pairs of the wires were labelled, so one that no chain of labels links is unrelated."""
    ends = rows[np.stack([evidence.first, evidence.second])]
    answers = np.equal(*corpus.affairs[ends]).astype(float)
    if corpus.same is not None:
        keys = pair_keys(*corpus.stories[ends])
        answers[answers == 1] = np.nan
        answers[np.isin(keys, corpus.different)] = 0
        answers[np.isin(keys, corpus.same)] = 1
    return Examples(evidence.columns, answers)


def fit(parts: Sequence[Examples]) -> Network:
    features = list(parts[0].columns)
    table = np.vstack([np.array([part.columns[name] for name in features], float).T for part in parts])
    answers = np.concatenate([part.answers for part in parts])
    table, answers = table[~np.isnan(answers)], answers[~np.isnan(answers)]
    means, scales = table.mean(axis=0), table.std(axis=0) + 1e-6
    models = [
        fit_mlp(
            MLPClassifier((12,), alpha=0.3, learning_rate_init=0.004, max_iter=25, random_state=seed),
            (table - means) / scales,
            answers == 1,
        )
        for seed in range(4)
    ]
    limits = np.array([table.min(axis=0), table.max(axis=0)], np.float32)
    return for_raw_inputs(ensemble(models), means, scales, features=features, limits=limits)


def _languages(articles: Sequence[Article]) -> Ints:
    return factorize(checked_languages(articles, silent))[0]


def _parts(corpus: Corpus) -> Iterator[Ints]:
    """The whole; ever fewer of its stories; and a few of its languages."""
    random, size = np.random.default_rng(0), len(corpus.articles)
    for share in (1, 0.5, 0.25, 0.5, 0.1, 0.1, 0.03, 0.1, 0, 0, 0, 0):
        yield np.flatnonzero((random.random(size) < max(share, 25 / size))[corpus.stories])
    commonest = np.argsort(-np.bincount(corpus.languages), kind="stable")[:12]
    commonest = commonest[np.bincount(corpus.languages)[commonest] >= 15]
    for _ in range(2 * len(commonest) - 4):
        yield np.flatnonzero(np.isin(corpus.languages, random.choice(commonest, random.integers(2, 4), replace=False)))
