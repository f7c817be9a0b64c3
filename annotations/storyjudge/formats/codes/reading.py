"""The judgments in a sheet whose layout is known."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import repeat
from typing import Any

from storyjudge.formats.codes import headers
from storyjudge.formats.codes.contents import missing_in
from storyjudge.formats.codes.layout import Answers, Layout
from storyjudge.formats.codes.sheets import Sheet
from storyjudge.formats.judgments import NOTHING, Rating, with_details
from storyjudge.model.answers import NO_ANSWER
from storyjudge.model.imports import ImportReport, listed
from storyjudge.model.labels import label_key, label_number
from storyjudge.model.missing import MARKERS
from storyjudge.model.problems import Refusal
from storyjudge_engine.errors import StoryjudgeError

_PART_JOINER = " | "
_EXPONENT = re.compile(r"-?\d(\.\d+)?[eE]\+0\d")  # As NumPy writes every number.


def without_totals(sheet: Sheet, report: ImportReport[Any]) -> Sheet:
    """A total is at the foot of a table, and its name comes only once in the first column."""
    first = next(iter(sheet.columns.values()))
    totals = []
    for at in reversed(range(max(1, len(first) - 8), len(first))):
        name = next((cells[at] for cells in sheet.columns.values() if cells[at]), "")
        is_label = any(name in cells[:at] for cells in sheet.columns.values())
        if headers.is_total(name) and not is_label and _has_only_figures(sheet, at, name):
            totals.append(at)
    if not totals and _ends_with_sums(sheet):
        totals.append(len(first) - 1)
    for at in reversed(totals):
        where = f"line {sheet.lines[at]}" if isinstance(sheet.lines[at], int) else sheet.lines[at]
        report.note(f"{sheet.file}, {where}", "left out, as it sums up the rows above and is no item")
    return sheet.without(totals)


def _ends_with_sums(sheet: Sheet) -> bool:
    """For a last row that has no name."""
    filled = [cells for cells in sheet.columns.values() if cells[-1]]
    if len(filled) < 2 or len(sheet.lines) < 5 or not all(cells[-1].isdecimal() for cells in filled):
        return False
    above = ([int(cell) for cell in cells[:-1] if cell.isdecimal()] for cells in filled)
    return all(
        max(numbers, default=0) < sum(numbers) == int(cells[-1]) for numbers, cells in zip(above, filled, strict=True)
    )


def _has_only_figures(sheet: Sheet, at: int, name: str) -> bool:
    cells = (column[at].rstrip("% ") for column in sheet.columns.values() if column[at] not in ("", name))
    return name.lower().startswith("total") or all(label_number(cell.replace(",", "")) is not None for cell in cells)


def turned(sheet: Sheet, layout: Layout) -> tuple[Sheet, Layout]:
    """A sheet with the judges in rows, as one with the judges in columns."""
    judges = sheet.columns[layout.judge] if layout.judge else [f"Judge {at + 1}" for at in range(len(sheet.lines))]
    if len(set(judges)) < len(judges) or not all(judges):
        raise StoryjudgeError(f"In {sheet.title}, each row must be of a different judge, named in {layout.judge}.")
    items = list(layout.answers)
    columns = {"": items} | {judge: [sheet.columns[item][at] for item in items] for at, judge in enumerate(judges)}
    lines: list[int | str] = [f"column {item}" for item in items]
    answers = {judge: Answers(judge) for judge in judges}
    return Sheet(sheet.file, sheet.name, lines, columns, is_typed=sheet.is_typed), Layout([""], answers=answers)


def item_ids(sheet: Sheet, layout: Layout, source: str) -> Sequence[str]:
    """For a sheet whose rows do not go by their texts."""
    if len(layout.item) == 1:
        return _plain_ids(sheet.columns[layout.item[0]])
    if layout.item:
        parts = zip(*(sheet.columns[name] for name in layout.item), strict=True)
        return [_PART_JOINER.join(row) if any(row) else "" for row in parts]
    # Judges' own files line up row by row. But the first row of another batch is another item.
    prefix = "row" if layout.judge_for_file else f"{source} row"
    return [f"{prefix} {place}" for place in sheet.places]


def _plain_ids(ids: Sequence[str]) -> Sequence[str]:
    """Among ids that are numbers, NA is no id. And pandas writes 7 as 7.0 if the column has a gap."""
    others = {id_ for id_ in ids if not (id_.isdecimal() and id_.isascii())}
    if not others or not all(re.fullmatch(r"\d+(\.0)?|", id_) or label_key(id_) in MARKERS for id_ in others):
        return ids
    return ["" if label_key(id_) in MARKERS else label_key(id_) for id_ in ids]


def blanked(sheet: Sheet, layout: Layout, missing: Set[str], report: ImportReport[Any]) -> dict[str, list[str]]:
    """The columns of answers, with an empty cell for each missing value."""
    columns, found = {}, Counter[str]()
    missing = missing_in(sheet, missing)
    for name in layout.answers:
        cells = sheet.columns[name]
        changes = {}
        for cell, times in Counter(cells).items():
            if cell and label_key(cell) in missing:
                changes[cell] = ""
                found[cell] += times
            elif _EXPONENT.fullmatch(cell) and float(cell).is_integer():
                changes[cell] = str(int(float(cell)))
        columns[name] = [changes.get(cell, cell) for cell in cells] if changes else cells
    if found:
        report.note(sheet.title, f"read as missing: {listed(f'{cell} ({times:,})' for cell, times in found.items())}")
    return columns


def read_ratings(
    sheet: Sheet,
    layout: Layout,
    items: Sequence[str | None],
    judge: str,
    answers: Mapping[str, Sequence[str]],
    report: ImportReport[Any],
) -> Iterator[Rating]:
    """`judge` is for a sheet that names none. `answers` has the cells of the layout's columns of answers."""
    by_judge: dict[str, dict[str, Sequence[str]]] = {}
    for name, (whose, question) in layout.answers.items():
        by_judge.setdefault(whose, {})[question] = answers[name]
    for at, item in enumerate(items):
        if item == "" and any(cells[at] for cells in answers.values()):
            report.refuse(Refusal(sheet.file, sheet.lines[at], f"{' or '.join(layout.item) or layout.text} is empty"))
    for whose, by_question in (by_judge or {"": {}}).items():
        judges = sheet.columns[layout.judge] if layout.judge else repeat(whose or judge)
        firsts = by_question.pop("", None) or repeat("")
        has_more = bool(by_question or layout.question or layout.own or layout.note or layout.seconds or layout.text)
        for at, (line, item, name, label) in enumerate(zip(sheet.lines, items, judges, firsts, strict=False)):
            if not item:
                continue
            rating = Rating(line, item, name, label, NO_ANSWER, "", None, False, 0, NOTHING, NOTHING, sheet.file)
            try:
                if has_more:
                    rating = _with_more(rating, sheet, layout, at, by_question)
                if not name and (rating.label or rating.labels or rating.answer):
                    raise ValueError(f"{layout.judge} is empty")
            except (ValueError, StoryjudgeError) as error:
                report.refuse(Refusal(sheet.file, line, error))
                continue
            # A row of a judge's own with no answer is a skip. An empty cell says only that they did not do it.
            if name and (layout.judge or rating.label or rating.labels):
                yield rating


def _with_more(rating: Rating, sheet: Sheet, layout: Layout, at: int, others: Mapping[str, Sequence[str]]) -> Rating:
    cells = sheet.columns
    labels = {question: column[at] for question, column in others.items() if column[at]}
    if layout.question:
        asked, label = cells[layout.question][at], rating.label or next(iter(labels.values()), "")
        if not asked or bool(rating.label) + len(labels) > 1:
            raise ValueError(f"with questions named in {layout.question}, each row needs one, and one answer")
        rating, labels = rating._replace(label=""), {asked: label} if label else {}
    more = sheet.records[at] if sheet.records and layout.own else {name: cells[name][at] for name in layout.own}
    if layout.text:
        more = {**more, "heading": cells[layout.text][at]}
    is_own_row = bool(layout.judge or layout.judge_for_file)
    note = cells[layout.note][at] if layout.note and is_own_row else ""
    seconds = label_number(cells[layout.seconds][at]) if layout.seconds and is_own_row else None
    rating = rating._replace(labels=labels, note=note, seconds=seconds, more=more)
    return with_details(rating) if layout.own else rating
