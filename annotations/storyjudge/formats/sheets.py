"""A table as it was saved, column by column, before anything is known of what its columns mean."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from sys import intern
from typing import Any

import orjson

from storyjudge.formats.columns import Columns, Row
from storyjudge.formats.opening import read_lines
from storyjudge.formats.readers import InputFile, TableReader, find_reader
from storyjudge.formats.rows import LINES_ABOVE_HEADER, TABLE, WORKBOOK, Cells, read_rows, text_cells, workbook_cells
from storyjudge.formats.tools.annotation import one_label
from storyjudge.model import problems
from storyjudge.model.imports import AmbiguousReading
from storyjudge.model.labels import label_key, label_number
from storyjudge.model.missing import MARKERS
from storyjudge.model.problems import Refusal, Where

MOST_COLUMNS = 20_000

_SAMPLE_LINES = 200
_CHUNK_ROWS = 500
_FEW_ROWS = 5
_ANY_COLUMNS = Columns("named values", len)


@dataclass(eq=False)
class Sheet:
    file: str  # As the user knows it.
    name: str  # Empty, unless it is in a workbook.
    lines: list[Where]
    columns: dict[str, list[str]]  # Trimmed text.
    has_header: bool = True  # Without one, the columns are called 1, 2, 3 and so on.
    is_typed: bool = False  # Whether its numbers were stored as numbers, so that 1.125 can mean only one thing.
    records: list[Row] = field(default_factory=list)  # The rows as they were, if they held more than text.

    @property
    def title(self) -> str:
        return f"{self.file}, sheet {self.name}" if self.name else self.file

    def first_rows(self, count: int) -> list[dict[str, str]]:
        return [{name: cells[at] for name, cells in self.columns.items()} for at in range(min(count, len(self.lines)))]

    def without(self, rows: Iterable[int]) -> "Sheet":
        gone = set(rows)
        if not gone:
            return self

        def kept(cells: Sequence[Any]) -> list[Any]:
            return [cell for at, cell in enumerate(cells) if at not in gone]

        columns = {name: kept(cells) for name, cells in self.columns.items()}
        return Sheet(
            self.file, self.name, kept(self.lines), columns, self.has_header, self.is_typed, kept(self.records)
        )


def read_sheets(file: InputFile, shown_as: str, header: bool | None = None) -> list[Sheet]:
    """Each sheet that has rows. Unless `header` says whether there is one, the first row shows it."""
    reader, sheets = find_reader(TableReader, file), []
    if reader is TABLE:
        sheets = [_from_cells(file, Sheet(shown_as, "", [], {}), _text_cells(file), header)]
    elif reader is WORKBOOK:
        for name, cells in workbook_cells(file.path).items():
            sheets.append(_from_cells(file, Sheet(shown_as, name, [], {}, is_typed=True), cells, header))
    else:
        sheets = [_from_records(file, shown_as)]
    return [sheet for sheet in sheets if sheet.lines]


def _text_cells(file: InputFile) -> Cells:
    lines = read_lines(file.path, file.encoding)
    top = list(islice(lines, _SAMPLE_LINES))
    first = next((at for at, line in enumerate(top) if line.strip()), None)
    if first is None:
        return iter(())
    return text_cells(file.path, top[first:], lines, first + 1, _delimiter(top[first:]), file.refuse)


def _delimiter(top: Sequence[str]) -> str:
    """The one that gives the largest share of the first rows the same number of cells."""
    csv.field_size_limit(problems.MAX_ROW_CHARACTERS)

    def evenness(mark: str) -> float:
        try:
            widths = Counter(len(cells) for cells in csv.reader(top, delimiter=mark) if any(map(str.strip, cells)))
        except csv.Error:
            return 0
        return max((times / widths.total() for width, times in widths.items() if width > 1), default=0)

    best = max("\t;,|", key=evenness)
    if evenness(best) >= 0.3:
        return best
    return " " if evenness(" ") > 0.75 else ","  # R's write.table puts spaces between cells.


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _first_full_row(top: Sequence[Sequence[str]]) -> int:
    """Titles and remarks above a table fill fewer cells than its header, which may leave only a corner empty."""
    widest = max(map(_filled, top))
    enough = max(min(2, widest), widest * 0.6, widest - 1 if widest < 6 else 0)
    first = next(at for at, cells in enumerate(top) if _filled(cells) >= enough)
    is_remark = top[first][0].strip() and len(top) > first + 1 and _filled(top[first]) < _filled(top[first + 1])
    return first + 1 if is_remark and _are_names(top[first + 1], top[first + 2 :]) else first


def _are_names(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a row is a header: few of its cells are numbers, or come again below it."""
    later = {label_key(cell) for row in below if row != cells for cell in row} | MARKERS
    filled = [cell for cell in cells if cell.strip()]
    like_values = [label_key(cell) in later or label_number(cell) is not None for cell in filled]
    return bool(below) and not any(like_values)


