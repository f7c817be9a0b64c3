"""Chooses where an incident happened among the places that its mentions name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import exp, log

from storyjudge_engine.detectors.events.extraction import TITLE
from storyjudge_engine.detectors.events.incidents.mentions import HARMS, IncidentMention
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.scenes import Scene, Toponym, possible_scenes
from storyjudge_engine.places.weights import shipped_weights

_NEAR = 80  # Characters.


def place_options(mentions: Sequence[IncidentMention], gazetteer: Gazetteer) -> list[Scene]:
    """Each place with what `places` makes of it, and how it stands to the words about the incident."""
    scenes = possible_scenes([toponym for mention in mentions for toponym in mention.toponyms], gazetteer)
    if len(scenes) < 2:
        return scenes
    evidence: defaultdict[int, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    reporting = sum(mention.reporting for mention in mentions)
    for mention in mentions:
        for toponym in mention.toponyms:
            own = evidence[toponym.place]
            for name, value in _standing(toponym, mention).items():
                own[name] = max(own[name], value * toponym.confidence**0.5)
        for place in {toponym.place for toponym in mention.toponyms}:
            evidence[place]["share of reports"] += mention.reporting / reporting
    model = shipped_weights().story
    return [
        scene._replace(
            evidence={
                **scene.evidence,
                **evidence[scene.place],
                "as a story's scene": model.log_odds(scene.evidence),
                "rarely reported": log(evidence[scene.place]["share of reports"] + 0.01),
            }
        )
        for scene in scenes
    ]


def _standing(toponym: Toponym, mention: IncidentMention) -> Mapping[str, float]:
    """In "US strike kills two in Iraq", the first name is the attacker's and the second the place's."""
    phrases, signals, _ = mention.report.extraction
    phrases = [one for one in phrases if (one.sentence == TITLE) == toponym.in_title]
    words = [one for one in signals if one.kind != "cue" and (one.sentence == TITLE) == toponym.in_title]
    anchors = [(one.start, one.end) for one in words] + [(one.start, one.end) for one in phrases if one.role in HARMS]
    distance = min((max(start - toponym.end, toponym.start - end, 0) for start, end in anchors), default=10 * _NEAR)
    is_locative = toponym.before in ("locative", "near", "town", "division")
    closeness = exp(-distance / _NEAR)
    holding = {one.role for one in phrases if one.phrase <= toponym.end + 2 and toponym.start <= one.phrase + 4}
    is_attribute = not is_locative and any(0 <= one.start - toponym.end <= 2 for one in words)
    is_strike = any(one.name in ("air strike", "shelling", "armed conflict", "attack") for one in words)
    return {
        "near the incident": closeness,
        "locative near the incident": is_locative * closeness,
        "locative in a title": is_locative and toponym.in_title,
        "last in a title": toponym.in_title and len(mention.article.title) - toponym.end < 2,
        "before its type": is_attribute and not is_strike,
        "before a strike": is_attribute and is_strike,
        "of the perpetrator": not is_locative and "perpetrator" in holding,
        "of the victims": not is_locative and not holding.isdisjoint(HARMS),
    }
