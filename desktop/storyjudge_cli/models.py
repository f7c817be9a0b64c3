"""Commands for language models."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, say, show_table
from storyjudge_engine.language.models import available, find_model, install

models = o.group("Install and list language models.")


@models.command("install")
def install_models(
    langs: Annotated[list[str], Argument(metavar="LANG...", help="Codes such as en or it, or multilingual.")],
    source: Annotated[
        Path | None, Option("--from", metavar="PATH", help="A downloaded package or a folder, instead of the network.")
    ] = None,
) -> None:
    """Download spaCy's pipelines, or the model that joins stories across languages, into your data folder."""
    for model in [find_model(lang) for lang in langs]:
        install(model.lang, TerminalProgress(), source)
        say(f"The {model.language} language model is installed in {model.folder}. Its licence: {model.licence}.")


@models.command("list")
def list_models(as_json: o.AsJson = False) -> None:
    """List the language models, with their licences."""
    from storyjudge import Table
    from storyjudge.model.results import Row

    rows = [
        Row(
            (
                model.lang,
                model.language,
                model.name,
                model.licence,
                model.megabytes,
                "yes" if model.is_installed else "no",
            )
        )
        for model in available()
    ]
    columns = ("Code", "Language", "Pipeline", "Licence", "MB", "Installed")
    show_table(Table("models", "Language models", columns, rows), as_json)
