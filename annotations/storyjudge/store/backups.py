"""Copies of the project, in a folder beside it."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from storyjudge.formats.files import replacing
from storyjudge.model.paths import SUFFIX
from storyjudge.store.bulk import SHOWN
from storyjudge.store.copying import copy_project
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent

BEFORE_RESTORING, BEFORE_REMOVING = "before restoring", "before removing articles"

_LATEST_KEPT, _DAYS_KEPT, _LEAST_KEPT = 5, 10, 2
_MOST_BYTES = 2_000_000_000
_INTERVAL = timedelta(minutes=30)
_STAMP = "%Y-%m-%d-%H%M%S-%f"
_LATEST_WORK = f"""
    select (select id from judgments where {SHOWN} order by rowid desc limit 1), (select count(*) from revisions),
        (select count(*) from schemes),
        (select max(created) from collections where role = 'gold')
"""


class Backup(NamedTuple):
    path: Path
    made: datetime
    occasion: str


class Backups:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def folder(self) -> Path:
        return self._store.path.with_suffix(".backups")

    def all(self) -> list[Backup]:
        """Newest first."""
        found = []
        for path in sorted(self.folder.glob(f"*{SUFFIX}"), reverse=True):
            with suppress(ValueError):  # Someone has put another file here.
                made = datetime.strptime(path.stem[:24], _STAMP).replace(tzinfo=UTC)
                found.append(Backup(path, made, path.stem[25:].replace("-", " ")))
        return found

    def _dated_until_now(self) -> list[Backup]:
        """One from a laptop whose clock is fast must not pass for the latest."""
        return [backup for backup in self.all() if backup.made <= datetime.now(UTC)]

    def make(self, occasion: str = "on request", progress: Progress = silent) -> Path:
        path = self.copy(occasion, progress)
        past = self._dated_until_now()
        self._thin(past)
        self._thin([backup for backup in self.all() if backup.made > datetime.now(UTC)])
        return path

    def copy(self, occasion: str, progress: Progress) -> Path:
        path = self.folder / f"{datetime.now(UTC):{_STAMP}}-{occasion.replace(' ', '-')}{SUFFIX}"
        with replacing(path, make_folder=True) as draft:
            copy_project(self._store, draft, progress)
        return path

    def make_before_import(self, progress: Progress = silent) -> None:
        """Unless the project is still empty."""
        if self._store.value(
            "select 1 from articles union all select 1 from tasks union all select 1 from collections limit 1"
        ):
            self.make("before importing", progress)

    def make_if_due(self, progress: Progress = silent) -> Path | None:
        """If there is work that the latest backup lacks, and that backup is half an hour old."""
        latest = next(iter(self._dated_until_now()), None)
        if self._store.packet_judge or (latest and datetime.now(UTC) - latest.made < _INTERVAL):
            return None
        ours = self._store.rows(_LATEST_WORK)
        if latest:
            with suppress(StoryjudgeError), Store.read_only(latest.path) as old:
                if old.rows(_LATEST_WORK) == ours:
                    return None
        return self.make("automatic", progress) if any(ours[0]) else None

    def _thin(self, backups: list[Backup]) -> None:
        """Keep the latest few, and the last of each recent day, within a budget of space."""
        room = _MOST_BYTES
        last_of_day = {backup.made.date(): backup for backup in reversed(backups)}
        daily = [last_of_day[day] for day in sorted(last_of_day, reverse=True)[:_DAYS_KEPT]]
        for at, backup in enumerate(backups):
            with suppress(OSError):  # Another program is thinning too, or has the file open.
                size = backup.path.stat().st_size
                if at < _LEAST_KEPT or ((at < _LATEST_KEPT or backup in daily) and size <= room):
                    room -= size
                elif not self._has_work_of_its_own(backup):
                    backup.path.unlink()

    def _has_work_of_its_own(self, backup: Backup) -> bool:
        """As it has after a restore, or when an older copy has taken the project's place."""

        def things(store: Store) -> set[Any]:
            golds = store.rows("select name, version, created from collections where role = 'gold'")
            return {store.meta("project_id"), *store.rows("select id from tasks"), *golds}

        if backup.occasion in (BEFORE_RESTORING, BEFORE_REMOVING):
            return True
        try:
            with Store.read_only(backup.path) as old:
                lacking = things(old) - things(self._store)
                return bool(lacking or JudgmentStore(self._store).unknown(JudgmentStore(old).ids()))
        except StoryjudgeError:
            return backup.path.stat().st_size > 0  # What cannot be read now may be from a later release.
