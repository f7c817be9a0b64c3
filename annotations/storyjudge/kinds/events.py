"""Crisis events, with their place, date, tolls and actors."""

import tomllib
from collections.abc import Hashable, Sequence
from functools import cache, lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING

from storyjudge.kinds.base import Kind, place_in_brief
from storyjudge.measures.similarity import shared_articles, spellings
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.event_form import EventForm
from storyjudge.model.fields import POINT, Count, Date, Field, Names, Value, has_point
from storyjudge.model.items import Location, NamedPlace
from storyjudge.model.labels import label_key
from storyjudge.model.wording import counted
from storyjudge_engine.records import Candidate
from storyjudge_resources import FOLDER

if TYPE_CHECKING:
    from storyjudge.kinds.scoring.detection import Detections

COUNTS = ("killed", "injured", "kidnapped", "arrested", "displaced")
ROLES = ("perpetrators", "victims", "targets", "weapons")
NEAR_KM, _STORM_KM = 50, 600
_PLACE = ("place", "lat", "lon")


class Events(Kind):
    name, noun, plural = "events", "event", "events"
    description = "Who did what to whom, where and when, with the numbers of casualties."
    signature = ("article_ids",)
    fields = (
        Field("type", "Type"),
        Date("date", "Date"),
        Names("place", "Place"),
        *POINT,
        *(Count(name, name.capitalize()) for name in COUNTS),
        *(Names(name, name.capitalize()) for name in ROLES),
    )
    event_form = EventForm(fields[1], fields[2], fields[0], ("violence", "natural disaster", "man-made disaster"))
    # As ACLED and UCDP have them, among others. Their actors are sides, who need not be the perpetrators.
    other_names = MappingProxyType(
        {
            "type": ("event type", "type of violence", "incident type", "disaster type", "attacktype1 txt"),
            "date": ("event date", "date start", "start date", "incident date"),
            "place": ("location", "where coordinates", "city", "town", "city or county"),
            "lat": ("latitude",),
            "lon": ("longitude", "lng", "long"),
            "killed": ("fatalities", "deaths", "dead", "best", "best est", "nkill", "n killed", "total deaths"),
            "injured": ("injuries", "wounded", "nwound", "n injured"),
        }
    )
    columns = MappingProxyType({"type": 10, "date": 10, "place": 13, "killed": 7, "injured": 7, "Articles": 6})
    typed_by = "type"
    has_timeline = has_coverage_chart = has_register = can_be_missed = splits_by_articles = can_be_unlabelled = True
    ways, ways_without_runs = ("form", "verdict"), ("form",)
    question = "Do the articles report this event?"

    def usual_values(self, field: Field) -> Sequence[str]:
        if field.name != "type":
            return ()
        return sorted({*_parent_types(), *_parent_types().values()})

    @property
    def toll_fields(self) -> list[Field]:
        return [field for field in self.fields if field.name in COUNTS]

    def type_paths(self, candidate: Candidate) -> tuple[tuple[str, ...], ...]:
        return (_type_path(name),) if (name := candidate.fields.get("type")) else ()

    def named_place(self, candidate: Candidate) -> NamedPlace | None:
        record = candidate.fields
        names = _place_names(record.get("place"))
        if has_point(record):
            return NamedPlace(names, record["lat"], record["lon"])
        return NamedPlace(names) if names else None

    def in_brief(self, field: Field, value: Value) -> str:
        return place_in_brief(_place_names(value)) if field.name == "place" else field.show(value)

    def reach_km(self, candidate: Candidate) -> float:
        is_natural = any(path[0] == "natural disaster" for path in self.type_paths(candidate))
        return _STORM_KM if is_natural else NEAR_KM

    def going_with(self, name: str) -> tuple[str, ...]:
        return _PLACE if name in _PLACE else (name,)

    def tags(self, candidate: Candidate) -> dict[str, str]:
        later = candidate.details.get("follow_ups")
        return dict.fromkeys(map(str, later), "Follow-up") if isinstance(later, list) else {}

    def disagreements(self, candidate: Candidate) -> dict[str, str]:
        found = candidate.details.get("disagreements")
        return {
            slot: ", ".join(f"{one['value']} ({counted(len(one['article_ids']), 'article')})" for one in figures)
            for slot, figures in (found.items() if isinstance(found, dict) else ())
        }

    def location(self, candidate: Candidate) -> Location | None:
        record = candidate.fields
        if not has_point(record):
            return None
        casualties = (record.get("killed") or 0) + (record.get("injured") or 0)
        return Location(record["lat"], record["lon"], record.get("type") or "", record.get("date") or "", casualties)

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import Detections
        from storyjudge.kinds.scoring.fields import score_distances, score_labels_of

        slots = [field for field in self.fields if field not in POINT]

        def similarity(found: Candidate, answer: Candidate) -> float:
            agreeing = sum(bool(_matched(_fillers(field, found), _fillers(field, answer))) for field in slots)
            return shared_articles(found, answer) + agreeing / 100  # Slots choose among events of one article.

        events = Detections(self, contest, lambda event: event.article_ids, similarity)
        events.report_found()
        for field in slots:
            if events.labelled(field):
                _score_slot(events, field)
        score_distances(events, "place", "Place", lambda record: record, lambda _: NEAR_KM, ("lat", "lon"))
        charts = score_labels_of(events, self.fields[0], "Types")
        note = (
            "Events are aligned one to one by their shared articles. A missed event counts as one with empty slots, "
            "and a count that is not reported as 0. A slot that the gold leaves unlabelled is not scored. "
            f"A place is near within {NEAR_KM} km."
        )
        return events.tally("events, with those of one article together", charts=charts, notes=[note])


