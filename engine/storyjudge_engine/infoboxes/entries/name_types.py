"""Decides whether a name is a person's, a place's, an organisation's or something else's."""

from collections.abc import Sequence

from storyjudge_engine.infoboxes.entries.entry import EntryType, Mention
from storyjudge_engine.infoboxes.keyphrases.phrases import Use, plain
from storyjudge_engine.infoboxes.reading.vocabulary import vocabulary

_OF_KIND: dict[str, EntryType] = {"p": "person", "l": "place", "o": "organisation", "n": "concept"}
_ENOUGH = 60  # Mentions. More would not change the vote.


def type_of(mentions: Sequence[Mention]) -> EntryType:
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
    return max(votes, key=votes.__getitem__)


def _cues(use: Use) -> dict[EntryType, float]:
    lists, words = vocabulary(), use.passage.words
    name = [plain(word) for word in use.words]
    before = plain(words[use.first - 1]) if use.first else ""
    after = [*words[use.stop : use.stop + 3], "", "", ""]
    if before in lists.titles or before in lists.courtesies:
        return {"person": 2}
    if after[0] == "," and (after[1] == "who" or (after[1].isdigit() and len(after[1]) < 3 and after[2] in ",.")):
        return {"person": 1.5}
    head = next((name[at - 1] for at in range(1, len(name)) if name[at] in ("of", "for", "on")), name[-1])
    if head in lists.organisation_heads:
        return {"organisation": 1.5}
    if head in lists.place_heads or (len(name) > 1 and name[0] in lists.place_openers):
        return {"place": 1.5}
    if head in lists.concept_heads or name[0] in lists.concept_openers:
        return {"concept": 1.5}
    if before in lists.locatives and use.passage.tags[use.stop : use.stop + 1] not in ("S", "N"):
        return {"place": 1.2}
    if before == "the" and use.passage.tags[use.stop : use.stop + 1] not in ("N", "J"):
        return {"person": -1}
    return {}
