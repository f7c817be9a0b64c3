"""Commands for running a task that is under way."""

from typing import Annotated

from typer import Argument, BadParameter, Option

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, opened, say, show_table
from storyjudge_cli.judging import tasks as tasks  # With these commands added.

JudgeName = Annotated[str, Argument(metavar="NAME")]
NewName = Annotated[str, Argument(metavar="NEW")]
_PACKETS = "If packets are out, write new ones. The old ones still merge."


@tasks.command("overview")
def overview(project: o.ProjectFile, as_json: o.AsJson = False) -> None:
    """Show where each task stands, and the next thing to do."""
    with opened(project) as p:
        show_table(p.tasks.overview(), as_json)


@tasks.command("items")
def list_items(project: o.ProjectFile, task: o.TaskName, as_json: o.AsJson = False) -> None:
    """List every item, with each judge's answer and note."""
    with opened(project) as p:
        show_table(p.tasks.items(task), as_json)


@tasks.command("missed")
def list_missed(project: o.ProjectFile, task: o.TaskName, as_json: o.AsJson = False) -> None:
    """List the check items and training items that each judge got wrong."""
    with opened(project) as p:
        show_table(p.tasks.missed_checks(task), as_json)


@tasks.command("add-judge")
def add_judge(project: o.ProjectFile, task: o.TaskName, name: JudgeName) -> None:
    """Add a judge, who takes over some of the others' open items."""
    with opened(project) as p:
        say(f"The judges are {', '.join(p.tasks.add_judge(task, name).judges)}. {_PACKETS}")


@tasks.command("remove-judge")
def remove_judge(project: o.ProjectFile, task: o.TaskName, name: JudgeName) -> None:
    """Let a judge leave. Their answers stay, and their open items go to the others."""
    with opened(project) as p:
        say(f"The judges are {', '.join(p.tasks.remove_judge(task, name).judges)}. {_PACKETS}")


@tasks.command("rename-judge")
def rename_judge(
    project: o.ProjectFile, task: o.TaskName, old: Annotated[str, Argument(metavar="OLD")], new: NewName
) -> None:
    """Rename a judge. Packets under the old name still merge."""
    with opened(project) as p:
        p.tasks.rename_judge(task, old, new)
        say(f"{old} is now {new}.")


@tasks.command("extend")
def extend_task(
    project: o.ProjectFile,
    task: o.TaskName,
    run: Annotated[list[str] | None, Option(help="A newer run. By default, the task's own runs or articles.")] = None,
    size: Annotated[int | None, Option(min=1, help="Add only so many, at random.")] = None,
    search: o.Search = "",
    since: o.Since = "",
    until: o.Until = "",
    source: o.Source = "",
    lang: o.Lang = "",
) -> None:
    """Add items for new articles or a newer run."""
    with opened(project) as p:
        chosen = search, since, until, source, lang
        selection = o.selection(*chosen) if any(chosen) else None
        added = p.tasks.extend(task, run or (), selection=selection, size=size, progress=TerminalProgress())
        say(f"Added {added:,}. {p.tasks.describe(task)} {_PACKETS}" if added else "There is nothing new to add.")


@tasks.command("reopen")
def reopen_items(
    project: o.ProjectFile,
    task: o.TaskName,
    disputed: Annotated[bool, Option("--disputed", help="The items whose disputes are open.")] = False,
    item: Annotated[list[str] | None, Option(help="An item, as `tasks items` lists it. Repeat it for more.")] = None,
    message: Annotated[str, Option(help="What the judges see beside each.")] = "",
) -> None:
    """Send items back to their judges, as a new round."""
    if not disputed and not item:
        raise BadParameter("Give --disputed, or --item. To undo `tasks close`, use `tasks open`.")
    with opened(project) as p:
        rounds = p.tasks.reopen(task, item or (), disputed=disputed, message=message).course.rounds
        say(f"Round {len(rounds) + 1} has {len(rounds[-1].items):,} of the items. {_PACKETS}")


@tasks.command("copy")
def copy_task(project: o.ProjectFile, task: o.TaskName, new: NewName) -> None:
    """Copy a task, without its answers."""
    with opened(project) as p:
        say(p.tasks.describe(p.tasks.copy(task, new).name))


@tasks.command("rename")
def rename_task(project: o.ProjectFile, task: o.TaskName, new: NewName) -> None:
    """Rename a task. Its packets still merge."""
    with opened(project) as p:
        say(f"{task} is now {p.tasks.rename(task, new).name}.")


@tasks.command("close")
def close_task(project: o.ProjectFile, task: o.TaskName) -> None:
    """End the judging. Late packets still merge."""
    with opened(project) as p:
        say(f"{p.tasks.close(task).name} is closed.")


@tasks.command("open")
def open_task(project: o.ProjectFile, task: o.TaskName) -> None:
    """Let a closed task be judged again."""
    with opened(project) as p:
        say(f"{p.tasks.close(task, closed=False).name} is open.")


@tasks.command("delete")
def delete_task(
    project: o.ProjectFile,
    task: o.TaskName,
    with_answers: Annotated[bool, Option("--with-answers", help="Even if it has been judged.")] = False,
) -> None:
    """Delete a task. The project is backed up first, and golds built from it stay."""
    with opened(project) as p:
        say(f"Deleted {task}. The project as it was is in {p.tasks.delete(task, with_answers=with_answers)}.")
