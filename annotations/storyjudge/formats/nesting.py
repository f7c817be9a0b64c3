"""Finding the rows in JSON that is not a plain list of them."""

from collections.abc import Iterator
from typing import Any

from storyjudge.formats.columns import Columns, Row

_DEEPEST = 6
_SAMPLE = 5
_ATTACHED = (
    "comments",
    "replies",
    "images",
    "media",
    "multimedia",
    "related",
    "links",
    "entities",
    "sections",
    "spans",
)


def with_chosen(row: Row, columns: Columns) -> Row:
    """A column that the user names as record.text is fetched from inside `record`."""
    for name in columns.chosen.values():
        value: Any = row
        for step in name.split(".") if name not in row and "." in name else ():
            value = value.get(step) if isinstance(value, dict) else None
        if value is not row and name.partition(".")[0] in row:
            row = row | {name: value}
    return row


def flattened(row: Row, prefix: str = "") -> Row:
    """With a name such as record.text for each value inside an object."""
    flat: Row = {}
    for name, value in row.items():
        is_opened = isinstance(value, dict) and value and prefix.count(".") < 2
        flat |= flattened(value, f"{prefix}{name}.") if is_opened else {f"{prefix}{name}": value}
    return flat


def _score(row: Any, columns: Columns) -> int:
    return columns.fit(tuple(with_chosen(row, columns)))[0] if isinstance(row, dict) else 0


def opened(row: Row, columns: Columns, depth: int = 0) -> Row:
    """A row may be wrapped in an object, as in {"kind": …, "data": {…}}. The wrapper's other values stay with it."""
    if depth == _DEEPEST or _score(row, columns):
        return row
    inner = {name: opened(value, columns, depth + 1) for name, value in row.items() if isinstance(value, dict)}
    best = max(inner, key=lambda name: _score(inner[name], columns), default=None)
    if best is None or not _score(inner[best], columns):
        return row
    return {name: value for name, value in row.items() if name != best} | inner[best]


def _as_table(record: Row) -> list[Any] | None:
    """Objects by their ids, and the ways in which pandas writes a table."""
    names, data, values = record.get("columns"), record.get("data"), list(record.values())
    if isinstance(names, list) and isinstance(data, list):
        fits = all(isinstance(cells, list) and len(cells) == len(names) for cells in data)
        return [dict(zip(map(str, names), cells, strict=True)) for cells in data] if fits else None
    if not values or not all(isinstance(value, dict) and value for value in values):
        return None
    if all(value.keys() == values[0].keys() for value in values) and all(map(str.isdigit, values[0])):
        return [{name: column[at] for name, column in record.items()} for at in values[0]]
    shared = set(values[0]).intersection(*values)
    return [{"id": key} | value for key, value in record.items()] if len(values) > 1 and shared else None


def _lists(record: Row, depth: int = 0) -> Iterator[list[Any]]:
    """Each list of objects inside a record. Lists of the same name in the entries of a list count as one."""
    if depth == _DEEPEST:
        return
    if table := _as_table(record):
        yield table
    for value in record.values():
        if isinstance(value, dict):
            yield from _lists(value, depth + 1)
        elif isinstance(value, list) and any(isinstance(entry, dict) for entry in value):
            yield value
            joined: dict[str, list[Any]] = {}
            for entry in value:
                for name, inner in entry.items() if isinstance(entry, dict) else ():
                    if isinstance(inner, list):
                        joined.setdefault(name, []).extend(inner)
            yield from _lists(joined, depth + 1)


def _rows_of(entries: list[Any], columns: Columns) -> list[Any]:
    rows = (row for entry in entries for row in (columns.unwrap(entry) if isinstance(entry, dict) else [entry]))
    return [opened(row, columns) if isinstance(row, dict) else row for row in rows]


def rows_inside(record: Row, columns: Columns) -> list[Any]:
    """The list inside a record whose entries fit the columns best, or else the record itself as the one row."""
    itself = opened(record, columns)
    # A record whose columns are themselves objects is a table turned on its side, not a row.
    own = 0 if _as_table(record) else _score(itself, columns)
    best, best_fit = [itself], (own, 1)
    # What hangs from one article is not a list of others, however much it looks like one.
    for entries in _lists({name: value for name, value in record.items() if not (own and name in _ATTACHED)}):
        score = max((_score(row, columns) for row in _rows_of(entries[:_SAMPLE], columns)), default=0)
        if score and (score, len(entries)) > best_fit:
            best, best_fit = _rows_of(entries, columns), (score, len(entries))
    return best
