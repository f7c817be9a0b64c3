"""Installing language models."""

from pathlib import Path

from storyjudge.model.results import Cell
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import button, label
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.language import models


def manage_models(shell: Shell, missing: models.MissingModel | None = None) -> None:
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
        if source := shell.ask_file("A package of the model", "Model packages (*.conda *.whl *.zip *.tar.gz)"):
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
        else "A model finds names in one language."
    )
    dialog.form.addRow(label(f"{advice} Each has its own licence. Nothing is downloaded until you ask.", wrap=True))
    dialog.form.addRow(table)
    dialog.buttons.insertWidget(0, button("Install from a file", install_from_file))
    wanted = next((at for at, model in enumerate(known) if missing and model.lang == missing.lang), 0)
    table.fill({"Language": 13, "Licence": 0, "Download": 10}, len(known), cells, wanted)
    table.entered_row.connect(lambda _: dialog.accept())
    dialog.resize(640, 420)
    dialog.open()
