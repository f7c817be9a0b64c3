"""The register's ways in and out: files, golds, packets, and its detector's settings."""

from PySide6.QtWidgets import QCheckBox, QScrollArea

from storyjudge import CandidateFilter, StoryjudgeError
from storyjudge_app.importing.candidates import import_reference
from storyjudge_app.shell import EVENT_FILES, ROW_FILES, Shell
from storyjudge_app.widgets.basics import Choice
from storyjudge_app.widgets.dialogs import FormDialog, ask_text
from storyjudge_app.widgets.settings_form import SettingsForm
from storyjudge_engine.registry import find_detector

_MAP_FILES = ";;Map as a web page (*.html);;KML (*.kml);;GeoJSON (*.geojson)"


def export(shell: Shell, kind: str, wanted: CandidateFilter) -> None:
    shell.export(
        "Export",
        "register",
        ROW_FILES + EVENT_FILES * bool(shell.project.schemes.kind(kind).event_form) + _MAP_FILES,
        lambda project, path, **tool: project.register.of(kind).export(path, wanted=wanted, **tool),
    )


def compare(shell: Shell, kind: str) -> None:
    """With the latest reference data. If there are none, ask for a file of them."""
    golds = shell.project.golds
    if gold := next((one for one in reversed(golds.all()) if golds.is_reference(one.reference)), None):
        shell.go("Evaluate", gold=gold.reference, register=kind)
    else:
        import_reference(shell)


def freeze(shell: Shell, kind: str) -> None:
    def start(name: str) -> None:
        shell.project.golds.check_new_name(name)
        shell.write(
            "Freezing the register",
            lambda project, _: project.register.of(kind).freeze(name),
            lambda gold: shell.tell(" ".join([str(gold), *gold.provenance.basis])),
        )

    ask_text(shell.window, "Keep the accepted events as a gold", "Name", "Freeze", start, "register")


def take(shell: Shell, kind: str, name: str) -> None:
    project = shell.project
    fitting = (one for one in (*project.runs.all(), *project.golds.all()) if one.kind.name == kind)
    source = Choice("From", {f"{one.role.capitalize()}: {one.reference}": one.reference for one in fitting})
    accepts = QCheckBox("Accept its events in my name")

    def start() -> None:
        reference, by = source.value, name.strip() if accepts.isChecked() else None
        if reference is None:
            raise StoryjudgeError("The project has no run or gold of this kind.")
        if by == "":
            raise StoryjudgeError("To accept them, first give your name beside “I am”.")
        shell.write(
            "Taking the events in",
            lambda project, progress: project.register.of(kind).take(reference, accepted_by=by, progress=progress),
        )

    dialog = FormDialog(shell.window, "Take in a run or a gold", "Take in", start)
    dialog.form.addRow("From", source)
    dialog.form.addRow(accepts)
    dialog.open()


def write_packet(shell: Shell, kind: str) -> None:
    def start(editor: str) -> None:
        if not editor.strip():
            raise StoryjudgeError("Say whom the packet is for.")
        if folder := shell.ask_folder("A folder for the packet"):
            shell.write(
                "Writing the packet",
                lambda project, progress: project.register.of(kind).write_packet(folder, editor, progress),
                lambda path: shell.tell(f"Wrote {path}. Merge it when it comes back."),
            )

    ask_text(shell.window, "Write the register as a packet", "For", "Write", start)


def edit_settings(shell: Shell, kind: str) -> None:
    register = shell.project.register.of(kind)
    if not (detector := register.detector):
        shell.fail(StoryjudgeError("No detector can fill this scheme yet. The manual's page on the register says how."))
        return
    form = SettingsForm(shell.project, find_detector(detector))
    form.set_values(register.settings)

    def start() -> None:
        values = form.values()
        shell.write(
            "Updating the register",
            lambda project, progress: project.register.of(kind).update(values, detector=detector, progress=progress),
        )

    dialog = FormDialog(shell.window, f"The settings of {detector}, for the articles to come", "Save", start)
    scroll = QScrollArea(widgetResizable=True)
    scroll.setWidget(form)
    dialog.form.addRow(scroll)
    dialog.resize(700, 480)
    dialog.open()
