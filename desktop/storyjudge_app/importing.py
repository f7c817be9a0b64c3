"""Importing through the window, asking only when a file cannot tell."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox

from storyjudge.formats.dates import AmbiguousDates
from storyjudge.formats.rows import WrongEncoding
from storyjudge_app.shell import ANY_ROW_FILE, Shell
from storyjudge_app.widgets.basics import Choice, label, line_edit, unused_name
from storyjudge_app.widgets.dialogs import FormDialog, ask_text

_ENCODINGS = {
    "Western (Windows-1252)": "cp1252",
    "Excel's Unicode text (UTF-16)": "utf-16",
    "Central European (Windows-1250)": "cp1250",
    "Cyrillic (Windows-1251)": "cp1251",
    "Arabic (Windows-1256)": "cp1256",
    "Western (Mac)": "mac-roman",
    "Chinese (GB 18030)": "gb18030",
    "Japanese (Shift JIS)": "cp932",
}
_DATE_ORDERS = {"Day first: 31/12/2024": "day-first", "Month first: 12/31/2024": "month-first"}


def _run(shell: Shell, title: str, work: Callable[..., object], done: Callable[[Any], object], **options: str) -> None:
    def failed(error: Exception) -> None:
        if not isinstance(error, WrongEncoding | AmbiguousDates):
            shell.fail(error)
            return
        option, name, offered = (
            ("encoding", "Encoding", _ENCODINGS)
            if isinstance(error, WrongEncoding)
            else ("date_order", "Dates", _DATE_ORDERS)
        )
        choice = Choice(name, offered)
        dialog = FormDialog(
            shell.window, title, "Import", lambda: _run(shell, title, work, done, **options | {option: choice.value})
        )
        dialog.form.addRow(label(str(error).partition(". ")[0] + ".", wrap=True))
        dialog.form.addRow(name, choice)
        dialog.open()

    def finished(result: object) -> None:
        done(result)
        shell.tell(result)

    shell.write(title, lambda project, progress: work(project, progress, **options), finished, failed)


def import_articles(shell: Shell, paths: Sequence[Path] = ()) -> None:
    if paths := paths or shell.ask_files("Import articles", ANY_ROW_FILE):
        _run(
            shell,
            "Importing articles",
            lambda project, progress, **options: project.articles.import_files(*paths, progress=progress, **options),
            lambda _: shell.go("Articles"),
        )


def _stem(path: Path) -> str:
    return path.name.partition(".")[0]


def import_run(shell: Shell) -> None:
    if not (path := shell.ask_file("Import another system's output", ANY_ROW_FILE)):
        return

    def start(name: str) -> None:
        shell.project.runs.check_new_name(name)
        _run(
            shell,
            "Importing the run",
            lambda project, _, **options: project.runs.import_file(path, name, **options),
            lambda run: shell.go("Explore", run=run.name),
        )

    suggestion = unused_name(_stem(path), (run.name for run in shell.project.runs.all()))
    ask_text(shell.window, "Import a run", "Name", "Import", start, suggestion)


def import_gold(shell: Shell) -> None:
    if not (path := shell.ask_file("Import gold", ANY_ROW_FILE)):
        return
    name, complete = line_edit("Name", _stem(path)), QCheckBox("Articles that the file does not name hold nothing")

    def start() -> None:
        chosen, covers_all = shell.project.golds.check_new_name(name.text()), complete.isChecked()
        _run(
            shell,
            "Importing gold",
            lambda project, _, **options: project.golds.import_file(path, chosen, covers_all=covers_all, **options),
            lambda gold: shell.go("Gold", gold=gold.reference),
        )

    dialog = FormDialog(shell.window, "Import gold", "Import", start)
    dialog.form.addRow("Name", name)
    dialog.form.addRow("", complete)
    dialog.open()


def import_judgments(shell: Shell) -> None:
    if not (path := shell.ask_file("Import judgments", ANY_ROW_FILE)):
        return
    name, order = line_edit("Task", _stem(path)), line_edit("Order", hint="For a scale of words: poor, fair, good")
    levels = {
        "As the task has it, or categories": None,
        "Ranks (ordinal)": "ordinal",
        "Numbers (interval)": "interval",
        "Amounts (ratio)": "ratio",
    }
    level = Choice("The labels are", levels)

    def start() -> None:
        task, given = name.text(), {"level": level.value, "labels": list(filter(str.strip, order.text().split(",")))}
        _run(
            shell,
            "Importing judgments",
            lambda project, _, **options: project.tasks.import_judgments(path, task, **given, **options),
            lambda _: shell.go("Agreement", task=shell.project.tasks.get(task).name),
        )

    dialog = FormDialog(shell.window, "Import judgments", "Import", start)
    for editor in (name, level, order):
        dialog.form.addRow(editor.accessibleName(), editor)
    dialog.open()
