"""Scoring events: whether each was found, and then each of its slots."""

from typing import Any

from storyjudge.evaluation.detection import FALSE_ALARMS, MISSES, Detections
from storyjudge.evaluation.labels import confusion, count_labels, report_labels
from storyjudge.kinds import EVENTS, has_point
from storyjudge.measures.similarity import kilometres, spellings
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import Field
from storyjudge.model.labels import label_key
from storyjudge_engine.records import Candidate

NEAR_KM = 50
_SLOTS = [field for field in EVENTS.fields if field.type != "degrees"]
_NOTHING = Candidate(())


def _fillers(field: Field, event: Candidate) -> set[frozenset[Any]]:
    """Each thing in a slot, as the set of its spellings. A count of 0 and no count are both nothing."""
    value = event.fields.get(field.name)
    if not value:
        return set()
    if field.is_list:
        return set(map(spellings, value))
    return {frozenset([value[:10] if field.type == "date" else label_key(str(value))])}


def _matched(ours: set[frozenset[Any]], theirs: set[frozenset[Any]]) -> int:
    return sum(any(filler & other for other in theirs) for filler in ours)


def _similarity(found: Candidate, answer: Candidate) -> float:
    ours, theirs = set(found.article_ids), set(answer.article_ids)
    agreeing = sum(bool(_matched(_fillers(field, found), _fillers(field, answer))) for field in _SLOTS)
    return len(ours & theirs) / len(ours | theirs) + agreeing / 100  # Slots choose among events of one article.


def score_events(contest: Contest) -> Tally:
    events = Detections(EVENTS, contest, lambda e: e.article_ids, _similarity, lambda e: min(e.article_ids, default=""))
    sheet = events.sheet
    sheet.family("detection", "Events found", MISSES, FALSE_ALARMS)
    against_gold = [*events.pairs, *((_NOTHING, answer) for answer in events.misses)]
    for field in _SLOTS:
        if labelled := [(found, answer) for found, answer in against_gold if field.name in answer.fields]:
            _score_slot(events, field, labelled)
    if located := [(found, answer) for found, answer in against_gold if has_point(answer.fields)]:
        for found, answer in located:
            distance = kilometres(found.fields, answer.fields)
            sheet.observe(events.unit(answer), "place_near", near := distance is not None and distance <= NEAR_KM)
            if distance is not None:
                sheet.observe(events.unit(answer), "place_km", distance)
            if not near and found is not _NOTHING:
                events.disagreement("Wrong point", found, answer, "lat", "lon")
        sheet.mean("place_near", f"Place within {NEAR_KM} km", "Wrong point", MISSES)
        sheet.mean("place_km", "Place: mean distance in km", "Wrong point")
    types = [
        (events.unit(answer), found.fields.get("type"), answer.fields["type"])
        for found, answer in against_gold
        if answer.fields.get("type")
    ]
    charts = []
    if len({label_key(wanted) for _, _, wanted in types}) > 1:
        report_labels(sheet, count_labels(sheet, types), "type_", "Type: ", each=False)
        charts = confusion("Types", [(given, wanted) for _, given, wanted in types])
    note = (
        "Events are aligned one to one by their shared articles. A missed event counts as one with empty slots, and a "
        "count that is not reported as 0. A slot that the gold leaves unlabelled is not scored."
    )
    return events.tally("events, with those of one article together", charts=charts, notes=[note])


def _score_slot(events: Detections, field: Field, pairs: list[tuple[Candidate, Candidate]]) -> None:
    sheet, name, wrong = events.sheet, field.name, f"Wrong {field.label.lower()}"
    for found, answer in pairs:
        unit, ours, theirs = events.unit(answer), _fillers(field, found), _fillers(field, answer)
        right, recalled = _matched(ours, theirs), _matched(theirs, ours)
        sheet.count(unit, name, right, len(ours), len(theirs), recalled)
        exact = right == len(ours) and recalled == len(theirs)
        if not exact and found is not _NOTHING:
            events.disagreement(wrong, found, answer, name)
        if not field.is_list:
            sheet.observe(unit, f"{name}_exact", exact)
        if field.type == "count":
            sheet.observe(unit, f"{name}_error", abs((found.fields.get(name) or 0) - (answer.fields[name] or 0)))
            if ours or theirs:
                sheet.observe(unit, f"{name}_exact_nonzero", exact)
    for found in events.false_alarms:
        sheet.count(events.unit(found), name, 0, len(_fillers(field, found)), 0)
    sheet.family(name, field.label, wrong, MISSES, FALSE_ALARMS)
    if not field.is_list:
        sheet.mean(f"{name}_exact", f"{field.label}: exactly right", wrong, MISSES)
    if field.type == "count":
        sheet.mean(f"{name}_exact_nonzero", f"{field.label}: exactly right, where either side has any", wrong, MISSES)
        sheet.mean(f"{name}_error", f"{field.label}: mean absolute error", wrong, MISSES)
