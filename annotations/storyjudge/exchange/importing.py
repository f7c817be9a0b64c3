"""Taking a file's judgments into a task."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from storyjudge.exchange.code_sheets import from_sheets, load_sheets, preview_sheets, with_judge
from storyjudge.exchange.imported_tasks import task_for
from storyjudge.exchange.incoming import Incoming, Wanted, from_annotations, from_qrels, people_only
from storyjudge.exchange.model_judges import with_models_of
from storyjudge.exchange.options import JudgmentOptions
from storyjudge.exchange.scheme_rows import with_fields
from storyjudge.formats.codes.layout import Given
from storyjudge.formats.judgments import Rating
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.choosing import read_annotations
from storyjudge.kinds.ways import count_ballots
from storyjudge.kinds.ways.importing import ImportedJudgments
from storyjudge.kinds.ways.task import Task
from storyjudge.model.imports import AmbiguousReading, RowsRefused, TablePreview, listed
from storyjudge.model.judgments import Judgment
from storyjudge.model.labels import label_key
from storyjudge.model.paths import stem_of
from storyjudge.model.wording import tidy
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import Backups
from storyjudge.store.bulk import bulk_write
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError


def _given(store: Store, task: Task | None, options: JudgmentOptions) -> Given:
    return options.given(task, JudgmentStore(store).judges(task) if task else ())


def preview_judgments(store: Store, paths: Sequence[Path], name: str, options: JudgmentOptions) -> TablePreview | None:
    first, encoding = paths[0], options.encoding
    if trec.recognises(first, encoding) or read_annotations(first, encoding, lambda _: None) is not None:
        return None
    return preview_sheets(paths, options, _given(store, TaskStore(store).find(name), options))


def _read(
    store: Store, paths: Sequence[Path], task: Task | None, options: JudgmentOptions, counts: ImportedJudgments
) -> Incoming:
    parts, annotations, tables = [], [], []
    for path in paths:
        if not path.exists():
            raise StoryjudgeError(f"There is no file or folder at {path}.")
        if trec.recognises(path, options.encoding):
            parts.append(from_qrels(path, options.encoding, counts.refuse))
        elif (found := read_annotations(path, options.encoding, counts.refuse_or_note)) is not None:
            annotations += found
        else:
            tables.append(path)
    if annotations:
        source = listed(path.name for path in paths if path not in tables)
        wanted = Wanted(task.kind if task else None, options.part, several_questions=True, judge=options.judge)
        parts.append(from_annotations(source, people_only(source, annotations, counts), store, wanted, counts))
    parts = [part._replace(ratings=_as_declared(part.ratings, options, paths[0].name)) for part in parts]
    if tables:
        if task and task.questions:
            options = replace(options, level=task.questions[0].level)
        sheets, given = load_sheets(tables, options, counts), _given(store, task, options)
        part = from_sheets(sheets, options, given, ArticleStore(store), counts)
        if task and task.kind.scheme:
            part = part._replace(
                kind=task.kind, ratings=list(with_fields(task.kind, part.ratings, part.questions, counts))
            )
        parts.append(part)
    if not any(not rating.is_skip for part in parts for rating in part.ratings):
        raise (
            RowsRefused(counts)
            if counts.refused
            else StoryjudgeError(f"{listed(p.name for p in paths)} has no answers.")
        )
    if len({part.kind for part in parts}) > 1:
        raise StoryjudgeError("These files hold different sorts of answer. Import them into a task each.")
    return Incoming(
        parts[0].kind,
        [rating for part in parts for rating in part.ratings],
        list({article.id: article for part in parts for article in part.new_articles}.values()),
        [question for part in parts for question in part.questions],
        {judge for part in parts for judge in part.unsure_judges},
    )


def _as_declared(ratings: list[Rating], options: JudgmentOptions, source: str) -> list[Rating]:
    """A tool's labels were all offered to its judges, so none is missing unless the user says so."""
    if missing := {label_key(str(marker)) for marker in options.missing}:
        ratings = [
            rating._replace(
                label="" if label_key(rating.label) in missing else rating.label,
                labels={name: label for name, label in rating.labels.items() if label_key(label) not in missing},
            )
            for rating in ratings
        ]
    if not options.judge:
        return ratings
    by_file: dict[str, list[Rating]] = {}
    for rating in ratings:
        by_file.setdefault(rating.file, []).append(rating)
    return [one for file, own in by_file.items() for one in with_judge(own, tidy(options.judge), file or source)]


def _ask_whose(path: Path, incoming: Incoming, rows: Sequence[Judgment]) -> None:
    """A name like admin may be two people's, and one must not overwrite the other."""
    unsure = set(map(label_key, incoming.unsure_judges))
    if judge := next((row.judge for row in rows if unsure and row.supersedes and label_key(row.judge) in unsure), None):
        other = stem_of(path) if label_key(stem_of(path)) != label_key(judge) else path.absolute().parent.name
        raise AmbiguousReading(
            f"The task has other answers by “{judge}” on these items, but {path.name} may be someone else's work.",
            {"It is another judge's": {"judge": other}, f"It corrects the answers of {judge}": {"judge": judge}},
        )


def import_judgments(store: Store, paths: Sequence[Path], name: str, options: JudgmentOptions) -> ImportedJudgments:
    tasks, counts = TaskStore(store), ImportedJudgments()
    old = tasks.find(name)
    incoming = _read(store, paths, old, options, counts)
    task, ratings, new_items = task_for(store, name, incoming, options.level, options.labels, counts)
    task = with_models_of(task, ratings, all_are_models=options.model)
    ballots = count_ballots(task, JudgmentStore(store).history(task), lambda: [*tasks.items(task), *new_items])
    spellings = task.spellings(*JudgmentStore(store).judges(task))
    ratings = [
        rating
        if rating.adjudicated or (usual := spellings.usual(rating.judge)) == rating.judge
        else rating._replace(judge=usual)
        for rating in ratings
    ]
    counts.articles_added = len(incoming.new_articles)
    rows = ballots.new_rows(paths[0], ratings, counts)
    _ask_whose(paths[0], incoming, rows)
    if counts.refused and not (options.skip_bad and counts.good + counts.already_present):
        raise RowsRefused(counts)
    if not rows and not new_items and task == old:
        return counts
    Backups(store).make_before_import()
    with bulk_write(store):
        if incoming.new_articles:
            ArticleStore(store).add(incoming.new_articles)
        if old is None:
            tasks.add(task)
        elif task.revision != old.revision:
            tasks.add_revision(task)
        tasks.add_model_marks(task)
        tasks.add_items(task, new_items)
        JudgmentStore(store).add_many(rows)
    return counts
