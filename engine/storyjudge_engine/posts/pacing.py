"""Reports progress from inside a loop."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from storyjudge_engine.progress import Progress

T = TypeVar("T")


def paced(items: Sequence[T], stage: str, progress: Progress, every: int = 500) -> Iterator[T]:
    for done, item in enumerate(items):
        if done % every == 0:
            progress(stage, done, len(items))
        yield item
