"""A process for the heaviest jobs. A thread would share the interpreter with the window, and could not be killed."""

import atexit
import gc
import pickle
import signal
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle

from storyjudge import Cancelled, Project, StoryjudgeError
from storyjudge_engine.parallel.processes import SPAWN
from storyjudge_engine.progress import SAVING, Progress

_REPORT_SECONDS = 0.05
_GRACE_SECONDS = 0.4  # A job that stops by itself in this time keeps the features that it has computed.


class Aside:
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
        self._cancelled.value = False
        try:
            self._line.send_bytes(cloudpickle.dumps(work))
            sort, value = self._outcome(progress)
        except (EOFError, OSError):
            self.stop()
            raise StoryjudgeError("The job stopped. Memory may have run out. Your saved work is safe.") from None
        if sort == "error":
            raise value
        return value

    def _outcome(self, progress: Progress) -> tuple[str, Any]:
        report, saving, cancelled_at = None, False, None
        while True:
            if heard := self._line.poll(_REPORT_SECONDS):
                sort, value = pickle.loads(self._line.recv_bytes())
                if sort != "progress":
                    return sort, value
                report, saving = value, saving or value[0] == SAVING
            try:
                progress(*(report or ("Starting",)))
            except Cancelled:
                self._cancelled.value, cancelled_at = True, cancelled_at or time.monotonic()
                if not heard and not saving and time.monotonic() - cancelled_at > _GRACE_SECONDS:
                    self.stop()
                    raise

    def stop(self) -> None:
        atexit.unregister(self.stop)
        self._line.close()
        self._process.kill()
        self._process.join()


def _serve(path: Path | None, line: Any, cancelled: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)
    project: Any = None
    reported = 0.0

    def progress(stage: str, done: int = 0, total: int = 0, /) -> None:
        nonlocal reported
        # In this order, the window has heard of any saving that goes ahead.
        if stage == SAVING or time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            line.send(("progress", (stage, done, total)))
        if cancelled.value:
            raise Cancelled

    with suppress(EOFError, OSError):  # The window has gone.
        while request := line.recv_bytes():
            try:
                project = project or (path and Project(path))
                answer = cloudpickle.dumps(("done", pickle.loads(request)(project, progress)))
            except StoryjudgeError as error:
                answer = cloudpickle.dumps(("error", error))
            except Exception as error:
                unexpected = RuntimeError(f"{type(error).__name__}: {error}")
                unexpected.add_note(traceback.format_exc())
                answer = cloudpickle.dumps(("error", unexpected))
            line.send_bytes(answer)
