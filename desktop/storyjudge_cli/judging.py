"""Commands for tasks, packets and judgments."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Option

from storyjudge_cli import options as o
from storyjudge_cli.console import TerminalProgress, opened, say, show, show_table

tasks = o.group("Create, revise and follow tasks.")
packets = o.group("Give judges their shares as files.")
judgments = o.group("Import and export judgments.")

JudgeNames = Annotated[list[str], Argument(metavar="JUDGE...")]
Guidelines = Annotated[Path | None, Option(metavar="FILE", exists=True, dir_okay=False, help="Guidelines in Markdown.")]


def _read(guidelines: Path | None) -> str | None:
    try:
        return guidelines.read_text(encoding="utf-8-sig") if guidelines else None
    except UnicodeError:
        raise BadParameter(f"{guidelines} is not UTF-8 text.", param_hint="--guidelines") from None


@tasks.command("create")
def create_task(
    project: o.ProjectFile,
    task: o.TaskName,
    run: Annotated[list[str] | None, Option(help="A run to pool. Repeat it for more.")] = None,
    judge: Annotated[list[str] | None, Option(help="A judge's name. Without any, anyone may judge.")] = None,
    overlap: Annotated[int | None, Option(help="Judges for each item; by default all.")] = None,
    way: Annotated[Literal["verdict", "form", "marking", "grouping"] | None, Option(help="How to judge.")] = None,
    kind: Annotated[str | None, Option(help="A scheme; or without a run, clustering, labels, events, ...")] = None,
    sample: Annotated[Literal["all", "top", "random", "weighted", "stratified"], Option(help="Which to take.")] = "all",
    size: Annotated[int | None, Option(help="The sample's size; for top, from each run.")] = None,
    order: Annotated[Literal["shuffled", "likeliest"], Option(help="likeliest learns from each answer.")] = "shuffled",
    question: Annotated[list[str] | None, Option(help="'Is it news?', 'How big? = 1..5' or 'Desk? = A, B'.")] = None,
    guidelines: Guidelines = None,
    checks: Annotated[str | None, Option(metavar="GOLD", help="Mix in check items from this gold.")] = None,
    check_count: Annotated[int, Option(min=1, help="How many check items.")] = 10,
    training: Annotated[
        str | None, Option(metavar="GOLD", help="Start with items from this gold, with feedback.")
    ] = None,
    training_count: Annotated[int, Option(min=1, help="How many training items.")] = 5,
    min_articles: Annotated[int | None, Option(min=1, help="Leave out smaller candidates; 2 for stories.")] = None,
    with_empty: Annotated[bool, Option("--with-empty", help="Add blank forms where no run found anything.")] = False,
    proposals: Annotated[bool, Option("--proposals", help="A scheme's judges start from what the runs say.")] = False,
    fresh: Annotated[bool, Option("--fresh", help="Carry over no answers from other tasks.")] = False,
    seed: Annotated[int | None, Option(min=0, max=2**31, help="Seeds sampling, assignment and order.")] = None,
    search: o.Search = "",
    since: o.Since = "",
    until: o.Until = "",
    source: o.Source = "",
    lang: o.Lang = "",
    saved: o.Saved = "",
) -> None:
    """Pool runs, or take articles, and put them before judges."""
    with opened(project) as p:
        selection = o.selection(search, since, until, source, lang)
        p.tasks.create(
            task,
            runs=run or (),
            judges=judge or (),
            overlap=overlap,
            way=way,
            kind=kind,
            sample=sample,
            size=size,
            order=order,
            questions=question or (),
            guidelines=_read(guidelines),
            checks=checks,
            check_count=check_count,
            training=training,
            training_count=training_count,
            min_articles=min_articles,
            with_empty=with_empty,
            proposals=proposals,
            carry_over=not fresh,
            seed=seed,
            selection=p.articles.searches.get(saved, selection) if saved else selection,
            progress=TerminalProgress(),
        )
        say(p.tasks.describe(task))


@tasks.command("list")
def list_tasks(project: o.ProjectFile, as_json: o.AsJson = False) -> None:
    """List the tasks."""
    with opened(project) as p:
        show_table(p.tasks.table(), as_json)


@tasks.command("progress")
def task_progress(project: o.ProjectFile, task: o.TaskName, as_json: o.AsJson = False) -> None:
    """Show each judge's progress, pace and check items."""
    with opened(project) as p:
        show_table(p.tasks.progress(task), as_json)


