"""The columns of a list of candidates: what each shows, and how it sorts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from storyjudge.kinds import Kind
from storyjudge.model.choice_fields import Scale
from storyjudge.model.fields import Count, Degrees, Field, Number
from storyjudge.model.labels import label_key, label_number
from storyjudge.model.periods import period_in_words
from storyjudge.model.results import Cell, cell_text
from storyjudge.reports.overviews import Overviews
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

_DETAILS = {
    "support": "Support",
    "durations": "Popular in",  # In runs of earlier releases. It is now a field.
    "category_words": "Sections",
    "related": "Related",
    "place": "Lies in",
    "released": "Released",
    "not_current": "Not current",
    "meaning": "In words",
}
_TERMS_LISTED = 4
_FROM_ORIGINS = ("sources", "first day")


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    cell: Callable[[Candidate], Cell]
    rank: Callable[[Candidate], Any] | None = None  # What it sorts by, if not by its cells. None is unknown.
    is_numeric: bool = False  # Then it sorts largest first, unless asked otherwise.
    width: int = 0  # The characters after which its cells wrap. With 0 it takes the room that is left.


def shown_details(details: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    for name, label in _DETAILS.items():
        if text := _detail_text(details.get(name)):
            yield name, label, text
    if isinstance(figures := details.get("figures"), dict):
        yield from ((name, name.capitalize(), cell_text(value)) for name, value in figures.items())


def _detail_text(value: Any) -> str:
    return ", ".join(map(period_in_words, value)) if isinstance(value, list) else cell_text(value or None)


def listed_columns(kind: Kind, overviews: Overviews, candidates: Sequence[Candidate]) -> list[Column]:
    first = next((field.label for field in kind.fields if field.name in kind.titled_by[:1]), "Headline")
    columns = [Column(first.lower(), first, overviews.title)]
    columns += [_column(kind, overviews, name, width) for name, width in kind.columns.items()]
    taken = {column.name for column in columns}
    if "id" not in taken and any("id" in found.details for found in candidates):
        columns.insert(0, Column("id", "ID", _detail("id"), _id_rank, width=10))
    if "status" not in taken and any("status" in found.details for found in candidates):
        columns.append(Column("status", "Status", _detail("status"), width=10))
    return columns


def _detail(name: str) -> Callable[[Candidate], str]:
    return lambda found: value if isinstance(value := found.details.get(name), str) else _detail_text(value)


def _id_rank(found: Candidate) -> str | None:
    """E9 comes before E10."""
    return str(found.details["id"]).rjust(24) if "id" in found.details else None


def _column(kind: Kind, overviews: Overviews, name: str, width: int) -> Column:
    if field := next((field for field in kind.fields if field.name == name), None):
        return _field_column(kind, field, width)
    if name == "support":
        return Column(name, _DETAILS[name], _support, is_numeric=True, width=width)
    if name in _DETAILS:
        return Column(name, _DETAILS[name], _detail(name), width=width)
    cells: dict[str, Callable[[Candidate], Cell]] = {
        "Articles": lambda found: len(found.article_ids),
        "Sources": lambda found: len(overviews.origins(found).sources),
        "Score": lambda found: found.score,
        "First day": lambda found: min(overviews.origins(found).days, default=""),
        "Key terms": lambda found: ", ".join(overviews.description(found).terms[:_TERMS_LISTED]),
    }
    if name not in cells:
        return Column(name.lower(), name, _figure(name), is_numeric=True, width=width)
    return Column(name.lower(), name, cells[name], is_numeric=name in ("Articles", "Sources", "Score"), width=width)


def _figure(name: str) -> Callable[[Candidate], Cell]:
    return lambda found: figures.get(name) if isinstance(figures := found.details.get("figures"), dict) else None


def _support(found: Candidate) -> Cell:
    """An imported run has it as text."""
    number = label_number(str(found.details.get("support")))
    return int(number) if number is not None and number.is_integer() else number


def _field_column(kind: Kind, field: Field, width: int) -> Column:
    name = field.name

    def cell(found: Candidate) -> Cell:
        value = found.fields.get(name)
        return value if type(value) is int else kind.in_brief(field, value)

    def position(found: Candidate) -> float | None:
        value = found.fields.get(name)
        return None if value is None else value if isinstance(field, Degrees) else field.position(value)

    is_numeric = isinstance(field, Count | Number | Scale | Degrees)
    return Column(name, field.label, cell, position if is_numeric else None, is_numeric, width)


def sorted_by(
    kind: Kind, overviews: Overviews, candidates: Sequence[Candidate], sort: str, columns: Sequence[Column]
) -> list[Candidate]:
    """By a column, or by any field. What is unknown comes last in either direction, and ties keep their order."""
    name, _, direction = sort.rpartition(":") if sort.endswith((":asc", ":desc")) else (sort, "", "")
    more = (*(field.name for field in kind.fields), "Articles", "Sources", "First day", "Score")
    known = [*columns, *(_column(kind, overviews, other, 0) for other in more)]
    column = next((one for one in known if _spelling(name) in (_spelling(one.name), _spelling(one.label))), None)
    if column is None:
        names = ", ".join(dict.fromkeys(one.name for one in known))
        raise StoryjudgeError(f"There is no column {name!r} to sort by. Choose from: {names}.")
    if column.name in _FROM_ORIGINS:
        overviews.read_origins(candidates)
    elif column.cell == overviews.title:
        overviews.read_headlines(candidates)
    ranks: list[Any] = list(map(column.rank or column.cell, candidates))
    if not column.is_numeric:
        ranks = [None if rank in (None, "") else str(rank).casefold().lstrip("\"'“‘«") for rank in ranks]
    # Positions, not pairs: so many new tuples would set off the garbage collector.
    order = [at for at, rank in enumerate(ranks) if rank is not None]
    order.sort(key=ranks.__getitem__, reverse=direction == "desc" if direction else column.is_numeric)
    order += [at for at, rank in enumerate(ranks) if rank is None]
    return [candidates[at] for at in order]


def _spelling(name: str) -> str:
    return label_key(name.replace("_", " ").replace("-", " "))
