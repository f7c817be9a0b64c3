"""One connection to a project: following its file, and taking turns with other connections.

The file has a rollback journal, so nobody can commit while another connection reads. Judges come first:

- A long read watches for the journal, which shows that someone waits to commit. It then gives way and starts again.
- Many rows are read in short statements (`look_up`), and written in short transactions (`bulk.py`).
"""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import orjson

from storyjudge.model.paths import SUFFIX
from storyjudge.store.errors import GONE, error_name, explained
from storyjudge.store.opening import connect, connect_to_draft, connect_to_read
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress

LOCK_WAIT_SECONDS = 5.0
_RETRY_SECONDS = 0.001
_BACKGROUND_RETRY_SECONDS = 0.015  # Long enough for a judge to read the next item after saving.
_LONGEST_COMMIT_SECONDS = 0.5
_STATEMENT_SECONDS = 0.015
_STEPS_BETWEEN_LOOKS = 5000  # Of SQLite's virtual machine: well under a millisecond as a rule.


def to_json(value: object) -> str:
    return orjson.dumps(value).decode()


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def next_size(size: int, seconds: float, aim: float) -> int:
    """How many rows to take next, for a step to last `aim` seconds."""
    return max(1, round(size * min(2.0, aim / max(seconds, 1e-6))))


