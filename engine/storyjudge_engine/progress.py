"""How long work reports on itself, and how it is stopped."""

from collections.abc import Collection, Iterator
from typing import Protocol, TypeVar

T = TypeVar("T")


class Progress(Protocol):
    """Called often by long work. It raises `Cancelled` to stop that work. A total of 0 means unknown."""

    def __call__(self, stage: str, done: int = 0, total: int = 0, /) -> None: ...


def silent(stage: str, done: int = 0, total: int = 0, /) -> None:
    """The progress of work that nobody watches."""


def paced(items: Collection[T], stage: str, progress: Progress, every: int = 100) -> Iterator[T]:
    """The items, with a report of progress before the first and after `every` more."""
    for done, item in enumerate(items):
        if done % every == 0:
            progress(stage, done, len(items))
        yield item


def pinned(progress: Progress, stage: str, done: int = 0, total: int = 0) -> Progress:
    """For one step of a longer work. Whatever the step reports, this is shown, and it can still be cancelled."""
    return lambda *_: progress(stage, done, total)
