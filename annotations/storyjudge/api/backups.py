"""Going back to a backup, in place, while people go on judging.

Articles, runs, gold, imported judgments, feeds and presets go back. What judges have answered never does: it stays,
with its tasks and their articles. Each step is safe to repeat, so a restore that was cut short can be run again.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from storyjudge.model.answers import NO_ANSWER
from storyjudge.model.judgments import IMPORTED, RESTORED, Judgment, new_judgment
from storyjudge.model.paths import AnyPath
from storyjudge.model.provenance import Provenance
from storyjudge.model.standing import by_voice, heads, standing
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import BEFORE_RESTORING, Backups
from storyjudge.store.collections import Collection, CollectionStore
from storyjudge.store.copying import overwrite
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.schemes import ADD_SCHEME
from storyjudge.store.tasks import TaskStore
from storyjudge.tasks.merging import plan_merge, write_merge
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent


class RestorableBackups(Backups):
    def restore(self, path: AnyPath, progress: Progress = silent) -> Path:
        """Returns a backup of the project as it was."""
        store = self._store
        with Store.read_only(Path(path)) as old:
            if old.meta("project_id") != store.meta("project_id") or old.packet_judge or store.packet_judge:
                raise StoryjudgeError(f"{old.path.name} is not a backup of this project.")
            progress("Checking the backup")
            if not old.is_sound():
                raise StoryjudgeError(f"{old.path.name} is damaged.")
            kept = self.copy(BEFORE_RESTORING, progress)
            with Store.read_only(kept) as before:
                sound = before.is_sound()
            if sound:
                _go_back(store, old)
            else:
                overwrite(store, old)
                with suppress(StoryjudgeError):  # What cannot be read stays in the copy, for a repair tool.
                    write_merge(store, plan_merge(store, [kept], silent, salvaging=True))
        return kept


def _go_back(store: Store, old: Store) -> None:
    ours, theirs = _collections(store), _collections(old)
    for key in ours.keys() - theirs.keys():
        CollectionStore(store, ours[key].role).remove(ours[key])
    for task in TaskStore(store).all():
        if task.setup.imported and not TaskStore(old).exists(task):
            TaskStore(store).remove_if_only_imported(task)
    with store.writing():
        store.connection.executemany(ADD_SCHEME, old.rows("select * from schemes"))
    renumbered = _restore_articles(store, old)
    write_merge(store, plan_merge(store, [old.path], silent))
    JudgmentStore(store).add_many(_imports_taken_back(store, old))
    for key, found in theirs.items():
        if key not in ours:
            if renumbered and found.provenance.detector:
                found = _with_new_last_key(found, ArticleStore(store), ArticleStore(old))
            CollectionStore(store, found.role).copy(found, CollectionStore(old, found.role))
    with store.writing():
        for table in ("feeds", "presets", "searches"):
            store.rows(f"delete from {table}")
            store.insert(table, old.rows(f"select * from {table}"))


def _collections(store: Store) -> dict[object, Collection]:
    found = [*CollectionStore(store, "run").all(), *CollectionStore(store, "gold").all()]
    return {(one.role, one.reference, one.created, one.size, repr(_without_key(one))): one for one in found}


def _without_key(found: Collection) -> Provenance:
    return replace(found.provenance, last_article_key=0)


def _restore_articles(store: Store, old: Store) -> bool:
    """Returns whether any came back, which they do under new keys."""
    ours, theirs = ArticleStore(store), ArticleStore(old)
    our_keys, their_keys = (dict(zip(side.ids(), side.keys(), strict=True)) for side in (ours, theirs))
    moved = [id_ for id_, key in our_keys.items() if their_keys.get(id_, key) != key]
    differing = {one.id for one, other in zip(ours.get(moved), theirs.get(moved), strict=True) if one != other}
    tasks = TaskStore(store)
    judged = {article for task in tasks.all() for item in tasks.items(task) for article in item.article_ids}
    leaving = ((our_keys.keys() - their_keys.keys()) | differing) - judged
    ours.remove_at(sorted(our_keys[id_] for id_ in leaving))
    returning = [key for id_, key in their_keys.items() if id_ not in our_keys or id_ in leaving]
    ours.add_with_extras(theirs.with_extras(returning))
    return bool(returning)


def _with_new_last_key(run: Collection, ours: ArticleStore, theirs: ArticleStore) -> Collection:
    """A run names its articles by the last of their keys."""
    last = run.provenance.last_article_key
    ids = [id_ for id_, key in zip(theirs.ids(), theirs.keys(), strict=True) if key <= last]
    return replace(run, provenance=replace(run.provenance, last_article_key=max(ours.keys_of(ids), default=last)))


def _imports_taken_back(store: Store, old: Store) -> list[Judgment]:
    """Where nothing but imports has changed an answer since the backup, rows that supersede them."""
    rows = []
    for task in TaskStore(store).all():
        if not TaskStore(old).exists(task):
            continue
        earlier = by_voice(JudgmentStore(old).history(task))
        for key, said in by_voice(JudgmentStore(store).history(task)).items():
            known = {row.id for row in earlier.get(key, [])}
            since = [row for row in said if row.id not in known]
            if not since or any(row.origin not in (IMPORTED, RESTORED) for row in since):
                continue
            withdrawn = since[-1]._replace(status="withdrawn", answer=NO_ANSWER, note="", seconds=None)
            wanted = standing(earlier[key]) if known else [withdrawn]
            if [(row.status, row.answer) for row in wanted] != [(row.status, row.answer) for row in standing(said)]:
                rows += [
                    new_judgment(
                        *(task, row.item, row.judge, row.status, row.answer),
                        origin=RESTORED,
                        supersedes=heads(said),
                        note=row.note,
                        seconds=row.seconds,
                        adjudicated=bool(row.adjudicated),
                    )
                    for row in wanted
                ]
    return rows