@tasks.command("revise")
def revise_task(
    project: o.ProjectFile,
    task: o.TaskName,
    guidelines: Guidelines = None,
    rename: Annotated[list[str] | None, Option(metavar="OLD=NEW", help="Rename a label.")] = None,
    add_label: Annotated[list[str] | None, Option(help="Add a label.")] = None,
    question: Annotated[int, Option(help="The question whose words or labels change.")] = 1,
    reword: Annotated[str | None, Option(metavar="TEXT", help="The question's new words.")] = None,
    add_question: Annotated[str | None, Option(help="A further question, as `tasks create` takes it.")] = None,
) -> None:
    """Change the guidelines, questions or labels. Answers stand."""
    with opened(project) as p:
        names = o.pairs(rename, "--rename")
        revised = p.tasks.revise(
            task,
            guidelines=_read(guidelines),
            rename=names,
            add_labels=add_label or (),
            question=question,
            reword=reword,
            add_question=add_question,
        )
        say(f"{revised.name} is at revision {revised.revision}.")


@tasks.command("mark-model")
def mark_model(project: o.ProjectFile, task: o.TaskName, judges: JudgeNames) -> None:
    """Say that a judge is a model, which keeps it out of agreement, disputes and gold."""
    with opened(project) as p:
        p.tasks.mark_models(task, *judges)
        say(p.tasks.describe(task))


@tasks.command("unmark-model")
def unmark_model(project: o.ProjectFile, task: o.TaskName, judges: JudgeNames) -> None:
    """Count a judge as a person again."""
    with opened(project) as p:
        p.tasks.unmark_models(task, *judges)
        say(p.tasks.describe(task))


@tasks.command("history")
def task_history(project: o.ProjectFile, task: o.TaskName, as_json: o.AsJson = False) -> None:
    """List every answer, skip, note and undo, and whether it still stands."""
    with opened(project) as p:
        show_table(p.tasks.history(task), as_json)


@tasks.command("conflicts")
def list_conflicts(project: o.ProjectFile, task: o.TaskName, as_json: o.AsJson = False) -> None:
    """List the items that one judge answered differently in two copies."""
    with opened(project) as p:
        show_table(p.tasks.conflicts(task), as_json)


@tasks.command("resolve")
def resolve_conflict(
    project: o.ProjectFile,
    task: o.TaskName,
    item: Annotated[str, Argument(metavar="ITEM", help="As `tasks conflicts` lists it.")],
    judge: Annotated[str, Option(help="Whose conflict it is.")],
    keep: Annotated[int, Option(metavar="CHOICE", help="The number of the answer that is to stand.")],
) -> None:
    """Settle a conflict between two copies."""
    with opened(project) as p:
        p.tasks.resolve(task, item, judge, keep)
        say(f"Kept answer {keep}. The other stays in the history.")


@tasks.command("disputes")
def list_disputes(
    project: o.ProjectFile, task: o.TaskName, with_models: o.WithModels = False, as_json: o.AsJson = False
) -> None:
    """List the items on which the judges differ, worst first."""
    with opened(project) as p:
        show_table(p.tasks.disputes_table(task, with_models=with_models), as_json)


