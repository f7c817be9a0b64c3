"""The steps that every import shares: asking what a file cannot tell, listing bad rows, remembering a mapping."""

import re
from collections.abc import Callable, Iterable, Mapping
from hashlib import blake2b
from pathlib import Path
from typing import Any

import orjson

from storyjudge.model.dates import AmbiguousDates
from storyjudge.model.imports import AmbiguousReading, ImportReport, Options, RowsRefused
from storyjudge.model.problems import AmbiguousKind, AmbiguousPart, WrongEncoding
from storyjudge_app import preferences
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, label
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable

ANSWER_FILES = (
    "Tables and JSON (*.csv *.tsv *.txt *.xlsx *.xlsm *.xls *.ods *.json *.jsonl *.parquet *.gz *.zip);;"
    "TREC (*.qrels *.run *.trec *.txt);;CoNLL and WebAnno (*.conll *.iob *.bio *.tsv *.txt);;"
    "A folder of brat (*.ann annotation.conf);;All files (*)"
)
_ENCODINGS = {
    "Western (Windows-1252)": "cp1252",
    "Central European (Windows-1250)": "cp1250",
    "Cyrillic (Windows-1251)": "cp1251",
    "Arabic (Windows-1256)": "cp1256",
    "Western (Mac)": "mac-roman",
    "Chinese (GB 18030)": "gb18030",
    "Japanese (Shift JIS)": "cp932",
}
_DATE_ORDERS = {
    "Day first: 31/12/2024": "day-first",
    "Month first: 12/31/2024": "month-first",
    "Year first: 24/12/31": "year-first",
}


def file_or_folder(path: Path) -> Path:
    """A dialog cannot choose either a file or a folder, so one of brat's files stands for its folder."""
    return path.parent if path.suffix == ".ann" or path.name == "annotation.conf" else path


def without_options(message: str) -> str:
    """The command line's options mean nothing in the window."""
    return re.sub(r" \(--[^)]*\)", "", message)


def _readings(error: Exception) -> tuple[str, Mapping[str, Options]] | None:
    """What to ask, and the options that each answer gives."""
    if isinstance(error, WrongEncoding):
        return "Encoding", {caption: {"encoding": name} for caption, name in _ENCODINGS.items()}
    if isinstance(error, AmbiguousDates):
        return "Dates", {caption: {"date_order": order} for caption, order in _DATE_ORDERS.items()}
    if isinstance(error, AmbiguousPart):
        return "Take", {part: {"part": part} for part in error.parts}
    if isinstance(error, AmbiguousKind):
        return "It holds", {kind: {"kind": kind} for kind in error.kinds}
    return ("Continue", error.readings) if isinstance(error, AmbiguousReading) else None


def ask_what_it_cannot_tell(shell: Shell, error: Exception, again: Callable[[dict[str, Any]], object]) -> None:
    """Offer the choice that would settle the error, and try again with it. Any other error is just shown."""
    if not (question := _readings(error)):
        shell.fail(error)
        return
    choice = Choice(*question)
    problem = error.problem if isinstance(error, AmbiguousReading) else re.split(r"\. [A-Z]| \(--", str(error))[0] + "."
    dialog = FormDialog(shell.window, "Import", "Import", lambda: again(dict(choice.value)))
    dialog.form.addRow(label(problem, wrap=True))
    dialog.form.addRow(question[0], choice)
    dialog.open()


def run_import(
    shell: Shell,
    title: str,
    work: Callable[..., object],
    done: Callable[[Any, dict[str, Any]], object],
    options: dict[str, Any],
) -> None:
    """`work` takes the project, the progress and the options. `done` takes its result and the options that it had."""

    def again(more: dict[str, Any]) -> None:
        if "columns" in more:  # The roles that the user gave the other columns stand.
            more = more | {"columns": {**options.get("columns", {}), **more["columns"]}}
        run_import(shell, title, work, done, options | more)

    def failed(error: Exception) -> None:
        if not isinstance(error, RowsRefused):
            ask_what_it_cannot_tell(shell, error, again)
        elif error.counts.good:
            advice = f"{error.counts.refused:,} refused, so nothing was imported. Mend them, or go on without."
            verb = f"Import the other {error.counts.good:,}"
            list_refusals(shell, error.counts, advice, verb, lambda: again({"skip_bad": True}))
        elif error.counts.refused > 1:
            list_refusals(shell, error.counts, "Nothing could be imported.", "Done", lambda: None)
        else:
            shell.fail(error)

    shell.write(
        title,
        lambda project, progress: work(project, progress, **options),
        lambda made: done(made, options),
        failed,
        frees_worker=True,
    )


def list_refusals(shell: Shell, counts: ImportReport[Any], advice: str, verb: str, act: Callable[[], object]) -> None:
    table, dialog, found = (
        LazyTable("Rows that could not be read"),
        FormDialog(shell.window, "Refused", verb, act),
        counts.refusals,
    )
    dialog.form.addRow(label(advice, wrap=True))
    dialog.form.addRow(table)
    table.fill(
        {"File": 20, "Where": 14, "Reason": 0},
        len(found),
        lambda at: [found[at].file, found[at].where, without_options(found[at].reason)],
    )
    dialog.resize(900, 420)
    dialog.open()
    dialog.confirm.setFocus()


def _memory(sort: str, columns: Iterable[str]) -> str:
    return f"{sort}/{blake2b(orjson.dumps(sorted(columns)), digest_size=8).hexdigest()}"


def remember(sort: str, columns: Iterable[str], choices: Mapping[str, Any]) -> None:
    """For the next file with the same columns."""
    preferences.put(_memory(sort, columns), orjson.dumps(choices).decode())


def recall(sort: str, columns: Iterable[str]) -> dict[str, Any]:
    choices: dict[str, Any] = orjson.loads(preferences.get(_memory(sort, columns), "{}"))
    return choices
