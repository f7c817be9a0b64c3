"""Corrects the place names of a report, where one wrong reading would move its whole incident."""

from collections.abc import Iterator, Sequence

from storyjudge_engine.detectors.events.grammar.pack import Pack
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.scenes import Toponym
from storyjudge_engine.places.schema import Level
from storyjudge_engine.places.spelling import name_key
from storyjudge_engine.records import Article

_LONGEST_ACRONYM = 4


def corrected(toponyms: Sequence[Toponym], article: Article, pack: Pack, gazetteer: Gazetteer) -> Iterator[Toponym]:
    """An address, a dateline and a name that is called a town stay as they are."""
    for toponym in toponyms:
        found = gazetteer.places[toponym.place]
        is_plain = {"has container", "dateline"} & {*toponym.marks} or "town" in (toponym.before, toponym.after)
        if is_plain or found["level"] >= Level.COUNTRY:
            yield toponym
            continue
        passage = article.title if toponym.in_title else article.text
        surface = passage[toponym.start : toponym.end]
        # The "UVA" of a shooting is no province of Sri Lanka, and a "University" no town in Florida.
        is_acronym = surface.isupper() and len(surface) <= _LONGEST_ACRONYM and not passage.isupper()
        is_acronym = is_acronym and name_key(gazetteer.place(toponym.place).names[0]).split()[0] == name_key(surface)
        if not is_acronym and "target" not in pack.words.word(pack.spelling.normal(surface))[0]:
            yield toponym._replace(place=_wider_namesake(toponym, surface, article, gazetteer))


def _wider_namesake(toponym: Toponym, surface: str, article: Article, gazetteer: Gazetteer) -> int:
    """ "Mexico" is not its capital, nor in a lone headline a town in Missouri. "Washington state" is no city."""
    found = gazetteer.places[toponym.place]
    is_town, is_division = found["level"] == Level.TOWN, "division" in (toponym.before, toponym.after)
    for row in gazetteer.referents(name_key(surface))["place"].tolist():
        level, country = gazetteer.places[["level", "country"]][row]
        is_at_home = country == found["country"]
        if is_division and is_town and level == Level.REGION and is_at_home:
            return int(row)
        if not is_division and level == Level.COUNTRY and (is_at_home or (is_town and not article.text)):
            return int(row)
    return toponym.place
