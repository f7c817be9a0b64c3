"""Fits the models that find and classify mentions of incidents."""

import csv
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.extractor import Extractor
from storyjudge_engine.detectors.events.grammar.lexicon import forms
from storyjudge_engine.detectors.events.grammar.pack import PACKS_FOLDER, entries, load_pack, pack_languages
from storyjudge_engine.detectors.events.incident_mention import IncidentMention
from storyjudge_engine.detectors.events.incidents.finding import article_wordings
from storyjudge_engine.detectors.events.incidents.status import Impression, type_features
from storyjudge_engine.detectors.events.wording import (
    STATUSES,
    TYPE_NAMES,
    Wording,
    WordingModel,
    WordingModels,
    meanings,
    read_wording,
    term_table,
)
from storyjudge_engine.learning.network import Network
from training.corpora import read_articles
from training.fit_places import Ranking
from training.incident_corpora import Period, made_up_news, sampled_headlines
from training.softmax import fit_softmax

CURRENT = STATUSES[:3]
_MEANING = 8.0  # Scales the word vectors, which lightens their penalty.
_FEWEST_USES = 3
_MOST_CASES = 1000


class Passage(NamedTuple):
    """A headline or an opening to learn from."""

    source: str  # Its period or corpus.
    wording: Wording
    statuses: Sequence[str]  # Each that it may have. Empty if it teaches only its type.
    types: Sequence[str]
    weight: float


def passages(period: Period) -> Iterator[Passage]:
    extractor = Extractor(period.articles, Context())
    for article in extractor.triggered(period.articles) if period.is_whole else period.articles[-_MOST_CASES:]:
        places = period.incidents_of.get(article.id, [])
        types = period.incidents[places[0]].get("type") or [] if period.is_whole and len(places) == 1 else []
        if (statuses := period.possible_statuses(article)) and (pack := extractor.pack_of(article)):
            for wording in article_wordings(article, pack):
                yield Passage(period.name, wording, statuses, types[:1], period.weight_of(article))


def other_passages(data: Path) -> Iterator[Passage]:
    """What the periods lack: hard cases, whole sentences, other regions and other languages."""
    for sample in sampled_headlines(data):
        yield from passages(sample)
    for lang, status, kind, text in made_up_news():
        yield Passage(f"made-up-{lang}", read_wording(text, load_pack(lang)), [status], [kind] if kind else [], 1.5)
    for lang in pack_languages():
        listed = tomllib.loads((PACKS_FOLDER / f"{lang}.toml").read_text(encoding="utf-8"))["types"]
        for kind, words in listed.items():
            for entry in entries(words):
                wording = read_wording(forms(entry.removesuffix("?"))[0].replace("*", ""), load_pack(lang))
                yield Passage("packs", wording, [], [kind], 0.3)
    english = load_pack("en")
    with (data / "wikipedia-crisis" / "gold-labels.csv").open(encoding="utf-8", newline="") as file:
        is_crisis = {row["item"]: row["label"] == "1" for row in csv.DictReader(file)}
    for article in read_articles(data / "wikipedia-crisis")[::2]:
        statuses = (*CURRENT, "total") if is_crisis[article.id] else STATUSES[2:]
        yield Passage("wikipedia-crisis", read_wording(article.text, english), statuses, [], 0.3)


def fit_wordings(passages: Sequence[Passage]) -> WordingModels:
    with_status = [(passage, passage.statuses) for passage in passages if passage.statuses]
    typed = [(passage, passage.types) for passage in passages if not {*passage.types}.isdisjoint(TYPE_NAMES)]
    return WordingModels(_fit_wording(with_status, STATUSES, 8.0), _fit_wording(typed, TYPE_NAMES, 2.0, 60))


def _fit_wording(
    examples: Sequence[tuple[Passage, Sequence[str]]], labels: Sequence[str], penalty: float, steps: int = 50
) -> WordingModel:
    wordings = [passage.wording for passage, _ in examples]
    uses = Counter(term for wording in wordings for term in wording.terms)
    terms = sorted(term for term, count in uses.items() if count >= _FEWEST_USES or term.startswith("#"))
    table = term_table(wordings, {term: column for column, term in enumerate(terms)})
    acceptable = np.array([[label in right for label in labels] for _, right in examples])
    weights = np.array([passage.weight for passage, _ in examples])
    by_term, by_meaning, biases = fit_softmax(table, meanings(wordings) * _MEANING, acceptable, weights, penalty, steps)
    return WordingModel(terms, by_term.astype(np.float16), by_meaning * _MEANING, biases)


class StatusExample(NamedTuple):
    features: dict[str, float]
    statuses: Sequence[str]
    weight: float


def fit_status(examples: Sequence[StatusExample]) -> Network:
    columns = DictVectorizer(sparse=False, dtype=np.float32)
    table = columns.fit_transform([example.features for example in examples])
    acceptable = np.array([[status in example.statuses for status in STATUSES] for example in examples])
    weights = np.array([example.weight for example in examples])
    _, by_feature, biases = fit_softmax(sparse.csr_matrix((len(table), 0)), table, acceptable, weights, 3.0, 200)
    return Network([by_feature], [biases], features=columns.feature_names_)


def type_ranking(mention: IncidentMention, impression: Impression, right: str, weight: float) -> Ranking:
    columns = type_features(mention, impression)
    options = [
        {name: float(column[at]) for name, column in columns.items() if column[at]} for at in range(len(TYPE_NAMES))
    ]
    return Ranking(options, [name == right for name in TYPE_NAMES], weight)
