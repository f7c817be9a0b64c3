"""Opening a project file, and writing to it safely."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

import orjson
from sqlite_utils import Database

from storyjudge.store.schema import APPLICATION_ID, migrations
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent

SUFFIX = ".storyjudge"
LOCK_WAIT_SECONDS = 5.0
_STEPS_BETWEEN_REPORTS = 200_000  # Of SQLite's virtual machine: a hundredth of a second or so.

_TROUBLES = {
    "SQLITE_BUSY": "is busy: another job or program is writing to it. Try again in a moment",
    "SQLITE_FULL": "cannot be saved, because the disk is full",
    "SQLITE_READONLY": "is read-only. Copy it to a folder that you can write to",
    "SQLITE_CANTOPEN": "cannot be opened. Check that its folder exists and that you may write there",
    "SQLITE_IOERR": "cannot be read or saved: the disk is full, or failing, or was unplugged",
    "SQLITE_CORRUPT": "is damaged. It may have been cut short while it was copied",
    "SQLITE_NOTADB": "is not a Storyjudge project or packet",
}


def to_json(value: object) -> str:
    return orjson.dumps(value).decode()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _address(path: Path, options: str) -> str:
    """With no host, which SQLite would refuse: a Windows share stays part of the path."""
    return f"file:///{quote(os.fsencode(path.absolute().as_posix().removeprefix('/')), safe='/:')}?{options}"


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into sentences about the file."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        trouble = next((text for name, text in _TROUBLES.items() if code.startswith(name)), f"cannot be used: {error}")
        raise StoryjudgeError(f"{path.name} {trouble}.") from error


class Store:
    """One connection to a project or packet. Each thread needs its own."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.connection = connection
        self.db = Database(connection, execute_plugins=False)
        self.before_commit: Callable[[], None] = lambda: None

    @classmethod
    def open(cls, path: Path, *, create: bool = False) -> "Store":
        if not path.exists():
            if not create:
                raise StoryjudgeError(f"There is no project at {path}. Importing a file makes one.")
            if path.suffix != SUFFIX:
                raise StoryjudgeError(f"A project's name ends in {SUFFIX}, and {path.name} does not.")
        # Even to read a write-ahead file, SQLite would make files beside it, and leave them there read-only.
        frozen = (
            path.is_file()
            and not Path(f"{path}-wal").exists()
            and not all(os.access(p, os.W_OK) for p in (path, path.parent))
        )
        address = _address(path, "immutable=1" * frozen)
        with explained(path):
            store = cls(path, sqlite3.connect(address, timeout=LOCK_WAIT_SECONDS, isolation_level=None, uri=True))
            try:
                store._check(create)
                store.migrate()
                # A packet may be sent while it is open, so every answer must be in the file itself.
                store.rows(f"pragma journal_mode = {'delete' if store.packet_judge else 'wal'}")
            except BaseException:
                store.close()
                raise
        return store

    @classmethod
    def read_only(cls, path: Path) -> "Store":
        """A file as it is, checked but not migrated."""
        if not path.is_file():
            raise StoryjudgeError(f"There is no file at {path}.")
        with explained(path):
            store = cls(path, sqlite3.connect(_address(path, "mode=ro"), uri=True))
            try:
                store._check(create=False)
            except BaseException:
                store.close()
                raise
        return store

    @classmethod
    def in_memory(cls, path: Path, *, copy: bool) -> "Store":
        """A private copy of someone else's file, which stays untouched; or a blank store to save there later."""
        store = cls(path, sqlite3.connect(":memory:", isolation_level=None))
        with explained(path):
            if copy:
                with closing(cls.read_only(path)) as source:
                    source.connection.backup(store.connection)
            store._check(create=not copy)
            store.migrate()
        return store

    def _check(self, create: bool) -> None:
        for pragma in ("trusted_schema = off", "foreign_keys = on", "synchronous = full"):
            self.connection.execute(f"pragma {pragma}")
        blank = not self.value("select count(*) from sqlite_master")
        if self.value("pragma application_id") != APPLICATION_ID and not (blank and create):
            raise StoryjudgeError(f"{self.path.name} {_TROUBLES['SQLITE_NOTADB']}.")
        applied = {migration.name for migration in migrations.applied(self.db)}
        if applied - {migration.name for migration in migrations.pending(Database(memory=True))}:
            raise StoryjudgeError(f"{self.path.name} was saved by a newer Storyjudge. Upgrade to open it.")

    def migrate(self) -> None:
        """All that is pending, or none of it."""
        if migrations.pending(self.db):
            with self.db.atomic():
                migrations.apply(self.db)

    def close(self) -> None:
        self.connection.close()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        with explained(self.path):
            return self.connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, *parameters: object) -> Any:
        found = self.rows(sql, *parameters)
        return found[0][0] if found else None

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        """Add rows that give every column, in the table's order."""
        if rows:
            with self.writing():
                self.connection.executemany(f"insert into {table} values ({', '.join('?' * len(rows[0]))})", rows)

    @contextmanager
    def writing(self, *, only_cache: bool = False) -> Iterator[None]:
        """All of the block's writes happen, durably, or none do."""
        with explained(self.path):
            if self.connection.in_transaction:
                yield
                return
            with self.db.atomic():
                # Take the write lock first: SQLite waits for it only if nothing has been read yet.
                self.connection.execute("delete from meta where 0")
                yield
                if not only_cache:
                    self.before_commit()

    @contextmanager
    def watched(self, stage: str, progress: Progress) -> Iterator[None]:
        """Report progress from inside the block's long statements, so that they can be cancelled."""
        stops: list[BaseException] = []

        def stop() -> bool:
            try:
                progress(stage)
            except BaseException as error:  # SQLite would swallow it, and Ctrl+C with it.
                stops.append(error)
            return bool(stops)

        self.connection.set_progress_handler(stop, _STEPS_BETWEEN_REPORTS)
        try:
            yield
        except (StoryjudgeError, sqlite3.OperationalError):
            if stops:
                raise stops[0] from None
            raise
        finally:
            self.connection.set_progress_handler(None, 0)

    def meta(self, name: str) -> str | None:
        value: str | None = self.value("select value from meta where name = ?", name)
        return value

    def set_meta(self, name: str, value: str | None) -> None:
        with self.writing():
            self.rows("insert or replace into meta values (?, ?)", name, value)

    @property
    def packet_judge(self) -> str | None:
        """Whose packet this is, or None for a whole project."""
        return self.meta("judge")

    def copy_to(self, path: Path, progress: Progress = silent) -> None:
        with explained(self.path), closing(sqlite3.connect(path, isolation_level=None)) as copy:
            # One snapshot throughout: without it, each judgment saved meanwhile would start the copy again.
            self.connection.execute("begin")
            try:
                self.value("select count(*) from meta")
                self.connection.backup(
                    copy, pages=4096, progress=lambda _, left, all_: progress("Copying", all_ - left, all_)
                )
            finally:
                self.connection.execute("rollback")
            copy.execute("pragma journal_mode = delete")  # So that reading the copy leaves no files beside it.
