"""The errors that people are meant to read."""

from typing import Any


class StoryjudgeError(Exception):
    """Something the user can put right. The message is a whole sentence that names the cause."""

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it crosses from a worker's process whole, whatever arguments its class takes."""
        return _restored, (type(self), self.args), vars(self)


def _restored(kind: type[StoryjudgeError], args: tuple[Any, ...]) -> StoryjudgeError:
    return kind.__new__(kind, *args)


class Cancelled(StoryjudgeError):
    """The user stopped a job."""

    def __init__(self) -> None:
        super().__init__("Cancelled. Nothing was changed.")
