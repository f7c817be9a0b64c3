"""Writing rows as JSON Lines, CSV, TSV or Excel. Text never becomes a formula."""

import csv
import gzip
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import IO

import orjson

from storyjudge.formats.columns import Row
from storyjudge.formats.files import replacing
from storyjudge.model.paths import suffix_of
from storyjudge_engine.errors import StoryjudgeError

# Spreadsheets run a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")
_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_576, 32_767


def _flat(value: object) -> object:
    return orjson.dumps(value).decode() if isinstance(value, list | tuple | dict) else value


def _guarded(value: object) -> object:
    return (
        f"'{value}"
        if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
        else _flat(value)
    )


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def is_json_lines(path: Path) -> bool:
    return suffix_of(path) in (".jsonl", ".ndjson")


def write_rows(path: Path, rows: Callable[[], Iterable[Row]], first_columns: Sequence[str] = ()) -> int:
    """Write the rows and count them. A table reads them twice, first to learn its columns."""
    suffix, count = suffix_of(path), 0
    if not is_json_lines(path) and suffix not in (".csv", ".tsv") and path.suffix.lower() != ".xlsx":
        raise StoryjudgeError(
            f"The name {path.name} must end in .jsonl, .csv or .tsv, with or without .gz, or in .xlsx."
        )
    with replacing(path) as draft:
        if is_json_lines(path):
            with _open(draft, "utf-8", like=path) as file:
                for row in rows():
                    file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE).decode())
                    count += 1
            return count
        names = list(dict.fromkeys(chain(first_columns, chain.from_iterable(rows()))))
        table: Iterable[Sequence[object]] = chain([names], ([row.get(name) for name in names] for row in rows()))
        if suffix == ".xlsx":
            return _write_workbook(draft, table)
        # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
        with _open(draft, "utf-8-sig", like=path) as file:
            writer = csv.writer(file, delimiter="," if suffix == ".csv" else "\t")
            for cells in table:
                writer.writerow(map(_guarded, cells))
                count += 1
        return count - 1


def _open(path: Path, encoding: str, *, like: Path) -> IO[str]:
    if like.suffix.lower() == ".gz":
        return gzip.open(path, "wt", 6, encoding=encoding, newline="")
    return path.open("w", encoding=encoding, newline="")


def _write_workbook(path: Path, table: Iterable[Sequence[object]]) -> int:
    from xlsxwriter import Workbook

    number = 0
    with path.open("wb") as file, Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate(table):
            for column, value in enumerate(map(_flat, cells)):
                if number >= _EXCEL_ROWS or len(str(value)) > _EXCEL_CHARACTERS:
                    raise StoryjudgeError(
                        f"Row {number + 1:,} does not fit in Excel, which would cut it off. Use .csv or .jsonl."
                    )
                if type(value) is int and abs(value) >= 10**15:  # As a number, Excel would keep only 15 digits.
                    value = str(value)
                (sheet.write_string if isinstance(value, str) else sheet.write)(number, column, value)
    return number
