"""Taking a file's judgments into a task."""

from collections.abc import Sequence
from pathlib import Path

from storyjudge.exchange.imported_tasks import task_for
from storyjudge.exchange.incoming import Incoming, from_annotations, from_qrels
from storyjudge.exchange.model_judges import with_models_of
from storyjudge.formats.judgments import read_ratings
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.choosing import read_annotations
from storyjudge.kinds import LABELS
from storyjudge.kinds.ways import count_ballots
from storyjudge.kinds.ways.importing import ImportedJudgments
from storyjudge.kinds.ways.task import Task
from storyjudge.model.fields import Level
from storyjudge.model.labels import Spellings
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import Backups
from storyjudge.store.bulk import bulk_write
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError


def _read(store: Store, path: Path, task: Task | None, encoding: str | None, part: str | None) -> Incoming:
    if trec.recognises(path, encoding):
        return from_qrels(path, encoding)
    if (annotations := read_annotations(path, encoding)) is not None:
        return from_annotations(path, annotations, ArticleStore(store), part, task.kind if task else None)
    return Incoming(LABELS, list(read_ratings(path, encoding)))


def import_judgments(
    store: Store,
    path: Path,
    name: str,
    level: Level | None,
    labels: Sequence[str],
    encoding: str | None,
    part: str | None,
    model: bool = False,
) -> ImportedJudgments:
    tasks = TaskStore(store)
    old = tasks.find(name)
    incoming = _read(store, path, old, encoding, part)
    if not any(rating.label or rating.answer for rating in incoming.ratings):
        raise StoryjudgeError(f"{path.name} has no answers.")
    task, new_items = task_for(store, name, incoming, level, labels)
    task = with_models_of(task, incoming.ratings, all_are_models=model)
    ballots = count_ballots(task, JudgmentStore(store).history(task), lambda: [*tasks.items(task), *new_items])
    spellings = Spellings(*JudgmentStore(store).judges(task))
    ratings = [
        rating
        if rating.adjudicated or (usual := spellings.usual(rating.judge)) == rating.judge
        else rating._replace(judge=usual)
        for rating in incoming.ratings
    ]
    counts = ImportedJudgments(articles_added=len(incoming.new_articles))
    rows = ballots.new_rows(path, ratings, counts)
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
