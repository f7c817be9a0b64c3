"""Gathers the perpetrators, victims, targets and weapons."""

from collections import defaultdict
from collections.abc import Sequence

from storyjudge_engine.detectors.events.extraction import Mention
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.evidence import Finding, Quote, prominence
from storyjudge_engine.detectors.events.taxonomy import PEOPLE

NAMES = {
    "perpetrators": ("perpetrator",),
    "victims": ("killed", "injured", "hit", "kidnapped", "released"),
    "targets": ("target",),
    "weapons": ("weapon",),
}
_MOST = 5
_LEAST = {"perpetrators": 0.2, "victims": 0.3, "targets": 0.15, "weapons": 0.1}  # The support that an entity needs.
_SHARE = 0.25  # Of the best entity's support, or of the best spelling's, that another needs.
# One of very many reports may be of another incident, or of a claim that the rest do not repeat.
_A_REPORT, _ENOUGH = 0.08, 2.5  # The support that people need for each report, and at most.
_EARLIER = 0.5  # What is left of a mention that may be about an earlier incident.
_VAGUE = 0.45  # What is left of a perpetrator for a noun as wide as "rebels", and again for having no victim.
_LONGEST = 5  # Words. A longer phrase has often taken in its neighbours.

Entity = list[tuple[str, Mention]]  # Its mentions, each with its article's id.


def entities(reports: Sequence[Report], slot: str) -> Finding[list[list[str]]] | None:
    """The best supported first, each with one spelling."""
    groups: defaultdict[str, Entity] = defaultdict(list)
    for article, extraction in reports:
        for mention in extraction.mentions:
            if mention.role in NAMES[slot] and _names_someone(mention):
                groups[_identity(mention)].append((article.id, mention))
    found = sorted(groups.values(), key=_support, reverse=True)
    least = max(_LEAST[slot], _SHARE * _support(found[0])) if found else 0
    if slot in ("perpetrators", "victims"):
        least = max(least, min(_A_REPORT * len(reports), _ENOUGH))
    kept = [entity for entity in found if _support(entity) >= least]
    if slot == "perpetrators":
        kept = _without_responders(kept, reports)
    if not (kept := _merged(kept)[:_MOST]):
        return None
    confidence = sum(_support(entity) / (_support(entity) + 1) for entity in kept) / len(kept)
    spellings = dict.fromkeys(map(_spelling, kept))
    return Finding([[one] for one in spellings], confidence, [Quote(*one) for entity in kept for one in entity])


def _names_someone(mention: Mention) -> bool:
    """An unknown noun, or one word with a capital, is as often a storm or a town as a person."""
    if not mention.spellings or mention.number == 0 or "nounless" in mention.marks:
        return False
    if mention.role == "perpetrator" and not {"guess", "response", "self", "disputed"}.isdisjoint(mention.marks):
        return False
    if mention.role == "perpetrator" and mention.concept == "official":
        return False  # "The president killed them" is blame or a figure of speech.
    if "further" in mention.marks and mention.number is None and " " not in mention.spellings[0]:
        return False  # "Others".
    if "guess" in mention.marks:
        return (mention.number or 0) > 1
    return "named" not in mention.marks or " " in mention.spellings[0]


def _identity(mention: Mention) -> str:
    """A person's surname, or else the noun."""
    if mention.role == "perpetrator" and mention.concept in ("militant", "criminal"):
        return mention.concept  # One report calls the same band rebels, guerrillas and terrorists.
    name = mention.spellings[0].split()[-1] if "named" in mention.marks else mention.spellings[-1]
    return name.casefold().removesuffix("s") if mention.role in ("target", "weapon") else name.casefold()


def _weight(mention: Mention) -> float:
    doubt = 1 if {"dated", "past"}.isdisjoint(mention.marks) else _EARLIER
    if mention.role == "perpetrator" and mention.concept != "armed group":
        doubt *= _VAGUE ** (("alone" in mention.marks) + (mention.concept in ("person", "militant", "authority")))
    return float(doubt * mention.reliability * prominence(mention.sentence) ** 0.7)


def _support(entity: Entity) -> float:
    return sum(_weight(mention) for _, mention in entity)


def _merged(found: Sequence[Entity]) -> list[Entity]:
    """ "The teenager" and "a 16-year-old boy" are one, unless something tells them apart."""
    merged: list[Entity] = []
    for entity in found:
        if same := next((one for one in merged if _could_be_one(one, entity)), None):
            same += entity
        else:
            merged.append(list(entity))
    return merged


def _could_be_one(first: Entity, second: Entity) -> bool:
    one, other = first[0][1], second[0][1]
    if one.role in ("target", "weapon") or one.number != other.number:
        return False
    if all(any("named" in mention.marks for _, mention in entity) for entity in (first, second)):
        return False
    phrases = {(article, mention.sentence): mention.phrase for article, mention in first}
    if any(phrases.get((article, mention.sentence), mention.phrase) != mention.phrase for article, mention in second):
        return False  # One sentence has both.
    concepts = {one.concept, other.concept}
    if one.role == "perpetrator" and one.number == 1 and "criminal" in concepts:
        return not (_is_force(one) or _is_force(other))  # "A man" is "the attacker".
    is_related = PEOPLE.is_a(one.concept, other.concept) or PEOPLE.is_a(other.concept, one.concept)
    return is_related or (all(PEOPLE.is_a(name, "civilian") for name in concepts) and concepts != {"man", "woman"})


def _without_responders(perpetrators: list[Entity], reports: Sequence[Report]) -> list[Entity]:
    """Where someone else attacked, even a mere "he", the police or soldiers who fired were answering."""
    others = sum(
        _weight(mention)
        for _, extraction in reports
        for mention in extraction.mentions
        if mention.role == "perpetrator" and mention.number != 0 and not _is_force(mention)
    )
    return [one for one in perpetrators if not _is_force(one[0][1]) or others < _SHARE * _support(one)]


def _is_force(mention: Mention) -> bool:
    return mention.concept == "authority" or PEOPLE.is_a(mention.concept, "forces")


def _spelling(entity: Entity) -> str:
    """A name, or else the fullest of the usual phrases. Headlines use capitals, so lower case is preferred."""
    support: defaultdict[str, float] = defaultdict(float)
    written: dict[str, str] = {}
    mentions = [mention for _, mention in entity]
    for mention in [one for one in mentions if "named" in one.marks] or mentions:
        phrase = next((one for one in mention.spellings if len(one.split()) <= _LONGEST), mention.spellings[-1])
        support[phrase.casefold()] += _weight(mention)
        written[phrase.casefold()] = max(written.get(phrase.casefold(), ""), phrase)
    usual = [phrase for phrase in support if support[phrase] >= _SHARE * max(support.values())]
    return written[max(usual, key=lambda phrase: (len(phrase.split()), support[phrase]))]
