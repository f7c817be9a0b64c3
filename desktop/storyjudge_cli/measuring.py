"""Commands that give figures."""

from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, opened, say, show_result, show_table


def agreement(
    project: o.ProjectFile,
    task: o.TaskName,
    question: Annotated[str | None, Option(metavar="NUMBER_OR_NAME", help="One question or field.")] = None,
    with_models: o.WithModels = False,
    epsilon: Annotated[float, Option(help="A model's allowance: 0.2 against experts, 0.1 against a crowd.")] = 0.15,
    resamples: o.Resamples = 1000,
    seed: o.Seed = 0,
    as_json: o.AsJson = False,
    saves: o.Saves = None,
) -> None:
    """Measure how far a task's judges agree."""
    with opened(project) as p:
        show_result(
            p.agreement(
                task,
                question=question,
                with_models=with_models,
                epsilon=epsilon,
                resamples=resamples,
                seed=seed,
                progress=TerminalProgress(),
            ),
            as_json,
            saves,
        )


def evaluate(
    project: o.ProjectFile,
    run: o.RunName,
    gold: Annotated[str | None, Argument(metavar="[GOLD]", help="Without one, measure cohesion.")] = None,
    named_gold: Annotated[str | None, Option("--gold", metavar="GOLD", help="The same, as an option.")] = None,
    beta: Annotated[float, Option(help="Also show F-beta.")] = 1.0,
    cutoff: Annotated[int, Option(help="The k of precision at k and nDCG.")] = 10,
    km: o.Km = None,
    days: o.Days = None,
    types: o.Types = None,
    map_type: o.TypeMap = None,
    errors: Annotated[bool, Option("--errors", help="List the errors instead of the figures.")] = False,
    resamples: o.Resamples = 1000,
    seed: o.Seed = 0,
    as_json: o.AsJson = False,
    saves: o.Saves = None,
) -> None:
    """Score a run against a gold, or against reference data such as ACLED's."""
    if gold and named_gold:
        raise BadParameter("Name the gold once.", param_hint="--gold")
    with opened(project) as p:
        result = p.evaluate(
            run,
            gold or named_gold,
            beta=beta,
            cutoff=cutoff,
            tolerances=o.tolerances(km, days, types, map_type),
            resamples=resamples,
            seed=seed,
            progress=TerminalProgress(),
        )
        if errors:
            show_table(p.cases(result.table("errors")), as_json)
        else:
            show_result(result, as_json, saves)


def compare(
    project: o.ProjectFile,
    runs: Annotated[list[str], Argument(metavar="RUN...")],
    gold: Annotated[str, Option(help="The gold to score them against.")],
    measure: o.Measure = None,
    km: o.Km = None,
    days: o.Days = None,
    types: o.Types = None,
    map_type: o.TypeMap = None,
    resamples: o.Resamples = 1000,
    seed: o.Seed = 0,
    as_json: o.AsJson = False,
    saves: o.Saves = None,
) -> None:
    """Compare runs, with significance tests."""
    with opened(project) as p:
        show_result(
            p.compare(
                runs,
                gold,
                measure=measure,
                tolerances=o.tolerances(km, days, types, map_type),
                resamples=resamples,
                seed=seed,
                progress=TerminalProgress(),
            ),
            as_json,
            saves,
        )


def tune(
    project: o.ProjectFile,
    detector: o.DetectorName,
    gold: o.GoldName,
    vary: Annotated[list[str], Option(metavar="KEY=A,B,C", help="A setting and the values to try.")],
    settings: o.Settings = None,
    sweep: Annotated[Literal["grid", "one-at-a-time"], Option(help="Every mix, or each setting in turn.")] = "grid",
    measure: o.Measure = None,
    km: o.Km = None,
    days: o.Days = None,
    types: o.Types = None,
    map_type: o.TypeMap = None,
    keep: Annotated[str | None, Option(metavar="PRESET", help="Save the winner as a preset.")] = None,
    seed: o.Seed = 0,
    as_json: o.AsJson = False,
    saves: o.Saves = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Sweep a detector's settings against a gold."""
    values = {
        name: [value.strip() for value in written.split(",")] for name, written in o.pairs(vary, "--vary").items()
    }
    with opened(project) as p:
        fixed = o.pairs(settings, "--set")
        result = p.tune(
            detector,
            gold,
            values,
            fixed,
            sweep=sweep,
            measure=measure,
            tolerances=o.tolerances(km, days, types, map_type),
            seed=seed,
            scheduler=scheduler,
            progress=TerminalProgress(),
        )
        if keep:
            p.presets.save(detector, keep, result["best"])
            say(f"Kept the winner as the preset {keep}.")
        show_result(result, as_json, saves)


def pool(
    project: o.ProjectFile,
    task: o.TaskName,
    rule: o.Rule = "auto",
    seed: o.Seed = 0,
    as_json: o.AsJson = False,
    saves: o.Saves = None,
) -> None:
    """Show the share of yes for each run in a judged pool."""
    with opened(project) as p:
        show_result(p.pool(task, rule, seed=seed), as_json, saves)


def audit(
    project: o.ProjectFile,
    task: o.TaskName,
    runs: Annotated[list[str] | None, Argument(metavar="[RUN]...", help="By default, those it was made for.")] = None,
    rule: o.Rule = "auto",
    with_models: o.WithModels = False,
    as_json: o.AsJson = False,
    saves: o.Saves = None,
) -> None:
    """Estimate the B-cubed scores of runs of stories from an audit's answers."""
    with opened(project) as p:
        show_result(p.audit(task, runs or (), rule=rule, with_models=with_models), as_json, saves)


def simulate(
    project: o.ProjectFile,
    gold: o.GoldName,
    until: Annotated[float, Option(metavar="F1", help="Stop at this B-cubed F1.")] = 0.98,
    error_rate: Annotated[float, Option(metavar="SHARE", help="Answer this share of pairs wrongly.")] = 0.0,
    as_json: o.AsJson = False,
    saves: o.Saves = None,
) -> None:
    """Replay a gold through the grouping queue, and count the decisions."""
    with opened(project) as p:
        show_result(p.simulate(gold, until, TerminalProgress(), error_rate=error_rate), as_json, saves)


def report(
    project: o.ProjectFile,
    file: o.File,
    run: Annotated[list[str] | None, Option(help="Only this run. Repeat it for more.")] = None,
    gold: Annotated[list[str] | None, Option(help="Only this gold.")] = None,
    task: Annotated[list[str] | None, Option(help="Only this task.")] = None,
) -> None:
    """Write one self-contained HTML report."""
    with opened(project) as p:
        p.report(file, runs=run or (), golds=gold or (), tasks=task or (), progress=TerminalProgress())
        say(f"Wrote {file}.")
