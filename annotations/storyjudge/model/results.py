"""Results as plain values, which the window, the terminal and the report each show in their own way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar

from storyjudge.model.answers import Span
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

T = TypeVar("T")

_TELLING_ROWS = 1000  # A longer table goes on as it begins, and may build its rows only when asked.


@dataclass(frozen=True)
class Figure:
    """A measure with its 95% interval and sample size. Where either is missing, `reason` says why."""

    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0
    reason: str | None = None

    def __str__(self) -> str:
        if self.value is None:
            return f"undefined: {self.reason}"
        if self.low is None or self.high is None:
            return number(self.value)
        return f"{number(self.value)} [{number(self.low)}, {number(self.high)}]"


def number(value: float) -> str:
    digits = 3 if abs(value) < 10 else 1
    return f"{round(value, digits) + 0.0:,.{digits}f}"


Cell = str | int | float | Figure | None


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return number(cell)
    return "" if cell is None else f"{cell:,}" if isinstance(cell, int) else str(cell)


@dataclass(frozen=True)
class Case:
    """One of the items behind a figure, with its articles under captions."""

    title: str
    detail: str = ""
    articles: Mapping[str, Sequence[str]] = field(default_factory=dict)
    marks: Sequence[Span] = ()  # To highlight.
    fix: "Correction | None" = None  # What would change in the gold if the run were right.

    def heading(self, read: Callable[[Sequence[str]], Sequence[Article]]) -> str:
        """A case without a title of its own goes by its first article."""
        first = [ids[0] for ids in self.articles.values() if ids][:1]
        return self.title or next((article.headline for article in read(first)), "".join(first))


@dataclass(frozen=True)
class Correction:
    """A change to a gold. Stories that are added take their articles out of the others."""

    says: str
    remove: Sequence[Candidate] = ()
    add: Sequence[Candidate] = ()


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    behind: Callable[[], Sequence[Case]] | None = None


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Row]
    note: str = ""

    @property
    def has_items(self) -> bool:
        return any(row.behind for row in self.rows[:_TELLING_ROWS])

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row.cells[column], Figure | int | float) for row in self.rows[:_TELLING_ROWS])

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, map(plain, row.cells), strict=True)) for row in self.rows]


@dataclass(frozen=True)
class Bars:
    key: str
    title: str
    groups: Sequence[str]
    series: Mapping[str, Sequence[Figure]]

    @property
    def says_something(self) -> bool:
        """It needs two bars to compare, and one that can be seen."""
        values = [figure.value for figures in self.series.values() for figure in figures if figure.value is not None]
        return len(values) > 1 and any(values)


@dataclass(frozen=True)
class Heatmap:
    key: str
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float | int | None]]
    axes: tuple[str, str] = ("", "")  # What the columns and the rows are.
    by_row: bool = False  # Whether each row is shaded up to its own largest value.

    @property
    def says_something(self) -> bool:
        """It needs two filled cells. A cell and its mirror image, as for one pair of judges, are one."""
        filled = {
            (frozenset((row, column)), value)
            for row, values in zip(self.rows, self.values, strict=True)
            for column, value in zip(self.columns, values, strict=True)
            if value
        }
        return len(filled) > 1


@dataclass(frozen=True)
class Lines:
    key: str
    title: str
    axes: tuple[str, str]
    series: Mapping[str, tuple[Sequence[Any], Sequence[float]]]
    marks: Mapping[str, tuple[Sequence[Any], Sequence[float]]] = field(default_factory=dict)
    bars: Mapping[str, tuple[Sequence[Any], Sequence[float]]] = field(default_factory=dict)

    @property
    def says_something(self) -> bool:
        """It needs a line, or a row of bars, with two different points that are not all at zero."""
        drawn = (*self.series.values(), *self.bars.values())
        return any(len(set(zip(x, y, strict=True))) > 1 and any(y) for x, y in drawn)


Chart = Bars | Heatmap | Lines


@dataclass
class Result:
    """What an analysis found. Index it like its JSON: `result["bcubed"]["f1"].value`."""

    title: str
    summary: str
    figures: dict[str, Any] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> Any:
        return self.figures[name]

    def table(self, key: str | None = None) -> Table:
        """By its key; by default, the main one."""
        return _keyed({table.key: table for table in self.tables}, key, "table")

    def chart(self, key: str | None = None) -> Chart:
        if not self.charts:
            raise StoryjudgeError(
                "This result has no chart: there is too little in it to draw. Save its table instead."
            )
        return _keyed({chart.key: chart for chart in self.charts}, key, "chart")

    def shortened(self, most: int = 500) -> "Result":
        """For a page. A list of what reference data have may run to many thousands of rows."""
        tables = [
            replace(table, rows=table.rows[:most], note=f"The first {most} of {len(table.rows):,} rows. {table.note}")
            if len(table.rows) > most
            else table
            for table in self.tables
        ]
        return replace(self, tables=tables)

    def to_json(self) -> dict[str, Any]:
        tables = {table.key: table.records() for table in self.tables}
        return {**plain(self.figures), "summary": self.summary, "notes": self.notes, "tables": tables}


def _keyed(known: Mapping[str, T], key: str | None, noun: str) -> T:
    if (key := key or next(iter(known), "")) not in known:
        raise StoryjudgeError(f"This result has no {noun} {key!r}. {choices(known)}")
    return known[key]


def plain(value: Any) -> Any:
    """The value as JSON holds it."""
    if isinstance(value, Figure):
        return {name: part for name, part in asdict(value).items() if name != "reason" or part}
    if isinstance(value, dict):
        return {name: plain(inner) for name, inner in value.items()}
    return list(map(plain, value)) if isinstance(value, list) else value


CHART_SUFFIXES = (".png", ".svg", ".pdf")
