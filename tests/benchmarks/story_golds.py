"""The sets on which stories are measured, each with its gold."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.arrays import dense_labels, tally
from storyjudge_engine.text.windows import in_time_order
from training.corpora import read_articles, read_lines
from training.story_corpora import HEADLINES, read_corpus, read_periods, unzip
from training.story_samples import GOLD_CORPORA, STREAMS


class Stories:
    """A gold that puts every article in a story. One that is `daily` says nothing of pairs from different days."""

    def __init__(self, articles, stories, daily=False):
        self.days = dense_labels(np.array([article.published if daily else "" for article in articles]))
        self.stories = np.array(stories)

    def same(self, one, other):
        return bool(self.stories[one] == self.stories[other]) if self.days[one] == self.days[other] else None

    def score(self, labels):
        """B-cubed F1."""
        gold, found = (dense_labels(side * (self.days.max() + 1) + self.days) for side in (self.stories, labels))
        cells = tally(gold, found, (gold.max() + 1, found.max() + 1))
        precision, recall = ((cells.power(2).sum(axis) / cells.sum(axis)).sum() / len(gold) for axis in (0, 1))
        return 2 * precision * recall / (precision + recall)


class Incidents:
    """A gold of only the incidents on a wire. It says nothing of two articles that report none."""

    def __init__(self, articles, incidents):
        rows = {article.id: row for row, article in enumerate(articles)}
        self.incidents = [{rows[id_] for id_ in incident["article_ids"]} for incident in incidents]
        self.scored = [
            ids for ids, incident in zip(self.incidents, incidents, strict=True) if not incident.get("optional")
        ]

    def same(self, one, other):
        shared = max(len(incident & {one, other}) for incident in self.incidents)
        return shared == 2 if shared else None

    def score(self, labels):
        """Each incident's F1 with its best story, averaged."""
        sizes = np.bincount(labels)
        parts = [(Counter(labels[list(incident)]), len(incident)) for incident in self.scored]
        return np.mean([max(2 * n / (sizes[story] + size) for story, n in found.items()) for found, size in parts])


class StorySet(NamedTuple):
    name: str
    corpus: str  # The one in the fit that has the same source.
    articles: list  # In order of time.
    gold: Stories | Incidents


def story_set(name, corpus, labelled):
    articles, stories = unzip(labelled)
    return StorySet(name, corpus, articles, Stories(articles, stories, daily=corpus == HEADLINES))


def public_sets(data):
    for name in ("aggregator-dense", "aggregator-thin", *GOLD_CORPORA, "wikipedia-itn"):
        yield story_set(name, HEADLINES if name.startswith("aggregator") else name, read_corpus(data / name))


def model_labelled_sets(data):
    articles = in_time_order(read_articles(data / "incidents-wire"))
    incidents = read_lines(data / "incidents-wire/gold-incidents.jsonl")
    yield StorySet("incidents-wire", "headlines-rss", articles, Incidents(articles, incidents))
    for corpus in STREAMS:
        for period in read_periods(data / corpus):
            yield story_set(f"{corpus}, {period[0][0].published[:7]}", corpus, period)
