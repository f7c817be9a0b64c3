"""Asking what became of labels that a revision no longer has. Only the lead knows whether they were renamed."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QFrame, QScrollArea, QWidget

from storyjudge import StoryjudgeError
from storyjudge_app.schemes.draft import FieldDraft, Renames, SchemeDraft
from storyjudge_app.widgets.basics import Choice, label, panel
from storyjudge_app.widgets.dialogs import FormDialog


def ask_for_renames(parent: QWidget, draft: SchemeDraft, then: Callable[[Renames], object]) -> None:
    choices: dict[tuple[FieldDraft, str], Choice] = {}
    lines = QFormLayout()
    for field in draft.fields:
        known = field.saved.options if field.saved else ()
        new_first = sorted(field.options(), key=known.__contains__)
        fates = {"Choose…": None, "was dropped: earlier answers keep it": ""}
        for lost in field.lost_labels():
            caption = f"{field.label}: “{lost}”"
            choices[field, lost] = Choice(caption, fates | {f"is now “{new}”": new for new in new_first})
            lines.addRow(label(caption), choices[field, lost])
    if not choices:
        then({})
        return

    def go_on() -> None:
        renames: dict[FieldDraft, dict[str, str]] = {}
        for (field, lost), choice in choices.items():
            if choice.value is None:
                choice.setFocus()
                raise StoryjudgeError(f"Say what became of “{lost}”.")
            if choice.value:
                renames.setdefault(field, {})[lost] = choice.value
        then(renames)

    dialog, scroll = FormDialog(parent, "What became of these labels?", "Continue", go_on), QScrollArea()
    scroll.setWidgetResizable(True)
    scroll.setFrameShape(QFrame.Shape.NoFrame)
    scroll.setWidget(panel(lines))
    dialog.form.addRow(
        label("These labels have gone. If one was renamed, the answers given so far follow it.", wrap=True)
    )
    dialog.form.addRow(scroll)
    dialog.resize(680, min(560, 130 + 34 * len(choices)))
    dialog.open()
    next(iter(choices.values())).setFocus()