def _identity(path: Path) -> tuple[int, int] | None:
    """Stays the same when a file is renamed."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


class Store:
    """Each thread needs its own."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.before_commit: Callable[[], None] = lambda: None
        self.bulk: Any = None  # The bulk write under way.
        self._identity: tuple[int, int] | None = None  # Of the file, if it is followed.
        self._project_id: str | None = None
        self._watcher: Callable[[], None] = lambda: None
        self._interruption: BaseException | None = None
        self._stale_journal: int | None = None
        self._use(path, connection)

    def _use(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self.connection = path, connection
        self._journal = Path(f"{path.resolve()}-journal")
        connection.execute("pragma busy_timeout = 0")  # SQLite's own waits are too coarse to catch a short pause.
        connection.set_progress_handler(self._should_stop, _STEPS_BETWEEN_LOOKS)

    @classmethod
    def open(cls, path: Path, *, create: bool = False) -> Self:
        if not path.exists():
            if not create:
                raise StoryjudgeError(f"There is no project at {path}. Importing a file makes one.")
            if path.suffix != SUFFIX:
                raise StoryjudgeError(f"A project's name ends in {SUFFIX}, and {path.name} does not.")
        store = cls(path, connect(path, create=create))
        store._project_id = store.meta("project_id")
        store._identity = _identity(path)
        return store

    @classmethod
    def read_only(cls, path: Path) -> Self:
        return cls(path, connect_to_read(path))

    @classmethod
    def draft(cls, path: Path, *, with_tables: bool = True) -> Self:
        return cls(path, connect_to_draft(path, with_tables=with_tables))

    def close(self) -> None:
        self._identity = None
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def path(self) -> Path:
        """Where the file now is, or was last seen."""
        if self._identity and _identity(self._path) != self._identity:
            return self._find() or self._path
        return self._path

    def _find(self) -> Path | None:
        """The file under a new name in its folder, or else whatever has taken its place."""
        with suppress(OSError):
            for path in self._path.parent.iterdir():
                if _identity(path) == self._identity:
                    return path
        return self._path if self._path.is_file() else None

    def _follow(self) -> bool:
        """Reconnect if the file was renamed, or replaced as Dropbox does it. False if it is nowhere to be found."""
        if not self._identity or _identity(self._path) == self._identity:
            return True
        if not (path := self._find()):
            return False
        try:
            found = Store.open(path)
        except StoryjudgeError:
            return False
        if found._project_id != self._project_id:
            found.close()
            return False
        self.connection.close()
        self._identity = found._identity
        self._use(path, found.connection)
        return True

    def rows(self, sql: str, *parameters: object, retry_seconds: float = _RETRY_SECONDS) -> list[Any]:
        with explained(self._path):
            if not self.connection.in_transaction:
                self._follow()  # A file that has gone can still be read.
            deadline = time.monotonic() + LOCK_WAIT_SECONDS
            while True:
                try:
                    return self.connection.execute(sql, parameters).fetchall()
                except sqlite3.OperationalError as error:
                    if error_name(error) == "SQLITE_INTERRUPT":
                        self._give_way()
                        deadline = time.monotonic() + LOCK_WAIT_SECONDS
                    elif error_name(error).startswith("SQLITE_BUSY") and time.monotonic() < deadline:
                        time.sleep(retry_seconds)
                    else:
                        raise

    def value(self, sql: str, *parameters: object) -> Any:
        found = self.rows(sql, *parameters)
        return found[0][0] if found else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        """The values of a query whose one column is called `value`. As one JSON text, they come far quicker."""
        values: list[Any] = orjson.loads(self.value(f"select json_group_array(value) from ({sql})", *parameters))
        return values

    def look_up(self, sql: str, wanted: Sequence[object], *parameters: object) -> Iterator[Any]:
        """The rows of a query whose first parameter is a JSON list of what is `wanted`, some at a time."""
        start, size = 0, 500
        while start < len(wanted):
            began = time.monotonic()
            found = self.rows(sql, to_json(list(wanted[start : start + size])), *parameters)
            start, size = start + size, next_size(size, time.monotonic() - began, _STATEMENT_SECONDS)
            yield from found

    def _journal_time(self) -> int | None:
        try:
            return self._journal.stat().st_mtime_ns
        except OSError:
            return None

    def _should_stop(self) -> bool:
        if self.connection.in_transaction:
            return False
        try:
            self._watcher()
            if self._journal_time() in (None, self._stale_journal):
                return False
            self._interruption = _WriterWaits()
        except BaseException as error:  # SQLite would swallow it.
            self._interruption = error
        return True

    def _give_way(self) -> None:
        reason, self._interruption = self._interruption, None
        if not isinstance(reason, _WriterWaits):
            raise reason or KeyboardInterrupt from None  # Only Ctrl+C can strike before a reason is noted.
        seen, deadline = self._journal_time(), time.monotonic() + _LONGEST_COMMIT_SECONDS
        while seen and self._journal_time() == seen:
            if time.monotonic() > deadline:
                self._stale_journal = seen  # A crash left it.
                return
            time.sleep(_RETRY_SECONDS)

    @contextmanager
    def watched(self, stage: str, progress: Progress) -> Iterator[None]:
        """Report progress from inside the block's long reads, so that they can be cancelled."""
        self._watcher = lambda: progress(stage)
        try:
            yield
        finally:
            self._watcher = lambda: None

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        """Add a few rows that give every column, in the table's order."""
        if rows:
            with self.writing():
                self.connection.executemany(insert_statement(table, len(rows[0])), rows)

    @contextmanager
    def writing(self, *, background: bool = False) -> Iterator[None]:
        """All of the block's writes happen, durably, or none do. Keep it short: a judge may be waiting.

        Work in the `background` changes nothing that anyone sees, and waits for readers instead of stopping them.
        """
        with explained(self._path):
            if self.connection.in_transaction:
                yield
                return
            self._check_present()
            if background:
                self.rows("begin exclusive", retry_seconds=_BACKGROUND_RETRY_SECONDS)
            else:
                self.rows("begin immediate")
            try:
                yield
                if not background:
                    self.before_commit()
                self.rows("commit")
            finally:
                self.connection.rollback()
            self._check_present()  # If it went during the commit, nobody may be told that their work is saved.

    def revision(self) -> tuple[int, int, int]:
        """Changes whenever this or any other connection writes to the file."""
        return self.value("pragma data_version"), self.connection.total_changes, id(self.connection)

    def _check_present(self) -> None:
        if not self._follow():
            raise StoryjudgeError(f"{self._path.name} {GONE}.")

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

    def is_sound(self) -> bool:
        try:
            return bool(self.value("pragma quick_check") == "ok")
        except StoryjudgeError:
            return False


def insert_statement(table: str, columns: int) -> str:
    return f"insert into {table} values ({', '.join('?' * columns)})"


class _WriterWaits(Exception):
    """Another connection cannot commit until this one stops reading."""
