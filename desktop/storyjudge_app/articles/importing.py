"""Importing articles: a look at the columns first, and an account of any refusals after."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QGridLayout

from storyjudge import StoryjudgeError, Table
from storyjudge.formats.articles import COLUMNS, Preview, Reading, has_columns, preview
from storyjudge.formats.readers import ArticleReader, TableReader, suffixes_of
from storyjudge.model.problems import WrongEncoding
from storyjudge.model.results import Row
from storyjudge.model.wording import counted, tidy
from storyjudge.store.intake import ImportedArticles, RowsRefused
from storyjudge_app.importing import ask_what_it_cannot_tell
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, label
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable

_FIELD_NAMES = {"url": "Link", "lang": "Language"}


def import_folder(shell: Shell) -> None:
    if folder := shell.ask_folder("Import a folder of articles"):
        import_articles(shell, [folder])


def import_articles(shell: Shell, paths: Sequence[Path] = (), **options: Any) -> None:
    patterns = " ".join(f"*{suffix}" for suffix in (*suffixes_of(TableReader, ArticleReader), ".zip", ".gz"))
    if not (paths := paths or shell.ask_files("Import articles", f"News ({patterns});;All files (*)")):
        return
    first, reading = paths[0], Reading(**options)

    def look(*_: object) -> Preview | None:
        try:
            return preview(first, reading) if first.is_file() and has_columns(first, reading) else None
        except WrongEncoding:
            raise
        except StoryjudgeError:
            return None  # The import itself will say what is wrong, and where.

    def seen(found: Preview | None) -> None:
        if found and found.rows:
            _map_columns(shell, paths, found, options)
        else:
            _start(shell, paths, options)

    shell.write(
        "Reading the file",
        look,
        seen,
        lambda error: ask_what_it_cannot_tell(
            shell, error, lambda more: import_articles(shell, paths, **options | more)
        ),
        in_worker=False,
    )


def _map_columns(shell: Shell, paths: Sequence[Path], found: Preview, options: dict[str, Any]) -> None:
    names = list(dict.fromkeys(name for row in found.rows for name in row))
    table, grid, choices = LazyTable("The first rows"), QGridLayout(), dict[str, Choice]()

    def show() -> None:
        used = {field: choice.value for field, choice in choices.items() if choice.value}
        rows = [Row([tidy(str(row.get(name) or ""))[:200] for name in used.values()]) for row in found.rows]
        table.show_table(Table("", "", [choices[field].accessibleName() for field in used], rows))

    def start() -> None:
        chosen = [choice.value for choice in choices.values() if choice.value]
        if not choices["title"].value and not choices["text"].value:
            raise StoryjudgeError("Choose the column of the title, or of the text.")
        if len(set(chosen)) < len(chosen):
            raise StoryjudgeError("One column is chosen twice.")
        changed = {
            field: choice.value for field, choice in choices.items() if choice.value != found.mapping.get(field, "")
        }
        _start(shell, paths, options | {"columns": changed})

    for at, field in enumerate(COLUMNS.names):
        title = _FIELD_NAMES.get(field, field.capitalize())
        choices[field] = choice = Choice(title, {"(none)": ""} | {name: name for name in names})
        choice.choose(found.mapping.get(field, ""))
        choice.on_change(show)
        grid.addWidget(label(title), at // 3, at % 3 * 2)
        grid.addWidget(choice, at // 3, at % 3 * 2 + 1)
    others = f" These choices also go for the {counted(len(paths) - 1, 'other file')}." * (len(paths) > 1)
    dialog = FormDialog(shell.window, "Import articles", "Import", start)
    dialog.form.addRow(
        label(f"The columns of {paths[0].name}. Any that are not chosen are kept too.{others}", wrap=True)
    )
    dialog.form.addRow(grid)
    dialog.form.addRow(table)
    show()
    dialog.resize(860, 440)
    dialog.open()
    dialog.confirm.setFocus()


def _start(shell: Shell, paths: Sequence[Path], options: dict[str, Any]) -> None:
    def done(counts: ImportedArticles) -> None:
        shell.go("Articles")
        shell.tell(counts.summary)
        if counts.refused and not options.get("skip_bad"):
            _list_refusals(shell, counts, counts.summary, "Done", lambda: None)

    def failed(error: Exception) -> None:
        if not isinstance(error, RowsRefused):
            ask_what_it_cannot_tell(shell, error, lambda more: _start(shell, paths, options | more))
        elif error.counts.added or error.counts.refused > 1:
            advice = f"{error.counts.refused:,} refused, so nothing was imported. Mend them, or go on without."
            verb = f"Import the other {error.counts.added:,}"
            _list_refusals(
                shell, error.counts, advice, verb, lambda: _start(shell, paths, options | {"skip_bad": True})
            )
        else:
            shell.fail(error)

    shell.write(
        "Importing",
        lambda project, progress: project.articles.import_files(*paths, progress=progress, **options),
        done,
        failed,
    )


def _list_refusals(shell: Shell, counts: ImportedArticles, advice: str, verb: str, act: Callable[[], object]) -> None:
    table, dialog, found = LazyTable("Refusals"), FormDialog(shell.window, "Refused", verb, act), counts.refusals
    dialog.form.addRow(label(advice, wrap=True))
    dialog.form.addRow(table)
    table.fill(
        {"File": 20, "Where": 14, "Reason": 0},
        len(found),
        lambda at: [found[at].file, found[at].where, found[at].reason],
    )
    dialog.resize(900, 420)
    dialog.open()
    dialog.confirm.setFocus()
