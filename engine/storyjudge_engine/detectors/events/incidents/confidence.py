"""The evidence that a group of mentions is a real and current incident, and not part of another."""

from math import log, log1p

from scipy.special import expit

from storyjudge_engine.detectors.events.crises import crisis_strength
from storyjudge_engine.detectors.events.incidents.linking import Incident
from storyjudge_engine.detectors.events.wording import STATUSES
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.records import Candidate


def chance_of_current(incident: Incident, event: Candidate, model: LinearModel) -> float:
    """`event` is the incident's template."""
    return min(float(expit(model.log_odds(confidence_features(incident, event)))), 0.99)


def chance_of_any(incident: Incident) -> float:
    """That it is an incident or an arrest at all, current or not. Nothing is labelled to calibrate this on."""
    return max(max(1 - one.statuses["none"], crisis_strength(one.report)) for one in incident.mentions)


def likeliest_status(incident: Incident) -> str:
    """One of "current", "old" and "total"."""
    chances = {status: sum(one.statuses[status] for one in incident.mentions) for status in ("old", "total")}
    chances["current"] = sum(one.current for one in incident.mentions)
    return max(chances, key=chances.__getitem__)


def confidence_features(incident: Incident, event: Candidate) -> dict[str, float]:
    mentions, fields, sure = incident.mentions, event.fields, event.details["confidence"]
    # Borderline incidents are neither right nor wrong, so it is the other statuses that speak against a report.
    odds = sorted(log((one.statuses["report"] + 1e-3) / (1 - one.reporting + 1e-3)) for one in mentions)
    reporting_sources = {one.article.source or one.article.id for one in mentions if one.reporting > 0.5}
    has_text = sum(len(one.article.text) > 200 for one in mentions) / len(mentions)
    return {
        **{status: sum(one.statuses[status] for one in mentions) / len(mentions) for status in STATUSES},
        "best odds": odds[-1] / 3,
        "mean odds": sum(odds) / len(odds) / 3,
        "mentions": log(min(len(mentions), 20)),
        "reporting sources": log1p(min(len(reporting_sources), 10)),
        "only asides": not any(one.is_main for one in mentions),
        "has text": has_text,
        "doubt": incident.doubt,
        "killed": bool(fields["killed"]),
        "many killed": log1p(min(fields["killed"] or 0, 30)) / 3,
        "harmed": any(fields[slot] for slot in ("injured", "kidnapped", "displaced")),
        "place": sure.get("place", 0),
        "below country": len(fields["place"]) > 1,
        "type": sure["type"],
        event.details["family"]: 1,
    }
