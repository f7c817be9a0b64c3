"""Recognising columns by their usual names."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import orjson

Row = dict[str, Any]


class NoRow(NamedTuple):
    """What stands in a file in the place of a row that is not there."""

    reason: str


@lru_cache(maxsize=1000)
def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


@dataclass(frozen=True)
class Columns:
    """What a reader looks for."""

    wanted: str  # For the message when no header is found.
    enough: Callable[[set[str]], int]  # Not 0 if the names will do. The row that scores highest is the header.
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Ours, with others that mean the same.
    chosen: Mapping[str, str] = field(default_factory=dict)  # The user's column for one of ours, or "" for none.
    unwrap: Callable[[Row], Iterable[Row | NoRow]] = lambda record: [record]  # The rows in one JSON object.
    has_header: bool = True  # Without one, a table's columns are called 1, 2, 3 and so on.
    on_header: Callable[[Sequence[str]], None] = lambda names: None  # Is told the file's own names, as they are met.

    @cached_property
    def fit(self) -> Callable[[tuple[str, ...]], tuple[int, list[str]]]:
        """How well some names will do, and ours for them. It remembers, as JSON repeats its names in every row."""

        @lru_cache(maxsize=1000)
        def fit(own: tuple[str, ...]) -> tuple[int, list[str]]:
            names = self.rename(own)
            return self.enough(set(names)), names

        return fit

    def rename(self, given: Iterable[str]) -> list[str]:
        """Our name for each column that has one. The best synonym wins, and other columns keep their own names."""
        own = [name.strip() for name in given]
        plain, ours_at = list(map(_plain, own)), dict[int, str]()
        for ours in sorted(self.names, key=lambda name: name not in self.chosen):
            for name in filter(None, [self.chosen[ours]] if ours in self.chosen else (ours, *self.names[ours])):
                at = own.index(name) if name in own else plain.index(_plain(name)) if _plain(name) in plain else None
                if at is not None and at not in ours_at:
                    ours_at[at] = ours
                    break
        displaced = {*self.chosen, *ours_at.values()}
        return [ours_at.get(at, f"other {name}" if name in displaced else name) for at, name in enumerate(own)]


def text_of(row: Mapping[str, Any], name: str, *, required: bool = False) -> str:
    """A cell as trimmed text, so that the id 7 in JSON is the id 7 in CSV."""
    value = row.get(name)
    if isinstance(value, str):
        text = value.strip()
    elif isinstance(value, list | dict):
        inside = (
            f". A value inside an object is named like NAME.{min(value, default='')}" if isinstance(value, dict) else ""
        )
        raise ValueError(f"{name} must be text, not a list or an object{inside}")
    else:
        text = "" if value is None else orjson.dumps(value).decode()
    if required and not text:
        raise ValueError(f"{name} is empty")
    return text
