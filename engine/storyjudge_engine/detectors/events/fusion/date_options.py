"""Describes each possible day of an event for the learned fusion."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import accumulate

from storyjudge_engine.detectors.events.extraction import publication_day
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.evidence import prominence
from storyjudge_engine.detectors.events.fusion.scorer import Features

_AGES = (0, 1, 2, 6, 30, 365)  # Days before the first report.


def date_options(reports: Sequence[Report], story: Features) -> dict[str, Features]:
    """The days that the articles name, and those of the first reports."""
    published = [one for report in reports if (one := publication_day(report.article))]
    options: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    if first_report := min(published, default=None):
        options[first_report.isoformat()]["first report"] = 1
        # One early article may be a forecast, or have strayed in from another incident.
        options[sorted(published)[len(published) // 8].isoformat()]["early reports"] = 1
    for place, (_, extraction) in enumerate(reports):
        for order, named in enumerate(extraction.days):
            features = options[named.day]
            features["support"] += prominence(named.sentence) / len(reports)
            features["named first"] += (order == 0) / len(reports)
            features["by first report"] = max(features["by first report"], place == 0)
            for mark in ["named", *named.marks]:
                features[mark] = max(features[mark], prominence(named.sentence))
                features[f"often {mark}"] = min(features[f"often {mark}"] + 0.5 / len(reports), 1)
            if "said" not in named.marks and "event" in named.marks:
                features["plain event"] = max(features["plain event"], prominence(named.sentence))
        for day in {named.day for named in extraction.days}:
            options[day]["articles"] += 1 / len(reports)
    days = sorted(options)
    earlier, later = _best_named_before(days, options), _best_named_before(days[::-1], options)
    for day, features in options.items():
        features |= {"earlier": earlier[day], "later": later[day], "single": 1 / len(reports)}
        features |= {
            name: story.get(name, 0) for name in ("cue court", "role arrested", "headlines", "family natural disaster")
        }
        features["reports before"] = sum(one.isoformat() < day for one in published) / len(reports)
        if first_report:
            age = (first_report - date.fromisoformat(day)).days
            features["ahead" if age < 0 else f"age {next((most for most in _AGES if age <= most), 'more')}"] = 1
    return dict(options)


def _best_named_before(days: Sequence[str], options: Mapping[str, Features]) -> dict[str, float]:
    """For each day, how prominently any day before it in this list is named."""
    best = accumulate((options[day].get("named", 0.0) for day in days), max, initial=0.0)
    return dict(zip(days, best, strict=False))
