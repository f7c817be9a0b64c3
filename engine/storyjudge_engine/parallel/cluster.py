"""Workers on a Dask cluster."""

import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import version
from typing import Any

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.parallel.pool import Pool

_CONNECTING_SECONDS = 5
_SECONDS_WITHOUT_WORKERS = 60  # A cluster that grows on demand starts with none.
_RECOUNT_SECONDS = 1

_one_at_a_time = threading.Lock()  # A worker may have several threads, and our models and caches are not for sharing.


class _PickledFunction:
    """A function that each worker unpacks once, and forgets when the client leaves."""

    def __init__(self, packed: bytes, made_by: str) -> None:
        self._packed, self._made_by = packed, made_by

    def __reduce__(self) -> tuple[Any, ...]:
        return _PickledFunction, (self._packed, self._made_by)

    @cached_property
    def _function(self) -> Any:
        if (here := version("storyjudge")) != self._made_by:
            raise StoryjudgeError(
                f"A worker has Storyjudge {here}, and needs {self._made_by} to give the same results."
            )
        return pickle.loads(self._packed)

    def run(self, job: bytes) -> Any:
        with _one_at_a_time:
            return self._function(pickle.loads(job))


class _WorkerCount:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._count, self._counted, self._last_seen = 0, 0.0, time.monotonic()

    def __call__(self) -> int:
        if (now := time.monotonic()) - self._counted > _RECOUNT_SECONDS:
            self._count, self._counted = len(self._client.nthreads()), now
        if self._count:
            self._last_seen = now
        elif now - self._last_seen > _SECONDS_WITHOUT_WORKERS:
            raise StoryjudgeError(f"The scheduler at {self._address} has no workers. Start some with: dask worker")
        return max(1, self._count)


@contextmanager
def cluster_pool(function: Callable[[Any], Any], address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise StoryjudgeError("A cluster needs Dask. Install Storyjudge with its `dask` extra.") from None
    try:
        client = Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise StoryjudgeError(f"No Dask scheduler can be reached at {address}: {str(error).rstrip('.')}.") from error
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # That the graph is large.
            # As a task and not scattered, so that the scheduler can make it again if its worker dies.
            shipped = client.submit(_PickledFunction, pickle.dumps(function), version("storyjudge"), pure=False)
        # Pickled here, since Dask would look through a job for keys, and rebuild its tuples and lists.
        yield Pool(
            lambda job: client.submit(_PickledFunction.run, shipped, pickle.dumps(job), pure=False),
            _WorkerCount(client, address),
        )
    except KilledWorker as error:
        raise StoryjudgeError("One job stopped several workers in turn. Their memory may have run out.") from error
    except (CancelledError, OSError) as error:
        raise StoryjudgeError(f"The connection to the scheduler at {address} was lost.") from error
    except (ImportError, RuntimeError) as error:
        if not isinstance(error, ImportError) and "deserialization" not in str(error):
            raise
        raise StoryjudgeError("The scheduler and every worker need Storyjudge, with its `dask` extra.") from error
    finally:
        client.close()  # type: ignore[no-untyped-call]
