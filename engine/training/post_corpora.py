"""Labelled posts, and varied samples of them for fitting the merge rule of `posts`."""

import codecs
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from storyjudge_engine.text.dates import DAY
from training.story_corpora import Labelled, Random, Sample, read_corpus, undated

CRISES, TOPICS, DENSE, THIN = "crisislex", "trec-tweets", "aggregator-dense", "aggregator-thin"
# Their titles stand in for a stream that is all on one subject, yet holds many small events.
SHOOTINGS, POLITICS = "gun-violence", "allsides-stories"
CORPORA = {CRISES: 56, TOPICS: 30, DENSE: 10, THIN: 14, SHOOTINGS: 8, POLITICS: 5}  # Samples of each.
_CRISIS_WEIGHT = 2  # Theirs are the hard decisions, between large clusters.
_TINY_SAMPLES, _TINY_WEIGHT = 18, 0.2


def read_corpora(data: Path) -> dict[str, Labelled]:
    return {name: read_posts(data / name) for name in CORPORA}


def read_posts(folder: Path) -> Labelled:
    """Of an article with a title, only the title."""
    return [(post._replace(text="" if post.title else post.text[:280]), event) for post, event in read_corpus(folder)]


def of_events(labelled: Labelled, events: set[int]) -> Labelled:
    return [(post, event) for post, event in labelled if event in events]


def thinned(labelled: Labelled, share: float, skew: float, random: Random) -> Labelled:
    """Keep `share` of one event's posts, and of the nth event's that share ÷ n to the power of `skew`."""
    events = random.permutation(sorted({event for _, event in labelled})).tolist()
    shares = {event: share * rank**-skew for rank, event in enumerate(events, 1)}
    return [(post, event) for post, event in labelled if random.random() < shares[event]]


def overlapping(labelled: Labelled, moments: int, days: float, random: Random) -> Labelled:
    """Move every event to within half a day of one of a few moments."""
    times = defaultdict(list)
    for post, event in labelled:
        times[event].append(post.time or 0)
    starts = random.uniform(0, days, moments)
    shifts = {
        event: DAY * (random.choice(starts) + random.uniform(0, 0.5)) - float(np.quantile(own, 0.2))
        for event, own in times.items()
    }
    return [(post._replace(time=(post.time or 0) + shifts[event]), event) for post, event in labelled]


def ciphered(labelled: Labelled) -> Labelled:
    """ROT13 stands in for a language without vectors or word lists."""
    return [(post._replace(title="", text=_rot13(f"{post.title} {post.text}")), event) for post, event in labelled]


def with_strays(labelled: Labelled, headlines: Labelled, count: int, random: Random) -> Labelled:
    """Add headlines of as many different stories, each an event of its own, at the times of random posts."""
    strays = list({story: headline for headline, story in headlines}.values())
    return labelled + [
        (strays[pick]._replace(time=labelled[random.integers(len(labelled))][0].time), 10**6 + pick)
        for pick in random.permutation(len(strays))[:count].tolist()
    ]


def training_samples(corpora: dict[str, Labelled], random: Random) -> Iterator[Sample]:
    for name, labelled in corpora.items():
        for number in range(CORPORA[name] + _TINY_SAMPLES):
            tiny = number >= CORPORA[name]
            sample = _draw(name, labelled, tiny, random)
            if tiny:
                sample = thinned(sample, random.choice([8, 15, 30, 60]) / max(1, len(sample)), 0, random)
            if len(sample) < 2:
                continue
            if name in (CRISES, TOPICS) and random.random() < 0.3:
                sample = with_strays(sample, corpora[THIN], min(400, len(sample) // 3), random)
            weight = _TINY_WEIGHT if tiny else _CRISIS_WEIGHT if name == CRISES else 1
            yield Sample(name, _other_writing(sample, random), weight)


def _draw(name: str, labelled: Labelled, tiny: bool, random: Random) -> Labelled:
    if name == CRISES:
        share, skew = random.choice([0.1, 0.3, 0.6, 1]), random.choice([0, 0, 0.6, 1.2])
        return _other_times(thinned(_some_events(labelled, tiny, random), share, skew, random), random)
    if name in (SHOOTINGS, POLITICS):
        start = random.integers(len(labelled) // 2)
        stretch = labelled[start : start + random.choice([300, 1200])]
        return undated(_some_events(stretch, tiny, random), random.choice([0, 0, 1]), random)
    sample = _some_events(labelled if name == TOPICS else _one_day(labelled, random), tiny, random)
    return _made_up_times(thinned(sample, 0.4 if name == DENSE else 1, random.choice([0, 0, 0.2]), random), random)


def _some_events(labelled: Labelled, tiny: bool, random: Random) -> Labelled:
    events = sorted({event for _, event in labelled})
    count = random.integers(1, 7) if tiny else random.integers(max(2, len(events) // 5), len(events) + 1)
    return of_events(labelled, set(random.permutation(events)[:count].tolist()))


def _one_day(headlines: Labelled, random: Random) -> Labelled:
    """The aggregator's groups end at midnight, so across days they would call one event two."""
    day = headlines[random.integers(len(headlines))][0].time
    return [(headline, story) for headline, story in headlines if headline.time == day]


def _other_times(labelled: Labelled, random: Random) -> Labelled:
    draw = random.random()
    if draw < 0.3:
        return undated(labelled, 1 if draw < 0.25 else 0.5, random)
    if draw < 0.75:
        moments = int(random.integers(len({event for _, event in labelled}))) + 1
        return overlapping(labelled, moments, random.choice([1, 10, 300]), random)
    return labelled


def _made_up_times(labelled: Labelled, random: Random) -> Labelled:
    """Only the crises have times of day. Without this, the rule would learn that small events are never dated."""
    if random.random() < 0.6:
        return undated(labelled, 1, random)
    days = random.choice([2, 14, 90])
    bursts = {event: (random.uniform(0, days), np.exp(random.uniform(-2, 1.3))) for _, event in labelled}
    return [
        (post._replace(time=DAY * (bursts[event][0] + bursts[event][1] * random.lognormal())), event)
        for post, event in labelled
    ]


def _other_writing(labelled: Labelled, random: Random) -> Labelled:
    if random.random() < 0.12:
        labelled = [(post._replace(title=post.title.lower(), text=post.text.lower()), e) for post, e in labelled]
    return ciphered(labelled) if random.random() < 0.12 else labelled


def _rot13(text: str) -> str:
    """Links and mentions stay as they are, so that cleaning still finds them."""
    kept = ("http", "@", "RT")
    return " ".join(word if word.startswith(kept) else codecs.encode(word, "rot13") for word in text.split())
