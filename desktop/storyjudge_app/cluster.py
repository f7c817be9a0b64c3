"""Choosing a Dask cluster. It is this user's preference, so that a project from someone else never goes online."""

from storyjudge_app import preferences
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import label, line_edit
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_engine.parallel.workers import Workers
from storyjudge_resources import BUNDLED


def scheduler() -> str | None:
    return None if BUNDLED.exists() else preferences.get("scheduler") or None


def choose_cluster(shell: Shell) -> None:
    address = line_edit("Dask scheduler", scheduler() or "", "tcp://host:8786")

    def connect() -> None:
        chosen = address.text().strip()

        def keep(_: None) -> None:
            preferences.put("scheduler", chosen)
            shell.tell(f"Detectors and tuning now use {f'the cluster at {chosen}' if chosen else 'this computer'}.")

        shell.write("Connecting", lambda *_: Workers(chosen or None).check(), keep)

    dialog = FormDialog(shell.window, "Cluster", "Use it", connect)
    advice = "Detectors and tuning can use a cluster, which is sent your articles. Leave this empty for none."
    dialog.form.addRow(label(advice, wrap=True))
    dialog.form.addRow(address.accessibleName(), address)
    dialog.open()
