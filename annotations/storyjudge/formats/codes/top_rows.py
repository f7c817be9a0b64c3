"""What the first rows of a table show: its delimiter, where it starts, and whether it has a header."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from storyjudge.formats.codes.headers import is_usual
from storyjudge.formats.rows import LINES_ABOVE_HEADER
from storyjudge.model import problems
from storyjudge.model.imports import AmbiguousReading
from storyjudge.model.labels import label_key, label_number
from storyjudge.model.missing import MARKERS

Cells = Sequence[str]

_FEW_ROWS = 5


def delimiter_of(top: Sequence[str]) -> str:
    """The one that gives the largest share of the first lines the same number of cells."""
    csv.field_size_limit(problems.MAX_ROW_CHARACTERS)

    def evenness(mark: str) -> float:
        try:
            widths = Counter(len(cells) for cells in csv.reader(top, delimiter=mark) if filled(cells))
        except csv.Error:
            return 0
        return max((times / widths.total() for width, times in widths.items() if width > 1), default=0)

    best = max("\t;,|", key=evenness)
    if evenness(best) >= 0.3:
        return best
    # R's write.table puts spaces between cells. But so does a single column of labels like "very good".
    return " " if evenness(" ") > 0.75 and len(top[0].split()) > 1 else ","


def filled(cells: Cells) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def table_start(top: Sequence[Cells]) -> int:
    """The header's place or, if there is none, that of the first row. Titles and remarks may come before it."""
    near = top[:LINES_ABOVE_HEADER]
    widest = max(map(filled, near))
    known = [sum(map(is_usual, cells)) if filled(cells) >= min(2, widest) else 0 for cells in near]
    best = known.index(max(known))
    if known[best] and _are_names(top[best], top[best + 1 :]):
        return best
    # A remark fills fewer cells than the header, which may leave only a corner empty.
    enough = max(min(2, widest), widest * 0.6, widest - 1 if widest < 6 else 0)
    first = next(at for at, cells in enumerate(near) if filled(cells) >= enough)
    if first + 2 < len(top) and _are_names(top[first + 1], top[first + 2 :]):
        is_short = top[first][0].strip() and filled(top[first]) < filled(top[first + 1])
        spans_columns = len(set(top[first])) < len(top[first]) and _are_names(top[first], top[first + 1 :])
        return first + 1 if is_short or spans_columns else first
    while first and _are_values(top[first - 1], top[first:]):  # A first row in which many judges left a gap.
        first -= 1
    return first


def _values_in(rows: Sequence[Cells], header: Cells) -> set[str]:
    """A header may come again, where files were put together."""
    return {label_key(cell) for row in rows if row != header for cell in row} | MARKERS


def _like_values(cells: Cells, below: Sequence[Cells]) -> list[bool]:
    later = _values_in(below, cells)
    return [label_key(cell) in later or label_number(cell) is not None for cell in cells if cell.strip()]


def _are_names(cells: Cells, below: Sequence[Cells]) -> bool:
    return not any(_like_values(cells, below))


def _are_values(cells: Cells, below: Sequence[Cells]) -> bool:
    return all(_like_values(cells, below)) and not _are_names(below[0], below[1:])


def is_header(title: str, first: Cells, below: Sequence[Cells]) -> bool:
    cells = [cell.strip() for cell in first]
    either = AmbiguousReading(
        f"The first row of {title} ({', '.join(cells[:6])[:200]}) may hold answers, or may name the columns.",
        {"It holds answers": {"header": False}, "It names the columns": {"header": True}},
    )
    if _counts_up(cells) and cells[0] in ("0", "1"):
        raise either
    has_names = len({row[0] for row in below}) == len(below)
    if (
        has_names
        and _counts_up(cells[1:])
        and not re.search(r"\d", cells[0])
        and len(cells[0]) != 1
        and len(cells[0].split()) < 3
    ):
        return True  # Judges or items that go by numbers, as in "Essay, 1, 2".
    later = _values_in(below, first)
    if any(is_usual(cell) and not re.search(r"\d| [A-Z]$", cell) and label_key(cell) not in later for cell in cells):
        return True
    # Only columns of codes can tell. An id or a text does not come again, any more than a name does.
    columns = ([row[at] for row in below if at < len(row)] for at in range(len(cells)))
    are_values = [
        label_key(cell) in later or _is_in_range(cell, column)
        for cell, column in zip(cells, columns, strict=True)
        if cell and _are_codes(column)
    ]
    if any(are_values) and sum(are_values) * 2 == len(are_values) and len(below) > _FEW_ROWS:
        raise either
    return sum(are_values) * 2 <= len(are_values)


def _counts_up(cells: Cells) -> bool:
    return len(cells) > 1 and all(map(str.isdecimal, cells)) and {int(b) - int(a) for a, b in pairwise(cells)} == {1}


def _are_codes(cells: Cells) -> bool:
    given = [key for cell in cells if (key := label_key(cell)) and key not in MARKERS]
    return bool(given) and (len(set(given)) * 2 <= len(given) or all(label_number(key) is not None for key in given))


def _is_in_range(cell: str, column: Cells) -> bool:
    """Roughly. A judge's number, such as 101 above ratings from 1 to 5, is not."""
    number, others = label_number(cell), [found for other in column if (found := label_number(other)) is not None]
    if number is None or not others:
        return False
    margin = 3 * (max(others) - min(others) + 1)
    return min(others) - margin <= number <= max(others) + margin


def column_names(header: Cells, above: Cells) -> list[str]:
    """A name that is there twice takes the one above it, as when a coder's name spans their columns."""
    names = [" ".join(cell.split()) for cell in header]
    times, seen, group = Counter(names), Counter[str](), ""
    has_groups = filled(above) > 1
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
