"""Samples that need no random numbers."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def evenly_spaced(items: Sequence[T], most: int) -> list[T]:
    """At most so many, in their order."""
    count = min(most, len(items))
    return [items[step * len(items) // count] for step in range(count)]
