"""Decides from titles and leads whether a story reports a crisis."""

from collections.abc import Sequence

from storyjudge_engine.events.fusion.evidence import prominence
from storyjudge_engine.events.fusion.figures import weight
from storyjudge_engine.events.library import Report
from storyjudge_engine.events.reading import TITLE, Mention
from storyjudge_engine.events.taxonomy import PEOPLE

LEAST = 0.15  # The strength that makes a story an event.
_ROLES = {"killed": 1.0, "injured": 0.9, "hit": 0.9, "kidnapped": 1.0, "displaced": 0.9, "arrested": 0.5}
_ACTS = {"perpetrator": 0.5, "weapon": 0.5, "released": 0.5}
_TYPE_WORD = 0.45
_COMMENT = 0.3  # For an article whose title is about opinion or policy.


def crisis_strength(leads: Sequence[Report], size: int) -> float:
    """From 0 to 1. `size` counts the story's articles, with those that have no trigger."""
    strengths = list(map(_strength, leads))
    if not strengths:
        return 0.0
    # Sequels say less than the first report, but one report cannot speak for a hundred on something else.
    share = sum(strength >= LEAST for strength in strengths) / size
    return (sum(strengths) / size + max(strengths) * min(2 * share, 1)) / 2


def _strength(lead: Report) -> float:
    mentions = [one for one in lead.reading.mentions if one.number != 0 and "total" not in one.marks]
    signals = lead.reading.signals
    has_cause = any(signal.kind != "cue" for signal in signals) or any(map(_is_combatant, mentions))
    # One death or injury with no cause is an obituary or sport.
    victims = [
        _ROLES[one.role] * weight(one)
        for one in mentions
        if one.role in _ROLES and (has_cause or one.role not in ("killed", "injured") or (one.number or 0) > 1)
    ]
    acts = [
        _ACTS[one.role] * weight(one)
        for one in mentions
        if one.role == "weapon" or (one.role in _ACTS and has_cause and _is_combatant(one))
    ]
    words = [_TYPE_WORD * prominence(signal.sentence) for signal in signals if signal.kind == "type"]
    is_comment = any(signal.name == "opinion" and signal.sentence == TITLE for signal in signals)
    doubt = 1.0
    for strength in (max(victims, default=0), max(acts + words, default=0) * (_COMMENT if is_comment else 1)):
        doubt *= 1 - 0.9 * min(strength, 1)
    return 1 - doubt


def _is_combatant(mention: Mention) -> bool:
    return any(PEOPLE.is_a(mention.concept, name) for name in ("militant", "armed group", "forces", "criminal"))
