"""Reading rows from tables, workbooks, JSON and Parquet."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast

import orjson

from storyjudge.formats.columns import Columns, NoRow, Row
from storyjudge.formats.nesting import rows_inside, with_chosen
from storyjudge.formats.opening import open_archive, read_lines, read_text
from storyjudge.formats.parquet import parquet_records
from storyjudge.formats.readers import InputFile, TableReader, find_reader, suffixes_of
from storyjudge.formats.readers import Rows as Rows
from storyjudge.formats.writing import unguarded
from storyjudge.model import problems
from storyjudge.model.paths import suffix_of
from storyjudge.model.problems import Refusal, Refuse, Where, bad_line, stop_unless_harmless
from storyjudge_engine.errors import StoryjudgeError

LINES_ABOVE_HEADER = 20
_HEADER_CHARACTERS = 20_000
_HOLDERS = {list, dict}

Cells = Iterator[tuple[Where, list[str]]]


class NoHeader(StoryjudgeError):
    """None of the file's first rows names the columns that are needed."""


def read_rows(path: Path, columns: Columns, encoding: str | None = None, refuse: Refuse = stop_unless_harmless) -> Rows:
    """Each row that is not blank, with where it starts."""
    file = InputFile(path, encoding, refuse)
    if reader := find_reader(TableReader, file):
        return reader.read(file, columns)
    raise StoryjudgeError(f"The name {path.name} must end in one of {', '.join(suffixes_of(TableReader))}.")


def json_records(
    path: Path, encoding: str | None, refuse: Refuse = stop_unless_harmless
) -> Iterator[tuple[Where, Any]]:
    """The lines of JSON Lines, or the entries of a JSON array."""
    if suffix_of(path) == ".json":
        try:
            whole = orjson.loads(read_text(path, encoding))
        except orjson.JSONDecodeError as error:
            if "content after document" not in error.msg:  # Else it is JSON Lines under another name.
                raise bad_line(path, error.lineno, f"this is not valid JSON ({error.msg})") from None
        else:
            yield from (
                (f"record {n}", record) for n, record in enumerate(whole if isinstance(whole, list) else [whole], 1)
            )
            return
    for number, line in enumerate(read_lines(path, encoding), 1):
        try:
            if not line.isspace():
                yield number, orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if line.strip() == "[":
                raise bad_line(path, number, "this is one JSON array, so the file's name must end in .json") from None
            refuse(bad_line(path, number, f"this is not valid JSON ({error.msg})"))


def _too_deep(row: Row) -> bool:
    values: Iterable[Any] = row.values()
    if _HOLDERS.isdisjoint(map(type, values)):
        return False
    for _ in range(problems.MAX_NESTING):
        holders = [value for value in values if type(value) in _HOLDERS]
        if not holders:
            return False
        values = chain.from_iterable(holder.values() if isinstance(holder, dict) else holder for holder in holders)
    return True


def _json_rows(file: InputFile, columns: Columns) -> Rows:
    records = json_records(file.path, file.encoding, file.refuse)
    first = list(islice(records, 2))
    is_one_object = len(first) == 1 and suffix_of(file.path) == ".json"
    return _record_rows(file, columns, chain(first, records), is_one_object=is_one_object)


def _record_rows(
    file: InputFile, columns: Columns, records: Iterable[tuple[Where, Any]], *, is_one_object: bool = False
) -> Rows:
    """A file that is one object may be a collection, even if it has a title of its own."""
    path, refuse = file.path, file.refuse

    keys: tuple[str, ...] = ()  # Those of the last good row. As a rule the next has the same.
    names: list[str] = []
    for where, record in records:
        for found in columns.unwrap(record) if isinstance(record, dict) else [record]:
            own = tuple(found) if isinstance(found, dict) else None
            is_plain = own is None or own == keys or (columns.fit(own)[0] and not (is_one_object and found is record))
            for row in [found] if is_plain else rows_inside(cast(Row, found), columns):
                if not isinstance(row, dict):
                    refuse(_not_a_row(path, where, row))
                    continue
                if columns.chosen:
                    row = with_chosen(row, columns)
                if not keys or tuple(row) != keys:
                    if not columns.fit(tuple(row))[0]:
                        has = ", ".join(islice(row, 20)) or "nothing"
                        refuse(bad_line(path, where, f"expected {columns.wanted}. It has {has}"))
                        continue
                    keys, names = tuple(row), columns.fit(tuple(row))[1]
                    columns.on_header(keys)
                if _too_deep(row):
                    refuse(bad_line(path, where, f"JSON may be nested at most {problems.MAX_NESTING} deep"))
                else:
                    yield where, dict(zip(names, row.values(), strict=True))


def _not_a_row(path: Path, where: Where, found: object) -> Refusal:
    if isinstance(found, NoRow):
        return Refusal(path.name, where, found.reason, harmless=True)
    return bad_line(path, where, "each row must be one JSON object, in braces")


def _parquet_rows(file: InputFile, columns: Columns) -> Rows:
    return _record_rows(file, columns, parquet_records(file.path))


def find_header(top: Sequence[str], columns: Columns, delimiters: str = ",;\t|") -> tuple[int, str] | None:
    """The header's position and delimiter. Spreadsheets often have a title above it."""
    csv.field_size_limit(problems.MAX_ROW_CHARACTERS)
    tries = [(at, mark) for at, line in enumerate(top) for mark in sorted(delimiters, key=line.count, reverse=True)]
    rows = (next(csv.reader([top[at][:_HEADER_CHARACTERS]], delimiter=mark), []) for at, mark in tries)
    best = _likeliest_header(rows, columns)
    return None if best is None else tries[best]


