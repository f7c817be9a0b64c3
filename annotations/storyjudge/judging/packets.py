"""Packets: one judge's share of a task, as a small project of its own."""

import re
from dataclasses import replace
from pathlib import Path

from storyjudge.formats.files import file_names, replacing
from storyjudge.judging.model import Task
from storyjudge.store.articles import Articles
from storyjudge.store.database import SUFFIX, Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress


def write_packets(store: Store, task: Task, folder: Path, progress: Progress) -> list[Path]:
    if not task.judges:
        raise StoryjudgeError(f"The task {task.name!r} names no judges, so there is nobody to write a packet for.")
    stems = file_names(re.sub(r"\W+", "-", f"{task.name[:35]} {judge}").strip("-").lower() for judge in task.judges)
    paths = {folder / f"{stem}{SUFFIX}": judge for stem, judge in zip(stems, task.judges, strict=True)}
    for path in filter(Path.exists, paths):
        _check_replaceable(store, path)
    for done, (path, judge) in enumerate(paths.items()):
        progress("Writing packets", done, len(paths))
        packet = Store.in_memory(path, copy=False)
        try:
            _fill(packet, store, task, judge)
            with replacing(path, make_folder=True) as draft:
                packet.copy_to(draft)
        finally:
            packet.close()
    return list(paths)


def _check_replaceable(store: Store, path: Path) -> None:
    old = Store.in_memory(path, copy=True)
    try:
        if not old.packet_judge or old.meta("project_id") != store.meta("project_id"):
            raise StoryjudgeError(f"{path} exists, and is not a packet of this project. Choose another folder.")
        if set(old.rows("select id from judgments")) - set(store.rows("select id from judgments")):
            raise StoryjudgeError(f"{path} holds answers that this project lacks. Merge it before replacing it.")
    finally:
        old.close()


def _fill(packet: Store, store: Store, task: Task, judge: str) -> None:
    """Built up from nothing, not cut down from a copy, so that no freed page keeps what the judge must not see."""
    share = set(TaskStore(store).item_ids(task, judge))
    items = [replace(item, judges=None, expected=None) for item in TaskStore(store).items(task) if item.id in share]
    articles = Articles(store).get(sorted({article for item in items for article in item.article_ids}))
    with packet.writing():
        packet.set_meta("project_id", store.meta("project_id"))
        packet.set_meta("judge", judge)
        Articles(packet).add(articles)
        TaskStore(packet).add(replace(task, judges=(judge,), private={}), items)
        JudgmentStore(packet).add(JudgmentStore(store).of_judge(task, judge))
