"""Commands for the register of events."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, opened, say, show, show_result, show_table
from storyjudge_cli.filters import with_filters

if TYPE_CHECKING:
    from storyjudge import CandidateFilter, Register

register = o.group("Keep the project's lasting list of events.")

Id = Annotated[str, Argument(metavar="ID")]
Ids = Annotated[list[str], Argument(metavar="ID...")]
Articles = Annotated[list[str], Argument(metavar="ARTICLE_ID...")]
Values = Annotated[list[str], Argument(metavar="FIELD=VALUE...")]
By = Annotated[str, Option(metavar="NAME", help="Your name, for the history.")]
Why = Annotated[str, Option(metavar="TEXT", help="Your reason, for the history.")]
Kind = Annotated[str | None, Option(help="The scheme whose register it is. By default, the first one begun.")]
Limit = Annotated[int, Option(min=1, help="The most to show.")]


@contextmanager
def _opened(project: Path, kind: str | None) -> Iterator["Register"]:
    with opened(project) as p:
        yield p.register.of(kind)


@register.command("update")
def update(
    project: o.ProjectFile,
    kind: Kind = None,
    detector: Annotated[str | None, Option(help="The detector to use from now on.")] = None,
    settings: o.Settings = None,
    saved: Annotated[str | None, Option(metavar="NAME", help="From now on, read only this saved search.")] = None,
) -> None:
    """Read the new articles: attach them to known events, and propose new ones."""
    with opened(project) as p:
        chosen = p.register.of(kind)
        everything = o.selection("", "", "", "", "")
        selection = None if saved is None else p.articles.searches.get(saved, everything) if saved else everything
        values = o.pairs(settings, "--set")
        say(chosen.update(values, detector=detector, selection=selection, progress=TerminalProgress()))
        say(f"The inbox has {len(chosen.inbox()):,}.")


@register.command("take")
def take(
    project: o.ProjectFile,
    source: Annotated[str, Argument(metavar="RUN_OR_GOLD")],
    accepted_by: Annotated[str | None, Option(metavar="NAME", help="Accept the new events in this name.")] = None,
) -> None:
    """Take in the events of a run or a gold."""
    with opened(project) as p:
        say(p.register.take(source, accepted_by=accepted_by, progress=TerminalProgress()))


@register.command("list")
@with_filters
def list_events(
    project: o.ProjectFile, wanted: "CandidateFilter", kind: Kind = None, limit: Limit = 40, as_json: o.AsJson = False
) -> None:
    """List the events, the latest first."""
    with opened(project) as p:
        chosen = p.register.of(kind)
        explorer = p.explorer(chosen.kind)
        events = explorer.matching(chosen.events(rejected=True), wanted)
        show_table(explorer.table(events[:limit]), as_json)
        say(f"{chosen.kind.count(len(events))}.")


@register.command("inbox")
def inbox(project: o.ProjectFile, kind: Kind = None, limit: Limit = 40, as_json: o.AsJson = False) -> None:
    """List what needs a person."""
    with _opened(project, kind) as r:
        show_table(r.inbox_table(limit), as_json)
        say(f"The inbox has {len(r.inbox()):,}.")


@register.command("show")
def show_event(project: o.ProjectFile, event: Id, kind: Kind = None) -> None:
    """Show an event, what is suggested for it, and its articles."""
    with opened(project) as p:
        chosen = p.register.of(kind)
        found = chosen.event(event)
        details, set_by = found.details, found.details.get("set_by", {})
        show(
            " ".join(
                [details["id"], details["status"], *(["by", details["checked_by"]] if "checked_by" in details else [])]
            )
        )
        for field in chosen.kind.fields:
            if text := field.show(found.fields.get(field.name)):
                show(f"  {field.name}={text}" + (f"  ({set_by[field.name]})" if field.name in set_by else ""))
        if "parent" in details:
            show(f"  parent={details['parent']}")
        for suggestion in chosen.suggestions(event):
            show(suggestion.says)
        for article in p.articles.get(found.article_ids):
            show(
                "  ".join(filter(None, [article.id, (article.published or "")[:16], article.source, article.headline]))
            )


@register.command("accept")
def accept(project: o.ProjectFile, events: Ids, by: By, why: Why = "", kind: Kind = None) -> None:
    """Accept events with the values that they have now."""
    with _opened(project, kind) as r:
        say(r.accept(*events, by=by, why=why))


@register.command("reject")
def reject(project: o.ProjectFile, events: Ids, by: By, why: Why = "", kind: Kind = None) -> None:
    """Reject events."""
    with _opened(project, kind) as r:
        say(r.reject(*events, by=by, why=why))


@register.command("set")
def set_values(project: o.ProjectFile, event: Id, values: Values, by: By, why: Why = "", kind: Kind = None) -> None:
    """Set an event's fields, its status or its parent."""
    given = o.pairs(values, "FIELD=VALUE")
    with _opened(project, kind) as r:
        own = {field.name for field in r.kind.fields}  # A scheme's own status is that of its form.
        others: dict[str, Any] = {name: given.pop(name) for name in ("status", "parent") if name in given.keys() - own}
        say(r.set(event, given, by=by, why=why, **others))


@register.command("settle")
def settle(
    project: o.ProjectFile,
    event: Id,
    take: Annotated[bool, Option("--take/--keep", help="Take what is suggested, or keep what the event has.")],
    by: By,
    why: Why = "",
    kind: Kind = None,
) -> None:
    """Answer what the inbox suggests for an event."""
    with _opened(project, kind) as r:
        say(r.settle(event, take=take, by=by, why=why))


