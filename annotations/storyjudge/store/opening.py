"""Connections to a file that is checked to be ours, and is in today's format."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from storyjudge.store.errors import NOT_OURS, explained
from storyjudge.store.schema import APPLICATION_ID, MIGRATIONS
from storyjudge_engine.errors import StoryjudgeError

_OPENING_WAIT_SECONDS = 10.0
_MIGRATION_SET = "project"
_SETTINGS = (
    "trusted_schema = off",
    "synchronous = extra",  # A commit is the journal's deletion, so that must reach the disk too.
    "fullfsync = on",  # Without it, macOS leaves a commit in the drive's cache.
    "cache_size = -32000",  # In kB. A transaction that overflows the cache must sync more often.
)


@contextmanager
def _connecting(path: Path, options: str | None) -> Iterator[sqlite3.Connection]:
    """Closed if the block fails. With no options, it is to a private file that goes when it is closed."""
    # With no host, which SQLite would refuse: a Windows share stays part of the path.
    name = quote(os.fsencode(path.absolute().as_posix().removeprefix("/")), safe="/:")
    address = "" if options is None else f"file:///{name}?{options}"
    with explained(path):
        connection = sqlite3.connect(address, timeout=_OPENING_WAIT_SECONDS, isolation_level=None, uri=True)
        try:
            for setting in _SETTINGS:
                connection.execute(f"pragma {setting}")
            yield connection
        except BaseException:
            connection.close()
            raise


def _is_current(connection: sqlite3.Connection, path: Path, *, may_be_blank: bool) -> bool:
    """Whether it needs no migration. Raises if it is not ours, or is from a later release."""
    blank = not connection.execute("select count(*) from sqlite_master").fetchall()[0][0]
    if connection.execute("pragma application_id").fetchall()[0][0] != APPLICATION_ID and not (blank and may_be_blank):
        raise StoryjudgeError(f"{path.name} {NOT_OURS}.")
    # A view in place of a table could run for ever.
    if connection.execute("select 1 from sqlite_master where type = 'view'").fetchall():
        raise StoryjudgeError(f"{path.name} is damaged.")
    applied, known = _applied(connection), set(MIGRATIONS)
    if applied - known:
        raise StoryjudgeError(f"{path.name} was saved by a newer Storyjudge. Upgrade to open it.")
    return applied == known


def _applied(connection: sqlite3.Connection) -> set[str]:
    """The migrations that sqlite-utils has on record."""
    if not connection.execute("select 1 from sqlite_master where name = '_sqlite_migrations'").fetchall():
        return set()
    sql = "select name from _sqlite_migrations where migration_set = ?"
    return {name for (name,) in connection.execute(sql, [_MIGRATION_SET])}


def _migrate(connection: sqlite3.Connection) -> None:
    """All that is pending, or none of it."""
    from sqlite_utils import Database, Migrations

    migrations = Migrations(_MIGRATION_SET)
    for name, step in MIGRATIONS.items():
        migrations(name=name)(step)
    connection.execute("begin immediate")
    migrations.apply(Database(connection, execute_plugins=False))
    connection.execute("commit")


def connect(path: Path, *, create: bool = False) -> sqlite3.Connection:
    if _is_frozen(path):
        return connect_to_read(path)
    with _connecting(path, "mode=rwc" if create else "mode=rw") as connection:
        current = _is_current(connection, path, may_be_blank=create)
        # With a write-ahead log, as format 1 had, confirmed answers would lie in a second file.
        connection.execute("pragma journal_mode = delete").fetchall()
        if not current:
            _migrate(connection)
    return connection


def connect_to_read(path: Path) -> sqlite3.Connection:
    """The file stays as it is. One in an earlier format is read through a migrated copy."""
    if not path.is_file():
        raise StoryjudgeError(f"There is no file at {path}.")
    # SQLite must be allowed to write, to recover from a crash.
    with _connecting(path, "immutable=1" if _is_frozen(path) else "mode=rw") as connection:
        if _is_current(connection, path, may_be_blank=False):
            connection.execute("pragma query_only = on")
            return connection
        with closing(connection), _connecting(path, None) as copy:
            connection.backup(copy)
            _migrate(copy)
            copy.execute("pragma query_only = on")
    return copy


def connect_to_draft(path: Path, *, with_tables: bool) -> sqlite3.Connection:
    """A new file that nobody sees until it is whole and synced, so it needs no care meanwhile."""
    with _connecting(path, "mode=rwc") as connection:
        connection.execute("pragma synchronous = off")
        connection.execute("pragma journal_mode = memory").fetchall()
        if with_tables:
            _migrate(connection)
    return connection


def _is_frozen(path: Path) -> bool:
    """Even to read a file of format 1, SQLite would make files beside it, and leave them there read-only."""
    writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return path.is_file() and not writable and not Path(f"{path}-wal").exists()
