"""The tables of crowd-work platforms and of Label Studio, whose columns have fixed names."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import chain
from typing import Any

import orjson

from storyjudge.formats.annotation import one_label
from storyjudge.formats.codes.headers import called, plain
from storyjudge.formats.codes.sheets import Sheet
from storyjudge.formats.nesting import flattened
from storyjudge.formats.tools.label_studio import label_of
from storyjudge.model.imports import listed
from storyjudge.model.wording import counted

_TURK_ANSWER, _TURK_FORM = "Answer.", "Answer.taskAnswers"


def is_turk(sheet: Sheet) -> bool:
    return bool(called(sheet.columns, ["workerid"])) and any(name.startswith(_TURK_ANSWER) for name in sheet.columns)


def is_crowdflower(sheet: Sheet) -> bool:
    return {"_unit_id", "_worker_id"} <= sheet.columns.keys()


def is_label_studio(sheet: Sheet) -> bool:
    return {"annotation_id", "annotator", "id"} <= sheet.columns.keys()


def item_column(sheet: Sheet) -> list[str]:
    """The platform's own id. The uploaded data may have columns with likelier names."""
    if is_crowdflower(sheet):
        return ["_unit_id"]
    return ["id"] if is_label_studio(sheet) else called(sheet.columns, ["hitid"])


def may_hold_answers(sheet: Sheet, name: str) -> bool:
    if is_turk(sheet):
        return name.startswith(_TURK_ANSWER)
    if is_crowdflower(sheet):
        return not name.startswith("orig_") and not name.endswith(("_gold", "_gold_reason"))
    return not (is_label_studio(sheet) and name == "agreement")


def question_name(column: str) -> str:
    return column.removeprefix(_TURK_ANSWER).removesuffix(".label") or column


def prepared(sheet: Sheet, note: Callable[[str], None], named: Collection[str] = ()) -> Sheet:
    """Without the work that the platform threw out, and with its answers as plain labels.

    The columns that the user `named` stay as they are.
    """
    if called(sheet.columns, ["hitid"]):  # A program may have put the header into another letter case.
        sheet = replace(sheet, columns={_as_turk_has_it(name): cells for name, cells in sheet.columns.items()})
    for column, value, what in (("AssignmentStatus", "rejected", "rejected"), ("_tainted", "true", "tainted")):
        cells = (cell for name in called(sheet.columns, [plain(column)])[:1] for cell in sheet.columns[name])
        thrown_out = [at for at, cell in enumerate(cells) if cell.lower() == value]
        if thrown_out:
            note(f"left out {counted(len(thrown_out), 'row')} that {column} marks as {what}")
            sheet = sheet.without(thrown_out)
    if is_turk(sheet):
        columns = _form_unpacked(sheet.columns)
        sheet = replace(
            sheet, columns={name: columns[name] for name in named if name in columns} | _radio_buttons_joined(columns)
        )
        return (
            sheet if any(name in sheet.columns and re.search(r"\d", name) for name in named) else _unrolled(sheet, note)
        )
    if is_crowdflower(sheet):  # The boxes that were ticked are each on a line.
        return _converted(sheet, lambda cell: one_label(cell.splitlines()) if "\n" in cell else cell)
    if is_label_studio(sheet):
        sheet = sheet.without(at for at, cell in enumerate(sheet.columns["annotation_id"]) if not cell)
        return _converted(sheet, _label_studio_label)
    return sheet


def _as_turk_has_it(name: str) -> str:
    if name.lower() == "hitid":
        return "HITId"
    return re.sub(r"(?i)^(answer|input)[._]", lambda found: f"{found[1].title()}.", name)


def _converted(sheet: Sheet, convert: Callable[[str], str]) -> Sheet:
    return replace(sheet, columns={name: list(map(convert, cells)) for name, cells in sheet.columns.items()})


def _label_studio_label(cell: str) -> str:
    """All but a single choice is JSON."""
    if not cell.startswith(('{"', '[{"')):
        return cell
    try:
        value: Any = orjson.loads(cell)
        return label_of(value[0] if isinstance(value, list) else value) or cell
    except (ValueError, TypeError):
        return cell


def _form_unpacked(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """Some batches have the whole form in one cell, as JSON."""
    try:
        forms = [flattened(orjson.loads(cell or "[{}]")[0]) for cell in columns.get(_TURK_FORM, ())]
    except (ValueError, LookupError, TypeError, AttributeError):
        return columns
    answers = {
        _TURK_ANSWER + name: [str(form.get(name, "")) for form in forms]
        for name in dict.fromkeys(chain.from_iterable(forms))
    }
    return {name: cells for name, cells in columns.items() if name != _TURK_FORM} | answers


def _unrolled(sheet: Sheet, note: Callable[[str], None]) -> Sheet:
    """A HIT often holds several items: Input.text1 with Answer.tone1, Input.text2 with Answer.tone2, and so on."""
    numbered: dict[str, dict[int, str]] = {}
    for name in sheet.columns:
        if found := re.fullmatch(r"((?:Input|Answer)\.\D*?)[_.-]?(\d+)(\D*)", name):
            numbered.setdefault(found[1] + found[3], {})[int(found[2])] = name
    answers = [sorted(columns) for name, columns in numbered.items() if name.startswith(_TURK_ANSWER)]
    inputs = [sorted(columns) for name, columns in numbered.items() if not name.startswith(_TURK_ANSWER)]
    numbers = max((found for found in answers if found in inputs), key=len, default=[])
    if len(numbers) < 2 or "HITId" not in sheet.columns:
        return sheet
    parts = {name: columns for name, columns in numbered.items() if sorted(columns) == numbers}
    gone = {name for columns in parts.values() for name in columns.values()}
    # An answer about the whole HIT would count once for each of its items.
    kept = [name for name in sheet.columns if name not in gone and not name.startswith(_TURK_ANSWER)]
    columns = {name: sheet.columns[name] * len(numbers) for name in kept if name != "WorkTimeInSeconds"}
    columns["HITId"] = [f"{hit} {number}" for number in numbers for hit in sheet.columns["HITId"]]
    for name, by_number in parts.items():
        columns[name.rstrip(".") if name != _TURK_ANSWER else "Answer.label"] = [
            cell for number in numbers for cell in sheet.columns[by_number[number]]
        ]
    left_out = [name for name in sheet.columns if name not in gone and name.startswith(_TURK_ANSWER)]
    note(
        f"each HIT holds {len(numbers)} items, in numbered columns"
        + (f". Not used: {listed(left_out)}" if left_out else "")
    )
    return replace(
        sheet, lines=sheet.lines * len(numbers), columns=columns, records=[], places=sheet.places * len(numbers)
    )


def _radio_buttons_joined(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """Turk's forms give each button a column, Answer.QUESTION.LABEL, of true and false."""
    buttons: dict[str, dict[str, str]] = {}
    for name, cells in columns.items():
        found = re.fullmatch(r"(Answer\.[^.]+)\.(.+)", name)
        if found and {cell.lower() for cell in cells} <= {"true", "false", ""}:
            buttons.setdefault(found[1], {})[found[2]] = name
    joined = dict(columns)
    for question, by_label in buttons.items():
        if len(by_label) > 1 and question not in columns:
            rows = zip(*(joined.pop(name) for name in by_label.values()), strict=True)
            ticked = (
                [label for label, cell in zip(by_label, row, strict=True) if cell.lower() == "true"] for row in rows
            )
            joined[question] = list(map(one_label, ticked))
    return joined