@register.command("merge")
def merge(
    project: o.ProjectFile,
    kept: Annotated[str, Argument(metavar="KEPT_ID")],
    others: Annotated[list[str], Argument(metavar="OTHER_ID...")],
    by: By,
    why: Why = "",
    kind: Kind = None,
) -> None:
    """Merge duplicates into the event that is kept."""
    with _opened(project, kind) as r:
        say(r.merge(kept, *others, by=by, why=why))


@register.command("keep-apart")
def keep_apart(
    project: o.ProjectFile,
    one: Id,
    other: Annotated[str, Argument(metavar="OTHER_ID")],
    by: By,
    why: Why = "",
    kind: Kind = None,
) -> None:
    """Say that two likely duplicates are different events."""
    with _opened(project, kind) as r:
        say(r.keep_apart(one, other, by=by, why=why))


@register.command("split")
def split(project: o.ProjectFile, event: Id, articles: Articles, by: By, why: Why = "", kind: Kind = None) -> None:
    """Make a new event of some of an event's articles, and print its id."""
    with _opened(project, kind) as r:
        show(r.split(event, articles, by=by, why=why).details["id"])


@register.command("attach")
def attach(project: o.ProjectFile, event: Id, articles: Articles, by: By, why: Why = "", kind: Kind = None) -> None:
    """Add articles to an event."""
    with _opened(project, kind) as r:
        say(r.attach(event, articles, by=by, why=why))


@register.command("detach")
def detach(project: o.ProjectFile, event: Id, articles: Articles, by: By, why: Why = "", kind: Kind = None) -> None:
    """Take articles out of an event."""
    with _opened(project, kind) as r:
        say(r.detach(event, articles, by=by, why=why))


@register.command("add")
def add(
    project: o.ProjectFile,
    values: Values,
    by: By,
    article: Annotated[list[str] | None, Option(metavar="ARTICLE_ID", help="An article that reports it.")] = None,
    why: Why = "",
    kind: Kind = None,
) -> None:
    """Enter an event by hand, and print its id."""
    with _opened(project, kind) as r:
        event = r.add(o.pairs(values, "FIELD=VALUE"), article or (), by=by, why=why)
        say(r.kind.in_words(event.fields))
        show(event.details["id"])


@register.command("history")
def history(
    project: o.ProjectFile,
    event: Annotated[str | None, Argument(metavar="[ID]")] = None,
    kind: Kind = None,
    as_json: o.AsJson = False,
) -> None:
    """Show who did what and why, to one event or to all."""
    with _opened(project, kind) as r:
        show_table(r.history(event), as_json)


@register.command("undo")
def undo(
    project: o.ProjectFile,
    by: By,
    step: Annotated[str | None, Argument(metavar="[STEP]", help="From the history. By default, your last.")] = None,
    why: Why = "",
    kind: Kind = None,
) -> None:
    """Undo a step."""
    with _opened(project, kind) as r:
        say(r.undo(step, by=by, why=why))


@register.command("freeze")
def freeze(project: o.ProjectFile, name: o.NewName, kind: Kind = None) -> None:
    """Keep the accepted events as a gold."""
    with _opened(project, kind) as r:
        gold = r.freeze(name)
        say(" ".join([str(gold), *gold.provenance.basis]))


@register.command("export")
@with_filters
def export(
    project: o.ProjectFile, file: o.File, wanted: "CandidateFilter", kind: Kind = None, tool: o.EventFormat = None
) -> None:
    """Write all but the rejected events to a file, each with its id."""
    with _opened(project, kind) as r:
        say(f"Wrote {r.export(file, tool, wanted=wanted):,} rows to {file}.")


@register.command("compare")
def compare(
    project: o.ProjectFile,
    gold: o.GoldName,
    kind: Kind = None,
    accepted_only: Annotated[bool, Option("--accepted-only", help="Leave out what nobody has checked.")] = False,
    km: o.Km = None,
    days: o.Days = None,
    types: o.Types = None,
    map_type: o.TypeMap = None,
    as_json: o.AsJson = False,
    saves: o.Saves = None,
) -> None:
    """Score the register against reference data, such as ACLED's, and list what each side lacks."""
    with _opened(project, kind) as r:
        tolerances = o.tolerances(km, days, types, map_type)
        result = r.compare(gold, tolerances=tolerances, accepted_only=accepted_only, progress=TerminalProgress())
        show_result(result, as_json, saves)


@register.command("brief")
def brief(
    project: o.ProjectFile,
    file: Annotated[Path, Argument(metavar="FILE.html")],
    since: Annotated[str, Option(metavar="DAY", help="The first day. By default, six days before the last.")] = "",
    until: Annotated[str, Option(metavar="DAY", help="The last day. By default, that of the news.")] = "",
    kind: Kind = None,
) -> None:
    """Write the briefing of a period, as one self-contained HTML file."""
    with _opened(project, kind) as r:
        say(r.brief(file, since=since, until=until, progress=TerminalProgress()))


@register.command("packet")
def packet(
    project: o.ProjectFile,
    folder: Annotated[Path, Argument(metavar="FOLDER")],
    editor: Annotated[str, Option("--for", metavar="NAME", help="Who will work on it.")],
    kind: Kind = None,
) -> None:
    """Write the register as a packet, which `merge` takes back."""
    with _opened(project, kind) as r:
        show(r.write_packet(folder, editor, TerminalProgress()))
