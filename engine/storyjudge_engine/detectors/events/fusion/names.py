"""Gathers the perpetrators, victims, targets and weapons."""

from collections.abc import Iterable, Sequence
from math import pow

from storyjudge_engine.detectors.events.extraction import Mention
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.evidence import Finding, Quote, prominence

NAMES = {
    "perpetrators": ("perpetrator",),
    "victims": ("killed", "injured", "hit", "kidnapped", "released"),
    "targets": ("target",),
    "weapons": ("weapon",),
}
_MOST = 5
_LEAST = {"perpetrators": 0.04, "victims": 0.3, "targets": 0.15, "weapons": 0.1}  # The support that an entity needs.
# Most who act in the news harm nobody. These classes are perpetrators on less evidence than the rest.
_LIKELY_PERPETRATORS = ("militant", "criminal", "armed group", "man")
_UNLIKELY, _LIKELY = 0.3, 0.6


def entities(reports: Sequence[Report], slot: str) -> Finding[list[list[str]]] | None:
    """The best supported first. Phrases with the same noun are one entity, unless they have different names."""
    groups: dict[str, list[tuple[str, Mention]]] = {}
    for article, extraction in reports:
        for mention in extraction.mentions:
            if mention.role in NAMES[slot] and _names_someone(mention):
                groups.setdefault(_identity(mention), []).append((article.id, mention))
    support = {key: sum(_support(mention) for _, mention in group) for key, group in groups.items()}
    least = max(_LEAST[slot], 0.1 * max(support.values(), default=0))
    kept = sorted((key for key in groups if support[key] >= least), key=lambda key: -support[key])[:_MOST]
    if not kept:
        return None
    value = [_distinct(name for _, mention in groups[key] for name in mention.spellings) for key in kept]
    confidence = sum(support[key] / (support[key] + 1) for key in kept) / len(kept)
    return Finding(value, confidence, [Quote(*one) for key in kept for one in groups[key]])


def _names_someone(mention: Mention) -> bool:
    """An unknown noun, or one word with a capital, is as often a storm or a town as a person."""
    if not mention.spellings or mention.number == 0:
        return False
    if mention.role == "perpetrator" and mention.reliability < _LIKELY and mention.number == 1:
        return False  # As in "a terrorist attack".
    if "guess" in mention.marks:
        return mention.role != "perpetrator" and (mention.number or 0) > 1
    if mention.role == "perpetrator" and mention.concept in ("official", "worker") and mention.reliability <= 1:
        return False
    return "named" not in mention.marks or " " in mention.spellings[0]


def _identity(mention: Mention) -> str:
    """A person's surname, or else the noun."""
    if mention.role == "perpetrator" and mention.concept == "militant":
        return mention.concept  # One report calls the same band rebels, guerrillas and terrorists.
    name = mention.spellings[0].split()[-1] if "named" in mention.marks else mention.spellings[-1]
    return name.casefold()


def _support(mention: Mention) -> float:
    is_unlikely = mention.role == "perpetrator" and mention.concept not in _LIKELY_PERPETRATORS
    return mention.reliability * pow(prominence(mention.sentence), 0.7) * (_UNLIKELY if is_unlikely else 1)


def _distinct(spellings: Iterable[str]) -> list[str]:
    """Without those that differ only in case. The lower-case one is kept, since headlines use capitals."""
    distinct: dict[str, str] = {}
    for spelling in spellings:
        distinct[spelling.casefold()] = max(distinct.get(spelling.casefold(), ""), spelling)
    return list(distinct.values())[:12]
