"""The `storyjudge` command. Each command imports what it needs, so that --help is quick."""

import atexit
import gc
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option, Typer

from storyjudge_cli import articles, geonames, gold, judging, leading, measuring, models, runs, schemes, upkeep
from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, opened, prepare_streams, say, show
from storyjudge_cli.register import register as register_commands
from storyjudge_engine.errors import StoryjudgeError

app = Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def _run_window(project: Path | None) -> int:
    from storyjudge_app.launch import run_app

    atexit.unregister(gc.freeze)  # Qt's objects are to be destroyed in good order.
    return run_app(project)


@app.callback(invoke_without_command=True)
def storyjudge(
    context: Context,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
    register: Annotated[
        bool | None, Option("--register/--unregister", help="Add the bundled app to your applications, or remove it.")
    ] = None,
) -> None:
    """Find events in news, judge them, and measure agreement and accuracy. With no command, open the window."""
    if version:
        from importlib import metadata

        show(metadata.version("storyjudge"))
        raise Exit
    if register is not None:
        from storyjudge_app.registration.current import set_registered

        say(set_registered(register))
        raise Exit
    if context.invoked_subcommand is None:
        raise Exit(_run_window(None))


@app.command("open")
def open_project(project: o.ProjectFile) -> None:
    """Open a project or a packet in the window."""
    with opened(project):
        pass  # A bad file gets its message here, where the user is looking.
    raise Exit(_run_window(project))


@app.command()
def demo(
    project: Annotated[Path | None, Argument(metavar="[PROJECT]", help="By default, in your data folder.")] = None,
    no_window: Annotated[bool, Option("--no-window", help="Only make it.")] = False,
) -> None:
    """Make the fictional demo project, and open it."""
    from storyjudge.demo import NOTICE, make_demo

    path = make_demo(project, TerminalProgress())
    say(NOTICE)
    show(path)
    if not no_window:
        raise Exit(_run_window(path))


app.command("import")(articles.import_articles)
for command in (
    *(runs.detect, runs.detectors, judging.merge, measuring.agreement, measuring.evaluate, measuring.compare),
    *(measuring.tune, measuring.pool, measuring.audit, measuring.simulate, measuring.report),
):
    app.command()(command)
app.add_typer(articles.articles, name="articles")
app.add_typer(runs.runs, name="runs")
app.add_typer(register_commands, name="register")
app.add_typer(schemes.schemes, name="schemes")
app.add_typer(leading.tasks, name="tasks")
app.add_typer(judging.packets, name="packets")
app.add_typer(judging.judgments, name="judgments")
app.add_typer(gold.gold, name="gold")
app.add_typer(upkeep.feeds, name="feeds")
app.add_typer(upkeep.backups, name="backups")
app.add_typer(models.models, name="models")
app.add_typer(geonames.geonames, name="geonames")


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(1_000_000)  # Commands make many objects and few cycles, so collecting often is wasted time.
    atexit.register(gc.freeze)  # So is the last collection, which would take a quarter of a small command's time.
    prepare_streams()
    given = sys.argv[1:] if arguments is None else arguments
    try:
        if len(given) == 1 and given[0].lower().endswith(".storyjudge"):
            sys.exit(_run_window(Path(given[0])))  # A double click, so a bad file gets its message in the window.
        app(given, prog_name="storyjudge")  # Left to read them itself, it expands --search "flood*" on Windows.
    except (StoryjudgeError, OSError) as error:
        say(error)
        sys.exit(1)
    except Exception as error:
        from storyjudge_app.diagnostics import log_unexpected

        say(log_unexpected(error))
        sys.exit(1)
