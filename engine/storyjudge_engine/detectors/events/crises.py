"""How plainly a title and lead tell of a crisis or an arrest, by the pack's patterns alone."""

from collections.abc import Sequence
from math import ceil, sqrt

from storyjudge_engine.detectors.events.extraction import LEAD, TITLE, Mention, Signal, lead_length
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.conflicts import settle_roles
from storyjudge_engine.detectors.events.fusion.evidence import prominence
from storyjudge_engine.detectors.events.fusion.figures import weight
from storyjudge_engine.detectors.events.taxonomy import PEOPLE

_LEAST = 0.15  # The strength that makes an event, where it need not be current.
_ROLES = {"killed": 1.0, "injured": 0.9, "hit": 0.9, "kidnapped": 1.0, "displaced": 0.9, "arrested": 0.5}
_ACT, _TYPE_IN_TITLE, _TYPE_IN_TEXT = 0.3, 0.45, 0.12
_COMMENT = 0.3  # What is left where the title is about opinion, policy or a trial.
_COMBATANTS = ("militant", "armed group", "forces", "criminal")


def is_crisis(lead: Report, by_wording: float) -> bool:
    """Whether it tells of an incident or an arrest of any time. `by_wording` is the chance that its words give that."""
    (lead,) = settle_roles([lead])
    has_victims = any(one.number and _ROLES.get(one.role, 0) > 0.5 for one in lead.extraction.mentions)
    return crisis_strength(lead) >= _LEAST or by_wording >= (0.2 if has_victims else 0.7)


def crisis_strength(report: Report) -> float:
    """From 0 to 1. The report's roles must be settled."""
    length, (all_mentions, all_signals, _) = lead_length(report.article), report.extraction
    # A longer lead is squeezed into the usual one, so that its last sentence counts as much.
    signals = [
        one._replace(sentence=ceil(one.sentence * LEAD / length)) for one in all_signals if one.sentence <= length
    ]
    mentions = [
        one._replace(sentence=ceil(one.sentence * LEAD / length)) for one in all_mentions if one.sentence <= length
    ]
    mentions = [one for one in mentions if one.number != 0]
    in_title = {signal.name for signal in signals if signal.sentence == TITLE}
    if "fiction" in in_title:
        return 0.0
    kinds = {signal.kind for signal in signals}
    cause = 2 if "type" in kinds or any(map(_is_combatant, mentions)) else 1 if "hint" in kinds else 0
    victims = [_ROLES[one.role] * weight(one) for one in mentions if one.role in _ROLES and _doubt(one) <= cause]
    acts = [_ACT * weight(one) for one in mentions if one.role == "weapon" or _is_combatant(one)] if cause else []
    words = _type_words(signals, report.article.title != "") + max(acts, default=0)
    words *= _COMMENT if in_title & {"opinion", "court"} else 1
    return 1 - (1 - 0.9 * min(max(victims, default=0), 1)) * (1 - min(words, 0.6))


def _doubt(victim: Mention) -> int:
    """How plain a cause the phrase needs, from 0 to 2: "Smith hurt" is sport or politics more often than not."""
    is_many = (victim.number or 0) > 1
    if victim.role == "arrested":
        return int("guess" in victim.marks and not is_many)
    if is_many:
        return int("guess" in victim.marks)
    is_natural = "natural" in victim.marks
    if "guess" in victim.marks or ("named" in victim.marks and not any(" " in name for name in victim.spellings)):
        return 2
    is_pronoun = not victim.spellings and "bare" not in victim.marks
    if is_natural:
        return 2 if is_pronoun or "named" in victim.marks else 1
    return 1 if is_pronoun else 0


def _type_words(signals: Sequence[Signal], has_title: bool) -> float:
    """A crisis that the title leaves out is usually background, unless the lead keeps on about it."""
    named = [signal for signal in signals if signal.kind == "type"]
    if any(signal.sentence <= (TITLE if has_title else TITLE + 1) for signal in named):
        return _TYPE_IN_TITLE
    return sum(_TYPE_IN_TEXT * sqrt(prominence(signal.sentence)) for signal in named)


def _is_combatant(mention: Mention) -> bool:
    return mention.reliability >= 0.7 and any(PEOPLE.is_a(mention.concept, name) for name in _COMBATANTS)
