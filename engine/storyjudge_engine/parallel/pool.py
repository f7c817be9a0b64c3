"""What local processes and a cluster both offer."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol


class Future(Protocol):
    def result(self, timeout: float, /) -> Any: ...


class Pool(NamedTuple):
    submit: Callable[[Any], Future]
    size: Callable[[], int]  # A cluster's can change.
