"""Arguments that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, BadParameter, Option, Typer

if TYPE_CHECKING:
    from storyjudge import Selection, Tolerances

ProjectFile = Annotated[Path, Argument(metavar="PROJECT", help="The project file, NAME.storyjudge.")]
File = Annotated[Path, Argument(metavar="FILE", help="Its extension picks the format.")]
Files = Annotated[list[Path], Argument(metavar="FILE...")]
RunName = Annotated[str, Argument(metavar="RUN")]
GoldName = Annotated[str, Argument(metavar="GOLD", help="NAME for its latest version, or NAME@2.")]
TaskName = Annotated[str, Argument(metavar="TASK")]
DetectorName = Annotated[str, Argument(metavar="DETECTOR")]
NewName = Annotated[str, Option("--name", help="The name to save it under.")]

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Encoding = Annotated[str | None, Option(help="The file's encoding, if it is not UTF-8.")]
Format = Annotated[
    Literal["label-studio", "doccano", "prodigy", "brat", "trec", "docbin"] | None,
    Option("--format", help="Another tool's format, where the extension does not tell."),
]
EventFormat = Annotated[
    Literal["label-studio", "doccano", "prodigy", "brat", "trec", "docbin", "acled", "ucdp"] | None,
    Option("--format", help="Another tool's format, where the extension does not tell. For events, acled or ucdp."),
]
Part = Annotated[str | None, Option(help="In another tool's file: the question, or the label of spans, to take.")]
Kind = Annotated[str | None, Option(help="The kind or the scheme that the file holds, if its columns cannot tell.")]
Columns = Annotated[list[str] | None, Option("--column", metavar="OURS=THEIRS", help="The file's name for a column.")]
Missing = Annotated[list[str] | None, Option(metavar="TEXT", help="A value that means none, besides NA and its like.")]
SkipBad = Annotated[bool, Option("--skip-bad", help="Add the good rows even if some are bad.")]
NoHeader = Annotated[bool, Option("--no-header", help="Columns go by number, as in --column OURS=2.")]
DateOrder = Annotated[
    Literal["day-first", "month-first", "year-first"] | None, Option(help="For dates like 03/04/2024.")
]
WithModels = Annotated[bool, Option("--with-models", help="Count the judges that are models too.")]
Rule = Annotated[str, Option(help="auto, majority, at-least-K, unanimous or dawid-skene.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting; see `storyjudge detectors`.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="A Dask scheduler, like tcp://host:8786, whose workers do the work.")
]
Seed = Annotated[int, Option(help="Seeds the resampling.")]
Resamples = Annotated[int, Option(help="Bootstrap resamples.")]
Measure = Annotated[str | None, Option(help="The measure that decides, such as pairwise.f1.")]
Saves = Annotated[
    list[str] | None,
    Option("--save", metavar="[KEY=]FILE", help="Save a table (.csv, .md, .tex) or a chart (.png, .svg, .pdf)."),
]

Km = Annotated[float | None, Option(help="Against reference data: how far apart one event may be.  [default: 50]")]
Days = Annotated[int | None, Option(help="Against reference data: by how many days it may differ.  [default: 1]")]
Types = Annotated[
    Literal["related", "same", "any"] | None,
    Option(help="Against reference data: how its types must agree.  [default: related]"),
]
TypeMap = Annotated[
    list[str] | None,
    Option(
        "--map-type", metavar="THEIRS=OURS", help="What a type of the reference is in ours, with ; between several."
    ),
]

Search = Annotated[str, Option(help="Only articles with these words. OR, NOT and brackets work.")]
Saved = Annotated[str, Option(metavar="NAME", help="Start from this saved search.")]
Since = Annotated[str, Option(help="Only articles from this day on, like 2024-03-31.")]
Until = Annotated[str, Option(help="Only articles up to this day.")]
Source = Annotated[str, Option(help="Only articles from this source.")]
Lang = Annotated[str, Option(help="Only articles in this language.")]


def group(summary: str) -> Typer:
    # Plain help, because rich takes longer to import than all the rest.
    return Typer(help=summary, no_args_is_help=True, add_completion=False, rich_markup_mode=None)


def selection(search: str, since: str, until: str, source: str, lang: str) -> "Selection":
    from storyjudge import Selection

    return Selection(search, since, until, source, lang.lower())


def tolerances(km: float | None, days: int | None, types: str | None, mapped: list[str] | None) -> "Tolerances | None":
    """None, if the user has set none."""
    from storyjudge import Tolerances

    every: dict[str, Any] = {"km": km, "days": days, "types": types, "type_map": pairs(mapped, "--map-type") or None}
    given = {name: value for name, value in every.items() if value is not None}
    return Tolerances(**given) if given else None


def pairs(written: Iterable[str] | None, option: str) -> dict[str, str]:
    found = {}
    for pair in written or []:
        key, equals, value = pair.partition("=")
        if not equals:
            raise BadParameter(f"{pair!r} has no = in it.", param_hint=option)
        found[key.strip()] = value.strip()
    return found
