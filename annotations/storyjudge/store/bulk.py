"""Writing many rows, all or none, without holding a judge up.

The rows go in by short transactions and stay hidden, until one last transaction shows them all. Articles are hidden by
a key above `bulk.last_article`, items and judgments by a `batch` above `bulk.done`, and candidates by their missing
collection. One bulk write runs at a time, and it first sweeps away what a failed one left.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from uuid import uuid4

from storyjudge.store.database import Store, insert_statement, next_size
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.progress import Progress, silent

SHOWN = "batch <= (select done from bulk)"
VISIBLE = "+key <= (select last_article from bulk)"  # Of articles. The + keeps it from choosing the index.
ABANDONED_SECONDS = 5.0  # Without a sign of life for so long, a bulk write is taken to have been killed.

_STEP_SECONDS, _PAUSE_SECONDS = 0.02, 0.01
_UNJUDGED_STEP_SECONDS, _UNJUDGED_PAUSE_SECONDS = 0.05, 0.003
_LEFT_OVER = {
    "articles": ("key", "key > (select last_article from bulk)"),
    "candidates": ("collection, rank", "collection not in (select key from collections)"),
    "items": ("task, id", f"not {SHOWN} or task not in (select id from tasks)"),
    "judgments": ("rowid", f"not {SHOWN} or task not in (select id from tasks)"),
}

Rows = Iterable[Sequence[object]]


class Pacer:
    """Sizes a run of transactions so that each is short, with pauses in which a judge can get in."""

    def __init__(self, store: Store, unjudged_seconds: float = _UNJUDGED_STEP_SECONDS) -> None:
        """Steps take `unjudged_seconds` while the project has no task, so that nobody can be judging."""
        self._store, self._unjudged_seconds = store, unjudged_seconds
        self.size = 100
        self._pause = 0.0
        self._quickest = float("inf")

    @contextmanager
    def step(self, rows: int) -> Iterator[None]:
        time.sleep(self._pause)
        with self._store.writing(background=True):
            began = time.monotonic()
            judged = self._store.value("select 1 from tasks")
            yield
            worked = time.monotonic()
        ended = time.monotonic()
        # What every commit costs on this disk cannot be cut by taking fewer rows.
        self._quickest = min(self._quickest, ended - worked)
        aim = _STEP_SECONDS if judged else self._unjudged_seconds
        self.size = next_size(rows, ended - began - self._quickest, aim)
        self._pause = _PAUSE_SECONDS if judged else _UNJUDGED_PAUSE_SECONDS


class Bulk:
    def __init__(self, store: Store, progress: Progress) -> None:
        self._store, self._progress, self._owner = store, progress, uuid4().hex
        self._last_steps: list[tuple[str, Sequence[object]]] = []
        self.found_untidy = self._claim()
        done, self.last_article = store.rows("select done, last_article from bulk")[0]
        self.batch = done + 1

    def _claim(self) -> bool:
        """Wait for any other bulk write to end. Returns whether there is something to sweep."""
        seen, since = None, 0.0
        while True:
            with self._store.writing(background=True):
                owner, beat, untidy = self._store.rows("select owner, beat, untidy from bulk")[0]
                if (owner, beat) != seen:
                    seen, since = (owner, beat), time.monotonic()
                if owner is None or time.monotonic() - since > ABANDONED_SECONDS:
                    self._store.rows("update bulk set owner = ?, untidy = 1", self._owner)
                    return bool(untidy)
            self._progress("Waiting for another job")
            time.sleep(0.1)

    def _beat(self) -> None:
        self._store.rows("update bulk set beat = beat + 1")
        if self._store.value("select owner from bulk") != self._owner:
            raise StoryjudgeError("This job stood still for so long that another took over. Nothing was changed.")

    def run(self, statements: Sequence[str], rows: Rows, pacer: Pacer | None = None) -> None:
        """Run the statements for each row, in as many transactions as it takes."""
        remaining, pacer = iter(rows), pacer or Pacer(self._store)
        while part := list(islice(remaining, pacer.size)):
            with self._step(pacer, len(part)):
                for sql in statements:
                    self._store.connection.executemany(sql, part)

    def stream(self, sql: str, rows: Rows, count: int, pacer: Pacer) -> None:
        """As `run`, for `count` rows that are quick to come by. They are fetched in the transactions, and not held."""
        remaining = iter(rows)
        while size := min(count, pacer.size):
            with self._step(pacer, size):
                self._store.connection.executemany(sql, islice(remaining, size))
            count -= size

    @contextmanager
    def _step(self, pacer: Pacer, rows: int) -> Iterator[None]:
        self._progress("Saving")
        with pacer.step(rows):
            self._beat()
            yield

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            self.run([insert_statement(table, len(rows[0]))], rows)

    def at_end(self, sql: str, *parameters: object) -> None:
        """Run a statement in the transaction that shows the hidden rows."""
        self._last_steps.append((sql, parameters))

    def sweep(self) -> None:
        """Delete the rows that nobody can see."""
        for table, (key, hidden) in _LEFT_OVER.items():
            keys = self._store.rows(f"select {key} from {table} where {hidden}")
            marks = ", ".join("?" for _ in key.split(","))
            self.run([f"delete from {table} where ({key}) = ({marks})"], keys)

    def finish(self) -> None:
        with self._store.writing():
            self._beat()
            for sql, parameters in self._last_steps:
                self._store.rows(sql, *parameters)
            sql = "update bulk set done = ?, last_article = ?, owner = null, untidy = 0"
            self._store.rows(sql, self.batch, self.last_article)

    def give_up(self, *, sweep: bool) -> None:
        """If even this fails, the next bulk write will do it."""
        self._progress = silent
        with suppress(StoryjudgeError):
            if sweep:
                self.sweep()
            with self._store.writing(background=True):
                self._store.rows("update bulk set owner = null where owner = ?", self._owner)


@contextmanager
def bulk_write(store: Store, progress: Progress = silent) -> Iterator[Bulk]:
    """The block cannot read what it writes, and must do no long work between writes. An inner block joins the outer."""
    if store.bulk:
        yield store.bulk
        return
    bulk = store.bulk = Bulk(store, progress)
    try:
        if bulk.found_untidy:
            bulk.sweep()
        yield bulk
        bulk.finish()
    except BaseException as error:
        # Cancel must be quick, but a full disk needs its space back.
        bulk.give_up(sweep=isinstance(error, Exception) and not isinstance(error, Cancelled))
        raise
    finally:
        store.bulk = None
