"""The options of every command that lists or exports candidates."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from storyjudge import CandidateFilter


def _filter(
    search: Annotated[str, Option(help="Only those with these words. OR, NOT and brackets work.")] = "",
    since: Annotated[str, Option(metavar="DAY", help="Only those from this day on, like 2024-03-31.")] = "",
    until: Annotated[str, Option(metavar="DAY", help="Only those up to this day.")] = "",
    type: Annotated[str, Option(help="Only this type and those under it, or unknown.")] = "",
    country: Annotated[str, Option(help="Only those in this country, or unknown.")] = "",
    toll: Annotated[str, Option(metavar="NUMBER", help="Only those with at least this toll, or unknown.")] = "",
    toll_of: Annotated[str, Option(metavar="COUNT", help="What --toll counts, if not the first, such as killed.")] = "",
    status: Annotated[str, Option(help="proposed, accepted, rejected or all. By default, all but rejected.")] = "",
    sort: Annotated[str, Option(metavar="COLUMN", help="Sort by it. COLUMN:asc or COLUMN:desc sets the way.")] = "",
) -> "CandidateFilter":
    from storyjudge import CandidateFilter

    least: Any = int(toll) if toll.isdecimal() else toll.lower() or None
    return CandidateFilter(search, since, until, type, country, least, toll_of, status.lower(), sort)


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options above. It gets their value as its parameter `wanted`."""
    own, options = inspect.signature(command).parameters, inspect.signature(_filter).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        wanted = _filter(**{name: given.pop(name) for name in options})
        command(**given, wanted=wanted)

    # Typer has no groups of options, and reads a command's from its signature and annotations.
    parameters = [one for one in (*own.values(), *options.values()) if one.name != "wanted"]
    parameters = [one.replace(kind=inspect.Parameter.KEYWORD_ONLY) for one in parameters]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in parameters}
    return run
