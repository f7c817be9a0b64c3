"""Spreads work over the machine's cores. Another back end would replace only `map_jobs`."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from multiprocessing import connection
from typing import Any, TypeVar

from storyjudge_engine.errors import StoryjudgeError

Job = TypeVar("Job")
Result = TypeVar("Result")

_between_jobs = threading.Lock()  # A worker that died while sending a result would hang the pool.


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def map_jobs(
    function: Callable[[Job], Result], jobs: Iterable[Job], tick: Callable[[], None], workers: int
) -> Generator[Result, None, None]:
    """Like `map`, reading only a few jobs ahead. `tick` is called often, and may raise to stop the work.

    With fewer than two workers the jobs run in the caller's thread. Close the generator to stop early.
    """
    if workers < 2:
        for job in jobs:
            tick()
            yield function(job)
        return
    spawn = multiprocessing.get_context("spawn")  # Forking a process that has threads, as Qt's do, can deadlock.
    lifeline, held = spawn.Pipe(duplex=False)
    waiting = iter(jobs)
    running: deque[Future[Result]] = deque()
    try:
        # `held` closes first, which ends the workers, so that the pool need not wait for their jobs.
        with lifeline, ProcessPoolExecutor(workers, spawn, _start_worker, (lifeline,)) as pool, held:
            while True:
                running.extend(pool.submit(_run, function, job) for job in islice(waiting, 3 * workers - len(running)))
                if not running:
                    return
                tick()
                if wait([running[0]], timeout=0.2).done:
                    yield running.popleft().result()
    except BrokenProcessPool as error:
        raise StoryjudgeError(
            "A worker process stopped. Memory may have run out. "
            'In a script, call Storyjudge under `if __name__ == "__main__":`.'
        ) from error


def _start_worker(lifeline: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    _between_jobs.acquire()
    threading.Thread(target=_exit_when_cut, args=(lifeline,), daemon=True).start()


def _exit_when_cut(lifeline: Any) -> None:
    """The line is cut when the parent cancels, finishes or is killed."""
    connection.wait([lifeline])
    _between_jobs.acquire(timeout=0.5)
    os._exit(0)


def _run(function: Callable[[Job], Result], job: Job) -> Result:
    _between_jobs.release()
    try:
        return function(job)
    finally:
        _between_jobs.acquire()
