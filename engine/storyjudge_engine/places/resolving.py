"""Decides which mentions mean places, and which places they mean."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.mentions import Mention
from storyjudge_engine.places.referents import STAGE, Referents, list_referents
from storyjudge_engine.places.scanning import ScannedArticle, scan_stories
from storyjudge_engine.places.schema import Form, Table
from storyjudge_engine.places.voting import Voting
from storyjudge_engine.places.weights import (
    Evidence,
    Weights,
    group_argmax,
    group_softmax,
    in_styles,
    shipped_weights,
    styled_sum,
)
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article

_ROUNDS = 3
_RULED_OUT = 40  # Log odds that no votes can make up.
_HOPELESS = -4.5  # Log odds, or a chance of about 1%.
_BATCH_CHARACTERS = 8_000_000  # Bounds the memory. Outlets vote within a batch.
_ARTICLE_OVERHEAD = 200
_SAME_SPOT_DEGREES = 0.5


class Resolved(NamedTuple):
    scanned: ScannedArticle
    mention: Mention
    place: int  # A row of the gazetteer.
    confidence: float
    usual: float  # How much of its outlet's news is from that part of the world, from 0 to 1.

    @property
    def surface(self) -> str:
        article, mention = self.scanned.article, self.mention
        return (article.title if mention.in_title else article.text)[mention.start : mention.end]


class Choice(NamedTuple):
    evidence: Evidence  # For each row of the referents, as in the last round.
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
    scanned_articles = plausible(scan_stories(stories, gazetteer, progress), weights.mention)
    if not any(scanned.mentions for scanned in scanned_articles):
        return []
    referents = list_referents(scanned_articles, gazetteer, progress)
    choice = choose(referents, Voting(scanned_articles, referents, gazetteer, progress), weights.referent)
    resolved = verdicts(scanned_articles, referents, choice, gazetteer, weights.verdict, progress)
    return [_country_before_its_parts(found, gazetteer) for found in resolved]


def plausible(scanned_articles: Iterable[ScannedArticle], model: LinearModel) -> list[ScannedArticle]:
    """Gives each mention its odds, and leaves out those that are surely no places."""
    model_in, kept = cache(partial(in_styles, model)), []
    for scanned in scanned_articles:
        for mention in scanned.mentions:
            mention.odds = model_in(scanned.styles).log_odds(mention.evidence)
        kept.append(scanned._replace(mentions=[mention for mention in scanned.mentions if mention.odds > _HOPELESS]))
    return kept


def choose(referents: Referents, voting: Voting, model: LinearModel) -> Choice:
    """Each round, every name votes for its referents by the chances that the last round gave them."""
    voice = expit(np.array([max(one.odds for one in usage.mentions) for usage in referents.usages]))[referents.usage]
    prior = styled_sum(model, referents.evidence, referents.styles) - _RULED_OUT * referents.ruled_out
    chances = group_softmax(prior / 2, referents.usage)  # Flattened, so that small referents get a hearing.
    for _ in range(_ROUNDS):
        support = voting.evidence(chances * voice)
        chances = group_softmax(prior + styled_sum(model, support, referents.styles), referents.usage)
    return Choice(referents.evidence | support, chances)


def winners_evidence(referents: Referents, choice: Choice, gazetteer: Gazetteer) -> tuple[Table, Evidence]:
    """Each usage's best place, and the evidence for it."""
    best = group_argmax(choice.chances, referents.usage)
    lat, lon = (gazetteer.places[name][referents.place] for name in ("lat", "lon"))
    # A town and the district named after it are hardly rivals.
    best_rival = best[referents.usage]
    same_spot = np.hypot(lat - lat[best_rival], lon - lon[best_rival]) < _SAME_SPOT_DEGREES
    evidence = {f"referent: {name}": column[best] for name, column in choice.evidence.items()}
    evidence["referent: chance"] = np.log(np.bincount(referents.usage, choice.chances * same_spot))
    return referents.place[best], evidence


def verdicts(
    scanned_articles: Sequence[ScannedArticle],
    referents: Referents,
    choice: Choice,
    gazetteer: Gazetteer,
    model: LinearModel,
    progress: Progress,
) -> list[Resolved]:
    places, evidence = winners_evidence(referents, choice, gazetteer)
    usual = (evidence["referent: outlet: country"] + evidence["referent: outlet: in reach"]) / 2
    found, odds = [], []
    first_rows = np.searchsorted(referents.usage, np.arange(len(places)))
    supports = styled_sum(
        model, evidence, {style: rows[first_rows] for style, rows in referents.styles.items()}
    ).tolist()
    model_in = cache(partial(in_styles, model))
    for number, usage in enumerate(paced(referents.usages, STAGE, progress)):
        scanned = scanned_articles[usage.scanned]
        for mention in usage.mentions:
            found.append((scanned, mention, number))
            odds.append(supports[number] + model_in(scanned.styles).log_odds(mention.evidence))
    chances = expit(np.array(odds)).tolist()
    return [
        Resolved(scanned, mention, int(places[number]), chance, float(usual[number]))
        for (scanned, mention, number), chance in zip(found, chances, strict=True)
    ]


def _country_before_its_parts(found: Resolved, gazetteer: Gazetteer) -> Resolved:
    """A plain "Mexico" is the country and not its capital, except in a language that calls the country otherwise."""
    mention, lang = found.mention, found.scanned.lang
    is_called_a_part = mention.in_dateline or {"division", "town"} & {mention.before, mention.after}
    if not mention.name.traits["country"] or mention.container or is_called_a_part:
        return found
    country = int(gazetteer.places["country"][found.place])
    tag = b"" if lang == "en" else lang.encode()  # The main names have no tag, and are English.
    is_its_name = (country, Form.NAME, tag) in gazetteer.referents(mention.name.key).tolist()
    return found._replace(place=country) if is_its_name else found
