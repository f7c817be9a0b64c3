"""Scoring the fields of aligned records."""

from collections.abc import Callable, Hashable, Sequence

from storyjudge.kinds.scoring.detection import FALSE_ALARMS, MISSES, NOTHING, Detections
from storyjudge.kinds.scoring.labels import confusion, count_labels, report_labels
from storyjudge.measures.similarity import kilometres, spellings
from storyjudge.model.fields import Field, Place, Record, has_point, is_blank
from storyjudge.model.labels import label_key
from storyjudge.model.results import Chart
from storyjudge_engine.records import Candidate


def score_fields(records: Detections, fields: Sequence[Field]) -> list[Chart]:
    """Each field by what suits its type, and all of them together."""
    sheet, charts = records.sheet, []
    for found, answer in records.labelled():
        right = [_is_right(field, found, answer) for field in fields if field.name in answer.fields]
        for one in right:
            sheet.observe(records.unit(answer), "fields_right", one)
        if right:
            sheet.observe(records.unit(answer), "records_right", all(right))
    sheet.mean("fields_right", "The share of fields that are right")
    sheet.mean("records_right", "The share of records that are wholly right")
    for field in filter(records.labelled, fields):
        _score_field(records, field)
        if isinstance(field, Place):
            _score_place(records, field)
        elif field.options and not field.is_list:
            charts += score_labels_of(records, field, field.label, f"{field.name}_confusion")
    return charts


def _entries(field: Field, candidate: Candidate) -> list[frozenset[Hashable]]:
    """Each entry of a list, as the set of its spellings."""
    value = candidate.fields.get(field.name) or []
    return [spellings(entry) if isinstance(entry, list) else frozenset([label_key(entry)]) for entry in value]


def _shared(field: Field, one: Candidate, other: Candidate) -> int:
    theirs = _entries(field, other)
    return sum(any(entry & rival for rival in theirs) for entry in _entries(field, one))


def _is_right(field: Field, found: Candidate, answer: Candidate) -> bool:
    if found is NOTHING:
        return False
    if field.is_list:
        sides = ((found, answer), (answer, found))
        return all(_shared(field, one, other) == len(_entries(field, one)) for one, other in sides)
    return field.matches(found.fields.get(field.name), answer.fields[field.name])


def _score_field(records: Detections, field: Field) -> None:
    sheet, name, wrong = records.sheet, field.name, f"Wrong {field.label.lower()}"
    for found, answer in records.labelled(field):
        unit, ours, theirs = records.unit(answer), found.fields.get(name), answer.fields[name]
        sheet.observe(unit, f"{name}_exact", right := _is_right(field, found, answer))
        if not right:
            records.disagreement(wrong, found, answer, name)
        if field.is_list:
            counts = _shared(field, found, answer), len(ours or []), len(theirs or []), _shared(field, answer, found)
            sheet.count(unit, f"{name}_entries", *counts)
        elif not is_blank(ours) and not is_blank(theirs):
            given, wanted = field.position(ours), field.position(theirs)
            if given is not None and wanted is not None:
                sheet.observe(unit, f"{name}_error", abs(given - wanted))
    sheet.mean(f"{name}_exact", f"{field.label}: exactly right", wrong, MISSES)
    if field.is_list:
        for found in records.false_alarms:
            sheet.count(records.unit(found), f"{name}_entries", 0, len(_entries(field, found)), 0)
        sheet.family(f"{name}_entries", field.label, wrong, MISSES, FALSE_ALARMS)
    elif field.level != "nominal":
        sheet.mean(f"{name}_error", f"{field.label}: mean absolute error, where both have one", wrong)


def _score_place(records: Detections, field: Place) -> None:
    def place(record: Record) -> Record:
        return record.get(field.name) or {}

    def radius(wanted: Record) -> int:
        return int(field.PRECISIONS[wanted.get("precision", field.precision)])

    score_distances(records, field.name, field.label, place, radius, (field.name,))


def score_distances(
    records: Detections,
    key: str,
    label: str,
    place: Callable[[Record], Record],
    radius_km: Callable[[Record], int],
    names: Sequence[str],
) -> None:
    """Where the gold has a point. `place` finds the point in a record, and `names` are the fields that hold it."""
    sheet = records.sheet
    located = [(found, answer) for found, answer in records.labelled() if has_point(place(answer.fields))]
    for found, answer in located:
        distance = kilometres(place(found.fields), place(answer.fields))
        is_near = distance is not None and distance <= radius_km(place(answer.fields))
        sheet.observe(records.unit(answer), f"{key}_near", is_near)
        if distance is not None:
            sheet.observe(records.unit(answer), f"{key}_km", distance)
        if not is_near:
            records.disagreement("Wrong point", found, answer, *names)
    if located:
        sheet.mean(f"{key}_near", f"{label}: near enough", "Wrong point", MISSES)
        sheet.mean(f"{key}_km", f"{label}: mean distance in km", "Wrong point")


def score_labels_of(records: Detections, field: Field, title: str, chart_key: str = "confusion") -> list[Chart]:
    """F1 over a field's labels, and their confusion matrix, if the gold has several."""
    answers = [
        (records.unit(answer), field.show(found.fields.get(field.name)) or None, wanted)
        for found, answer in records.labelled(field)
        if (wanted := field.show(answer.fields[field.name]))
    ]
    if len({label_key(wanted) for _, _, wanted in answers}) < 2:
        return []
    key = f"{field.name}_"
    report_labels(records.sheet, count_labels(records.sheet, answers, key), key, f"{field.label}: ", each=False)
    return confusion(title, [(given, wanted) for _, given, wanted in answers], chart_key)