def _has_header(sheet: Sheet, first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    cells = [cell.strip() for cell in first]
    either = AmbiguousReading(
        f"The first row of {sheet.title} ({', '.join(cells[:6])[:200]}) may hold answers, or may name the columns.",
        {"It holds answers": {"header": False}, "It names the columns": {"header": True}},
    )
    if _counts_up(cells) and cells[0] in ("0", "1"):
        raise either
    if _counts_up(cells[1:]) and not re.search(r"\d", cells[0]) and len(cells[0]) != 1:
        return True  # Judges or items that go by numbers, as in "unit, 1, 2".
    later = {label_key(cell) for row in below if row != first for cell in row} | MARKERS
    # Only columns of codes can tell. An id or a text does not come again, any more than a name does.
    telling = [
        cell for at, cell in enumerate(cells) if cell and _are_codes([row[at] for row in below if at < len(row)])
    ]
    values = sum(label_key(cell) in later or label_number(cell) is not None for cell in telling)
    if values and values == len(telling) - values and len(below) > _FEW_ROWS:
        raise either
    return values * 2 <= len(telling)


def _counts_up(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and all(map(str.isdecimal, cells)) and {int(b) - int(a) for a, b in pairwise(cells)} == {1}


def _are_codes(cells: Sequence[str]) -> bool:
    filled = [key for cell in cells if (key := label_key(cell)) and key not in MARKERS]
    return bool(filled) and (
        len(set(filled)) * 2 <= len(filled) or all(label_number(key) is not None for key in filled)
    )


def _column_names(header: Sequence[str], above: Sequence[str]) -> list[str]:
    """A name that is there twice takes the one above it, as when a coder's name spans their columns."""
    names = [" ".join(cell.split()) for cell in header]
    times, seen, group = Counter(names), Counter[str](), ""
    has_groups = _filled(above) > 1
    for at, name in enumerate(names):
        upper = above[at].strip() if has_groups and at < len(above) else ""
        group = upper or group
        seen[name] += 1
        if not name:
            names[at] = upper or f"column {at + 1}"
        elif times[name] > 1:
            names[at] = f"{name} {group or seen[name]}"
    times = Counter(names)
    return [name if times[name] == 1 else f"{name} (column {at + 1})" for at, name in enumerate(names)]


def _from_cells(file: InputFile, sheet: Sheet, cells: Cells, header: bool | None) -> Sheet:
    rows = (row for row in cells if any(row[1]) and "".join(row[1]).strip())
    top = list(islice(rows, _SAMPLE_LINES))
    if not top:
        return sheet
    start = _first_full_row([row for _, row in top[:LINES_ABOVE_HEADER]]) if header is not False else 0
    first, below = top[start][1], [row for _, row in top[start + 1 :]]
    if len(first) > MOST_COLUMNS:
        raise Refusal(sheet.file, top[start][0], f"a table may have at most {MOST_COLUMNS:,} columns")
    sheet.has_header = _has_header(sheet, first, below) if header is None else header
    if not sheet.has_header:
        width = max(len(row) for _, row in top[:2])
        _fill(file, sheet, [str(at + 1) for at in range(width)], chain(top, rows))
        return sheet
    has_row_names = below and all(len(row) == len(first) + 1 and row[-1] for row in below)  # As R writes them.
    names = _column_names(["", *first] if has_row_names else first, top[start - 1][1] if start else [])
    _fill(file, sheet, names, (row for row in chain(top[start + 1 :], rows) if row[1] != first or header))
    blank = {f"column {at + 1}" for at in range(len(names))}
    sheet.columns = {name: cells for name, cells in sheet.columns.items() if name not in blank or any(cells)}
    return sheet


def _fill(file: InputFile, sheet: Sheet, names: Sequence[str], rows: Iterator[tuple[Where, list[str]]]) -> None:
    width, columns = len(names), [list[str]() for _ in names]
    widths: dict[int, int] = {}  # Of the rows that have too few or too many cells.
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        for where, cells in chunk:
            if len(cells) != width:
                if len(cells) < width or _filled(cells[width:]):
                    widths[len(sheet.lines)] = len(cells)
                cells[:] = (cells + [""] * width)[:width]
            sheet.lines.append(where)
        for column, part in zip(columns, zip(*(cells for _, cells in chunk), strict=True), strict=True):
            column.extend(map(intern, map(str.strip, part)))  # Most cells are one of a few, so they can be shared.
    sheet.columns = dict(zip(names, columns, strict=True))
    # Rows may stop short of last columns that are mostly empty, as Mechanical Turk's do.
    needed = width
    while widths and needed and columns[needed - 1].count("") > len(sheet.lines) / 2:
        needed -= 1
    bad = [at for at, cells in widths.items() if not needed <= cells <= width]
    for at in bad:
        file.refuse(
            Refusal(sheet.file, sheet.lines[at], f"the table has {width} columns, but this row has {widths[at]}")
        )
    kept = sheet.without(bad)
    sheet.lines, sheet.columns = kept.lines, kept.columns


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list) and not any(isinstance(entry, list | dict) for entry in value):
        return one_label(value)
    return "" if value is None else orjson.dumps(value).decode()


def _from_records(file: InputFile, shown_as: str) -> Sheet:
    sheet = Sheet(shown_as, "", [], {}, is_typed=True)
    for where, row in read_rows(file.path, _ANY_COLUMNS, file.encoding, file.refuse):
        sheet.lines.append(where)
        sheet.records.append(row)
    names = dict.fromkeys(chain.from_iterable(sheet.records))
    if len(names) > MOST_COLUMNS:
        raise Refusal(shown_as, "", f"a table may have at most {MOST_COLUMNS:,} columns")
    sheet.columns = {name: [_as_text(row.get(name)) for row in sheet.records] for name in names}
    return sheet
