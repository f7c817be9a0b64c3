"""Tables as CSV, Markdown and LaTeX. Users' text stays text in each."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from storyjudge.formats.files import write_text
from storyjudge.formats.writing import write_rows
from storyjudge.model.paths import AnyPath
from storyjudge.model.results import Figure, Table, cell_text
from storyjudge.model.wording import tidy
from storyjudge_engine.errors import StoryjudgeError

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_<>|&#~$]|\](?=[(\[:])", r"\\\g<0>", tidy(text))


def latex_text(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in tidy(text))
    return "{}" + escaped if escaped.startswith(("[", "*")) else escaped  # Either would extend the \\ before it.


def _lines(table: Table, escape: Callable[[str], str]) -> list[list[str]]:
    return [
        [escape(cell_text(cell)) for cell in cells] for cells in (table.columns, *(row.cells for row in table.rows))
    ]


def to_markdown(table: Table) -> str:
    header, *rows = _lines(table, markdown_text)
    rule = ["---:" if table.is_numeric(column) else "---" for column in range(len(header))]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *rows))


def to_latex(table: Table) -> str:
    header, *rows = (" & ".join(cells) + r" \\" for cells in _lines(table, latex_text))
    alignment = "".join("r" if table.is_numeric(column) else "l" for column in range(len(table.columns)))
    lines = [
        r"% Needs \usepackage{booktabs}",
        *(
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{latex_text(table.title)}}}",
            rf"\begin{{tabular}}{{{alignment}}}",
        ),
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"


def _spread(table: Table) -> list[dict[str, Any]]:
    """A column of figures becomes one column for each of their parts."""
    rows: list[dict[str, Any]] = [{} for _ in table.rows]
    for values, row in zip(rows, table.rows, strict=True):
        for name, cell in zip(table.columns, row.cells, strict=True):
            if isinstance(cell, Figure):
                values |= {name: cell.value, f"{name} low": cell.low, f"{name} high": cell.high}
                values |= {f"{name} reason": cell.reason} if cell.reason else {}
            else:
                values[name] = cell
    return rows


def save_table(table: Table, path: AnyPath) -> None:
    path = Path(path)
    match path.suffix.lower():
        case ".csv" | ".tsv" | ".xlsx":
            write_rows(path, lambda: _spread(table))
        case ".md":
            write_text(path, to_markdown(table))
        case ".tex":
            write_text(path, to_latex(table))
        case _:
            raise StoryjudgeError(
                f"A table's name must end in .csv, .tsv, .xlsx, .md or .tex, and {path.name} does not."
            )
