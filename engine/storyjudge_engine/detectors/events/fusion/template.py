"""Fills one event's template from the mentions of its incident."""

from collections.abc import Sequence
from typing import Any

from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.conflicts import settle_roles
from storyjudge_engine.detectors.events.fusion.count_options import count_options, story_features
from storyjudge_engine.detectors.events.fusion.counts import (
    COUNTS,
    disagreement,
    largest_group,
    likeliest,
    reported_figures,
)
from storyjudge_engine.detectors.events.fusion.date_options import date_options
from storyjudge_engine.detectors.events.fusion.dates import likeliest_day, most_named_day
from storyjudge_engine.detectors.events.fusion.evidence import Finding, evidence
from storyjudge_engine.detectors.events.fusion.figures import figures
from storyjudge_engine.detectors.events.fusion.names import NAMES, entities
from storyjudge_engine.detectors.events.fusion.places import likeliest_place
from storyjudge_engine.detectors.events.fusion.types import event_type, family
from storyjudge_engine.detectors.events.incident_mention import IncidentMention
from storyjudge_engine.detectors.events.models import FusionModels
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.records import Candidate

Findings = dict[str, Finding[Any] | None]
_SUREST = 0.99  # A value without a rival can still be wrong.


def fill_template(
    mentions: Sequence[IncidentMention],
    gazetteer: Gazetteer,
    models: FusionModels,
    is_learned: bool = True,
    own_type: Finding[str] | None = None,
) -> Candidate:
    """`mentions` are in order of time. Unless `is_learned`, the published rules settle counts and the date."""
    reports = settle_roles([mention.report for mention in mentions])
    findings, reported = _counts_and_date(
        reports, [mention.current for mention in mentions], models if is_learned else None
    )
    findings |= {slot: entities(reports, slot) for slot in NAMES}
    built_in = event_type(mentions, {slot for slot, finding in findings.items() if finding and finding.value})
    if family(built_in.value) == "natural disaster":
        findings |= dict.fromkeys(("perpetrators", "weapons"))
    if built_in.value != "hostage release":
        findings["released"] = None  # From hospital or on bail.
    findings["type"] = own_type or built_in
    known = {slot: finding for slot, finding in findings.items() if finding}
    fields: dict[str, Any] = {
        slot: known[slot].value if slot in known else [] if slot in NAMES else None for slot in findings
    }
    reported = {slot: listed for slot, listed in reported.items() if slot in known and listed}
    details: dict[str, Any] = {
        "evidence": [span for slot, finding in known.items() for span in evidence(slot, finding.quotes)],
        "confidence": {slot: round(min(finding.confidence, _SUREST), 3) for slot, finding in known.items()},
        "reported": reported,
        "disagreements": {slot: differing for slot, listed in reported.items() if (differing := disagreement(listed))},
        "family": family(built_in.value),
    }
    if released := fields.pop("released"):
        details["released"] = released
    fields |= {"place": [], "lat": None, "lon": None}
    if location := likeliest_place(mentions, gazetteer, models.place):
        fields |= {"place": [[name] for name in location.names], "lat": location.lat, "lon": location.lon}
        details["evidence"] += [{**span, "slot": "place"} for span in location.evidence]
        details["confidence"]["place"] = min(location.confidence, _SUREST)
    return Candidate(tuple(dict.fromkeys(mention.article.id for mention in mentions)), fields, None, details)


def _counts_and_date(
    reports: Sequence[Report], trust: Sequence[float], models: FusionModels | None
) -> tuple[Findings, dict[str, list[dict[str, Any]]]]:
    """With each article's own figures. `trust` is each report's chance of being about a current incident."""
    findings: Findings = {}
    reported = {}
    story = story_features(reports) if models else {}
    for slot in COUNTS:
        killed = dead.value if (dead := findings.get("killed")) else 0
        found = figures(reports, slot, killed)
        if models:
            count = likeliest(
                reports, slot, found, count_options(reports, slot, found, killed, story, trust), models.counts
            )
        else:
            count = largest_group(reports, found)
        findings[slot], reported[slot] = count, reported_figures(reports, found, count.value if count else None)
    findings["date"] = (
        likeliest_day(reports, date_options(reports, story), models.date) if models else most_named_day(reports)
    )
    return findings, reported
