"""What every import has: a look at the columns, a question if they can be read in two ways, and an account."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from storyjudge.model.problems import Refusal
from storyjudge_engine.errors import StoryjudgeError

Options = Mapping[str, Any]  # Keywords of an import.
Use = TypeVar("Use")

_MOST_LISTED = 10_000
_MOST_NAMES = 30


def listed(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - _MOST_NAMES:,} more" if len(every) > _MOST_NAMES else ""
    return ", ".join(every[:_MOST_NAMES]) + more


class TablePreview(NamedTuple):
    """The start of a table of judgments, or of a run or a gold, and how it would be read."""

    source: str
    rows: list[dict[str, str]]  # Under the file's own names.
    roles: dict[str, str]  # For every column. Empty if it would not be used.
    offered: Mapping[str, str]  # The roles that a column can have, by their captions.
    remark: str  # The reading in words, or what is wrong with it.
    is_doubtful: bool = False  # Whether an import would stop, unless it is told more.
    readings: Mapping[str, Options] | None = None  # What it would then offer.
    kind: str = ""  # Of a run or a gold.
    sheets: Mapping[str, bool] | None = None  # For a workbook of judgments, whether each would be read.


@dataclass
class ColumnRoles:
    """How the columns of a table of judgments, or of a run or a gold, were understood."""

    file: str = field(compare=False)
    roles: dict[str, str]  # In words. Empty for a column that was not used.
    remark: str = ""

    def __str__(self) -> str:
        by_role: dict[str, list[str]] = {}
        for column, role in self.roles.items():
            by_role.setdefault(role, []).append(column)
        unused = by_role.pop("", [])
        used = "; ".join(
            role if columns == [role] else f"{listed(columns)} as {role}" for role, columns in by_role.items()
        )
        parts = [f"{self.file}: used {used}.", self.remark, f"Not used: {listed(unused)}." if unused else ""]
        return " ".join(filter(None, parts))


@dataclass(kw_only=True)
class ImportReport(Generic[Use]):
    refused: int = 0
    refusals: list[Refusal] = field(default_factory=list)
    columns: list[Use] = field(default_factory=list)  # Files that were understood alike are listed once.
    notes: list[str] = field(default_factory=list)

    def note(self, file: str, remark: str) -> None:
        if len(self.notes) < _MOST_LISTED:
            self.notes.append(f"{file}: {remark}.")

    def note_columns(self, use: Use) -> None:
        if use not in self.columns:
            self.columns.append(use)

    def refuse(self, refusal: Refusal) -> None:
        self.refused += 1
        if len(self.refusals) < _MOST_LISTED:
            self.refusals.append(refusal)

    def refuse_or_note(self, refusal: Refusal) -> None:
        """What was never meant to be read is mentioned, and does not stop the import."""
        if refusal.harmless:
            self.note(", ".join(filter(None, (refusal.file, refusal.where))), refusal.reason)
        else:
            self.refuse(refusal)

    @property
    def good(self) -> int:
        """How many things skipping the bad rows would bring in."""
        raise NotImplementedError

    @property
    def summary(self) -> str:
        raise NotImplementedError

    @property
    def summary_of_failure(self) -> str:
        return f"{self.refused:,} refused."

    def details(self) -> list[str]:
        lines = [*map(str, self.columns), *self.notes, *map(str, self.refusals)]
        if unlisted := self.refused - len(self.refusals):
            lines.append(f"And {unlisted:,} more.")
        return lines

    def __str__(self) -> str:
        return "\n".join([*self.details(), self.summary])


class RowsRefused(StoryjudgeError):
    """Some rows are bad, so nothing was imported. `counts` says what skipping them would give."""

    def __init__(self, counts: ImportReport[Any]) -> None:
        self.counts = counts
        verdict = f"{counts.summary_of_failure} Nothing was changed."
        if counts.good:
            verdict += f" Mend them, or skip them (--skip-bad) to add the other {counts.good:,}."
        super().__init__("\n".join([*counts.details(), verdict]))


class AmbiguousReading(StoryjudgeError):
    """A file can be read in several ways. `readings` has the options that choose each, by its description."""

    def __init__(self, problem: str, readings: Mapping[str, Options]) -> None:
        self.problem, self.readings = problem, readings
        lines = (f"  {caption}: {shlex.join(_arguments(options))}" for caption, options in readings.items())
        super().__init__("\n".join([f"{problem} Nothing was changed. Say how to read it:", *lines]))


def _arguments(options: Options) -> Iterator[str]:
    """Keywords as the command line has them."""
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(value, bool):
            yield flag if value else flag.replace("--", "--no-")
        elif isinstance(value, str):
            yield from (flag, value)
        else:
            entries = _pairs(value) if isinstance(value, Mapping) else value
            for entry in entries:
                yield from (flag.removesuffix("s"), entry)


def _pairs(columns: Mapping[str, str | Sequence[str]]) -> Iterator[str]:
    for ours, theirs in columns.items():
        for name in [theirs] if isinstance(theirs, str) else theirs or [""]:
            yield f"{ours}={name}"
