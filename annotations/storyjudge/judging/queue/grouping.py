"""A judge's groups, and what they have said about pairs of articles."""

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.arrays import Ints

Pair = tuple[int, int]


class Said(IntEnum):
    """A yes or a no is a vote, which may be a slip."""

    NO_AGAIN = -2  # The same two articles were asked twice. That is still one vote: the later.
    NO = -1
    SETTLED = 0  # By hand, on the board.
    YES = 1
    YES_AGAIN = 2
    SKIPPED = 3

    @classmethod
    def answer(cls, same: bool, *, again: bool) -> "Said":
        return cls((1 if same else -1) * (2 if again else 1))

    @property
    def vote(self) -> int:
        return 0 if self is Said.SKIPPED else int(np.sign(self))


class Note(NamedTuple):
    said: Said
    scope: int = 1  # How many articles the smaller side of the question then had.


def ordered(one: int, other: int) -> Pair:
    return (one, other) if one < other else (other, one)


class Grouping:
    def __init__(self, size: int) -> None:
        self.labels: Ints = np.arange(size)  # A group goes by the number of one of its articles.
        self.sizes: Ints = np.ones(size, int)  # By label.
        self._members = {article: np.array([article]) for article in range(size)}
        self._said: dict[Pair, Note] = {}
        self._said_of: list[dict[int, Note]] = [{} for _ in range(size)]

    def members(self, article: int) -> Ints:
        return self._members[int(self.labels[article])]

    def together(self, one: int, other: int) -> bool:
        return bool(self.labels[one] == self.labels[other])

    def said(self, one: int, other: int) -> Said | None:
        note = self._said_of[one].get(other)
        return note and note.said

    def said_about(self, articles: Ints) -> Ints:
        """Four rows: one of these articles, any other article, what was said of the two, and its scope."""
        rows = [(one, other, *note) for one in articles.tolist() for other, note in self._said_of[one].items()]
        return np.array(rows, int).reshape(-1, 4).T

    def said_between(self, side: Ints, other_side: Ints) -> Ints:
        said = self.said_about(side)
        return said[:, np.isin(said[1], other_side)]

    def note(self, one: int, other: int, note: Note) -> None:
        """A later word on a pair takes the place of the earlier."""
        self._said[ordered(one, other)] = self._said_of[one][other] = self._said_of[other][one] = note

    def gather(self, articles: Ints) -> None:
        """Make a group of just these. The rest of any group that they leave must be gathered too."""
        members = np.sort(articles)
        label = int(members[0])
        self.labels[members], self.sizes[label], self._members[label] = label, len(members), members

    def restore(self, groups: Sequence[int], said: Mapping[Pair, Note]) -> Iterable[int]:
        """Take on another state, and return an article of each group that this affects."""
        _, firsts, places = np.unique(np.array(groups), return_index=True, return_inverse=True)
        labels = firsts[places]
        moved = np.flatnonzero(labels != self.labels)
        affected = {*labels[moved].tolist(), *labels[self.labels[moved]].tolist()}
        for (one, other), _ in self._said.items() ^ said.items():
            affected.update((int(labels[one]), int(labels[other])))
            for entries, key in ((self._said_of[one], other), (self._said_of[other], one)):
                entries.pop(key, None)
            self._said.pop((one, other), None)
            if (one, other) in said:
                self.note(one, other, said[one, other])
        order = np.argsort(labels, kind="stable")
        starts = np.searchsorted(labels[order], np.arange(len(labels) + 1))
        for label in affected:
            self.gather(order[starts[label] : starts[label + 1]])
        return sorted(affected)
