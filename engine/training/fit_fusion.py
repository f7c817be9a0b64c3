"""Fits the weights with which the event detector settles counts, dates and places."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.neural_network import MLPClassifier

from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.conflicts import settle_roles
from storyjudge_engine.detectors.events.fusion.count_options import count_options, story_features
from storyjudge_engine.detectors.events.fusion.counts import COUNTS
from storyjudge_engine.detectors.events.fusion.date_options import date_options
from storyjudge_engine.detectors.events.fusion.figures import figures
from storyjudge_engine.detectors.events.fusion.places import place_options, styles_of
from storyjudge_engine.detectors.events.incident_mention import IncidentMention
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.network import Network
from storyjudge_engine.places.gazetteer import Gazetteer
from training.corpora import Row
from training.fit_places import Ranking, fit_ranking, is_within, right_scenes
from training.networks import ensemble, fit_mlp

# With their weights. They are unlike each other on purpose: a fit on one of them learns its habits.
CORPORA = {"gun-violence": 1.0, "satp": 1.0, "muc4": 0.5}
_RARE = {"kidnapped": 2.0}
# Networks, units in each, L2 penalty and steps. Counts have many more features, and would overfit larger networks.
SIZES = {"count": (3, 12, 3.0, 150), "date": (4, 24, 1.5, 250)}


class TrainingExample(NamedTuple):
    gold: Row  # A slot has its value, or a list of those that are acceptable.
    mentions: list[IncidentMention]
    weight: float

    @property
    def reports(self) -> list[Report]:
        return settle_roles([mention.report for mention in self.mentions])

    def acceptable(self, slot: str) -> list[object]:
        value = self.gold.get(slot)
        return value if isinstance(value, list) else [] if value is None else [value]


def count_questions(example: TrainingExample) -> Iterator[Ranking]:
    """Only where a right value is on offer, and is not the only one."""
    reports = example.reports
    story, trust = story_features(reports), [mention.current for mention in example.mentions]
    for slot in filter(example.acceptable, COUNTS):
        killed = 0 if slot == "killed" else example.gold.get("killed") or 0
        options = count_options(reports, slot, figures(reports, slot, killed), killed, story, trust)
        right = [value in example.acceptable(slot) for value in options]
        if any(right) and not all(right):
            yield Ranking(list(options.values()), right, example.weight * _RARE.get(slot, 1.0))


def date_questions(example: TrainingExample) -> Iterator[Ranking]:
    reports = example.reports
    options = date_options(reports, story_features(reports))
    right = [day in example.acceptable("date") for day in options]
    if any(right) and not all(right):
        yield Ranking(list(options.values()), right, example.weight)


def place_questions(example: TrainingExample, gazetteer: Gazetteer) -> Iterator[Ranking]:
    """Of the places that are near enough, the most exact are right."""
    scenes = place_options(example.mentions, gazetteer)
    places = [gazetteer.place(scene.place) for scene in scenes]
    if len(places) < 2 or not (example.gold.get("place") or "surface" in example.gold):
        return
    if "surface" in example.gold:
        article = example.mentions[0].article
        written = [
            {(article.title if one.in_title else article.text)[one.start : one.end] for one in scene.mentions}
            for scene in scenes
        ]
        right = [any(example.gold["surface"] in surface for surface in surfaces) for surfaces in written]
    elif "radius_km" in example.gold:
        depths = [len(one.names) * is_within(one, example.gold, example.gold["radius_km"]) for one in places]
        right = [depth > 0 and depth >= min(max(depths), 3) for depth in depths]
    else:
        right = right_scenes(places, example.gold)
    if any(right) and not all(right):
        # The corpora of cases are large and local: their datelines are mostly right, and no attacker is foreign.
        weight = example.weight * (0.3 if isinstance(example.gold.get("place"), list) else 1)
        yield Ranking([scene.evidence for scene in scenes], right, weight, styles_of(example.mentions))


def fit_scorer(questions: Sequence[Ranking], networks: int, units: int, penalty: float, steps: int) -> Network:
    """It learns whether an option is right. A softmax over a question's options then chooses one."""
    columns = DictVectorizer(sparse=False, dtype=np.float32)
    table = columns.fit_transform([option for question in questions for option in question.evidence])
    answers = np.concatenate([question.right for question in questions])
    weights = np.repeat([question.weight for question in questions], [len(question.right) for question in questions])
    options = {"solver": "lbfgs", "alpha": penalty, "max_iter": steps}
    models = [MLPClassifier((units,), random_state=seed, **options) for seed in range(networks)]
    network = ensemble([fit_mlp(model, table, answers, weights) for model in models])
    return replace(network, features=columns.feature_names_)


def fit_counts(examples: Sequence[TrainingExample]) -> Network:
    return fit_scorer([question for example in examples for question in count_questions(example)], *SIZES["count"])


def fit_dates(examples: Sequence[TrainingExample]) -> Network:
    return fit_scorer([question for example in examples for question in date_questions(example)], *SIZES["date"])


def fit_places(examples: Sequence[TrainingExample], gazetteer: Gazetteer) -> LinearModel:
    return fit_ranking([question for example in examples for question in place_questions(example, gazetteer)], 2)
