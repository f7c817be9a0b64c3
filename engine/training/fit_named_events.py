"""Fits the weights by which `named-events` tells events from other names."""

import csv
from collections import defaultdict
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from storyjudge_engine.detectors.named_events.detector import survey
from storyjudge_engine.detectors.named_events.evidence import Evidence
from storyjudge_engine.detectors.named_events.names import spellings
from storyjudge_engine.learning.linear import BIAS, LinearModel
from storyjudge_engine.progress import silent
from training.corpora import read_articles

LABELS = Path(__file__).with_name("named_event_labels.csv")  # Model-labelled. Those for "measuring" are not used here.
CORPORA = ("aggregator-full", "headlines-india", "headlines-rss")

Example = tuple[dict[str, float], bool]


def examples(folder: Path, labels: dict[str, bool]) -> list[Example]:
    corpus, calendar, names = survey(read_articles(folder), as_thesis=False, fewest=2, progress=silent)
    evidence = Evidence(names, corpus, calendar)
    spelt = ((name, spellings(name, corpus)[0]) for name in names)
    return [(evidence.features(name), labels[text]) for name, text in spelt if text in labels]


def fit(labelled: list[Example]) -> LinearModel:
    columns = DictVectorizer(sparse=False)
    table = columns.fit_transform([{BIAS: 1, **features} for features, _ in labelled])
    model = LogisticRegression(C=1.5, fit_intercept=False, max_iter=2000).fit(table, [label for _, label in labelled])
    return LinearModel.rounded(columns.feature_names_, model.coef_[0])


def train(data: Path) -> LinearModel:
    labels: dict[str, dict[str, bool]] = defaultdict(dict)
    for row in csv.DictReader(LABELS.read_text("utf-8").splitlines()):
        if row["use"] == "fitting":
            labels[row["corpus"]][row["name"]] = row["event"] == "1"
    labelled = [example for name in CORPORA for example in examples(data / name, labels[name])]
    return fit(labelled)
