"""Settles how many were killed, injured and so on."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from storyjudge_engine.detectors.events.extraction import TITLE
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.count_options import implied_victim
from storyjudge_engine.detectors.events.fusion.evidence import Finding, Quote
from storyjudge_engine.detectors.events.fusion.figures import Figure, each_articles_own
from storyjudge_engine.detectors.events.fusion.scorer import Features, option_chances
from storyjudge_engine.learning.network import Network

COUNTS = ("killed", "injured", "kidnapped", "arrested", "displaced", "released")
_CLOSE = 0.2  # Figures within this share of each other report the same toll.
_DISBELIEF = 0.5  # A judge can strike out a figure more easily than notice a missing one.
_RULE = 1.5  # The published rule gets the close calls, as it holds up better on unfamiliar sorts of text.
_PLAIN = 1
_LARGE_TOLL, _FIRM = 3, 0.3
_FEW, _LEAP, _CREEP = 12, 4, 0.5


def largest_group(reports: Sequence[Report], found: Sequence[Figure]) -> Finding[int] | None:
    """The figure nearest the mean of the largest group of close ones. Tolls rise, so a tie goes to the later."""
    own = each_articles_own(found)
    if not own:
        return None
    values = sorted(figure.value for figure in own)

    def close_to(figure: Figure) -> int:
        """How many figures are close to it. Bisection keeps a story of many thousand reports quick."""
        margin = _CLOSE * figure.value
        return bisect_right(values, figure.value + margin) - bisect_left(values, figure.value - margin)

    centre = max(reversed(own), key=close_to).value
    group = [figure for figure in own if abs(figure.value - centre) <= _CLOSE * centre]
    mean = sum(figure.value for figure in group) / len(group)
    value = min(reversed(group), key=lambda figure: abs(figure.value - mean)).value
    return Finding(value, len(group) / (len(own) + 0.5), quotes_for(value, reports, found))


def likeliest(
    reports: Sequence[Report], slot: str, found: Sequence[Figure], options: Mapping[int, Features], scorer: Network
) -> Finding[int] | None:
    """The learned choice. It is None, and not 0, unless an article says that there were none."""
    if len(options) == 1 and not found:
        return None
    chances = dict(zip(options, option_chances(scorer, list(options.values())), strict=True))
    stated = [figure for figure in found if figure.value and figure.way == "stated"]
    # Several victims, plainly given in a title or first sentence, are never passed over.
    is_plain = any(figure.value > _PLAIN and figure.weight >= 1 for figure in stated)
    # Nor are the only victims of a kidnapping, even if it began weeks ago, which halves a figure's weight.
    if slot == "kidnapped" and not options[0]["killed"]:
        is_plain |= any(figure.weight >= 0.5 and figure.mentions[0].sentence <= TITLE + 1 for figure in stated)
    merits = dict(chances)
    if stated:
        merits[0] *= 0 if is_plain else _DISBELIEF
    by_rule = ruled.value if (ruled := largest_group(reports, found)) else 0
    if by_rule in merits:
        merits[by_rule] *= _RULE
    value = _risen(max(merits, key=merits.__getitem__), reports, found)
    quotes = quotes_for(value, reports, [figure for figure in found if value or figure.way == "stated"])
    if value == 1 and not quotes:
        quotes = implied_victim(reports, slot)
    return Finding(value, chances.get(value, 0.5), quotes) if quotes else None


def _risen(value: int, reports: Sequence[Report], found: Sequence[Figure]) -> int:
    """A toll that many early reports repeat gives way to a higher one that later headlines or leads give.

    So does an early "nobody has been arrested".
    """
    is_denial = value == 0 and any(one.value == 0 and one.way == "stated" for one in found)
    if value < _LARGE_TOLL and not is_denial:
        return value
    firm = [figure for figure in each_articles_own(found) if figure.way == "stated" and figure.weight >= _FIRM]
    times = [reports[figure.report].article.time or 0 for figure in firm]
    since = max((time for time, figure in zip(times, firm, strict=True) if figure.value <= value), default=0)
    later = [figure.value for time, figure in zip(times, firm, strict=True) if time > since]
    # One report may have misprinted, or be about something else. It takes a second to make a leap, or to outweigh many.
    is_few = len(firm) <= _FEW
    credible = (
        figure
        for figure in reversed(later)
        if later.count(figure) > 1 or is_denial or figure <= value * (_LEAP if is_few else 1 + _CREEP)
    )
    return next(credible, value)


def quotes_for(value: int, reports: Sequence[Report], found: Sequence[Figure]) -> list[Quote]:
    supporting = sorted((figure for figure in found if figure.value == value), key=lambda figure: -figure.weight)
    return [Quote(reports[figure.report].article.id, mention) for figure in supporting for mention in figure.mentions]


def reported_figures(reports: Sequence[Report], found: Sequence[Figure], chosen: int | None) -> list[dict[str, Any]]:
    """Each article's figure, with its outlet, its time and where it stands. One that gives the chosen one agrees."""
    agreeing = {figure.report: figure for figure in reversed(found) if figure.value == chosen}
    listed: list[dict[str, Any]] = []
    for own in each_articles_own(found):
        figure, article = agreeing.get(own.report, own), reports[own.report].article
        if chosen and not figure.value and any(earlier["value"] for earlier in listed):
            continue  # After victims have been reported, "nobody died" is about a part of the incident.
        first = figure.mentions[0]
        span = {"field": "title" if first.sentence == TITLE else "text", "start": first.start, "end": first.end}
        outlet = {"article_id": article.id, "source": article.source, "published": article.published}
        listed.append({"value": figure.value, **outlet, **span})
    return listed


def disagreement(reported: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Who gives which figure, if they differ."""
    sources = defaultdict(list)
    for figure in reported:
        sources[figure["value"]].append(figure["article_id"])
    return [{"value": value, "article_ids": sources[value]} for value in sorted(sources)] if len(sources) > 1 else []
