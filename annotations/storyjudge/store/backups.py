"""Copies of the project, in a folder beside it."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from storyjudge.formats.files import replacing
from storyjudge.store.database import SUFFIX, Store, explained
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent

_LATEST_KEPT, _DAYS_KEPT, _LEAST_KEPT = 5, 10, 2
_MOST_BYTES = 2_000_000_000
_INTERVAL = timedelta(minutes=30)
_STAMP = "%Y-%m-%d-%H%M%S-%f"


class Backup(NamedTuple):
    path: Path
    made: datetime
    occasion: str


class Backups:
    def __init__(self, store: Store) -> None:
        self._store, self.folder = store, store.path.with_suffix(".backups")

    def all(self) -> list[Backup]:
        """Newest first."""
        pattern = f"{'[0-9]' * 4}-??-??-??????-??????-*{SUFFIX}"
        return [
            Backup(
                path, datetime.strptime(path.stem[:24], _STAMP).replace(tzinfo=UTC), path.stem[25:].replace("-", " ")
            )
            for path in sorted(self.folder.glob(pattern), reverse=True)
        ]

    def make(self, occasion: str = "on request", progress: Progress = silent) -> Path:
        path = self._copy(occasion, progress)
        self._thin()
        return path

    def _copy(self, occasion: str, progress: Progress) -> Path:
        path = self.folder / f"{datetime.now(UTC):{_STAMP}}-{occasion.replace(' ', '-')}{SUFFIX}"
        with replacing(path, make_folder=True) as draft:
            self._store.copy_to(draft, progress)
        return path

    def make_if_due(self, progress: Progress = silent) -> Path | None:
        """If there is work that the latest backup lacks, and that backup is half an hour old."""
        latest = next(iter(self.all()), None)
        if self._store.packet_judge or (latest and datetime.now(UTC) - latest.made < _INTERVAL):
            return None
        work = (
            "select (select max(rowid) from judgments), (select max(rowid) from revisions), "
            "(select max(key) from collections where role = 'gold')"
        )
        ours = self._store.rows(work)
        if latest:
            with closing(Store.read_only(latest.path)) as old:
                if old.rows(work) == ours:
                    return None
        return self.make("automatic", progress) if any(ours[0]) else None

    def _thin(self) -> None:
        """Keep the latest few, and the last of each recent day, within a budget of space."""
        backups, room = self.all(), _MOST_BYTES
        daily = sorted({backup.made.date(): backup for backup in reversed(backups)}.values(), reverse=True)[:_DAYS_KEPT]
        for at, backup in enumerate(backups):
            size = backup.path.stat().st_size
            if at < _LEAST_KEPT or ((at < _LATEST_KEPT or backup in daily) and size <= room):
                room -= size
            else:
                backup.path.unlink()

    def restore(self, path: Path) -> Path:
        """Put a backup's contents in the project's place. Returns a backup of what was there."""
        with closing(Store.read_only(Path(path))) as old:
            if old.meta("project_id") != self._store.meta("project_id") or old.packet_judge:
                raise StoryjudgeError(f"{old.path.name} is not a backup of this project.")
            if old.value("pragma quick_check") != "ok":
                raise StoryjudgeError(f"{old.path.name} is damaged.")
            kept = self._copy("before restoring", silent)
            with self._store.writing():
                pass  # Fail now if it is locked: the copy below would wait for ever.
            with explained(self._store.path):
                old.connection.backup(self._store.connection)
        self._store.migrate()
        return kept
