"""Fills one event's template."""

from collections.abc import Sequence
from typing import Any

from storyjudge_engine.events.fusion.counts import COUNTS, disagreement, largest_group
from storyjudge_engine.events.fusion.dates import most_named_day
from storyjudge_engine.events.fusion.evidence import Finding, evidence
from storyjudge_engine.events.fusion.figures import figures
from storyjudge_engine.events.fusion.names import NAMES, entities
from storyjudge_engine.events.fusion.types import event_type, family
from storyjudge_engine.events.library import Report
from storyjudge_engine.places.locate import Location
from storyjudge_engine.records import Candidate


def fill_template(
    article_ids: tuple[str, ...],
    reports: Sequence[Report],
    score: float,
    location: Location | None,
    own_type: Finding[str] | None,
) -> Candidate:
    """`reports` are in order of time, with their roles settled."""
    findings: dict[str, Finding[Any] | None] = {}
    disagreements = {}
    for slot in COUNTS:
        killed = findings.get("killed")
        found = figures(reports, slot, killed.value if killed else 0)
        count = findings[slot] = largest_group(reports, found)
        if count and (differing := disagreement(reports, found, count.value)):
            disagreements[slot] = differing
    findings |= {slot: entities(reports, slot) for slot in NAMES}
    findings["date"] = most_named_day(reports)
    built_in = event_type(reports, {slot for slot, finding in findings.items() if finding and finding.value})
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
