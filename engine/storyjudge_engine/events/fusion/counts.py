"""Settles how many were killed, injured and so on."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from storyjudge_engine.events.fusion.evidence import Finding, Quote
from storyjudge_engine.events.fusion.figures import Figure, each_articles_own
from storyjudge_engine.events.library import Report

COUNTS = ("killed", "injured", "kidnapped", "arrested", "displaced", "released")
_CLOSE = 0.2  # Figures within this share of each other report the same toll.


def largest_group(reports: Sequence[Report], found: Sequence[Figure]) -> Finding[int] | None:
    """The figure nearest the mean of the largest group of close ones. Tolls rise, so a tie goes to the later."""
    own = each_articles_own(found)
    if not own:
        return None
    groups = [[other for other in own if abs(other.value - one.value) <= _CLOSE * one.value] for one in own]
    group = max(reversed(groups), key=len)
    mean = sum(figure.value for figure in group) / len(group)
    value = min(reversed(group), key=lambda figure: abs(figure.value - mean)).value
    return Finding(value, len(group) / (len(own) + 0.5), quotes_for(value, reports, found))


def quotes_for(value: int, reports: Sequence[Report], found: Sequence[Figure]) -> list[Quote]:
    supporting = sorted((figure for figure in found if figure.value == value), key=lambda figure: -figure.weight)
    return [Quote(reports[figure.report].article.id, mention) for figure in supporting for mention in figure.mentions]


def disagreement(reports: Sequence[Report], found: Sequence[Figure], chosen: int) -> list[dict[str, Any]]:
    """Who gives which figure, if they differ. An article that gives the chosen one anywhere agrees with it."""
    agreeing = {figure.report for figure in found if figure.value == chosen}
    sources = defaultdict(list)
    for figure in each_articles_own(found):
        value = chosen if figure.report in agreeing else figure.value
        sources[value].append(reports[figure.report].article.id)
    return [{"value": value, "article_ids": sources[value]} for value in sorted(sources)] if len(sources) > 1 else []
