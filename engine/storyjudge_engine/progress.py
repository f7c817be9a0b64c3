"""How long work reports on itself, and how it is stopped."""

from typing import Protocol


class Progress(Protocol):
    """Called often by long work. It raises `Cancelled` to stop that work. A total of 0 means unknown."""

    def __call__(self, stage: str, done: int = 0, total: int = 0, /) -> None: ...


def silent(stage: str, done: int = 0, total: int = 0, /) -> None:
    """The progress of work that nobody watches."""
