"""SQLite's errors, as sentences about the file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from storyjudge_engine.errors import StoryjudgeError

NOT_OURS = "is not a Storyjudge project or packet"
GONE = "has been moved or deleted. Put it back, or open it in its new place: it holds all that was saved"
BUSY = "is busy: another program has locked it. Try again in a moment"

_TROUBLES = {
    "SQLITE_BUSY": BUSY,
    "SQLITE_FULL": "cannot be saved, because the disk is full",
    "SQLITE_READONLY_DBMOVED": GONE,
    "SQLITE_READONLY": "is read-only. Copy it to a folder that you can write to",
    "SQLITE_CANTOPEN": "cannot be opened. Check that its folder exists and that you may write there",
    "SQLITE_IOERR": "cannot be read or saved: the disk is full, or failing, or was unplugged",
    "SQLITE_CORRUPT": "is damaged. It may have been cut short while it was copied",
    "SQLITE_CONSTRAINT": "was changed by another job meanwhile, so nothing was saved. Try again",
    "SQLITE_NOTADB": NOT_OURS,
}


def error_name(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        known = (text for name, text in _TROUBLES.items() if error_name(error).startswith(name))
        raise StoryjudgeError(f"{path.name} {next(known, f'cannot be used: {error}')}.") from error
