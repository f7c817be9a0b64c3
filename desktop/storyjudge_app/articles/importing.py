"""Importing articles: a look at the columns first, and an account of any refusals after."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout

from storyjudge import Project, StoryjudgeError, Table
from storyjudge.model.article_imports import FIELDS, ImportedArticles, Preview
from storyjudge.model.problems import WrongEncoding
from storyjudge.model.results import Row
from storyjudge.model.wording import counted, tidy
from storyjudge_app.importing.steps import ask_what_it_cannot_tell, list_refusals, recall, remember, run_import
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, label
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.progress import Progress

_FIELD_NAMES = {"url": "Link", "lang": "Language"}
_ALWAYS_NAMED = {".json", ".jsonl", ".ndjson", ".parquet"}


def import_folder(shell: Shell) -> None:
    if folder := shell.ask_folder("Import a folder of articles"):
        import_articles(shell, [folder])


def import_articles(shell: Shell, paths: Sequence[Path] = (), **options: Any) -> None:
    if not (paths := paths or shell.ask_files("Import articles", _news_files(shell))):
        return

    def look(project: Project, _: object) -> Preview | None:
        try:
            return project.articles.preview(paths[0], **options)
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


def _news_files(shell: Shell) -> str:
    patterns = " ".join(f"*{suffix}" for suffix in shell.project.articles.suffixes())
    return f"News ({patterns});;All files (*)"


def _map_columns(shell: Shell, paths: Sequence[Path], found: Preview, options: dict[str, Any]) -> None:
    names = list(dict.fromkeys(name for row in found.rows for name in row))
    table, grid, choices = LazyTable("The first rows"), QGridLayout(), dict[str, Choice]()
    unused = label(role="muted", wrap=True)
    remembered = recall("columns", names)

    def show() -> None:
        used = {field: choice.value for field, choice in choices.items() if choice.value}
        rows = [Row([tidy(str(row.get(name) or ""))[:200] for name in used.values()]) for row in found.rows]
        table.show_table(Table("", "", [choices[field].accessibleName() for field in used], rows))
        others = ", ".join(name for name in names if name not in used.values())
        unused.setText(
            f"Kept but not used: {shorten(others, 300, placeholder=' …')}" if others else "Every column is used."
        )

    def start() -> None:
        mapping = {field: choice.value for field, choice in choices.items()}
        chosen = list(filter(None, mapping.values()))
        if not mapping["title"] and not mapping["text"]:
            raise StoryjudgeError("Choose the column of the title, or of the text.")
        if len(set(chosen)) < len(chosen):
            raise StoryjudgeError("One column is chosen twice.")
        changed = {
            field: name
            for field, name in mapping.items()
            if name != found.mapping.get(field, "") or field in found.doubtful
        }
        if changed and len(paths) == 1:  # Then nothing is left to be inferred behind the user's back.
            changed = mapping
        remember("columns", names, changed)
        _start(shell, paths, options | {"columns": changed})

    def look_again(has_header: bool) -> None:
        dialog.reject()
        import_articles(shell, paths, **options | {"header": has_header})

    for at, field in enumerate(FIELDS):
        title = _FIELD_NAMES.get(field, field.capitalize())
        choices[field] = choice = Choice(title, {"(none)": ""} | {name: name for name in names})
        choice.choose(remembered.get(field, found.mapping.get(field, "")))
        choice.on_change(show)
        grid.addWidget(label(title), at // 3, at % 3 * 2)
        grid.addWidget(choice, at // 3, at % 3 * 2 + 1)
    about = f"The columns of {paths[0].name}" + (", as you chose them last time." if remembered else ".")
    if found.doubtful and not remembered:
        about += f" Check {' and '.join(map(str.capitalize, found.doubtful))}: another column may fit as well."
    if len(paths) > 1:
        about += f" These choices also go for the {counted(len(paths) - 1, 'other file')}."
    dialog = FormDialog(shell.window, "Import articles", "Import", start)
    for part in (label(about, wrap=True), grid, table, unused):
        dialog.form.addRow(part)
    if _ALWAYS_NAMED.isdisjoint(suffix.lower() for suffix in paths[0].suffixes):
        header = QCheckBox("The first row names the columns")
        header.setChecked(options.get("header", True))
        header.toggled.connect(look_again)
        dialog.form.addRow(header)
    show()
    dialog.resize(860, 480)
    dialog.open()
    dialog.confirm.setFocus()


def _start(shell: Shell, paths: Sequence[Path], options: dict[str, Any]) -> None:
    def done(counts: ImportedArticles, options: dict[str, Any]) -> None:
        shell.go("Articles")
        surprising = [use for use in counts.columns if not use.is_as_named]
        shell.tell(" ".join(map(str, [counts.summary, *surprising[:2], *counts.notes[:3]])))
        if counts.refused and not options.get("skip_bad"):
            list_refusals(shell, counts, counts.summary, "Done", lambda: None)

    def work(project: Project, progress: Progress, **chosen: Any) -> ImportedArticles:
        return project.articles.import_files(*paths, progress=progress, **chosen)

    run_import(shell, "Importing", work, done, options)
