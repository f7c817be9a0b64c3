"""Commands for articles."""

from typing import Annotated, Literal

from typer import Option

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, opened, say, show_table

articles = o.group("List and export articles.")


def import_articles(
    project: o.ProjectFile,
    files: o.Files,
    encoding: o.Encoding = None,
    date_order: Annotated[
        Literal["day-first", "month-first", "year-first"] | None, Option(help="For dates like 03/04/2024.")
    ] = None,
    column: Annotated[
        list[str] | None, Option(metavar="FIELD=NAME", help="Such as title=Heading; id= ignores ids.")
    ] = None,
    skip_bad: Annotated[bool, Option("--skip-bad", help="Add the good rows even if some are bad.")] = False,
) -> None:
    """Add articles from files, folders and zip archives."""
    with opened(project, create=True) as p:
        columns = o.pairs(column, "--column")
        say(
            p.articles.import_files(
                *files,
                encoding=encoding,
                date_order=date_order,
                columns=columns,
                skip_bad=skip_bad,
                progress=TerminalProgress(),
            )
        )


@articles.command("list")
def list_articles(
    project: o.ProjectFile,
    search: o.Search = "",
    since: o.Since = "",
    until: o.Until = "",
    source: o.Source = "",
    lang: o.Lang = "",
    limit: Annotated[int, Option(min=1, help="The most to show.")] = 50,
    as_json: o.AsJson = False,
) -> None:
    """Search and list articles."""
    with opened(project) as p:
        selection = o.selection(search, since, until, source, lang)
        found = p.articles.select(selection, limit=limit)
        show_table(p.articles.table(found), as_json)
        say(f"{len(found):,} of {p.articles.count(selection):,} shown.")


@articles.command("export")
def export_articles(
    project: o.ProjectFile,
    file: o.File,
    search: o.Search = "",
    since: o.Since = "",
    until: o.Until = "",
    source: o.Source = "",
    lang: o.Lang = "",
) -> None:
    """Write articles to a file."""
    with opened(project) as p:
        say(f"Wrote {p.articles.export(file, o.selection(search, since, until, source, lang)):,} rows to {file}.")
