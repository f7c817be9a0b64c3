"""Opening the project, and printing: results to standard output, all else to standard error."""

import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storyjudge import Project, Report, Table

_MOST_ROWS, _WIDEST = 40, 80
_CLEAR_LINE = "\r\x1b[K"
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _harmless(text: object) -> str:
    """Without the control characters by which a headline could steer the terminal."""
    return _CONTROL.sub("", str(text))


def say(message: object) -> None:
    print(_CLEAR_LINE * sys.stderr.isatty() + _harmless(message), file=sys.stderr)


def show(text: object) -> None:
    print(_CLEAR_LINE * sys.stderr.isatty(), end="", file=sys.stderr, flush=True)
    print(_harmless(text))


class TerminalProgress:
    """One line that rewrites itself, if a person is watching."""

    def __init__(self) -> None:
        self._shown = time.monotonic()

    def __call__(self, stage: str, done: int = 0, total: int = 0, /) -> None:
        if time.monotonic() - self._shown > 0.1 and sys.stderr.isatty():
            self._shown = time.monotonic()
            print(
                f"{_CLEAR_LINE}{stage}{f' {done / total:.0%}' if total else '…'}", end="", file=sys.stderr, flush=True
            )


@contextmanager
def opened(path: Path, *, create: bool = False) -> Iterator["Project"]:
    """A project made for an import that then fails is removed again."""
    from storyjudge import Project

    new = not path.exists()
    project = Project(path, create=create)
    try:
        with project:
            yield project
            if not new:
                _back_up(project)
    except BaseException:
        if new:
            path.unlink()
        raise


def _back_up(project: "Project") -> None:
    """The command has done its work, so a backup that fails is worth only a remark."""
    from storyjudge import StoryjudgeError

    try:
        if project.revision()[1]:
            project.backups.make_if_due(TerminalProgress())
    except StoryjudgeError as error:
        say(f"No backup was made. {error}")


def show_json(value: object) -> None:
    import json

    print(json.dumps(value, indent=2, allow_nan=False))


def show_table(table: "Table", as_json: bool = False, most: int | None = None) -> None:
    from rich.cells import cell_len

    from storyjudge.model.results import cell_text

    if as_json:
        show_json(table.records())
        return
    lines = [
        list(table.columns),
        *([" ".join(cell_text(cell).split()) for cell in row.cells] for row in table.rows[:most]),
    ]
    if most:  # A result's table, which can be saved whole.
        lines = [[cell if len(cell) <= _WIDEST else f"{cell[: _WIDEST - 1]}…" for cell in line] for line in lines]
    for column in range(len(table.columns)):
        width, right = max(cell_len(line[column]) for line in lines), table.is_numeric(column)
        for line in lines:
            padding = " " * (width - cell_len(line[column]))
            line[column] = padding + line[column] if right else line[column] + padding
    show("\n".join("  ".join(line).rstrip() for line in lines))
    if most and len(table.rows) > most:
        show(f"… and {len(table.rows) - most:,} more rows; --save {table.key}=FILE.csv writes them all.")
    if table.note:
        show(table.note)


def show_result(result: "Report", as_json: bool, saves: Sequence[str] | None) -> None:
    if as_json:
        show_json(result.to_json())
    else:
        show(result.summary)
        for table in (table for table in result.tables if table.rows):
            show(f"\n{table.title} ({table.key})")
            show_table(table, most=_MOST_ROWS)
        show("".join(f"\n{note}" for note in result.notes))
    for save in saves or []:
        key, path = named.groups() if (named := re.fullmatch(r"(\w+)=(.+)", save)) else (None, save)
        result.save(path, key)
        say(f"Wrote {path}.")
