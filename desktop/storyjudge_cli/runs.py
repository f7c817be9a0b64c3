"""Commands for detectors and their runs."""

from typing import TYPE_CHECKING, Annotated, get_args

from typer import Argument, Option

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, opened, say, show, show_table
from storyjudge_cli.filters import with_filters
from storyjudge_cli.fitting import ask

if TYPE_CHECKING:
    from storyjudge import CandidateFilter

runs = o.group("List, show, update, fit, import, export and delete runs.")


def detect(
    project: o.ProjectFile,
    detector: o.DetectorName,
    name: o.NewName,
    settings: o.Settings = None,
    preset: Annotated[str | None, Option(help="Start from these saved settings.")] = None,
    search: o.Search = "",
    since: o.Since = "",
    until: o.Until = "",
    source: o.Source = "",
    lang: o.Lang = "",
    saved: o.Saved = "",
    scheduler: o.Scheduler = None,
) -> None:
    """Run a detector, and keep what it finds as a run."""
    with opened(project) as p:
        selection = o.selection(search, since, until, source, lang)
        selection = p.articles.searches.get(saved, selection) if saved else selection
        say(
            p.detect(
                detector,
                name,
                o.pairs(settings, "--set"),
                preset=preset,
                selection=selection,
                scheduler=scheduler,
                progress=TerminalProgress(),
            )
        )


def detectors(detector: Annotated[str | None, Argument(metavar="[DETECTOR]")] = None) -> None:
    """List the detectors, or the settings of one."""
    from storyjudge_engine.registry import DETECTORS, find_detector

    if detector is None:
        show("\n".join(f"{found.name:14}{found.summary}" for found in DETECTORS.values()))
        return
    for name, info in find_detector(detector).settings.model_fields.items():
        values = [value for value in get_args(info.annotation) if isinstance(value, str | int)]
        show(f"{name}={info.default}\n    {info.description}{f' One of: {values}' if values else ''}")


@runs.command("list")
def list_runs(project: o.ProjectFile, as_json: o.AsJson = False) -> None:
    """List the runs."""
    with opened(project) as p:
        show_table(p.runs.table(), as_json)


@runs.command("show")
@with_filters
def show_run(
    project: o.ProjectFile,
    run: o.RunName,
    wanted: "CandidateFilter",
    limit: Annotated[int, Option(min=1, help="The most to show.")] = 20,
    as_json: o.AsJson = False,
) -> None:
    """Show a run's best candidates."""
    with opened(project) as p:
        found, candidates = p.runs.get(run), p.runs.candidates(run)
        explorer = p.explorer(found)
        kept = explorer.matching(candidates, wanted)
        show_table(explorer.table(kept[:limit]), as_json)
        for subject in found.provenance.findings.get("facts", ()):
            if facts := explorer.subject_facts(subject):
                say(f"{subject}. " + ". ".join(f"{label}: {value}" for label, value, _ in facts))
        share = f"{len(kept):,} of " if len(kept) < found.size else ""
        say(f"{share}{found.kind.count(found.size)}. {explorer.summary(candidates)}")


@runs.command("update")
def update_run(project: o.ProjectFile, run: o.RunName, name: o.NewName) -> None:
    """Extend a run's stories with the articles that have arrived since."""
    with opened(project) as p:
        say(p.update(run, name, TerminalProgress()))


@runs.command("fit")
def fit_run(
    project: o.ProjectFile,
    run: o.RunName,
    name: o.NewName,
    keep: Annotated[str | None, Option(metavar="PRESET", help="Save the settings too, for other news.")] = None,
    questions: Annotated[int, Option(min=1, help="How many pairs to answer.")] = 20,
    seed: Annotated[int, Option(help="Another seed asks about other pairs.")] = 0,
) -> None:
    """Fit a run of stories to your idea of a story, by answering whether pairs of articles are one."""
    with opened(project) as p:
        p.runs.check_new_name(name)  # Before any answer can be lost.
        fit = p.fit_stories(run, questions=questions, seed=seed, progress=TerminalProgress())
        ask(p, fit)
        say(fit.summary)
        say(p.save_fit(fit, name, preset=keep, progress=TerminalProgress()))


@runs.command("import")
def import_run(
    project: o.ProjectFile,
    file: o.File,
    name: o.NewName,
    kind: o.Kind = None,
    column: o.Columns = None,
    encoding: o.Encoding = None,
    part: o.Part = None,
    missing: o.Missing = None,
    date_order: o.DateOrder = None,
    no_header: o.NoHeader = False,
    skip_bad: o.SkipBad = False,
    model: Annotated[str | None, Option(help="In Label Studio's file: whose predictions to take.")] = None,
) -> None:
    """Import another system's output."""
    with opened(project, create=True) as p:
        say(
            p.runs.import_file(
                file,
                name,
                kind=kind,
                columns=o.pairs(column, "--column"),
                encoding=encoding,
                part=part,
                missing=missing or (),
                date_order=date_order,
                header=not no_header,
                skip_bad=skip_bad,
                model=model,
            )
        )


@runs.command("export")
@with_filters
def export_run(
    project: o.ProjectFile, run: o.RunName, file: o.File, wanted: "CandidateFilter", tool: o.EventFormat = None
) -> None:
    """Write a run to a file."""
    with opened(project) as p:
        say(f"Wrote {p.runs.export(run, file, tool, wanted=wanted):,} rows to {file}.")


@runs.command("delete")
def delete_run(project: o.ProjectFile, run: o.RunName) -> None:
    """Delete a run. Its tasks and their judgments stay."""
    with opened(project) as p:
        p.runs.delete(run)
        say(f"Deleted {run}.")