@cache
def _parent_types() -> dict[str, str]:
    children = tomllib.loads((FOLDER / "events" / "types.toml").read_text(encoding="utf-8"))
    return {child: parent for parent, names in children.items() for child in names}


@lru_cache(1000)
def _type_path(name: str) -> tuple[str, ...]:
    name = label_key(name.replace("_", " "))
    return (*_type_path(parent), name) if (parent := _parent_types().get(name)) else (name,)


def _place_names(place: Value) -> tuple[str, ...]:
    """The detector gives a town, its region and its country as entries. A person may write them with commas."""
    names = [entry if isinstance(entry, str) else entry[0] for entry in place or () if entry]
    return tuple(names[0].split(", ") if len(names) == 1 else names)


def _fillers(field: Field, event: Candidate) -> set[frozenset[Hashable]]:
    """Each thing in a slot, as the set of its spellings. A count of 0 and no count are both nothing."""
    value = event.fields.get(field.name)
    if not value:
        return set()
    return set(map(spellings, value)) if field.is_list else {frozenset([field.key(value)])}


def _matched(ours: set[frozenset[Hashable]], theirs: set[frozenset[Hashable]]) -> int:
    return sum(any(filler & other for other in theirs) for filler in ours)


def _score_slot(events: "Detections", field: Field) -> None:
    from storyjudge.kinds.scoring.detection import FALSE_ALARMS, MISSES

    sheet, name, wrong = events.sheet, field.name, f"Wrong {field.label.lower()}"
    for found, answer in events.labelled(field):
        unit, ours, theirs = events.unit(answer), _fillers(field, found), _fillers(field, answer)
        right, recalled = _matched(ours, theirs), _matched(theirs, ours)
        sheet.count(unit, name, right, len(ours), len(theirs), recalled)
        exact = right == len(ours) and recalled == len(theirs)
        if not exact:
            events.disagreement(wrong, found, answer, name)
        sheet.observe(unit, f"{name}_exact", exact)
        if name in COUNTS:
            sheet.observe(unit, f"{name}_error", abs((found.fields.get(name) or 0) - (answer.fields[name] or 0)))
            if ours or theirs:
                sheet.observe(unit, f"{name}_exact_nonzero", exact)
    for found in events.false_alarms:
        sheet.count(events.unit(found), name, 0, len(_fillers(field, found)), 0)
    sheet.family(name, field.label, wrong, MISSES, FALSE_ALARMS)
    if not field.is_list:
        sheet.mean(f"{name}_exact", f"{field.label}: exactly right", wrong, MISSES)
    if name in COUNTS:
        sheet.mean(f"{name}_exact_nonzero", f"{field.label}: exactly right, where either side has any", wrong, MISSES)
        sheet.mean(f"{name}_error", f"{field.label}: mean absolute error", wrong, MISSES)


EVENTS = Events()
