"""Recognising columns by their usual names."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson

Row = dict[str, Any]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


@dataclass(frozen=True)
class Columns:
    """What a reader looks for."""

    wanted: str  # For the message when no header is found.
    enough: Callable[[set[str]], int]  # Not 0 if the names will do. The row that scores highest is the header.
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Ours, with others that mean the same.
    chosen: Mapping[str, str] = field(default_factory=dict)  # The user's column for one of ours, or "" for none.
    unwrap: Callable[[Row], Iterable[Row]] = lambda record: [record]  # The rows in one JSON object.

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
        raise ValueError(f"{name} must be text, not a list or an object")
    else:
        text = "" if value is None else orjson.dumps(value).decode()
    if required and not text:
        raise ValueError(f"{name} is empty")
    return text
