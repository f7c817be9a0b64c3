"""Commands for gold."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, opened, say, show, show_result, show_table

gold = o.group("Build, import, export and compare gold.")


@gold.command("build")
def build_gold(
    project: o.ProjectFile,
    task: o.TaskName,
    name: o.NewName,
    rule: o.Rule = "auto",
    question: Annotated[int | None, Option(help="Make a gold of this question's labels.")] = None,
    with_models: o.WithModels = False,
    preview: Annotated[bool, Option("--preview", help="Say what it would rest on, and build nothing.")] = False,
) -> None:
    """Turn a task's judgments into gold. A name in use gets a new version."""
    with opened(project) as p:
        if preview:
            show("\n".join(p.golds.preview(task, rule, question=question, with_models=with_models)))
        else:
            gold = p.golds.build(
                task, name, rule, question=question, with_models=with_models, progress=TerminalProgress()
            )
            say("\n".join([str(gold), *gold.provenance.basis]))


@gold.command("import")
def import_gold(
    project: o.ProjectFile,
    file: o.File,
    name: o.NewName,
    kind: o.Kind = None,
    column: o.Columns = None,
    covers_all: Annotated[bool, Option("--covers-all", help="Articles that it does not name hold nothing.")] = False,
    encoding: o.Encoding = None,
    part: o.Part = None,
    missing: o.Missing = None,
    date_order: o.DateOrder = None,
    no_header: o.NoHeader = False,
    skip_bad: o.SkipBad = False,
) -> None:
    """Import an answer key."""
    with opened(project, create=True) as p:
        say(
            p.golds.import_file(
                file,
                name,
                kind=kind,
                columns=o.pairs(column, "--column"),
                encoding=encoding,
                covers_all=covers_all,
                part=part,
                missing=missing or (),
                date_order=date_order,
                header=not no_header,
                skip_bad=skip_bad,
            )
        )


@gold.command("export")
def export_gold(project: o.ProjectFile, name: o.GoldName, file: o.File, tool: o.EventFormat = None) -> None:
    """Write a gold to a file, with its data card beside it."""
    with opened(project) as p:
        say(f"Wrote {p.golds.export(name, file, tool):,} rows to {file}, and the data card to {file}.card.html.")


@gold.command("list")
def list_golds(project: o.ProjectFile, as_json: o.AsJson = False) -> None:
    """List every version of every gold."""
    with opened(project) as p:
        show_table(p.golds.table(), as_json)


@gold.command("card")
def show_card(
    project: o.ProjectFile,
    name: o.GoldName,
    save: Annotated[Path | None, Option(metavar="FILE", help="Write it as a web page (.html) or as .md.")] = None,
) -> None:
    """Print a gold's data card, or save it as a page to publish."""
    with opened(project) as p:
        if save:
            p.golds.save_card(name, save)
            say(f"Wrote {save}.")
        else:
            show(p.golds.card(name))


@gold.command("compare")
def compare_golds(
    project: o.ProjectFile,
    old: Annotated[str, Argument(metavar="OLD")],
    new: Annotated[str, Argument(metavar="NEW")],
    as_json: o.AsJson = False,
) -> None:
    """Count the differences between two golds or versions."""
    with opened(project) as p:
        show_result(p.golds.compare(old, new), as_json, None)
