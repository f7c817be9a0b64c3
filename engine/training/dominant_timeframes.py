"""Builds timeframes with one dominant story from corpora that are labelled by story."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.arrays import Bools, Ints
from storyjudge_engine.records import Article
from training.story_corpora import HEADLINES, Labelled, read_corpus

SHARES = (0.03, 0.06, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 1.0)
# The fewest articles that a dominant story has in each corpus.
CORPORA = {HEADLINES: 60, "crisislex": 60, "gun-violence": 6, "vietnamese": 4, "trec-tweets": 20}

_FIRST_TEST_DAY = "2014-04-08"
_SINGLE_TIMEFRAME_DAY = "2014-03-20"  # That of aggregator-timeframe, which is kept for testing.
_LARGEST_STORY = 300
_LEAD = 2  # The dominant story is at least this many times the next.


class Timeframe(NamedTuple):
    articles: list[Article]
    stories: Ints  # Of each article.
    dominant: int
    share: float
    has_rival: bool

    @property
    def belongs(self) -> Bools:
        return np.asarray(self.stories == self.dominant)


def halves(data: Path, corpus: str) -> tuple[Labelled, Labelled]:
    """A half to fit on and a half to test on, with no story in common. The headlines are split by date."""
    labelled = read_corpus(data / corpus)
    if corpus != HEADLINES:
        return [pair for pair in labelled if pair[1] % 2], [pair for pair in labelled if not pair[1] % 2]
    early = [pair for pair in labelled if _SINGLE_TIMEFRAME_DAY != (pair[0].published or "") < _FIRST_TEST_DAY]
    return early, [pair for pair in labelled if (pair[0].published or "") >= _FIRST_TEST_DAY]


def timeframes(labelled: Labelled, corpus: str, count: int, seed: int = 0) -> Iterator[Timeframe]:
    """Each has one story, among articles drawn at random from the others: for headlines, those of the same day.

    In every second one, the largest other story is drawn first, as a rival of up to half the size.
    """
    random = np.random.default_rng(seed)
    stories = np.array([story for _, story in labelled])
    days = np.array([article.published if corpus == HEADLINES else "" for article, _ in labelled])
    large = np.flatnonzero(np.bincount(stories) >= CORPORA[corpus])
    for number in range(count):
        story, share = random.choice(large), SHARES[number % len(SHARES)]
        inside = random.permutation(np.flatnonzero(stories == story))[:_LARGEST_STORY]
        others = random.permutation(np.flatnonzero((days == days[inside[0]]) & (stories != story)))
        inside = inside[: max(CORPORA[corpus], int(len(others) * share / max(1 - share, 0.01) / 2))]
        if has_rival := bool(number % 2):
            rival = np.bincount(stories[others]).argmax()
            others = others[np.argsort(stories[others] != rival, kind="stable")]
        taken: defaultdict[int, int] = defaultdict(int)
        outside: list[int] = []
        for row in others.tolist():
            taken[stories[row]] += 1
            if taken[stories[row]] * _LEAD <= len(inside) and len(outside) < len(inside) * (1 - share) / share:
                outside.append(row)
        rows = random.permutation([*inside, *outside])
        yield Timeframe([labelled[row][0] for row in rows], stories[rows], story, share, has_rival)
