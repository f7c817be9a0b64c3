"""Commands for feeds and backups."""

from typing import Annotated

from typer import Argument, Option

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, opened, say, show, show_table

feeds = o.group("Follow RSS and Atom feeds.")
backups = o.group("List, make and restore backups.")


@feeds.command("add")
def add_feeds(project: o.ProjectFile, sources: Annotated[list[str], Argument(metavar="URL_OR_OPML...")]) -> None:
    """Follow feeds. Nothing is fetched until you poll."""
    with opened(project, create=True) as p:
        say(f"Added {p.feeds.add(*sources, skipped=say):,}; the project now follows {len(p.feeds.all()):,}.")


@feeds.command("list")
def list_feeds(project: o.ProjectFile, as_json: o.AsJson = False) -> None:
    """List the feeds, and how each fared when last polled."""
    with opened(project) as p:
        show_table(p.feeds.table(), as_json)


@feeds.command("remove")
def remove_feed(project: o.ProjectFile, url: Annotated[str, Argument(metavar="URL")]) -> None:
    """Stop following a feed. Its articles stay."""
    with opened(project) as p:
        p.feeds.remove(url)


@feeds.command("poll")
def poll_feeds(
    project: o.ProjectFile,
    update: Annotated[str | None, Option(metavar="RUN", help="Then extend this run's stories.")] = None,
) -> None:
    """Fetch the feeds, add their new articles, and update the register if there is one."""
    with opened(project) as p:
        say(p.feeds.poll(TerminalProgress()))
        if update and (run := p.update_again(update, TerminalProgress())):
            say(run)
        for outcome in p.register.update_all(TerminalProgress()):
            say(outcome)


@backups.command("list")
def list_backups(project: o.ProjectFile) -> None:
    """List the backups, newest first."""
    with opened(project) as p:
        show("\n".join(str(backup.path) for backup in p.backups.all()))


@backups.command("make")
def make_backup(project: o.ProjectFile) -> None:
    """Back the project up now."""
    with opened(project) as p:
        show(p.backups.make(progress=TerminalProgress()))


@backups.command("restore")
def restore_backup(project: o.ProjectFile, file: o.File) -> None:
    """Go back to a backup, keeping all that judges have answered. The project is backed up first."""
    with opened(project) as p:
        say(f"Restored. The project as it was is in {p.backups.restore(file, TerminalProgress())}.")
