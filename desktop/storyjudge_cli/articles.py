"""Commands for articles."""

from typing import Annotated

from typer import Argument, Option

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, opened, say, show_table

articles = o.group("List and export articles, and save searches.")


def import_articles(
    project: o.ProjectFile,
    files: o.Files,
    encoding: o.Encoding = None,
    date_order: o.DateOrder = None,
    column: Annotated[
        list[str] | None, Option(metavar="FIELD=NAME", help="Such as title=Heading; id= ignores ids.")
    ] = None,
    no_header: o.NoHeader = False,
    skip_bad: o.SkipBad = False,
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
                header=not no_header,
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
    saved: o.Saved = "",
    limit: Annotated[int, Option(min=1, help="The most to show.")] = 50,
    as_json: o.AsJson = False,
) -> None:
    """Search and list articles."""
    with opened(project) as p:
        selection = o.selection(search, since, until, source, lang)
        selection = p.articles.searches.get(saved, selection) if saved else selection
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
    saved: o.Saved = "",
) -> None:
    """Write articles to a file."""
    with opened(project) as p:
        selection = o.selection(search, since, until, source, lang)
        selection = p.articles.searches.get(saved, selection) if saved else selection
        say(f"Wrote {p.articles.export(file, selection):,} rows to {file}.")


@articles.command("save-search")
def save_search(
    project: o.ProjectFile,
    name: Annotated[str, Argument(metavar="NAME")],
    search: o.Search = "",
    since: o.Since = "",
    until: o.Until = "",
    source: o.Source = "",
    lang: o.Lang = "",
) -> None:
    """Keep a selection under a name, for --saved."""
    with opened(project) as p:
        selection = o.selection(search, since, until, source, lang)
        p.articles.searches.save(name, selection)
        say(f"Saved. It now finds {p.articles.count(selection):,} of {p.articles.count():,}.")


@articles.command("searches")
def list_searches(project: o.ProjectFile, as_json: o.AsJson = False) -> None:
    """List the saved searches."""
    with opened(project) as p:
        show_table(p.articles.searches.table(), as_json)


@articles.command("remove-search")
def remove_search(project: o.ProjectFile, name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Forget a saved search. Its articles stay."""
    with opened(project) as p:
        p.articles.searches.remove(name)


@articles.command("imports")
def list_imports(project: o.ProjectFile, as_json: o.AsJson = False) -> None:
    """List the imports of articles."""
    with opened(project) as p:
        show_table(p.articles.imports(), as_json)


@articles.command("remove")
def remove_articles(
    project: o.ProjectFile,
    of_import: Annotated[int | None, Option("--import", help="Those of an import, by its number.")] = None,
    search: o.Search = "",
    since: o.Since = "",
    until: o.Until = "",
    source: o.Source = "",
    lang: o.Lang = "",
    preview: Annotated[bool, Option("--preview", help="Say what depends on them, and change nothing.")] = False,
) -> None:
    """Remove articles, but for those that have been judged. The project is backed up first."""
    with opened(project) as p:
        selection = o.selection(search, since, until, source, lang)
        if preview:
            say(p.articles.preview_removal(selection, of_import=of_import))
        else:
            say(p.articles.remove(selection, of_import=of_import, progress=TerminalProgress()))
