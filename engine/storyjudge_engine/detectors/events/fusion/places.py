"""Chooses where an incident happened among the places that its mentions name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import exp, log, log1p

import numpy as np

from storyjudge_engine.detectors.events.extraction import TITLE
from storyjudge_engine.detectors.events.fusion.areas import is_capital, narrowed
from storyjudge_engine.detectors.events.incident_mention import HARMS, IncidentMention
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.places.gazetteer import PARENTS, Gazetteer
from storyjudge_engine.places.locate import Location, best_location
from storyjudge_engine.places.scenes import Scene, Toponym, possible_scenes
from storyjudge_engine.places.schema import NONE, Level
from storyjudge_engine.places.weights import BRIEF, in_styles, shipped_weights

_NEAR = 80  # Characters.
_MANY = 6
_FOLLOW_UP = 0.4
_PLAINLY = 0.35
_EXACTER = 2.0  # The log odds that a more exact place may lack.
_SURE = 0.5
_LEAST_SURENESS = 0.12  # Lower than for any name, as a report of an incident mostly does name its place.


def likeliest_place(mentions: Sequence[IncidentMention], gazetteer: Gazetteer, model: LinearModel) -> Location | None:
    """The likeliest place, or one inside it that is nearly as likely."""
    model = in_styles(model, styles_of(mentions))
    scenes = [scene for scene in place_options(mentions, gazetteer) if scene.sureness >= _LEAST_SURENESS]
    if not (likeliest := best_location(scenes, gazetteer, model, _LEAST_SURENESS)):
        return None
    odds = {scene.place: model.log_odds(scene.evidence) for scene in scenes}
    best, *others = sorted(scenes, key=lambda scene: -odds[scene.place])
    least = odds[best.place] - _EXACTER
    for scene in others:
        is_doubtful = scene.evidence["bare capital"] or scene.evidence["lone voice"] or scene.sureness <= _SURE
        is_credible = odds[scene.place] > least and not is_doubtful
        if is_credible and gazetteer.contains(np.array([best.place]), np.array([scene.place]))[0]:
            best = scene
    location = best_location([best], gazetteer, model, _LEAST_SURENESS) or likeliest
    return narrowed(replace(location, confidence=likeliest.confidence), best, gazetteer)


def styles_of(mentions: Sequence[IncidentMention]) -> tuple[str, ...]:
    """Headlines have weights of their own."""
    return () if any(mention.article.text for mention in mentions) else (BRIEF,)


def place_options(mentions: Sequence[IncidentMention], gazetteer: Gazetteer) -> list[Scene]:
    """Each place with what `places` makes of it, and how it stands to the words about the incident."""
    mentions = _without_digressions(mentions)
    scenes = possible_scenes([toponym for mention in mentions for toponym in mention.toponyms], gazetteer)
    if len(scenes) < 2:
        return scenes
    evidence: defaultdict[int, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    reporting = sum(mention.reporting for mention in mentions)
    for mention in mentions:
        for toponym in mention.toponyms:
            own = evidence[toponym.place]
            for name, value in _standing(
                toponym, mention, gazetteer.places["level"][toponym.place] == Level.COUNTRY
            ).items():
                own[name] = max(own[name], value * toponym.confidence**0.5)
        for place in {toponym.place for toponym in mention.toponyms}:
            evidence[place]["share of reports"] += mention.reporting / reporting
            evidence[place]["reports"] += mention.reporting
    for scene in scenes:
        own, row = evidence[scene.place], gazetteer.places[scene.place]
        around = [
            evidence[int(row[level])]["share of reports"] for level in PARENTS if row[level] not in (scene.place, NONE)
        ]
        own["share around it"] = max(around, default=0) if not own["of the perpetrator"] else 0
        own["reports"] = log1p(min(own["reports"], 4))
        # In "Paris condemns the attack", the capital stands for its government.
        own["bare capital"] = not own["locative near the incident"] and is_capital(scene.place, gazetteer)
        own["lone voice"] = own["reports"] <= log(2) and len(mentions) > _MANY
    located = [scene.place for scene in scenes if evidence[scene.place]["locative near the incident"] > _PLAINLY]
    for scene in scenes:
        if scene.place not in located:
            evidence[scene.place] |= _rivalry(scene, located, gazetteer)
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


def _without_digressions(mentions: Sequence[IncidentMention]) -> list[IncidentMention]:
    """The text of a reaction is mostly about somewhere else, such as the capital. Its title still counts."""
    least = _FOLLOW_UP * max((mention.reporting for mention in mentions if mention.toponyms), default=0)
    return [
        one if one.reporting >= least else replace(one, toponyms=[name for name in one.toponyms if name.in_title])
        for one in mentions
    ]


def _rivalry(scene: Scene, located: Sequence[int], gazetteer: Gazetteer) -> dict[str, float]:
    """For a place that the incident is not said to be in: whether it is said to be somewhere else."""
    own = gazetteer.places[scene.place]
    evidence: dict[str, float] = {}
    for other in gazetteer.places[list(located)]:
        if other["country"] != own["country"]:
            evidence["located in another country"] = 1
        elif NONE != other["region"] != own["region"] != NONE:
            evidence["located in another region"] = 1
    if evidence and not scene.evidence.get("beyond the dateline"):
        evidence["dateline, and located elsewhere"] = 1
    return evidence


def _standing(toponym: Toponym, mention: IncidentMention, is_country: bool) -> Mapping[str, float]:
    """In "US strike kills two in Iraq", the first name is the attacker's and the second the place's."""
    phrases, signals, _ = mention.report.extraction
    phrases = [one for one in phrases if (one.sentence == TITLE) == toponym.in_title]
    words = [one for one in signals if one.kind != "cue" and (one.sentence == TITLE) == toponym.in_title]
    anchors = [(one.start, one.end) for one in words] + [(one.start, one.end) for one in phrases if one.role in HARMS]
    distance = min((max(start - toponym.end, toponym.start - end, 0) for start, end in anchors), default=10 * _NEAR)
    is_locative = toponym.before in ("locative", "near", "town", "division") or (
        toponym.before == "of" and not toponym.in_title
    )
    passage = mention.article.title if toponym.in_title else mention.article.text
    # In "Two killed in Syria, officials said in Moscow", a comma parts the second place from the incident.
    is_parted = not any("," not in passage[min(end, toponym.end) : max(start, toponym.start)] for start, end in anchors)
    closeness = exp(-distance / _NEAR)
    holding = {one.role for one in phrases if one.phrase <= toponym.end + 2 and toponym.start <= one.phrase + 4}
    is_attribute = not is_locative and any(0 <= one.start - toponym.end <= 2 for one in words)
    is_strike = any(one.name in ("air strike", "shelling", "armed conflict", "attack") for one in words)
    return {
        "near the incident": closeness,
        "locative near the incident": is_locative * closeness,
        "locative in a title": is_locative and toponym.in_title,
        "locative in its clause": is_locative and not is_parted and distance < 2 * _NEAR,
        "last in a title": toponym.in_title and len(mention.article.title) - toponym.end < 2,
        "before its type": is_attribute and not is_strike,
        # As in "Jets bomb Syria after Istanbul attack".
        "before a later type": is_attribute and any(one.end <= toponym.start for one in words),
        "before a strike": is_attribute and is_strike,
        "country in a strike": is_strike and not is_locative and is_country and toponym.start < min(anchors)[0],
        "of the perpetrator": not is_locative and "perpetrator" in holding,
        "of the victims": not is_locative and not holding.isdisjoint(HARMS),
    }
