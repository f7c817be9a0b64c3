"""A table as it was saved, column by column, before anything is known of what its columns mean."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from sys import intern
from typing import Any

import orjson

from storyjudge.formats.annotation import one_label
from storyjudge.formats.codes.headers import is_unnamed
from storyjudge.formats.codes.top_rows import column_names, delimiter_of, filled, is_header, table_start
from storyjudge.formats.columns import Columns, Row
from storyjudge.formats.opening import read_lines
from storyjudge.formats.readers import InputFile, TableReader, find_reader
from storyjudge.formats.rows import TABLE, WORKBOOK, Cells, read_rows, text_cells, workbook_cells
from storyjudge.model.problems import Refusal, Where

MOST_COLUMNS = 20_000

_SAMPLE_LINES = 200
_CHUNK_ROWS = 500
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
    places: list[int] = field(default_factory=list)  # Of the rows, from 1, counting blank and bad ones too.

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
        return replace(
            self, lines=kept(self.lines), columns=columns, records=kept(self.records), places=kept(self.places)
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
    return text_cells(file.path, top[first:], lines, first + 1, delimiter_of(top[first:]), file.refuse)


def _from_cells(file: InputFile, sheet: Sheet, cells: Cells, header: bool | None) -> Sheet:
    rows = ((place, where, row) for place, (where, row) in enumerate(cells) if "".join(row).strip())
    top = list(islice(rows, _SAMPLE_LINES))
    if not top:
        return sheet
    if (widest := max(len(row) for _, _, row in top)) > MOST_COLUMNS:
        raise Refusal(sheet.file, "", f"a table may have at most {MOST_COLUMNS:,} columns, and it has {widest:,}")
    start = table_start([row for _, _, row in top])
    first, below = top[start][2], [row for _, _, row in top[start + 1 :]]
    sheet.has_header = is_header(sheet.title, first, below) if header is None else header
    if not sheet.has_header:
        width = max(map(len, [first, *below[:1]]))
        return _filled_in(file, sheet, [str(at + 1) for at in range(width)], chain(top[start:], rows), top[start][0])
    has_row_names = below and all(len(row) == len(first) + 1 and row[-1] for row in below)  # As R writes them.
    names = column_names(["", *first] if has_row_names else first, top[start - 1][2] if start else [])
    body = (row for row in chain(top[start + 1 :], rows) if row[2] != first or header)
    sheet = _filled_in(file, sheet, names, body, top[start][0] + 1)
    sheet.columns = {name: cells for name, cells in sheet.columns.items() if not is_unnamed(name) or any(cells)}
    return sheet


def _filled_in(
    file: InputFile, sheet: Sheet, names: Sequence[str], rows: Iterator[tuple[int, Where, list[str]]], first_place: int
) -> Sheet:
    width, columns = len(names), [list[str]() for _ in names]
    widths: dict[int, int] = {}  # Of the rows that have too few or too many cells.
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        for place, where, cells in chunk:
            if len(cells) != width:
                if len(cells) < width or filled(cells[width:]):
                    widths[len(sheet.lines)] = len(cells)
                cells[:] = (cells + [""] * width)[:width]
            sheet.lines.append(where)
            sheet.places.append(place - first_place + 1)
        for column, part in zip(columns, zip(*(cells for _, _, cells in chunk), strict=True), strict=True):
            column.extend(map(intern, map(str.strip, part)))  # Most cells are one of a few, so they can be shared.
    sheet.columns = dict(zip(names, columns, strict=True))
    # Rows may stop short of last columns that are mostly empty, as Mechanical Turk's do.
    needed = width
    while widths and needed and columns[needed - 1].count("") > len(sheet.lines) / 2:
        needed -= 1
    bad = [at for at, cells in widths.items() if not needed <= cells <= width]
    for at in bad:
        problem = f"the table has {width} columns, but this row has {widths[at]}"
        file.refuse(Refusal(sheet.file, sheet.lines[at], problem))
    return sheet.without(bad)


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
        sheet.places.append(len(sheet.lines))
    names = dict.fromkeys(chain.from_iterable(sheet.records))
    if len(names) > MOST_COLUMNS:
        raise Refusal(shown_as, "", f"a table may have at most {MOST_COLUMNS:,} columns")
    sheet.columns = {name: [_as_text(row.get(name)) for row in sheet.records] for name in names}
    return sheet
