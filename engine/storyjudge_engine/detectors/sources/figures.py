"""Reads the user's table of traffic and social figures."""

import csv
import io
import re
from pathlib import Path

from storyjudge_engine.detectors.sources.urls import tag_url
from storyjudge_engine.errors import StoryjudgeError

Figures = dict[str, dict[str, float]]  # By column, then by source.

_HEADERS = {
    "source": "source site host domain url outlet",
    "visits": "visits traffic visitors monthlyvisits pageviews",
    "rank": "rank trafficrank alexa alexarank",
    "pagerank": "pagerank",
    "followers": "followers twitter twitterfollowers social",
    "likes": "likes facebook facebooklikes",
}
_COLUMNS = {header: column for column, headers in _HEADERS.items() for header in headers.split()}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '\u00a0\u202f])\d{3}(?:\1\d{3})*")
_NUMBER = re.compile(r"(\d{1,18}(?:[.,]\d+)?(?:e\+?\d\d?)?) ?([kmb]?)")
_MULTIPLES = {"": 1, "k": 1e3, "m": 1e6, "b": 1e9}


def source_key(name: str) -> str:
    """The same for Daily.example and https://www.daily.example/."""
    url = tag_url(name)
    return url.site if url else " ".join(name.casefold().split())


def read_figures(path: str) -> Figures:
    text = _read_text(path)
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    columns: dict[str, int] = {}
    figures: Figures = {}
    lines: dict[str, int] = {}
    width = 0
    try:
        for row in reader:
            if not "".join(row).strip():
                continue
            if not columns:
                columns, width = _columns(row), len(row)
                continue
            if "".join(row[width:]).strip():
                raise ValueError(f"there are more cells than headings. Put quotes round any that holds {delimiter!r}")
            cells = {column: row[at].strip() for column, at in columns.items() if at < len(row) and row[at].strip()}
            if not (source := source_key(cells.pop("source", ""))):
                raise ValueError("the source is empty")
            if lines.setdefault(source, reader.line_num) != reader.line_num:
                raise ValueError(f"{source} is already on line {lines[source]}")
            for column, cell in cells.items():
                figures.setdefault(column, {})[source] = _number(column, cell)
    except (ValueError, csv.Error) as error:
        raise StoryjudgeError(f"{path}, line {reader.line_num}: {error}.") from None
    if not figures:
        raise StoryjudgeError(f"{path} holds no figures. It needs a line of headings, then a line for each source.")
    return figures


def _read_text(path: str) -> str:
    try:
        text = Path(path).expanduser().read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise StoryjudgeError(f"{path} is not UTF-8 text. Save the table as CSV, in UTF-8.") from None
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or "that is not a valid path"
        raise StoryjudgeError(f"The figures in {path} cannot be read: {reason}.") from None
    if "\0" in text:
        raise StoryjudgeError(f"{path} is not a CSV file. Save the table as CSV, in UTF-8.")
    return text


def _columns(headings: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, heading in enumerate(headings):
        if (column := _COLUMNS.get(re.sub(r"[\W_]", "", heading.lower()))) and columns.setdefault(column, at) != at:
            raise ValueError(f"{headings[columns[column]]!r} and {heading!r} both mean {column}")
    if "source" not in columns or len(columns) < 2:
        wanted = ", ".join(list(_HEADERS)[1:])
        raise ValueError(f"the headings must be source and any of {wanted}, not {', '.join(headings)[:200]}")
    return columns


def _number(column: str, cell: str) -> float:
    plain = re.sub(r"\D", "", cell) if column != "pagerank" and _GROUPED.fullmatch(cell) else cell.lower()
    if not (match := _NUMBER.fullmatch(plain)):
        raise ValueError(f"{column} must be a number, 0 or more, not {cell!r}")
    number = float(match[1].replace(",", ".")) * _MULTIPLES[match[2]]
    if column == "pagerank" and number > 10:
        raise ValueError(f"pagerank must be from 0 to 10, not {cell!r}")
    if column == "rank" and number < 1:
        raise ValueError(f"rank must be 1 or more, not {cell!r}")
    return number
