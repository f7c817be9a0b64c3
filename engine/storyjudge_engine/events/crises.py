"""Decides from titles and leads whether a story reports a crisis."""

from collections.abc import Sequence

from storyjudge_engine.events.fusion.evidence import prominence
from storyjudge_engine.events.library import Report

_VICTIMS = ("killed", "injured", "hit", "kidnapped", "arrested", "displaced")
LEAST = 0.2


def crisis_strength(leads: Sequence[Report], size: int) -> float:
    """From 0 to 1. `size` counts the story's articles, with those that have no trigger."""
    return sum(map(_strength, leads)) / max(size, 1)


def _strength(lead: Report) -> float:
    victims = [one.reliability * prominence(one.sentence) for one in lead.reading.mentions if one.role in _VICTIMS]
    words = [0.5 * prominence(signal.sentence) for signal in lead.reading.signals if signal.kind == "type"]
    return min(max(victims + words, default=0.0), 1.0)
