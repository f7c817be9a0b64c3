"""Reads the corpora that have stories."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.arrays import Ints, membership, unit_sparse_rows
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.windows import in_time_order, publication_days
from storyjudge_engine.text.words import words
from training.corpora import read_articles, read_stories

HEADLINES = "aggregator-full"
PERIODS_FOLDER = Path(__file__).with_name("labels") / "stories"

_LINK_DAYS = 4  # Counted from a story's first day. Longer chains teach the rule to drift into topics.
_LINK_COSINE = 0.5

Random = np.random.Generator
Labelled = list[tuple[Article, int]]  # Each article with its story.


class Sample(NamedTuple):
    corpus: str
    labelled: Labelled
    weight: float


def read_corpus(folder: Path) -> Labelled:
    """A folder with articles.jsonl.gz and gold-clusters.csv, in order of time."""
    articles = in_time_order(read_articles(folder))
    return list(zip(articles, read_stories(folder, articles), strict=True))


def link_days(labelled: Labelled) -> Labelled:
    """Join one-day stories to their sequels. The links are model-labelled: mutual nearest centres a few days apart."""
    articles, stories = unzip(labelled)
    vectors = tfidf(count_terms(words(article.title) for article in articles).matrix)
    centres = unit_sparse_rows(membership(stories) @ vectors)
    days = np.full(centres.shape[0], np.nan)
    days[stories] = publication_days(articles)
    roots, continued = np.arange(len(days)), np.zeros(len(days), bool)
    for day in np.unique(days[stories]):
        today, before = (
            np.flatnonzero(days == day),
            np.flatnonzero((days < day) & (days[roots] >= day - _LINK_DAYS) & ~continued),
        )
        cosines = (centres[today] @ centres[before].T).toarray()
        for row, column in enumerate(cosines.argmax(axis=1) if len(before) else ()):
            if cosines[:, column].argmax() == row and cosines[row, column] > _LINK_COSINE:
                roots[today[row]], continued[before[column]] = roots[before[column]], True
    return list(zip(articles, roots[stories].tolist(), strict=True))


def unzip(labelled: Labelled) -> tuple[list[Article], Ints]:
    return [article for article, _ in labelled], np.array([story for _, story in labelled])


def undated(labelled: Labelled, share: float, random: Random) -> Labelled:
    return [(article._replace(time=None) if random.random() < share else article, story) for article, story in labelled]


def read_periods(folder: Path) -> list[Labelled]:
    """The stretches of a stream that a model has grouped whole. A file has a story's ids on each line."""
    stream = in_time_order(read_articles(folder))
    periods = []
    for file in sorted(PERIODS_FOLDER.glob(f"{folder.name}_*.txt")):
        _, first_day, last_day = file.stem.split("_")
        articles = [article for article in stream if first_day <= (article.published or "")[:10] <= last_day]
        lines = file.read_text(encoding="utf-8").splitlines()
        story_of = {id_: number for number, line in enumerate(lines) for id_ in line.split()}
        alone = count(len(lines))
        periods.append([(article, story_of.get(article.id, next(alone))) for article in articles])
    return periods
