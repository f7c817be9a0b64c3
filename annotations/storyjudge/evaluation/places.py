"""Scoring places: the span in the text, and the point on the map."""

from storyjudge.evaluation.detection import FALSE_ALARMS, MISSES, Detections
from storyjudge.kinds import PLACES, has_point
from storyjudge.measures.similarity import kilometres
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.labels import label_number
from storyjudge_engine.records import Candidate

RADIUS_KM = 161  # 100 miles, as is usual in this field.


def _is_near(found: Candidate, answer: Candidate) -> bool:
    distance = kilometres(found.fields, answer.fields)
    radius = label_number(str(answer.details.get("radius_km"))) or RADIUS_KM
    return not has_point(answer.fields) or (distance is not None and distance <= radius)


def _same_span(found: Candidate, answer: Candidate) -> bool:
    return all(found.fields[side] == answer.fields[side] for side in ("start", "end"))


def _similarity(found: Candidate, answer: Candidate) -> float:
    if found.fields["start"] < answer.fields["end"] and answer.fields["start"] < found.fields["end"]:
        return 1 + 0.1 * _is_near(found, answer) + 0.01 * _same_span(found, answer)
    return 0


def score_places(contest: Contest) -> Tally:
    places = Detections(
        PLACES, contest, lambda place: place.article_ids, _similarity, lambda place: place.article_ids[0]
    )
    sheet, located = places.sheet, any(has_point(answer.fields) for answer in contest.gold)
    places.count("exact_span", _same_span)
    for found, answer in places.pairs:
        if (distance := kilometres(found.fields, answer.fields)) is not None:
            sheet.observe(places.unit(answer), "distance_km", distance)
        if not _is_near(found, answer):
            places.disagreement("Wrong point", found, answer, "lat", "lon")
        if not _same_span(found, answer):
            places.disagreement("Other span", found, answer, "surface", "start", "end")
    if located:
        places.count("located", _is_near)
        sheet.family("located", "Found and located", MISSES, FALSE_ALARMS, "Wrong point")
        sheet.mean("distance_km", "Mean distance in km", "Wrong point")
    sheet.family("detection", "Span overlaps", MISSES, FALSE_ALARMS)
    sheet.family("exact_span", "Span is exact", MISSES, FALSE_ALARMS, "Other span")
    notes = [f"A place is located if it is within the gold's radius_km, or else {RADIUS_KM} km."] * located
    return places.tally("articles", "located.f1" if located else "detection.f1", notes=notes)
