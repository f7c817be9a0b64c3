"""Workers that are processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import connection
from typing import Any

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.parallel.pool import Pool

SPAWN = multiprocessing.get_context("spawn")  # Forking a process that has threads, as Qt's do, can deadlock.

_between_jobs = threading.Lock()  # A worker that died while sending a result would hang the pool.
_function: Callable[[Any], Any]


@contextmanager
def process_pool(function: Callable[[Any], Any], size: int) -> Iterator[Pool]:
    lifeline, held = SPAWN.Pipe(duplex=False)
    try:
        # `held` closes first, which ends the workers, so that the pool need not wait for their jobs.
        with lifeline, ProcessPoolExecutor(size, SPAWN, _start_worker, (lifeline, function)) as pool, held:
            yield Pool(lambda job: pool.submit(_run, job), lambda: size)
    except (BrokenProcessPool, BrokenPipeError) as error:
        raise StoryjudgeError(
            "A worker process stopped. Memory may have run out. "
            'In a script, call Storyjudge under `if __name__ == "__main__":`.'
        ) from error


def _start_worker(lifeline: Any, function: Callable[[Any], Any]) -> None:
    from threadpoolctl import threadpool_limits

    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle.
    threadpool_limits(1)  # For the libraries that are loaded already; the variables are for the rest.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    _between_jobs.acquire()
    threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()


def _exit_when_cut(lifeline: Any) -> None:
    """The line is cut when the parent cancels, finishes or is killed."""
    connection.wait([lifeline])
    _between_jobs.acquire(timeout=0.5)
    os._exit(0)


def _run(job: Any) -> Any:
    _between_jobs.release()
    try:
        return _function(job)
    finally:
        _between_jobs.acquire()
