"""Labelled corpora for fitting the story detector, and varied samples of them."""

import codecs
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.arrays import Ints, membership, unit_sparse_rows
from storyjudge_engine.records import Article
from storyjudge_engine.text.dates import DAY
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.tokens import sentence_spans
from storyjudge_engine.text.windows import in_time_order, publication_days
from storyjudge_engine.text.words import words
from training.corpora import read_articles, read_stories

HEADLINES = "aggregator-full"
# With their weights. The smallest counts for more an article, as it alone is not in English.
FULL_TEXTS = {"gun-violence": 1.0, "allsides-stories": 1.0, "vietnamese": 1.3}
CORPORA = (HEADLINES, *FULL_TEXTS)

_LINK_DAYS = 4  # Counted from a story's first day. Longer chains teach the rule to drift into topics.
_LINK_COSINE = 0.5
_MADE_UP_WEIGHT = 0.2
# The share of each story's headlines to keep (0 for a share that varies by story), and over how many days.
_HEADLINE_SAMPLES = (
    *((1, 2), (1, 1), (1, 2), (1, 1), (0.5, 3), (0.5, 2), (0.25, 4), (0.25, 4), (0.12, 8), (0.12, 8)),
    *[(0.05, 16)] * 8,
    *((0.025, 16), (0.025, 16), (0.012, 16), (0.05, 1), (0.05, 1), (0.02, 2), (0.003, 1), (0.003, 1)),
    *[(0, 6)] * 5,
    *((0.6, 7), (0.3, 12), (0.15, 16)),
)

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


def headline_samples(labelled: Labelled, random: Random) -> Iterator[Sample]:
    """Streams from a dozen headlines to thousands a day."""
    for number, (share, days) in enumerate(_HEADLINE_SAMPLES):
        sample = _stretch(labelled, share, days, random)
        if number % 5 == 3:
            sample = _ciphered(sample)
        if number % 7 == 6:
            sample = _bare(sample)
        if number % 9 == 5:
            sample = undated(sample, 1 if number < 20 else 0.5, random)
        yield Sample(HEADLINES, sample, 1)
    for share, days in ((0.5, 1), (0.3, 2), (0.1, 3), (0, 3)):
        yield Sample(
            HEADLINES, _with_bodies(_stretch(labelled, share, days, random), labelled, random), _MADE_UP_WEIGHT
        )


def full_text_samples(name: str, labelled: Labelled, random: Random) -> Iterator[Sample]:
    """The corpus as it is, thinner, shorter, smaller, without dates or capitals, and as if in an unknown language."""

    def some(share: float) -> Labelled:
        return [pair for pair in labelled if random.random() < share]

    def run(size: int) -> Labelled:
        start = random.integers(max(1, len(labelled) - size))
        return labelled[start : start + size]

    def cut(lengths: Sequence[int]) -> Labelled:
        return [(article._replace(text=article.text[: random.choice(lengths)]), story) for article, story in labelled]

    for sample, weight in (
        *((labelled, 3), (some(0.8), 2), (some(0.8), 2), (some(0.5), 1)),
        *((_ciphered(some(0.8)), 1), (_bare(some(0.7)), 0.5)),
        *((undated(some(0.7), 1, random), 1), (undated(some(0.6), 0.5, random), 0.5)),
        *((cut([0]), 0.7), (cut([250]), 0.7), (cut([0, 200, 9999]), 0.7)),
        *((run(size), 0.7) for size in (150, 150, 40, 40)),
        *((run(size), 0.3) for size in (16, 12, 12, 8, 6, 6, 4, 4, 3, 3, 2, 2)),
        *((_crowded(run(250), short, random), _MADE_UP_WEIGHT) for short in (False, False, True, True)),
    ):
        yield Sample(name, sample, weight * FULL_TEXTS[name])


def busy_samples(name: str, labelled: Labelled, random: Random) -> Iterator[Sample]:
    """The corpus squeezed into one date, one day or a few, as a newswire would bring it."""
    for days in (0, 1, 5):
        some = [pair for pair in labelled if random.random() < 0.6]
        start = random.integers(max(1, len(labelled) - 900))
        cut = [(article._replace(text=article.text[: random.choice([0, 250, 9999])]), s) for article, s in labelled]
        for sample, weight in (
            *((labelled, 3), (some, 1), (_ciphered(some), 0.5), (cut, 0.7)),
            (_crowded(labelled[start : start + 900], False, random), 0.5),
        ):
            yield Sample(name, busy(sample, days, random), weight * FULL_TEXTS[name])
    yield Sample(name, undated(busy(labelled, 1, random), 0.4, random), 1)


