"""Settles the day on which an event happened."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from storyjudge_engine.detectors.events.extraction import publication_day
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.evidence import Finding, Quote, prominence
from storyjudge_engine.detectors.events.fusion.scorer import Features, option_chances
from storyjudge_engine.learning.network import Network

_MARKS = {"said": 0.3, "daypart": 2.0, "event": 2.0, "arrest": 0.5, "past": 0.5}


def most_named_day(reports: Sequence[Report]) -> Finding[str] | None:
    """The best supported day that is not after the first report, or else the day of that report."""
    first = min((one.isoformat() for report in reports if (one := publication_day(report.article))), default=None)
    support: defaultdict[str, float] = defaultdict(float)
    for report in reports:
        for day in report.extraction.days:
            value = prominence(day.sentence)
            for mark in day.marks:
                value *= _MARKS.get(mark, 1)
            if first is None or day.day <= first:
                support[day.day] += value
    if not support:
        return Finding(first, 0.3, []) if first else None
    best = max(support, key=support.__getitem__)
    return Finding(best, support[best] / (sum(support.values()) + 0.5), quotes_for(best, reports))


def likeliest_day(reports: Sequence[Report], options: Mapping[str, Features], scorer: Network) -> Finding[str] | None:
    if not options:
        return None
    chance, day = max(zip(option_chances(scorer, list(options.values())), options, strict=True))
    return Finding(day, chance, quotes_for(day, reports))


def quotes_for(day: str, reports: Sequence[Report]) -> list[Quote]:
    return [
        Quote(article.id, named) for article, extraction in reports for named in extraction.days if named.day == day
    ]
