"""The dialog that writes the briefing."""

from typing import Any

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox

from storyjudge import CandidateFilter, StoryjudgeError
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import label, line_edit
from storyjudge_app.widgets.dialogs import FormDialog


def ask_for_briefing(shell: Shell, kind: str) -> None:
    if not shell.project.register.of(kind).exists:
        shell.fail(StoryjudgeError("A briefing is made from the register. First find or enter some events."))
        return
    since, until = line_edit("First day", hint="YYYY-MM-DD"), line_edit("Last day", hint="YYYY-MM-DD")
    opens = QCheckBox("Open it in the browser")
    opens.setChecked(True)

    def start() -> None:
        days = CandidateFilter(since=since.text().strip(), until=until.text().strip())  # It refuses wrong days.
        is_opened = opens.isChecked()

        def written(briefing: Any) -> None:
            shell.tell(briefing)
            if is_opened:
                QDesktopServices.openUrl(QUrl.fromLocalFile(briefing.path))

        if path := shell.ask_to_save("Write a briefing", f"briefing {days.until}".strip() + ".html", "HTML (*.html)"):
            shell.write(
                "Writing the briefing",
                lambda project, progress: project.register.of(kind).brief(
                    path, since=days.since, until=days.until, progress=progress
                ),
                written,
            )

    def suggest(days: tuple[str, str]) -> None:
        if not (since.text() or until.text()):
            since.setText(days[0])
            until.setText(days[1])
            since.selectAll()

    dialog = FormDialog(shell.window, "Write a briefing", "Write…", start)
    dialog.form.addRow(label("One page with the map, the main events and the largest stories.", "muted"))
    dialog.form.addRow("First day", since)
    dialog.form.addRow("Last day", until)
    dialog.form.addRow("", opens)
    dialog.open()
    shell.read(dialog, lambda project, _: project.register.of(kind).last_week(), suggest, lane="figures")
