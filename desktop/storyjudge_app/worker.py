"""A process for long jobs. A thread would share the interpreter with the window, and could not be stopped at will."""

import _thread
import atexit
import gc
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle

from storyjudge import Cancelled, Project, StoryjudgeError
from storyjudge_engine.parallel.processes import SPAWN
from storyjudge_engine.progress import Progress

_REPORT_SECONDS = 0.05
# A cancelled job is first asked, which keeps the features that it has made; then interrupted, which lets it tidy up;
# and at last killed. One that has committed something is only ever asked.
_ASKED, _INTERRUPTED = 1, 2
_INTERRUPT_SECONDS, _KILL_SECONDS = 0.25, 0.6


class WorkerProcess:
    """It stays up between jobs, so that a run with other settings is quick. Use it from one thread."""

    def __init__(self, path: Path | None) -> None:
        self._line, theirs = SPAWN.Pipe()
        self._cancelled = SPAWN.RawValue("b")
        self._process = SPAWN.Process(target=_serve, args=(path, theirs, self._cancelled))
        with theirs:
            self._process.start()
        atexit.register(self.stop)  # Python would otherwise wait for it.

    @property
    def is_up(self) -> bool:
        return self._process.is_alive()

    def run(self, work: Callable[[Project, Progress], Any], progress: Progress) -> Any:
        """`work` and its result are pickled, so they must not refer to a widget."""
        self._cancelled.value = 0
        try:
            self._line.send_bytes(cloudpickle.dumps(work))
            sort, value = self._outcome(progress)
        except (EOFError, OSError):
            self.stop()
            if self._cancelled.value == _INTERRUPTED:
                raise Cancelled from None
            raise StoryjudgeError("The job stopped. Memory may have run out. Your saved work is safe.") from None
        if sort == "error":
            raise value
        return value

    def _outcome(self, progress: Progress) -> tuple[str, Any]:
        report, committed, cancelled_at = None, False, None
        while True:
            if heard := self._line.poll(_REPORT_SECONDS):
                sort, value = pickle.loads(self._line.recv_bytes())
                if sort in ("done", "error"):
                    return sort, value
                report, committed = value or report, committed or sort == "committing"
            try:
                progress(*(report or ("Starting",)))
            except Cancelled:
                cancelled_at = cancelled_at or time.monotonic()
                waited = 0 if committed else time.monotonic() - cancelled_at
                self._cancelled.value = _INTERRUPTED if waited > _INTERRUPT_SECONDS else _ASKED
                if waited > _KILL_SECONDS and not heard:
                    self.stop()
                    raise

    def stop(self) -> None:
        atexit.unregister(self.stop)
        self._line.close()
        self._process.kill()
        self._process.join()


def _serve(path: Path | None, line: Any, cancelled: Any) -> None:
    gc.set_threshold(100_000)
    with suppress(EOFError, OSError):  # The window has gone.
        _Server(path, line, cancelled).serve()


class _Server:
    def __init__(self, path: Path | None, line: Any, cancelled: Any) -> None:
        self._path, self._line, self._cancelled = path, line, cancelled
        self._project: Any = None
        self._reported, self._can_stop = 0.0, False

    def serve(self) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._watch, daemon=True).start()
        while request := self._line.recv_bytes():
            try:
                answer = cloudpickle.dumps(("done", self._do(request)))
            except StoryjudgeError as error:
                answer = cloudpickle.dumps(("error", error))
            except Exception as error:
                unexpected = RuntimeError(f"{type(error).__name__}: {error}")
                unexpected.add_note(traceback.format_exc())
                answer = cloudpickle.dumps(("error", unexpected))
            self._line.send_bytes(answer)

    def _do(self, request: bytes) -> Any:
        self._can_stop = True
        try:
            if self._path and not self._project:
                self._project = Project(self._path)
                self._project.before_commits(self._committing)
            return pickle.loads(request)(self._project, self._progress)
        finally:
            self._can_stop = False

    def _progress(self, stage: str, done: int = 0, total: int = 0, /) -> None:
        if self._cancelled.value:
            raise Cancelled
        if time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            self._line.send(("progress", (stage, done, total)))

    def _committing(self) -> None:
        # In this order, the window has heard of any commit that goes ahead.
        if self._can_stop:
            self._can_stop = False
            self._line.send(("committing", None))
            if self._cancelled.value:
                raise Cancelled

    def _watch(self) -> None:
        while True:
            time.sleep(_REPORT_SECONDS)
            if self._can_stop and self._cancelled.value == _INTERRUPTED:
                _thread.interrupt_main()

    def _interrupt(self, *_: object) -> None:
        """The process ends with the job, since that may have left anything half done."""
        if self._can_stop and self._cancelled.value == _INTERRUPTED:
            self._can_stop = False
            sys.exit()
