"""Commands for schemes."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from storyjudge_cli import options as o
from storyjudge_cli.console import opened, say, show, show_table

schemes = o.group("Add, revise and export a team's own schemes.")

SchemeName = Annotated[str, Argument(metavar="SCHEME", help="NAME for its latest version, or NAME@2.")]


@schemes.command("add")
def add_scheme(
    project: o.ProjectFile,
    source: Annotated[
        str, Argument(metavar="FILE.toml", help="Or a starting point: crises, protests, topics, entities.")
    ],
) -> None:
    """Add a scheme. Under a name in use it is the next version, and its tasks follow."""
    with opened(project, create=True) as p:
        scheme = p.schemes.add(source)
        say(f"The scheme “{scheme.name}” is at version {scheme.version}: {', '.join(f.name for f in scheme.fields)}.")


@schemes.command("list")
def list_schemes(project: o.ProjectFile, as_json: o.AsJson = False) -> None:
    """List the schemes."""
    with opened(project) as p:
        show_table(p.schemes.table(), as_json)


@schemes.command("show")
def show_scheme(project: o.ProjectFile, scheme: SchemeName) -> None:
    """Print a scheme as TOML."""
    with opened(project) as p:
        show(p.schemes.toml(scheme))


@schemes.command("export")
def export_scheme(
    project: o.ProjectFile, scheme: SchemeName, file: Annotated[Path, Argument(metavar="FILE.toml")]
) -> None:
    """Write a scheme to a file, to edit or to share."""
    with opened(project) as p:
        p.schemes.export(scheme, file)
        say(f"Wrote {file}.")
