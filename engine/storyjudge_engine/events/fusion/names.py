"""Gathers the perpetrators, victims, targets and weapons."""

from collections.abc import Sequence

from storyjudge_engine.events.fusion.evidence import Finding, Quote
from storyjudge_engine.events.fusion.figures import weight
from storyjudge_engine.events.library import Report
from storyjudge_engine.events.reading import Mention

NAMES = {
    "perpetrators": ("perpetrator",),
    "victims": ("killed", "injured", "hit", "kidnapped", "released"),
    "targets": ("target",),
    "weapons": ("weapon",),
}
_MOST = 4


def entities(reports: Sequence[Report], slot: str) -> Finding[list[list[str]]] | None:
    groups: dict[str, list[tuple[str, Mention]]] = {}
    for article, reading in reports:
        for mention in reading.mentions:
            if mention.role in NAMES[slot] and mention.spellings and mention.number != 0:
                groups.setdefault(mention.spellings[-1].lower(), []).append((article.id, mention))
    kept = sorted(groups.values(), key=lambda group: -sum(weight(mention) for _, mention in group))[:_MOST]
    if not kept:
        return None
    value = [list(dict.fromkeys(name for _, mention in group for name in mention.spellings)) for group in kept]
    return Finding(value, 0.5, [Quote(*one) for group in kept for one in group])
