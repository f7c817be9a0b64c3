"""Where jobs run. They only compute: what they return is kept by the caller."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from storyjudge_engine.parallel.pool import Future, Pool

Job = TypeVar("Job")
Result = TypeVar("Result")

_SECONDS_WORTH_A_PROCESS = 1.5  # Less is done in about the time that one takes to start.
_JOBS_AHEAD = 3  # For each worker.
_TICK_SECONDS = 0.2


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Workers:
    scheduler: str | None = None  # The address of a Dask scheduler. Without one, this machine does the work.
    most: int = 4  # Processes here. Each holds its own models in memory.

    def check(self) -> None:
        """Fail now, and not after minutes of other work, if the cluster cannot be used."""
        if self.scheduler:
            list(self.map(abs, [0], lambda: None, 0))

    def processes_for(self, seconds: float) -> int:
        """How many it pays to start for work that would take one core about this long."""
        return max(1, min(_cores(), self.most, int(seconds / _SECONDS_WORTH_A_PROCESS)))

    def map(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], tick: Callable[[], None], seconds: float
    ) -> Generator[Result, None, None]:
        """Like `map`, reading only a few jobs ahead. Close the generator to stop early.

        Each worker gets `function` once, so it may carry data and keep a cache. `tick` is called often, and may raise.
        """
        waiting = iter(jobs)
        if not self.scheduler and self.processes_for(seconds) == 1:
            for job in waiting:
                tick()
                yield function(job)
            return
        running: deque[Future] = deque()
        with self._pool(function, seconds) as pool:
            while True:
                running.extend(map(pool.submit, islice(waiting, max(0, _JOBS_AHEAD * pool.size() - len(running)))))
                if not running:
                    return
                tick()
                try:
                    result = running[0].result(_TICK_SECONDS)
                except TimeoutError:
                    continue
                running.popleft()
                yield result

    def _pool(self, function: Callable[[Any], Any], seconds: float) -> AbstractContextManager[Pool]:
        if self.scheduler:
            from storyjudge_engine.parallel.cluster import cluster_pool

            return cluster_pool(function, self.scheduler)
        from storyjudge_engine.parallel.processes import process_pool

        return process_pool(function, self.processes_for(seconds))
