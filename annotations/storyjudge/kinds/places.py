"""Places: a name's span in a headline or a text, and its point on the map."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from types import MappingProxyType

from storyjudge.kinds.spans import OFFSETS, SpanKind, overlap, same_span
from storyjudge.measures.similarity import kilometres
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import POINT, Field, has_point
from storyjudge.model.items import Item, Location, NamedPlace
from storyjudge.model.labels import label_number
from storyjudge_engine.records import Candidate

RADIUS_KM = 161  # 100 miles, as is usual in this field.


class Places(SpanKind):
    name, noun, plural = "places", "place", "places"
    description = "Place names in headlines and texts, each with its point on the map."
    fields = (*OFFSETS, *POINT)
    own_details = ("radius_km", "place")
    columns = MappingProxyType({"place": 30, "Score": 6})
    ways, ways_without_runs = ("verdict", "form", "marking"), ("marking",)
    question = "Is this the place that is meant?"
    span_label = "Place"

    @property
    def listed_fields(self) -> list[Field]:
        return self.editable_fields

    def location(self, candidate: Candidate) -> Location | None:
        record = candidate.fields
        return Location(record["lat"], record["lon"], day=None, is_mention=True) if has_point(record) else None

    def named_place(self, candidate: Candidate) -> NamedPlace | None:
        record = candidate.fields
        names = str(candidate.details.get("place") or record.get("surface") or "").split(", ")
        return NamedPlace(tuple(filter(None, names)), record["lat"], record["lon"]) if has_point(record) else None

    def decoys(self, true: Sequence[Candidate], real: Sequence[Item], random: Random) -> list[Candidate]:
        """A name with a point from far away."""
        return [
            Candidate(one.article_ids, {**one.fields, "lat": other.fields.get("lat"), "lon": other.fields.get("lon")})
            for one, other in zip(true[::2], true[1::2], strict=False)
            if abs((one.fields.get("lon") or 0) - (other.fields.get("lon") or 0)) > 30
        ]

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import FALSE_ALARMS, MISSES, Detections

        notes = []
        # Such a gold may never have looked at headlines. Only a verdict on the very span tells that it did.
        if contest.gold and not any(map(_in_title, contest.gold)):
            judged = set(contest.coverage.judged or ())
            kept = [found for found in contest.found if not _in_title(found) or self.candidate_id(found) in judged]
            if len(kept) < len(contest.found):
                notes.append("The gold marks no headline, so the run's places in headlines are not scored.")
                contest = replace(contest, found=kept)
        places = Detections(self, contest, lambda place: place.article_ids, _similarity)
        sheet, headline = places.sheet, "detection.f1"
        for found, answer in places.pairs:
            if (distance := kilometres(found.fields, answer.fields)) is not None:
                sheet.observe(places.unit(answer), "distance_km", distance)
            if not _is_near(found, answer):
                places.disagreement("Wrong point", found, answer, "lat", "lon")
        if any(has_point(answer.fields) for answer in contest.gold):
            places.count("located", _is_near)
            sheet.family("located", "Found and located", MISSES, FALSE_ALARMS, "Wrong point")
            sheet.mean("distance_km", "Mean distance in km", "Wrong point")
            headline = "located.f1"
            notes.append(f"A place is located if it is within the gold's radius_km, or else {RADIUS_KM} km.")
        places.score_spans()
        return places.tally("articles", headline, notes=notes)


def _in_title(place: Candidate) -> bool:
    return place.fields.get("field") == "title"


def _is_near(found: Candidate, answer: Candidate) -> bool:
    distance = kilometres(found.fields, answer.fields)
    radius = label_number(str(answer.details.get("radius_km"))) or RADIUS_KM
    return not has_point(answer.fields) or (distance is not None and distance <= radius)


def _similarity(found: Candidate, answer: Candidate) -> float:
    return 1 + 0.1 * _is_near(found, answer) + 0.01 * same_span(found, answer) if overlap(found, answer) else 0


PLACES = Places()