def _likeliest_header(rows: Iterable[Sequence[object]], columns: Columns) -> int | None:
    scores = [columns.enough(set(columns.rename(map(_cell_text, row)))) for row in rows]
    return scores.index(max(scores)) if any(scores) else None


def _delimiter(top: Sequence[str]) -> str:
    """For a table with no header: the one that gives each of the first rows the most cells."""

    def fewest_cells(mark: str) -> int:
        rows = [cells for cells in csv.reader(top, delimiter=mark) if cells]
        return min(map(len, rows[:-1] or rows))  # The last may go on below these lines.

    return max("\t;,|", key=fewest_cells)


def _table_rows(file: InputFile, columns: Columns) -> Rows:
    path, refuse, lines = file.path, file.refuse, read_lines(file.path, file.encoding)
    top = list(islice(lines, LINES_ABOVE_HEADER))
    filled = [at for at, line in enumerate(top) if line.strip()]
    if columns.has_header:
        found = find_header(top, columns)
    else:
        csv.field_size_limit(problems.MAX_ROW_CHARACTERS)
        found = (filled[0], _delimiter(top[filled[0] :])) if filled else None
    if not found:
        start = f" It starts: {top[filled[0]].strip()[:200]}" if filled else ""
        raise NoHeader(f"{path.name} has no header row with {columns.wanted}.{start}")
    above, delimiter = found
    yield from _under_header(path, columns, text_cells(path, top[above:], lines, above + 1, delimiter, refuse), refuse)


def text_cells(path: Path, top: list[str], lines: Iterator[str], line: int, delimiter: str, refuse: Refuse) -> Cells:
    waiting, taken, first = deque(top), list[str](), line

    def feed() -> Iterator[str]:
        while text := waiting.popleft() if waiting else next(lines, ""):
            taken.append(text)
            yield text

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=f"{delimiter} " in top[0]
            ):
                may_be_guarded = len(taken) > 1 or "'" in taken[0]
                yield line, list(map(unguarded, cells)) if may_be_guarded else cells
                line += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            problem = bad_line(path, line, f"the quotation marks do not match ({error})")
            if "field limit" in str(error):
                raise StoryjudgeError(str(problem)) from None
            if delimiter == "\t" and taken[0].count("\t") == top[0].count("\t"):  # Many TSVs never quote cells.
                yield line, taken[0].rstrip("\r\n").split("\t")
            elif len(taken) == 1 and line > first:
                refuse(problem)
            else:  # Nobody can tell where this row ends, so it cannot be skipped.
                raise StoryjudgeError(str(problem)) from None
            waiting.extendleft(reversed(taken[1:]))
            line += 1
            taken.clear()


def _under_header(path: Path, columns: Columns, rows: Cells, refuse: Refuse) -> Rows:
    where, header = next(rows)
    if not columns.has_header:
        rows, header = chain([(where, header)], rows), [str(at) for at in range(1, len(header) + 1)]
    given = Counter(name.strip() for name in header)
    if twice := [name for name, times in given.items() if name and times > 1]:
        raise bad_line(path, where, f"two columns are called {twice[0]!r}")
    names = columns.rename(header)
    columns.on_header(header)
    for where, cells in rows:
        if not any(map(str.strip, cells)) or (cells == header and columns.has_header):
            continue
        if len(cells) < len(header) or any(map(str.strip, cells[len(header) :])):
            refuse(bad_line(path, where, f"the header has {len(header)} cells, but this row has {len(cells)}"))
        else:
            yield where, {name: cell for name, cell in zip(names, cells, strict=False) if name}


def _cell_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date):
        return value.isoformat()
    # A number too long for a spreadsheet has already lost digits there, and keeps the e that shows it.
    return str(int(value)) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else str(value)


def _sheets(path: Path) -> Mapping[str, Sequence[Sequence[object]]]:
    from python_calamine import CalamineError, load_workbook

    if path.suffix.lower() != ".xls":
        with open_archive(path):
            pass
    try:
        with load_workbook(path) as book:
            return {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                for name in book.sheet_names
            }
    except (CalamineError, OSError) as error:
        raise StoryjudgeError(f"{path} cannot be read: {error}.") from None


def _sheet_cells(name: str, rows: Sequence[Sequence[object]], first: int = 0) -> Cells:
    return ((f"sheet {name}, row {at + 1}", list(map(_cell_text, rows[at]))) for at in range(first, len(rows)))


def workbook_cells(path: Path) -> dict[str, Cells]:
    return {name: _sheet_cells(name, rows) for name, rows in _sheets(path).items()}


def _workbook_rows(file: InputFile, columns: Columns) -> Rows:
    """Every sheet that has the header."""
    path, refuse, sheets = file.path, file.refuse, _sheets(file.path)
    headers = {name: _likeliest_header(rows[:LINES_ABOVE_HEADER], columns) for name, rows in sheets.items()}
    if not columns.has_header:
        headers = {name: 0 if rows else None for name, rows in sheets.items()}
    if all(header is None for header in headers.values()):
        raise NoHeader(f"{path.name} has no header row with {columns.wanted}.")
    for name, rows in sheets.items():
        if (header := headers[name]) is not None:
            yield from _under_header(path, columns, _sheet_cells(name, rows, header), refuse)
        elif rows:
            refuse(Refusal(path.name, f"sheet {name}", f"it has no header row with {columns.wanted}", harmless=True))


TABLE = TableReader((".csv", ".tsv", ".txt"), _table_rows)
WORKBOOK = TableReader((".xlsx", ".xlsm", ".xls", ".ods"), _workbook_rows)
JSON = TableReader((".jsonl", ".ndjson", ".json"), _json_rows)
PARQUET = TableReader((".parquet",), _parquet_rows)
