"""Copying a project while people go on working in it."""

import sqlite3
import time
from pathlib import Path

from storyjudge.store import database
from storyjudge.store.bulk import SHOWN, VISIBLE
from storyjudge.store.database import Store, insert_statement
from storyjudge.store.errors import BUSY, explained
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent

_PAGES_AT_ONCE = 1000
_MOST_RESTARTS = 2
_SMALL_TABLES = (
    "meta",
    "bulk",
    "collections",
    "feeds",
    "presets",
    "tasks",
    "revisions",
    "drafts",
    "schemes",
    "packets",
    "imports",
    "searches",
    "model_marks",
)
_STATE = "select done, articles, (select count(*) from collections), (select count(*) from tasks) from bulk"


class _KeepsChanging(Exception):
    """SQLite starts its copy again whenever someone writes, so it might never end."""


def copy_project(store: Store, path: Path, progress: Progress = silent) -> None:
    """To a new file, which the caller must sync."""
    while True:
        try:
            with explained(store.path), Store.draft(path, with_tables=False) as copy:
                _copy_pages(store, copy, progress)
                copy.rows("update bulk set owner = null")
                return
        except _KeepsChanging:
            path.unlink()
        with explained(store.path), Store.draft(path) as copy:
            before = store.rows(_STATE)
            _copy_rows(store, copy, progress)
            if store.rows(_STATE) == before:  # Else more than answers changed, and the rows may not belong together.
                return
        path.unlink()


def _copy_pages(store: Store, copy: Store, progress: Progress) -> None:
    copied, restarts, last_step = 0, 0, time.monotonic()

    def stepped(status: int, remaining: int, total: int) -> None:
        nonlocal copied, restarts, last_step
        progress("Copying", total - remaining, total)
        if status == sqlite3.SQLITE_OK:
            restarts += total - remaining <= copied
            copied, last_step = total - remaining, time.monotonic()
        if restarts > _MOST_RESTARTS:
            raise _KeepsChanging
        if status == sqlite3.SQLITE_BUSY and time.monotonic() - last_step > database.LOCK_WAIT_SECONDS:
            raise StoryjudgeError(f"{store.path.name} {BUSY}.")

    store.connection.backup(copy.connection, pages=_PAGES_AT_ONCE, progress=stepped, sleep=0.002)


def _copy_rows(store: Store, copy: Store, progress: Progress) -> None:
    """Slower, but answers cannot disturb it. The search index and the detectors' cache are made again when needed."""

    def transfer(table: str, joined_by: str, wanted: list[object] | range, *parameters: object) -> None:
        sql = f"select t.* from json_each(?) wanted cross join {table} t on {joined_by} = wanted.value"
        for done, row in enumerate(store.look_up(sql, wanted, *parameters)):
            if done % 1000 == 0:
                progress("Copying", done, len(wanted))
            copy.connection.execute(insert_statement(table, len(row)), row)

    with copy.writing():
        for table in _SMALL_TABLES:
            copy.rows(f"delete from {table}")
            copy.insert(table, store.rows(f"select * from {table}"))
        copy.rows("delete from meta where name = 'indexed'")
        copy.rows("update bulk set owner = null")
        transfer("judgments", "t.rowid", store.column(f"select rowid as value from judgments where {SHOWN}"))
        for key, size in copy.rows("select key, size from collections"):
            transfer("candidates", "collection = ? and rank", range(size), key)
        for (task,) in copy.rows("select id from tasks"):
            ids = store.column(f"select id as value from items where task = ? and {SHOWN}", task)
            transfer("items", "task = ? and t.id", ids, task)
        last, count = copy.rows("select last_article, articles from bulk")[0]
        keys = (
            range(1, last + 1) if last == count else store.column(f"select key as value from articles where {VISIBLE}")
        )
        transfer("articles", "t.key", keys)


def overwrite(store: Store, source: Store) -> None:
    """Put another file's contents in the place of a damaged project's. Nobody else can use it meanwhile."""
    with store.writing():
        pass  # Fail now if it is locked: the copy below would wait for ever.
    with explained(store.path):
        source.connection.backup(store.connection)
