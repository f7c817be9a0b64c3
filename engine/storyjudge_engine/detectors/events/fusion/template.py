"""Fills one event's template."""

from collections.abc import Sequence
from typing import Any

from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.count_options import count_options, story_features
from storyjudge_engine.detectors.events.fusion.counts import COUNTS, disagreement, largest_group, likeliest
from storyjudge_engine.detectors.events.fusion.date_options import date_options
from storyjudge_engine.detectors.events.fusion.dates import likeliest_day, most_named_day
from storyjudge_engine.detectors.events.fusion.evidence import Finding, evidence
from storyjudge_engine.detectors.events.fusion.figures import figures
from storyjudge_engine.detectors.events.fusion.names import NAMES, entities
from storyjudge_engine.detectors.events.fusion.scorer import Scorers
from storyjudge_engine.detectors.events.fusion.types import event_type, family
from storyjudge_engine.places.locate import Location
from storyjudge_engine.records import Candidate

Findings = dict[str, Finding[Any] | None]


def counts_and_date(reports: Sequence[Report], scorers: Scorers | None) -> tuple[Findings, dict[str, Any]]:
    """With the figures on which sources disagree. Without scorers, the published rules decide."""
    findings: Findings = {}
    disagreements = {}
    story = story_features(reports) if scorers else {}
    for slot in COUNTS:
        killed = dead.value if (dead := findings.get("killed")) else 0
        found = figures(reports, slot, killed)
        if scorers:
            options = count_options(reports, slot, found, killed, story)
            count = likeliest(reports, slot, found, options, scorers["count"])
        else:
            count = largest_group(reports, found)
        findings[slot] = count
        if count and (differing := disagreement(reports, found, count.value)):
            disagreements[slot] = differing
    findings["date"] = (
        likeliest_day(reports, date_options(reports, story), scorers["date"]) if scorers else most_named_day(reports)
    )
    return findings, disagreements


def fill_template(
    article_ids: tuple[str, ...],
    reports: Sequence[Report],
    score: float,
    location: Location | None,
    own_type: Finding[str] | None,
    scorers: Scorers | None,
) -> Candidate:
    """`reports` are in order of time, with their roles settled."""
    findings, disagreements = counts_and_date(reports, scorers)
    findings |= {slot: entities(reports, slot) for slot in NAMES}
    built_in = event_type(reports, {slot for slot, finding in findings.items() if finding and finding.value})
    if family(built_in.value) == "natural disaster":
        findings |= dict.fromkeys(("perpetrators", "weapons"))
    if built_in.value != "hostage release":
        findings["released"] = None  # From hospital or on bail.
    findings["type"] = own_type or built_in
    known = {slot: finding for slot, finding in findings.items() if finding}
    fields: dict[str, Any] = {
        slot: known[slot].value if slot in known else [] if slot in NAMES else None for slot in findings
    }
    details: dict[str, Any] = {
        "evidence": [span for slot, finding in known.items() for span in evidence(slot, finding.quotes)],
        "confidence": {slot: round(finding.confidence, 3) for slot, finding in known.items()},
        "disagreements": disagreements,
        "family": family(built_in.value),
    }
    if released := fields.pop("released"):
        details["released"] = released
    fields |= {"place": [], "lat": None, "lon": None}
    if location:
        fields |= {"place": [[name] for name in location.names], "lat": location.lat, "lon": location.lon}
        details["evidence"] += [{**span, "slot": "place"} for span in location.evidence]
        details["confidence"]["place"] = round(location.confidence, 3)
    return Candidate(article_ids, fields, round(score, 3), details)