def big_story_samples(headlines: Labelled, random: Random) -> Iterator[Sample]:
    """A busy day also has stories of hundreds of full texts, which no labelled corpus has."""
    for share, days in ((0.7, 1), (0.5, 1), (0.2, 1), (0.3, 3), (0, 2), (0, 1)):
        sample = _with_bodies(_stretch(headlines, share, days, random), headlines, random)
        yield Sample(HEADLINES, busy(sample, 1, random) if days == 1 and share < 0.6 else sample, 1.5)


def busy(labelled: Labelled, days: int, random: Random) -> Labelled:
    """The stories all begin within so many days. At 1 all their articles come on one day, and at 0 at one moment."""
    firsts = {story: article.time or 0 for article, story in reversed(labelled)}
    starts = {story: random.random() * days * DAY for story in firsts}

    def moved(article: Article, story: int) -> Article:
        later = (article.time or 0) - firsts[story]
        return article._replace(time=starts[story] + later if days > 1 else random.random() * days * DAY)

    pairs = [(moved(article, story), story) for article, story in labelled]
    return sorted(pairs, key=lambda pair: (pair[0].time, pair[0].id))


def _stretch(labelled: Labelled, share: float, days: int, random: Random) -> Labelled:
    dates = sorted({article.time or 0 for article, _ in labelled})
    start = random.integers(max(1, len(dates) - days + 1))
    wanted = set(dates[start : start + days])
    # Real streams have a few big stories among many lone articles, which the aggregator left out.
    shares: defaultdict[int, float] = defaultdict(lambda: share or 0.015 / random.random() ** 1.2)
    return [
        (article, story) for article, story in labelled if article.time in wanted and random.random() < shares[story]
    ]


def _ciphered(labelled: Labelled) -> Labelled:
    """ROT13 keeps the words apart but takes away their meanings."""

    def cipher(text: str | None) -> str:
        return codecs.encode(text or "", "rot13")

    return [(a._replace(title=cipher(a.title), text=cipher(a.text), url=cipher(a.url)), story) for a, story in labelled]


def _bare(labelled: Labelled) -> Labelled:
    return [(a._replace(title=a.title.lower(), text=a.text.lower(), source=None, url=None), s) for a, s in labelled]


def undated(labelled: Labelled, share: float, random: Random) -> Labelled:
    return [(article._replace(time=None) if random.random() < share else article, story) for article, story in labelled]


def _by_story(labelled: Labelled) -> dict[int, list[Article]]:
    stories = defaultdict(list)
    for article, story in labelled:
        stories[story].append(article)
    return stories


# No corpus has both full texts and big stories. Without the next two, the rule learns that they never go together.


def _with_bodies(sample: Labelled, corpus: Labelled, random: Random) -> Labelled:
    """Give each headline a text made of a few others from its story and many from anywhere."""
    stories = _by_story(corpus)

    def body(story: int) -> str:
        length = random.integers(5, 30)
        own = [
            stories[story][row]
            for row in random.integers(len(stories[story]), size=random.integers(2, 2 + length // 3))
        ]
        lines = own + [corpus[row][0] for row in random.integers(len(corpus), size=length - len(own))]
        return ". ".join(lines[row].title for row in random.permutation(len(lines)))

    return [(article._replace(text=body(story)), story) for article, story in sample]


def _crowded(sample: Labelled, short: bool, random: Random) -> Labelled:
    """Swell each story with articles, or only headlines, made of its own sentences."""
    made = []
    for story, articles in _by_story(sample).items():
        spans = ((article.text, *span) for article in articles for span in sentence_spans(article.text))
        sentences = [text[start:end].strip() for text, start, end in spans if end - start > 30]
        extra = []
        for number in range(int(min(len(sentences) / 1.5, 3 * (len(articles) - 1) / random.random() ** 0.8, 80))):
            model = articles[random.integers(len(articles))]
            lead, *rest = (
                sentences[row] for row in random.permutation(len(sentences))[: 3 + min(10, len(sentences) // 8)]
            )
            borrowed = [word for word in model.title.split() if short and random.random() < 0.4]
            title = " ".join([*borrowed, *lead.split()][:12])
            extra.append(
                model._replace(id=f"{model.id}-{number}", title=title, text=" ".join(rest), source=None, url=None)
            )
        made += [(article._replace(text="") if short else article, story) for article in articles + extra]
    return made
