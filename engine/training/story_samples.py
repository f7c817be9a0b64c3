"""The collections that the merge rule of `stories` is fitted on, and how much each counts."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from storyjudge_engine.text.windows import in_time_order
from training import story_variations as vary
from training.story_corpora import HEADLINES, Labelled, Random, Sample, link_days, read_corpus, read_periods, undated

# Each corpus's share of the fit. A real wire matters most.
GOLD_CORPORA = {
    "gun-violence": 1.0,
    "allsides-stories": 1.0,
    "vietnamese": 0.5,
    "cstnews": 0.25,
    "ecb-plus": 0.8,
    "ecob-en": 0.8,
    "wikipedia-threads": 0.6,
}
STREAMS = {
    "headlines-rss": 2.0,
    "headlines-india": 0.5,
    "italian-stream": 0.5,
    "headlines-ru": 0.4,
    "headlines-hr": 0.4,
    "headlines-fr": 0.4,
    "headlines-ar": 0.3,
    "allsides-stream": 0.6,
}
CORPORA = {HEADLINES: 2.0, **GOLD_CORPORA, **STREAMS}

_FIRST_HEADLINE_DAY = "2014-04-12"  # The two small sets from the same aggregator end before it.
_UNCHANGED_WEIGHT = 5  # Against 1 for each variation.
_VARIATIONS = 12
_MOST_VARIED = 1000  # Articles in a variation.
_MADE_UP_WEIGHT = 0.4
# The share of each story's headlines to keep (0 for a share that varies by story), and over how many days.
_HEADLINE_STRETCHES = (
    *((1, 2), (1, 1), (1, 2), (0.5, 2), (0.25, 3), (0.12, 6), (0.05, 16), (0.05, 16), (0.05, 16), (0.05, 16)),
    *((0.025, 16), (0.012, 16), (0.05, 1), (0.02, 2), (0, 6), (0, 6), (0.3, 7)),
)


def samples(data: Path, corpus: str) -> list[Sample]:
    """With weights that add up to the corpus's own. A small collection counts for less than a large one."""
    random = np.random.default_rng(list(corpus.encode()))
    if corpus == HEADLINES:
        drawn = list(_headline_samples(read_corpus(data / corpus), random))
    else:
        wholes = read_periods(data / corpus) if corpus in STREAMS else [read_corpus(data / corpus)]
        drawn = [sample for whole in wholes for sample in _variations(whole, random)]
    drawn = [(labelled, weight * min(1, len(labelled) / 500) ** 0.5) for labelled, weight in drawn]
    total = sum(weight for _, weight in drawn)
    return [Sample(corpus, _in_order(labelled), CORPORA[corpus] * weight / total) for labelled, weight in drawn]


def _variations(whole: Labelled, random: Random) -> Iterator[tuple[Labelled, float]]:
    yield whole, _UNCHANGED_WEIGHT
    for _ in range(_VARIATIONS):
        yield _varied(vary.excerpt(whole, _MOST_VARIED, random), random), 1
    for size in (200, 60, 30, 12, 8, 4, 3, 2):
        yield _disguised(vary.excerpt(whole, size, random), random), 1
    yield vary.syndicated(vary.excerpt(whole, 400, random), random), _MADE_UP_WEIGHT
    if _has_texts(whole) and whole[0][0].time is not None:
        yield vary.crowded(vary.excerpt(whole, 250, random), random), _MADE_UP_WEIGHT
        # A newswire's day.
        for days in (0, 1):
            yield vary.squeezed(whole, days, random), 1


def _headline_samples(whole: Labelled, random: Random) -> Iterator[tuple[Labelled, float]]:
    """Streams from a dozen headlines to thousands a day."""
    linked = link_days([pair for pair in whole if (pair[0].published or "") >= _FIRST_HEADLINE_DAY])
    for share, days in _HEADLINE_STRETCHES:
        yield _stretch(linked, share, days, random), 1
    for share, days in ((0.5, 1), (0.3, 1), (0.1, 2), (0.1, 3), (0.05, 8), (0, 3), (0.02, 1), (0.004, 1)):
        yield _varied(_stretch(linked, share, days, random), random), 0.7
    for share, days in ((0.5, 1), (0.2, 1), (0.1, 3), (0, 2)):
        yield vary.with_bodies(_stretch(linked, share, days, random), linked, random), _MADE_UP_WEIGHT


def _stretch(labelled: Labelled, share: float, days: int, random: Random) -> Labelled:
    dates = sorted({article.time or 0 for article, _ in labelled})
    start = random.integers(max(1, len(dates) - days + 1))
    wanted = set(dates[start : start + days])
    shares: defaultdict[int, float] = defaultdict(lambda: share or 0.015 / random.random() ** 1.2)
    return [
        (article, story) for article, story in labelled if article.time in wanted and random.random() < shares[story]
    ]


def _varied(labelled: Labelled, random: Random) -> Labelled:
    """Each trait is drawn apart from the others, so that none of them betrays the corpus."""
    draw = random.random()
    if draw < 0.2:
        labelled = vary.mostly_alone(labelled, random)
    elif draw < 0.4:
        labelled = vary.largest_stories(labelled, random.uniform(0.05, 0.3))
    elif draw < 0.8:
        labelled = vary.thinned(labelled, random.uniform(0.4, 0.9), random)
    if random.random() < 0.25:
        labelled = vary.with_look_alikes(labelled, 0.3, random)
    if _has_texts(labelled) and random.random() < 0.3:
        labelled = vary.shortened(labelled, ([0], [250], [0, 200, 9999])[random.integers(3)], random)
    draw = random.random()
    if labelled[0][0].time is None:
        labelled = vary.squeezed(labelled, random.integers(2), random) if draw < 0.3 else labelled
    elif draw < 0.25:
        labelled = undated(labelled, 1 if draw < 0.17 else 0.5, random)
    elif draw < 0.45:
        labelled = vary.dates_only(labelled)
    return _disguised(labelled, random)


def _disguised(labelled: Labelled, random: Random) -> Labelled:
    draw = random.random()
    if draw < 0.15:
        return vary.ciphered(labelled)
    if draw < 0.35:
        return vary.unspaced(labelled, random)
    return vary.bare(labelled) if draw < 0.45 else labelled


def _has_texts(labelled: Labelled) -> bool:
    return bool(np.median([len(article.text) for article, _ in labelled]) > 400)


def _in_order(labelled: Labelled) -> Labelled:
    story_of = {article.id: story for article, story in labelled}
    return [(article, story_of[article.id]) for article in in_time_order([article for article, _ in labelled])]
