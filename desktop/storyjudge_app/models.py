"""Installing language models."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from storyjudge import Project
from storyjudge.model.results import Cell
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import button, column, label, panel, row
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.language import models
from storyjudge_engine.language.mixing import is_mixed

_SAMPLE = 1000


class MultilingualOffer(QWidget):
    """Shows itself while the project mixes languages and the multilingual model is not installed."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        advice = "These articles mix languages. A multilingual model joins more of their stories."
        install = button("Get the model", lambda: manage_models(shell, chosen=models.MULTILINGUAL))
        self.setLayout(column(panel(row((label(advice, wrap=True), 1), install, margin=10), "card")))
        self.hide()
        shell.written.connect(self._hide_if_installed)

    def _hide_if_installed(self) -> None:
        if models.MULTILINGUAL.is_installed:
            self.hide()

    def refresh(self) -> None:
        def is_wanted(project: Project, _: object) -> bool:
            return not models.MULTILINGUAL.is_installed and is_mixed(project.articles.sample(_SAMPLE))

        self._shell.read(self, is_wanted, self.setVisible)


def manage_models(shell: Shell, missing: models.MissingModel | None = None, chosen: models.Model | None = None) -> None:
    known, table = models.available(), LazyTable("Language models")

    def install(source: Path | None = None) -> None:
        model = known[table.row]
        shell.write(
            f"Installing {model.language}",
            lambda _, progress: models.install(model.lang, progress, source),
            lambda _: shell.tell(
                f"The {model.language} model is installed." + " Run the detector again." * bool(missing)
            ),
            in_worker=False,
        )

    def install_from_file() -> None:
        if isinstance(known[table.row], models.HubModel):
            source = shell.ask_folder("The folder that holds the model")
        else:
            source = shell.ask_file("A package of the model", "Model packages (*.conda *.whl *.zip *.tar.gz)")
        if source:
            install(source)
            dialog.reject()

    def cells(at: int) -> list[Cell]:
        model = known[at]
        return [
            model.language.capitalize(),
            model.licence,
            "Installed" if model.is_installed else f"{model.megabytes} MB",
        ]

    dialog = FormDialog(shell.window, "Language models", "Download and install", install)
    advice = (
        f"This needs the {models.find_model(missing.lang).language} model."
        if missing
        else "A model finds names in one language. The multilingual one joins stories across languages."
    )
    dialog.form.addRow(label(f"{advice} Each has its own licence. Nothing is downloaded until you ask.", wrap=True))
    dialog.form.addRow(table)
    dialog.buttons.insertWidget(0, button("Install from a copy", install_from_file))
    wanted = known.index(models.find_model(missing.lang) if missing else chosen or known[0])
    table.fill({"Language": 13, "Licence": 0, "Download": 10}, len(known), cells, wanted)
    table.entered_row.connect(lambda _: dialog.accept())
    dialog.resize(640, 460)
    dialog.open()
