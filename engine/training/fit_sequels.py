"""Fits what `boundaries` needs on a wire: which story continues which, and which changes in them are real turns.

sequel_labels.csv is model-labelled. A row has two groups of articles from one period of a corpus. For a link, they are
two detected stories. For a mark, they are the articles before and after a place in a long story. More links come from
the gold of local shootings, whose full texts are much alike.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.links import link_features
from storyjudge_engine.detectors.boundaries.marking import changes_of
from storyjudge_engine.detectors.boundaries.measuring import measure
from storyjudge_engine.detectors.boundaries.passages import Passage, passage_features
from storyjudge_engine.detectors.boundaries.sequels import possible_links
from storyjudge_engine.detectors.boundaries.steps import SUPPORT
from storyjudge_engine.detectors.boundaries.subjects import Subjects
from storyjudge_engine.learning.arrays import Bools, Floats
from storyjudge_engine.learning.linear import BIAS, LinearModel
from storyjudge_engine.progress import silent
from training.corpora import read_articles
from training.story_corpora import read_corpus

LABELS = Path(__file__).with_name("sequel_labels.csv")
SHOOTINGS = "gun-violence"
CORPORA = ("allsides-stream", "headlines-fr", "headlines-india", "headlines-it", "headlines-reuters", "headlines-rss")

Columns = Mapping[str, Floats]


class Period(NamedTuple):
    subjects: Subjects
    passages: dict[str, list[Passage]]  # For "link" and for "mark".
    labels: dict[str, list[str]]


def read_periods(data: Path) -> Iterator[Period]:
    """Each is read alone, as its labels were drawn, since a word's rarity and bursts depend on the collection."""
    rows = defaultdict(list)
    for row in csv.DictReader(LABELS.read_text("utf-8").splitlines()):
        rows[row["corpus"], row["since"], row["until"]].append(row)
    corpora = {corpus: read_articles(data / corpus) for corpus in CORPORA}
    for (corpus, since, until), labelled in rows.items():
        subjects = Subjects([one for one in corpora[corpus] if since <= (one.published or "") < until], silent)
        period = Period(subjects, defaultdict(list), defaultdict(list))
        for row in labelled:
            sides = ([subjects.row_of[key] for key in row[side].split()] for side in ("before", "after"))
            period.passages[row["what"]].append(Passage(*sides))
            period.labels[row["what"]].append(row["label"])
        yield period


def shooting_links(folder: Path) -> Period:
    """The reports of one shooting continue across their longest pause. Two shootings are unrelated, however alike."""
    articles, stories = zip(*(pair for pair in read_corpus(folder) if pair[0].time is not None), strict=True)
    subjects, rows = Subjects(articles, silent), defaultdict(list)
    for row, story in enumerate(stories):
        rows[story].append(row)
    groups = [group for group in rows.values() if len(group) >= SUPPORT]
    sequels = []
    for group in groups:
        if len(group) >= 2 * SUPPORT:
            pauses = np.diff(subjects.times[group])
            cut = max(range(SUPPORT, len(group) - SUPPORT + 1), key=lambda place: pauses[place - 1])
            sequels.append(Passage(group[:cut], group[cut:]))
    pairs = (pair for batch in possible_links(groups, subjects, silent) for pair in zip(*batch, strict=True))
    alike = [Passage(groups[earlier], groups[later]) for earlier, later in pairs]
    unrelated = Random(0).sample(alike, min(len(alike), 2 * len(sequels)))  # All would outweigh the other corpora.
    labels = ["continues"] * len(sequels) + ["unrelated"] * len(unrelated)
    return Period(subjects, {"link": sequels + unrelated}, {"link": labels})


def changes(period: Period, weights: LinearModel) -> Floats:
    """The log odds that CUTS and OVERLAP give each mark, where its passage is the whole story."""
    articles, context, found = period.subjects.articles, Context(), []
    for before, after in period.passages["mark"]:
        [storyline] = measure([[articles[row] for row in (*before, *after)]], articles, "both", context)
        found.append(changes_of(storyline, weights)[len(before)])
    return np.array(found)


def fit(parts: Sequence[Columns], answers: Bools, chosen: Bools | slice = slice(None)) -> LinearModel:
    table = np.vstack([np.column_stack(list(columns.values())) for columns in parts])
    model = LogisticRegression(C=3, max_iter=2000).fit(table[chosen], answers[chosen])
    return LinearModel.rounded([BIAS, *parts[0]], [*model.intercept_, *model.coef_[0]])


def train(data: Path, change_weights: LinearModel) -> dict[str, LinearModel]:
    periods = list(read_periods(data))
    linked = [period for period in periods if period.passages["link"]] + [shooting_links(data / SHOOTINGS)]
    links = [link_features(period.subjects, *zip(*period.passages["link"], strict=True)) for period in linked]
    link = fit(links, np.concatenate([period.labels["link"] for period in linked]) == "continues")

    periods = [period for period in periods if period.passages["mark"]]
    labels = np.concatenate([period.labels["mark"] for period in periods])
    features = [passage_features(period.subjects, period.passages["mark"], link) for period in periods]
    events = [
        one.new_event | {"change": changes(period, change_weights)}
        for one, period in zip(features, periods, strict=True)
    ]
    is_one_story = labels != "unrelated"
    return {
        "link": link,
        "same story": fit([one.same_story for one in features], is_one_story),
        "new event": fit(events, labels == "turn", is_one_story),
    }
