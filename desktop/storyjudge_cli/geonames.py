"""Commands for the GeoNames files that add villages to the gazetteer."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, say, show_table
from storyjudge_engine.places.geonames import add, added, remove

geonames = o.group("Add villages to the gazetteer, from GeoNames' files.")


@geonames.command("add")
def add_files(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Such as NG.zip or NG.txt.", callback=o.with_wildcards_expanded)
    ],
) -> None:
    """Add files from GeoNames' folder export/dump. They serve all your projects."""
    for file in files:
        say(add(file, TerminalProgress()).report)


@geonames.command("list")
def list_files(as_json: o.AsJson = False) -> None:
    """List the added files."""
    from storyjudge import Table
    from storyjudge.model.results import Row

    rows = [Row((file.name, file.places, file.countries, file.digest)) for file in added()]
    show_table(Table("geonames", "GeoNames files", ("Name", "Places", "Countries", "Version"), rows), as_json)


@geonames.command("remove")
def remove_file(name: Annotated[str, Argument(metavar="NAME", help="As the list gives it.")]) -> None:
    """Remove an added file. Runs that used it keep their places."""
    remove(name)
    say(f"Removed {name}.")