@tasks.command("adjudicate")
def adjudicate(
    project: o.ProjectFile,
    task: o.TaskName,
    item: Annotated[str, Argument(metavar="ITEM", help="As `tasks disputes` lists it.")],
    by: Annotated[str, Option(help="The adjudicator's name.")],
    like: Annotated[str | None, Option(metavar="JUDGE", help="The judge whose answer is right.")] = None,
    answer: Annotated[list[str] | None, Option(metavar="LABEL", help="Or your own label for each question.")] = None,
    fields: Annotated[list[str] | None, Option("--set", metavar="FIELD=VALUE", help="And your own fields.")] = None,
    note: Annotated[str, Option(help="The reason.")] = "",
    with_models: o.WithModels = False,
) -> None:
    """Settle a dispute, or overrule the judges on any item."""
    if bool(like) == bool(answer or fields):
        raise BadParameter("Give either --like, or --answer and --set.")
    with opened(project) as p:
        adjudication = p.tasks.adjudication(task, by, p.tasks.disputes(task, with_models=with_models))
        if like:
            adjudication.side_with(item, like, note)
        else:
            adjudication.overrule(item, *answer or (), reason=note, **o.pairs(fields, "--set"))
        say(f"Settled {item}.")


@packets.command("write")
def write_packets(
    project: o.ProjectFile,
    task: o.TaskName,
    folder: Annotated[Path, Argument(metavar="FOLDER")],
    workbooks: Annotated[bool, Option("--workbooks", help="As Excel files, for judges without the app.")] = False,
) -> None:
    """Write one packet for each judge."""
    with opened(project) as p:
        show("\n".join(map(str, p.tasks.write_packets(task, folder, TerminalProgress(), workbooks=workbooks))))


def merge(
    project: o.ProjectFile,
    files: o.Files,
    preview: Annotated[bool, Option("--preview", help="Show what would change, and change nothing.")] = False,
    as_json: o.AsJson = False,
) -> None:
    """Take in the judgments of returned packets."""
    with opened(project) as p:
        planned = p.tasks.preview_merge(*files, progress=TerminalProgress())
        show_table(planned.table(), as_json)
        say(" ".join([*planned.remarks(), "Nothing was changed."]) if preview else p.tasks.apply_merge(planned))


@judgments.command("import")
def import_judgments(
    project: o.ProjectFile,
    files: o.Files,
    task: Annotated[str, Option(help="The task to add them to. A missing one is made.")],
    level: Annotated[
        Literal["nominal", "ordinal", "interval", "ratio"] | None, Option(help="By default nominal.")
    ] = None,
    label: Annotated[list[str] | None, Option(help="Each label of a scale of words, lowest first.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="ROLE=NAME", help="The column for item, judge, label, question, text or note.")
    ] = None,
    judge_column: Annotated[list[str] | None, Option(metavar="NAME", help="A column of one judge's answers.")] = None,
    judge: Annotated[str, Option(metavar="NAME", help="Whose file it is.")] = "",
    missing: o.Missing = None,
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether there is one, if the first row does not show it.")
    ] = None,
    layout: Annotated[
        Literal["judge-columns", "judge-rows", "judge-first", "judge-last", "pairs"] | None,
        Option(help="Where the judges are, if the table does not show it."),
    ] = None,
    sheet: Annotated[list[str] | None, Option(metavar="NAME", help="Read only these sheets.")] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, Option(help="The decimal mark, for labels like 1.200.")
    ] = None,
    encoding: o.Encoding = None,
    part: o.Part = None,
    skip_bad: o.SkipBad = False,
    model: Annotated[bool, Option("--model", help="The file's judges are models, not people.")] = False,
) -> None:
    """Import judgments: tables of codes, crowd-work batches, or another tool's files."""
    columns: dict[str, list[str]] = {}
    for pair in column or []:
        for role, name in o.pairs([pair], "--column").items():
            columns.setdefault(role, []).append(name)
    with opened(project, create=True) as p:
        say(
            p.tasks.import_judgments(
                files,
                task,
                level=level,
                labels=label or (),
                columns=columns,
                judge_columns=judge_column or (),
                judge=judge,
                missing=missing or (),
                header=header,
                layout=layout,
                sheets=sheet or (),
                decimal=decimal,
                encoding=encoding,
                part=part,
                skip_bad=skip_bad,
                model=model,
            )
        )


@judgments.command("export")
def export_judgments(project: o.ProjectFile, task: o.TaskName, file: o.File, tool: o.Format = None) -> None:
    """Write each judge's standing answers to a file."""
    with opened(project) as p:
        say(f"Wrote {p.tasks.export_judgments(task, file, tool):,} rows to {file}.")
