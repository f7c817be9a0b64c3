"""Work off the interface's thread."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, get_args

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

from storyjudge import Cancelled, Project
from storyjudge_engine.progress import Progress

if TYPE_CHECKING:
    from storyjudge_app.worker import WorkerProcess

# Each lane is one thread with its own connection, so a search never waits for a detector.
Lane = Literal["work", "figures", "browse", "charts"]
Work = Callable[[Project, Progress], Any]

_PROGRESS_SECONDS = 0.1
_LONG_SECONDS = 3


@dataclass(eq=False)
class Job:
    title: str  # If empty, the job runs unannounced.
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    owner: QObject | None
    in_worker: bool = False  # Whether it runs in the lane's own process.
    frees_worker: bool = False  # Whether that process ends with it, if it was long, to give its memory back.
    cancelled: bool = False
    dropped: bool = False  # Replaced by a later job: nobody wants to hear from it.


class Jobs(QObject):
    progressed = Signal(object, str, int, int)
    changed = Signal()
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._lanes = {lane: ThreadPoolExecutor(1, lane) for lane in get_args(Lane)}
        self._connections: dict[str, Project] = {}
        self._processes: dict[str, WorkerProcess] = {}
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, job: Job, lane: Lane, project: Project | None, work: Work) -> None:
        """A job with an owner replaces that owner's earlier one, and dies with the owner."""
        if job.owner:
            self.drop(job.owner)
        self.running.append(job)
        self._lanes[lane].submit(self._run, job, lane, project, work)
        self.changed.emit()

    def drop(self, owner: QObject) -> None:
        for job in self.running:
            if job.owner is owner:
                job.cancelled = job.dropped = True

    def _run(self, job: Job, lane: Lane, project: Any, work: Work) -> None:
        began, reported = time.monotonic(), 0.0

        def progress(stage: str, done: int = 0, total: int = 0, /) -> None:
            nonlocal reported
            if job.cancelled:
                raise Cancelled
            if job.title and time.monotonic() - reported > _PROGRESS_SECONDS:
                reported = time.monotonic()
                self.progressed.emit(job, stage, done, total)

        try:
            progress(job.title)
            if job.in_worker:
                result = self._process(lane, project).run(work, progress)
                if job.frees_worker and time.monotonic() - began > _LONG_SECONDS:
                    self._processes.pop(lane).stop()
            else:
                if project and lane not in self._connections:
                    self._connections[lane] = project.reopen()
                result = work(project and self._connections[lane], progress)
            self._ended.emit(job, result, None)
        except Exception as error:
            self._ended.emit(job, None, error)

    def _process(self, lane: Lane, project: Project | None) -> "WorkerProcess":
        from storyjudge_app.worker import WorkerProcess

        if lane not in self._processes or not self._processes[lane].is_up:
            self._processes[lane] = WorkerProcess(project.path if project else None)
        return self._processes[lane]

    def _deliver(self, job: Job, result: object, error: Exception | None) -> None:
        self.running.remove(job)
        self.changed.emit()
        if job.dropped or (job.owner and not shiboken6.isValid(job.owner)):
            return
        if error:
            job.failed(error)
        else:
            job.done(result)

    def stop(self) -> None:
        """Cancel everything, wait for it, and close the lanes' connections."""
        for job in self.running:
            job.cancelled = job.dropped = True
        for lane, thread in self._lanes.items():
            thread.submit(self._disconnect, lane).result()

    def _disconnect(self, lane: str) -> None:
        if process := self._processes.pop(lane, None):
            process.stop()
        if project := self._connections.pop(lane, None):
            project.close()
