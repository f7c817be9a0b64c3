"""Lists each name's referents, the places that it could mean, with the evidence that needs no other name."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.lexicon import Name, size
from storyjudge_engine.places.mentions import Mention
from storyjudge_engine.places.origins import origin_evidence
from storyjudge_engine.places.scanning import ScannedArticle
from storyjudge_engine.places.schema import Form, Level, Table
from storyjudge_engine.places.weights import STYLES, Evidence
from storyjudge_engine.progress import Progress, paced

STAGE = "Choosing among places of one name"


class Usage(NamedTuple):
    """The mentions in one article that are taken to mean one place."""

    scanned: int
    name: Name
    mentions: list[Mention]


class Referents(NamedTuple):
    """A row for each referent of each usage's name."""

    usages: list[Usage]
    usage: Table
    place: Table
    evidence: Evidence
    ruled_out: Table
    styles: dict[str, Table]  # Whether its article is in each style.


def list_referents(scanned_articles: Sequence[ScannedArticle], gazetteer: Gazetteer, progress: Progress) -> Referents:
    usages = [usage for number, scanned in enumerate(scanned_articles) for usage in _usages(number, scanned)]
    counts = [len(usage.name.places) for usage in usages]
    row_usage = np.repeat(np.arange(len(usages)), counts)
    place = np.concatenate([usage.name.places for usage in usages])
    forms = np.concatenate([usage.name.forms for usage in usages])
    inside, around = np.zeros((2, len(place)), bool)
    for usage, end in zip(paced(usages, STAGE, progress), accumulate(counts), strict=True):
        own = usage.name.places
        span = slice(end - len(own), end)
        if container := next((one.container for one in usage.mentions if one.container), None):
            inside[span] = gazetteer.contains(container.places, own)
        if contained := next((one.contained for one in usage.mentions if one.contained), None):
            around[span] = (own[:, None] == gazetteer.parents(contained.places).ravel()).any(axis=1)

    def marked(holds: Callable[[Mention], bool]) -> Table:
        progress(STAGE)
        return np.array([any(map(holds, usage.mentions)) for usage in usages])[row_usage]

    def cued(*cues: str) -> Table:
        return marked(lambda one: one.before in cues or one.after in cues)

    level = gazetteer.places["level"][place]
    town, sizes = level == Level.TOWN, size(gazetteer.places["population"][place])
    scanned = np.array([usage.scanned for usage in usages])[row_usage]
    evidence = {
        **{f"is {one.name.lower()}": level == one for one in Level},
        "size of town": sizes * town,
        "size of division": sizes * ((level == Level.DISTRICT) | (level == Level.REGION)),
        "fame": np.log1p(gazetteer.places["fame"][place], dtype="f4") / 3,
        "a town with a country's name": town & marked(lambda one: bool(one.name.traits["country"])),
        "a town with a region's name": town & marked(lambda one: one.name.is_mostly_large),
        "a country with a region's name": (level == Level.COUNTRY)
        & marked(lambda one: one.name.traits["region size"] > 1),
        "bare name": forms == Form.BARE,
        "variant name": forms == Form.VARIANT,
        "inside its container": inside,
        "around what it contains": around,
        "listed with its like": marked(lambda one: one.among_large) & (level >= Level.REGION),
        "called a division": cued("division") & ~town,
        "called a town": (cued("town", "police") | marked(lambda one: one.in_dateline)) & town,
        **origin_evidence(scanned_articles, scanned, place, gazetteer),
    }
    ruled_out = marked(lambda one: one.is_address) & ~inside
    ruled_out |= marked(lambda one: one.among_large and one.name.is_mostly_large) & (level < Level.REGION) & ~inside
    styles = {style: np.array([style in one.styles for one in scanned_articles])[scanned] for style in STYLES}
    return Referents(usages, row_usage, place, evidence, ruled_out, styles)


def _usages(number: int, scanned: ScannedArticle) -> list[Usage]:
    """A name has one meaning in an article, unless it is given another container."""
    containers: dict[Name, Name] = {}
    for mention in scanned.mentions:
        if mention.container:
            containers.setdefault(mention.name, mention.container)
    found: dict[tuple[Name, Name | None], Usage] = {}
    for mention in scanned.mentions:
        meaning = (mention.name, mention.container or containers.get(mention.name))
        found.setdefault(meaning, Usage(number, mention.name, [])).mentions.append(mention)
    return list(found.values())
