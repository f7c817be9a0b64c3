"""Importing runs, gold and judgments, asking only when a file cannot tell."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox

from storyjudge.model.dates import AmbiguousDates
from storyjudge.model.paths import stem_of
from storyjudge.model.problems import AmbiguousKind, AmbiguousPart, WrongEncoding
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, label, line_edit, unused_name
from storyjudge_app.widgets.dialogs import FormDialog, ask_text

_ENCODINGS = {
    "Western (Windows-1252)": "cp1252",
    "Central European (Windows-1250)": "cp1250",
    "Cyrillic (Windows-1251)": "cp1251",
    "Arabic (Windows-1256)": "cp1256",
    "Western (Mac)": "mac-roman",
    "Chinese (GB 18030)": "gb18030",
    "Japanese (Shift JIS)": "cp932",
}
_ANSWER_FILES = (
    "Tables and JSON (*.csv *.tsv *.txt *.xlsx *.xls *.ods *.json *.jsonl *.gz *.zip);;"
    "TREC (*.qrels *.run *.trec *.txt);;A folder of brat (*.ann annotation.conf);;All files (*)"
)
_DATE_ORDERS = {
    "Day first: 31/12/2024": "day-first",
    "Month first: 12/31/2024": "month-first",
    "Year first: 24/12/31": "year-first",
}


def ask_what_it_cannot_tell(shell: Shell, error: Exception, again: Callable[[dict[str, Any]], object]) -> None:
    """Offer the choice that would settle the error, and try again with it. Any other error is just shown."""
    if isinstance(error, WrongEncoding):
        option, name, offered = "encoding", "Encoding", _ENCODINGS
    elif isinstance(error, AmbiguousDates):
        option, name, offered = "date_order", "Dates", _DATE_ORDERS
    elif isinstance(error, AmbiguousPart):
        option, name, offered = "part", "Take", {part: part for part in error.parts}
    elif isinstance(error, AmbiguousKind):
        option, name, offered = "kind", "It holds", {kind: kind for kind in error.kinds}
    else:
        shell.fail(error)
        return
    choice = Choice(name, offered)
    dialog = FormDialog(shell.window, "Import", "Import", lambda: again({option: choice.value}))
    dialog.form.addRow(label(re.split(r"\. [A-Z]| \(--", str(error))[0] + ".", wrap=True))
    dialog.form.addRow(name, choice)
    dialog.open()


def _run(shell: Shell, title: str, work: Callable[..., object], done: Callable[[Any], object], **options: str) -> None:
    def finished(result: object) -> None:
        done(result)
        shell.tell(result)

    def failed(error: Exception) -> None:
        ask_what_it_cannot_tell(shell, error, lambda more: _run(shell, title, work, done, **options | more))

    shell.write(title, lambda project, _: work(project, **options), finished, failed)


def _ask_file(shell: Shell, title: str) -> Path | None:
    """A dialog cannot choose either a file or a folder, so one of brat's files stands for its folder."""
    path = shell.ask_file(title, _ANSWER_FILES)
    return path.parent if path and (path.suffix == ".ann" or path.name == "annotation.conf") else path


def import_run(shell: Shell, screen: str = "Explore") -> None:
    if not (path := _ask_file(shell, "Import another system's output")):
        return

    def start(name: str) -> None:
        shell.project.runs.check_new_name(name)
        _run(
            shell,
            "Importing the run",
            lambda project, **options: project.runs.import_file(path, name, **options),
            lambda run: shell.go(screen, run=run.name),
        )

    suggestion = unused_name(stem_of(path), (run.name for run in shell.project.runs.all()))
    ask_text(shell.window, "Import a run", "Name", "Import", start, suggestion)


def import_gold(shell: Shell) -> None:
    if not (path := _ask_file(shell, "Import gold")):
        return
    name, complete = (
        line_edit("Name", stem_of(path)),
        QCheckBox("It is complete: there is nothing to find in the articles that it leaves out"),
    )

    def start() -> None:
        chosen, covers_all = shell.project.golds.check_new_name(name.text()), complete.isChecked()
        _run(
            shell,
            "Importing gold",
            lambda project, **options: project.golds.import_file(path, chosen, covers_all=covers_all, **options),
            lambda gold: shell.go("Gold", gold=gold.reference),
        )

    dialog = FormDialog(shell.window, "Import gold", "Import", start)
    dialog.form.addRow("Name", name)
    dialog.form.addRow("", complete)
    dialog.open()


def import_judgments(shell: Shell) -> None:
    if not (path := _ask_file(shell, "Import judgments")):
        return
    name, order = line_edit("Task", stem_of(path)), line_edit("Order", hint="For a scale of words: poor, fair, good")
    levels = {
        "As the task has it, or categories": None,
        "Ranks (ordinal)": "ordinal",
        "Numbers (interval)": "interval",
        "Amounts (ratio)": "ratio",
    }
    level = Choice("The labels are", levels)
    model = QCheckBox("The file's judges are models, not people")

    def start() -> None:
        task, given = name.text(), {"level": level.value, "labels": list(filter(str.strip, order.text().split(",")))}
        given["model"] = model.isChecked()
        _run(
            shell,
            "Importing judgments",
            lambda project, **options: project.tasks.import_judgments(path, task, **given, **options),
            lambda _: shell.go("Agreement", task=shell.project.tasks.get(task).name),
        )

    dialog = FormDialog(shell.window, "Import judgments", "Import", start)
    for editor in (name, level, order):
        dialog.form.addRow(editor.accessibleName(), editor)
    dialog.form.addRow("", model)
    dialog.open()
