"""Files of rows: JSON Lines, CSV and TSV, gzipped or not."""

import csv
import gzip
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, Literal

import orjson

from storyjudge.formats.files import replacing
from storyjudge_engine.errors import StoryjudgeError

Row = dict[str, Any]

MAX_ROW_CHARACTERS = 10_000_000
_LINES_ABOVE_HEADER = 20
_DELIMITERS = {".csv": ",", ".tsv": "\t", ".jsonl": None, ".ndjson": None}
# Spreadsheets run a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


class WrongEncoding(StoryjudgeError):
    """The reader must be told the file's encoding."""


@dataclass(frozen=True)
class Columns:
    """What a reader looks for."""

    wanted: str  # For the message when no header is found.
    enough: Callable[[set[str]], bool]
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Ours, with others that mean the same.

    def rename(self, given: Iterable[str]) -> list[str]:
        """Our name for each column that has one. The best synonym wins, and other columns keep their own names."""
        renamed = [name.strip() for name in given]
        plain = [re.sub(r"[\s_-]+", "_", name.lower()) for name in renamed]
        for ours, others in self.names.items():
            found = next((name for name in (ours, *others) if name in plain), None)
            if found and ours not in renamed:
                renamed[plain.index(found)] = ours
        return renamed


def bad_line(path: Path, line: int, problem: object) -> StoryjudgeError:
    return StoryjudgeError(f"{path.name}, line {line}: {problem}.")


@contextmanager
def at_line(path: Path, line: int) -> Iterator[None]:
    """Say where a ValueError arose."""
    try:
        yield
    except ValueError as error:
        raise bad_line(path, line, error) from None


def _delimiter(path: Path) -> str | None:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in _DELIMITERS:
        raise StoryjudgeError(f"The name {path.name} must end in .jsonl, .csv or .tsv, with or without .gz.")
    return _DELIMITERS[suffix]


def _open(path: Path, mode: Literal["rt", "wt"], encoding: str, *, like: Path) -> IO[str]:
    if like.suffix.lower() == ".gz":
        return gzip.open(path, mode, 6, encoding=encoding, newline="")
    return path.open(mode, encoding=encoding, newline="")


def read_rows(path: Path, columns: Columns, encoding: str | None = None) -> Iterator[tuple[int, Row]]:
    """Each row that is not blank, with the line on which it starts."""
    read = _table_rows if _delimiter(path) else _json_rows
    try:
        with _open(path, "rt", encoding or "utf-8-sig", like=path) as file:
            yield from read(path, _lines(path, file), columns)
    except UnicodeError:
        raise WrongEncoding(
            f"{path.name} is not {encoding or 'UTF-8'} text. Name its encoding (--encoding), such as cp1252 for "
            "a Western Windows file or utf-16 for Excel's Unicode text, or save it as UTF-8."
        ) from None
    except LookupError:
        raise WrongEncoding(f"No encoding is called {encoding!r}. Try utf-8, utf-16 or cp1252.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise StoryjudgeError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _lines(path: Path, file: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_ROW_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_ROW_CHARACTERS:
            raise bad_line(path, number, f"a row may have at most {MAX_ROW_CHARACTERS:,} characters")
        yield line


def _json_rows(path: Path, lines: Iterator[str], columns: Columns) -> Iterator[tuple[int, Row]]:
    keys: tuple[str, ...] = ()
    names: list[str] = []
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            row = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise bad_line(path, number, f"this is not valid JSON ({error.msg})") from None
        if not isinstance(row, dict):
            raise bad_line(path, number, "each line must be one JSON object, in braces")
        if tuple(row) != keys:
            keys, names = tuple(row), columns.rename(row)
        if not columns.enough(set(names)):
            raise bad_line(path, number, f"expected {columns.wanted}")
        yield number, dict(zip(names, row.values(), strict=True))


def _table_rows(path: Path, lines: Iterator[str], columns: Columns) -> Iterator[tuple[int, Row]]:
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    top = list(islice(lines, _LINES_ABOVE_HEADER))
    above, delimiter, names = _find_header(path, top, columns)
    padded = f"{delimiter} " in top[above]
    reader = csv.reader(chain(top[above:], lines), delimiter=delimiter, strict=True, skipinitialspace=padded)
    line = above + 1
    try:
        header = next(reader)
        line = above + reader.line_num + 1
        for cells in reader:
            if any(map(str.strip, cells)) and cells != header:
                if len(cells) < len(header) or any(map(str.strip, cells[len(header) :])):
                    raise bad_line(path, line, f"the header has {len(header)} cells, but this row has {len(cells)}")
                yield line, {name: _unguarded(cell) for name, cell in zip(names, cells, strict=False) if name}
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise bad_line(path, line, f"the quotation marks do not match ({error})") from None


def _find_header(path: Path, top: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    """The header's position, delimiter and names. Spreadsheets often have a title above it."""
    for position, line in enumerate(top):
        splits = {delimiter: next(csv.reader([line], delimiter=delimiter), []) for delimiter in ",;\t|"}
        for delimiter, cells in splits.items():
            names = columns.rename(cells)
            if columns.enough(set(names)):
                if twice := [name for name in names if name and names.count(name) > 1]:
                    raise bad_line(path, position + 1, f"two columns are called {twice[0]!r}")
                return position, delimiter, names
    raise StoryjudgeError(f"{path.name} has no header row with {columns.wanted}.")


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def spreadsheet_cell(value: object) -> object:
    """A value that no spreadsheet will take for a formula."""
    if isinstance(value, list | tuple | dict):
        return orjson.dumps(value).decode()
    if isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value):
        return f"'{value}"
    return value


def write_rows(path: Path, rows: Callable[[], Iterable[Row]], first_columns: Sequence[str] = ()) -> int:
    """Write the rows and count them. A table reads them twice, first to learn its columns."""
    delimiter, count = _delimiter(path), 0
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    with replacing(path) as draft, _open(draft, "wt", "utf-8-sig" if delimiter else "utf-8", like=path) as file:
        if delimiter:
            names = list(dict.fromkeys(chain(first_columns, chain.from_iterable(rows()))))
            writer = csv.writer(file, delimiter=delimiter)
            writer.writerow(map(spreadsheet_cell, names))
        for row in rows():
            if delimiter:
                writer.writerow([spreadsheet_cell(row.get(name)) for name in names])
            else:
                file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE).decode())
            count += 1
    return count


def text_of(row: Row, name: str, *, required: bool = False) -> str:
    """A cell as trimmed text, so that the id 7 in JSON is the id 7 in CSV."""
    value = row.get(name)
    if isinstance(value, list | dict):
        raise ValueError(f"{name} must be text, not a list or an object")
    text = "" if value is None else value.strip() if isinstance(value, str) else orjson.dumps(value).decode()
    if required and not text:
        raise ValueError(f"{name} is empty")
    return text
