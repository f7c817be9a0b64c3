"""Packets: one judge's share of a task, as a small project of its own."""

import re
from dataclasses import replace
from pathlib import Path

from storyjudge.formats.files import file_names, replacing
from storyjudge.kinds.ways.task import Task
from storyjudge.model.items import Setup
from storyjudge.model.paths import SUFFIX
from storyjudge.store.articles import ArticleStore
from storyjudge.store.bulk import bulk_write
from storyjudge.store.database import Store
from storyjudge.store.drafts import Draft, DraftStore
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_engine.text.tokens import MARKS


def write_packets(store: Store, task: Task, folder: Path, progress: Progress) -> list[Path]:
    paths = packet_paths(store, task, folder, SUFFIX)
    for judge, path in paths.items():
        _drafts_in_old_packet(store, task, judge, path)  # So that all are written, or none.
    for done, (judge, path) in enumerate(paths.items()):
        progress("Writing packets", done, len(paths))
        with replacing(path, make_folder=True) as draft, Store.draft(draft) as packet:
            _fill(packet, store, task, judge)
            # Last of all, since the judge may have the old packet open.
            for edit in _drafts_in_old_packet(store, task, judge, path) or DraftStore(store, task, judge).open():
                DraftStore(packet, task, judge).add(edit)
        TaskStore(store).note_packet(task, judge, "written")
    return list(paths.values())


def packet_paths(store: Store, task: Task, folder: Path, suffix: str) -> dict[str, Path]:
    if not task.judges:
        raise StoryjudgeError(f"The task {task.name!r} names no judges, so there is nobody to write a packet for.")
    if task.course.closed:
        raise StoryjudgeError(f"The task {task.name!r} is closed. Open it again to write packets.")
    names = _packet_names(store, task)
    return {judge: folder / f"{names[task.id, judge]}{suffix}" for judge in task.judges}


def _packet_names(store: Store, wanted: Task) -> dict[tuple[str, str], str]:
    """A file name for each task and judge. No two in the project are alike, even if they go to different folders."""
    tasks = (wanted if task.id == wanted.id else task for task in TaskStore(store).all())
    shares = [(task, judge) for task in tasks for judge in task.judges]
    captions = (f"{task.name[:35]} {judge}".lower() for task, judge in shares)
    stems = file_names(re.sub(rf"[^\w{MARKS}]+", "-", caption).strip("-") for caption in captions)
    return {(task.id, judge): stem for (task, judge), stem in zip(shares, stems, strict=True)}


def _drafts_in_old_packet(store: Store, task: Task, judge: str, path: Path) -> list[Draft]:
    """Raises unless the file at `path` can be replaced without loss."""
    if not path.exists():
        return []
    with Store.read_only(path) as old:
        same_share = task.spellings().usual(old.packet_judge or "") == judge and TaskStore(old).exists(task)
        if not same_share or old.meta("project_id") != store.meta("project_id"):
            raise StoryjudgeError(f"{path} exists, and is not {judge}'s packet of this task. Choose another folder.")
        if JudgmentStore(store).unknown(JudgmentStore(old).ids()):
            raise StoryjudgeError(f"{path} holds answers that this project lacks. Merge it before replacing it.")
        return DraftStore(old, task, old.packet_judge or judge).open()


def _fill(packet: Store, store: Store, task: Task, judge: str) -> None:
    """Built up from nothing, not cut down from a copy, so that no freed page keeps what the judge must not see."""
    tasks = TaskStore(store)
    share = tasks.items(task, tasks.item_ids(task, judge))
    items = [replace(item, judges=None, expected=item.expected if item.is_training else None) for item in share]
    course = task.course.for_packet({item.id for item in items})
    articles = ArticleStore(store).get(sorted({article for item in items for article in item.article_ids}))
    packet.set_meta("project_id", store.meta("project_id"))
    packet.set_meta("judge", judge)
    ArticleStore(packet).fill(articles)
    with bulk_write(packet):
        TaskStore(packet).add(replace(task, judges=(judge,), setup=Setup(task.setup.order), course=course), items)
        judgments = JudgmentStore(store)
        JudgmentStore(packet).add_many(judgments.history(task) if task.is_register else judgments.of_judge(task, judge))
