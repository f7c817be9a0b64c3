"""Fits the weights with which the event detector settles counts and dates."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.detector import stories_of
from storyjudge_engine.detectors.events.extractor import Extractor, Report
from storyjudge_engine.detectors.events.fusion.conflicts import settle_roles
from storyjudge_engine.detectors.events.fusion.count_options import count_options, story_features
from storyjudge_engine.detectors.events.fusion.counts import COUNTS
from storyjudge_engine.detectors.events.fusion.date_options import date_options
from storyjudge_engine.detectors.events.fusion.figures import figures
from storyjudge_engine.detectors.events.fusion.scorer import Features, Scorers
from storyjudge_engine.detectors.events.settings import EventSettings
from storyjudge_engine.learning.network import Network
from storyjudge_engine.records import Article, Candidate
from training.corpora import read_articles, read_gold_events
from training.networks import ensemble, fit_mlp

# With their weights. They are unlike each other on purpose: a fit on one of them learns its habits.
CORPORA = {"gun-violence": 1.0, "satp": 1.0, "muc4": 0.5}
_RARE = {"kidnapped": 2.0}
# Networks, units in each, L2 penalty and steps. Counts have many more features, and would overfit larger networks.
_SIZES = {"count": (3, 12, 3.0, 150), "date": (6, 24, 1.5, 300)}


class Question(NamedTuple):
    options: Sequence[Features]
    right: int
    weight: float


class TrainingExample(NamedTuple):
    gold: Candidate
    reports: list[Report]
    weight: float


def read_corpus(folder: Path, gold: str = "gold-events.jsonl") -> tuple[list[Article], list[Candidate]]:
    return read_articles(folder), read_gold_events(folder / gold)


def sole_events(gold: Sequence[Candidate]) -> list[Candidate]:
    """The detector gives a story one event, so articles with several cannot teach it."""
    uses = Counter(key for event in gold for key in event.article_ids)
    return [event for event in gold if all(uses[key] == 1 for key in event.article_ids)]


def prepare(
    articles: Sequence[Article], gold: Sequence[Candidate], context: Context, weight: float
) -> list[TrainingExample]:
    gold = sole_events(gold)
    settings = EventSettings.model_validate({"stories": "gold"})
    reports = Extractor(articles, context).reports(articles, settings.sentences)
    stories = stories_of(articles, settings, Context(named={"stories": gold}))
    return [
        TrainingExample(
            event, settle_roles([reports[article.id] for article in story if article.id in reports]), weight
        )
        for event, story in zip(gold, stories, strict=True)
    ]


def count_questions(example: TrainingExample) -> Iterator[Question]:
    """Only where the right value is on offer, and is not the only one."""
    truth, story = example.gold.fields, story_features(example.reports)
    for slot in filter(truth.__contains__, COUNTS):
        killed = 0 if slot == "killed" else truth.get("killed") or 0
        options = count_options(example.reports, slot, figures(example.reports, slot, killed), killed, story)
        if truth[slot] in options and len(options) > 1:
            yield Question(
                list(options.values()), list(options).index(truth[slot]), example.weight * _RARE.get(slot, 1.0)
            )


def date_questions(example: TrainingExample) -> Iterator[Question]:
    options = date_options(example.reports, story_features(example.reports))
    if (day := example.gold.fields.get("date")) in options:
        yield Question(list(options.values()), list(options).index(day), example.weight)


def fit_scorer(questions: Sequence[Question], networks: int, units: int, penalty: float, steps: int) -> Network:
    """It learns whether an option is right. A softmax over a question's options then chooses one."""
    columns = DictVectorizer(sparse=False, dtype=np.float32)
    table = columns.fit_transform([option for question in questions for option in question.options])
    answers = np.concatenate([np.arange(len(question.options)) == question.right for question in questions])
    weights = np.repeat([question.weight for question in questions], [len(question.options) for question in questions])
    options = {"solver": "lbfgs", "alpha": penalty, "max_iter": steps}
    models = [MLPClassifier((units,), random_state=seed, **options) for seed in range(networks)]
    network = ensemble([fit_mlp(model, table, answers, weights) for model in models])
    return replace(network, features=columns.feature_names_)


def fit(examples: Sequence[TrainingExample]) -> Scorers:
    asked = {
        name: [question for example in examples for question in ask(example)]
        for name, ask in (("count", count_questions), ("date", date_questions))
    }
    return {name: fit_scorer(questions, *_SIZES[name]) for name, questions in asked.items() if questions}


def train(data: Path) -> Scorers:
    corpora = (prepare(*read_corpus(data / name), Context(), weight) for name, weight in CORPORA.items())
    return fit([example for examples in corpora for example in examples])
