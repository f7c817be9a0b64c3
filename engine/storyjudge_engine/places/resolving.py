"""Decides which mentions mean places, and which places they mean."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from storyjudge_engine.learning.linear import LinearModel, log_odds
from storyjudge_engine.places.bearers import STAGE, Bearers, list_bearers
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.mentions import Mention
from storyjudge_engine.places.reading import Reading, read_stories
from storyjudge_engine.places.schema import Table
from storyjudge_engine.places.voting import Election
from storyjudge_engine.places.weights import Evidence, Weights, shares, shipped_weights, weigh, winners
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article

_ROUNDS = 3
_RULED_OUT = 40  # Log odds that no votes can make up.
_HOPELESS = -4.5  # Log odds, or a chance of about 1%.
_BATCH_CHARACTERS = 8_000_000  # Bounds the memory. Outlets vote within a batch.
_ARTICLE_OVERHEAD = 200
_SAME_SPOT_DEGREES = 0.5


class Resolved(NamedTuple):
    reading: Reading
    mention: Mention
    place: int  # A row of the gazetteer.
    confidence: float
    usual: float  # How much of its outlet's news is from that part of the world, from 0 to 1.

    @property
    def surface(self) -> str:
        article, mention = self.reading.article, self.mention
        return (article.title if mention.in_title else article.text)[mention.start : mention.end]


class Choice(NamedTuple):
    evidence: Evidence  # For each row of the bearers, as in the last round.
    chances: Table


def outlet_batches(stories: Sequence[Sequence[Article]], progress: Progress) -> Iterator[list[int]]:
    """The stories' positions, in batches that keep an outlet's stories together as far as they can."""
    progress("Sorting by outlet")
    outlets = {at: story[0].source or "" for at, story in enumerate(stories) if story}
    batch, characters = [], 0
    for position in sorted(outlets, key=outlets.__getitem__):
        batch.append(position)
        characters += sum(len(article.title) + len(article.text) + _ARTICLE_OVERHEAD for article in stories[position])
        if characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def resolve_in_batches(
    stories: Sequence[Sequence[Article]], gazetteer: Gazetteer, progress: Progress
) -> Iterator[Resolved]:
    for batch in outlet_batches(stories, progress):
        some = [stories[position] for position in batch]
        yield from paced(resolve_stories(some, gazetteer, shipped_weights(), progress), "Listing places", progress)


def resolve_stories(
    stories: Sequence[Sequence[Article]], gazetteer: Gazetteer, weights: Weights, progress: Progress
) -> list[Resolved]:
    readings = [plausible(reading, weights.mention) for reading in read_stories(stories, gazetteer, progress)]
    if not any(reading.mentions for reading in readings):
        return []
    bearers = list_bearers(readings, gazetteer, progress)
    choice = choose(bearers, Election(readings, bearers, gazetteer, progress), weights.bearer)
    return verdicts(readings, bearers, choice, gazetteer, weights.verdict, progress)


def plausible(reading: Reading, line: LinearModel) -> Reading:
    """Gives each mention its odds, and leaves out those that are surely no places."""
    for mention in reading.mentions:
        mention.odds = log_odds(line, mention.evidence)
    return reading._replace(mentions=[mention for mention in reading.mentions if mention.odds > _HOPELESS])


def choose(bearers: Bearers, election: Election, line: LinearModel) -> Choice:
    """Each round, every name votes for its bearers by the chances that the last round gave them."""
    voice = expit(np.array([max(one.odds for one in usage.mentions) for usage in bearers.usages]))[bearers.usage]
    prior = weigh(line, bearers.evidence) - _RULED_OUT * bearers.ruled_out
    chances = shares(prior / 2, bearers.usage)  # Flattened, so that small bearers get a hearing.
    for _ in range(_ROUNDS):
        support = election.evidence(chances * voice)
        chances = shares(prior + weigh(line, support), bearers.usage)
    return Choice(bearers.evidence | support, chances)


def winners_evidence(bearers: Bearers, choice: Choice, gazetteer: Gazetteer) -> tuple[Table, Evidence]:
    """Each usage's best place, and the evidence for it."""
    best = winners(choice.chances, bearers.usage)
    lat, lon = (gazetteer.places[name][bearers.place] for name in ("lat", "lon"))
    # A town and the district named after it are hardly rivals.
    same_spot = np.hypot(lat - lat[best][bearers.usage], lon - lon[best][bearers.usage]) < _SAME_SPOT_DEGREES
    evidence = {f"bearer: {name}": column[best] for name, column in choice.evidence.items()}
    evidence["bearer: chance"] = np.log(np.bincount(bearers.usage, choice.chances * same_spot))
    return bearers.place[best], evidence


def verdicts(
    readings: Sequence[Reading],
    bearers: Bearers,
    choice: Choice,
    gazetteer: Gazetteer,
    line: LinearModel,
    progress: Progress,
) -> list[Resolved]:
    places, evidence = winners_evidence(bearers, choice, gazetteer)
    usual = (evidence["bearer: outlet: country"] + evidence["bearer: outlet: in reach"]) / 2
    found, odds = [], []
    supports = weigh(line, evidence).tolist()
    for number, usage in enumerate(paced(bearers.usages, STAGE, progress)):
        for mention in usage.mentions:
            found.append((readings[usage.reading], mention, number))
            odds.append(supports[number] + log_odds(line, mention.evidence))
    chances = expit(np.array(odds)).tolist()
    return [
        Resolved(reading, mention, int(places[number]), chance, float(usual[number]))
        for (reading, mention, number), chance in zip(found, chances, strict=True)
    ]
