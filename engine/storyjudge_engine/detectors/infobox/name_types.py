"""Decides whether a name is a person's, a place's, an organisation's or something else's."""

from collections.abc import Sequence

from storyjudge_engine.detectors.infobox.entry import Entry, EntryType, Mention
from storyjudge_engine.detectors.keyphrases.tagging.frequencies import frequencies
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Use, plain, singular
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary
from storyjudge_engine.places.gazetteer import open_gazetteer
from storyjudge_engine.places.schema import Form, Level
from storyjudge_engine.places.spelling import name_key
from storyjudge_engine.progress import Progress

_OF_KIND: dict[str, EntryType] = {"p": "person", "l": "place", "o": "organisation", "n": "concept"}
_ENOUGH = 60  # Mentions. More would not change the vote.
_STRONG_CUE = 1.5
_SETTLED = 8
_LONGEST_INITIALS = 5
_NOTABLE_POPULATION = 10_000


def is_storm(name: Sequence[str]) -> bool:
    """As Cyclone Freddy and Tropical Storm Harvey are, whose last word would be a person's. Words are in lower case."""
    return len(name) > 1 and name[-2] in vocabulary().concept_openers and name[-1] not in vocabulary().heads


def type_of(mentions: Sequence[Mention]) -> EntryType:
    votes = _votes(mentions)
    return max(votes, key=votes.__getitem__)


def checked_type(entry: Entry, progress: Progress) -> EntryType:
    """With a second opinion from the gazetteer: on initials, on countries, and where mentions are too few."""
    words = [plain(word) for word in entry.phrase.split()]
    if not entry.is_name or is_storm(words):
        return entry.type
    gazetteer = open_gazetteer(progress)
    referents = gazetteer.referents(name_key(entry.phrase))
    # There is a town called Un, but no place goes by the initials UN.
    shortens_a_place = (referents["form"] >= Form.INITIALS).any() and words[0] not in vocabulary().known_organisations
    if _are_initials(entry) and not shortens_a_place:
        return "organisation" if entry.type == "place" else entry.type
    levels = gazetteer.places["level"][referents["place"]]
    if ((levels == Level.COUNTRY) & (referents["form"] == Form.NAME)).any() and not entry.aliases:
        return "place"  # With an alias, it may be someone's surname.
    if len(entry.mentions) >= _SETTLED:
        return entry.type
    votes = _votes(entry.mentions)
    notable = gazetteer.places["population"][referents["place"]] >= _NOTABLE_POPULATION
    if (notable & (referents["form"] != Form.DEMONYM) & (referents["form"] != Form.VARIANT)).any():
        votes["place"] += 1.1 * len(entry.mentions)
    elif not len(referents) and all(_cues(one.use).get("place", 0) < _STRONG_CUE for one in entry.mentions):
        votes["place"] -= 1.2 * len(entry.mentions)
        if entry.type == "place":
            votes["organisation"] += 0.3 * len(entry.mentions)
    # Outside headlines people are introduced by two names, of which the last is seldom a common word.
    in_text = any(use.passage.field == "text" for _, use in entry.mentions)
    if (len(words) == 1 and in_text) or singular(words[-1]) in frequencies().common:
        votes["person"] -= 0.8 * len(entry.mentions)
        if entry.type == "person":
            votes["organisation"] += 0.3 * len(entry.mentions)
    return max(votes, key=votes.__getitem__)


def _are_initials(entry: Entry) -> bool:
    """Capitals in a dateline, or in a text that has no others, do not make initials."""
    is_short = entry.phrase.isupper() and " " not in entry.phrase and len(plain(entry.phrase)) <= _LONGEST_INITIALS
    return is_short and any(use.first and not use.passage.text.isupper() for _, use in entry.mentions)


def _votes(mentions: Sequence[Mention]) -> dict[EntryType, float]:
    """Every mention votes, by the tagger's guess and by the words around it."""
    votes: dict[EntryType, float] = {"concept": 0.1, "person": 0, "place": 0, "organisation": 0}
    for mention in mentions[:: len(mentions) // _ENOUGH + 1]:
        use = mention.use
        weight = 0.5 if use.passage.field == "title" else 1
        for kind in use.passage.kinds[use.first : use.stop]:
            if kind in _OF_KIND:
                votes[_OF_KIND[kind]] += weight / (use.stop - use.first)
        for type_, strength in _cues(use).items():
            votes[type_] += weight * strength
    return votes


def _cues(use: Use) -> dict[EntryType, float]:
    lists, words = vocabulary(), use.passage.words
    name = [plain(word) for word in use.words]
    before = plain(words[use.first - 1]) if use.first else ""
    after = [*words[use.stop : use.stop + 3], "", "", ""]
    if name[-1] in lists.known_organisations or name[-1] in lists.known_concepts:
        return {"organisation" if name[-1] in lists.known_organisations else "concept": 3}
    if is_storm([before, *name]) and use.passage.tags[use.first - 1] != "V":  # Rioters storm places.
        return {"concept": 3}
    if (before in lists.titles or before in lists.courtesies) and name[-1] not in lists.heads:
        return {"person": 2.5}
    if after[0] == "," and (after[1] == "who" or (after[1].isdigit() and len(after[1]) < 3 and after[2] in ",.")):
        return {"person": 1.5}
    head = next((name[at - 1] for at in range(1, len(name)) if name[at] in lists.name_links), name[-1])
    if head in lists.organisation_heads:
        return {"organisation": 1.5}
    if before in lists.organisation_nouns or (before in lists.organisation_heads and words[use.first - 1].islower()):
        return {"organisation": 1.5}
    if before in lists.person_nouns and len(name) > 1:
        return {"person": 1.5}
    if head in lists.place_heads or after[0] in lists.place_heads or (name[0] in lists.place_openers and name[1:]):
        return {"place": _STRONG_CUE}
    if head in lists.concept_heads or name[0] in lists.concept_openers:
        return {"concept": 1.5}
    if before in lists.locatives and use.passage.tags[use.stop : use.stop + 1] not in ("S", "N"):
        return {"place": 1.2}
    if (before == "said" and after[0] in ",.") or (len(name) > 1 and after[0] in ("said", "says")):
        return {"person": 0.6}
    if before == "the" and use.passage.tags[use.stop : use.stop + 1] not in ("N", "J"):
        return {"person": -1.5}
    return {}
