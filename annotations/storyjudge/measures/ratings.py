"""One question's answers as arrays."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np
from scipy import sparse

from storyjudge.measures.resampling import Floats, Integers
from storyjudge.model.fields import Level


@dataclass(frozen=True)
class Ratings:
    """Parallel arrays with an entry for each answer, sorted by item. They index the lists of names."""

    item: Integers
    judge: Integers
    label: Integers
    items: Sequence[Any]
    judges: Sequence[str]
    labels: Sequence[Any]  # Those in use, in order.
    level: Level = "nominal"
    values: Floats | None = None  # Of the labels, at the interval and ratio levels.

    @classmethod
    def of(
        cls,
        answers: Iterable[tuple[Hashable, str, Hashable]],
        level: Level = "nominal",
        scale: Mapping[Any, float | None] | None = None,
    ) -> "Ratings":
        """From (item, judge, label), with each item's answers together. `scale` orders the labels and values them."""
        given = list(answers)
        items, judges, labels = (list(map(itemgetter(part), given)) for part in range(3))
        used = dict.fromkeys(labels)
        names = list(dict.fromkeys(items)), sorted(set(judges)), [label for label in scale or used if label in used]
        codes = [
            np.fromiter(map({name: at for at, name in enumerate(known)}.__getitem__, column), np.int64, len(column))
            for column, known in zip((items, judges, labels), names, strict=True)
        ]
        values = (
            np.array([scale[label] for label in names[2]], float) if scale and level in ("interval", "ratio") else None
        )
        return cls(codes[0], codes[1], codes[2], *names, level, values)

    @cached_property
    def counts(self) -> Any:
        """How many judges gave each item each label."""
        shape = len(self.items), len(self.labels)
        return sparse.csr_array((np.ones(len(self.item)), (self.item, self.label)), shape=shape)

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.item, minlength=len(self.items))

    @cached_property
    def shared(self) -> int:
        """The number of items with at least two answers."""
        return int((self.sizes > 1).sum())

    def distances(self, one: Integers, other: Integers) -> Floats:
        """Between each label of one array and its like in the other, at the levels that have no shorter formula."""
        if self.values is not None:
            return ratio_distance(self.values[one], self.values[other])
        sizes = np.diff(self._entries.indptr)
        if one.ndim == 1:
            shared = self._entries[one].multiply(self._entries[other]).sum(axis=1)
        else:  # A column against a row.
            shared = (self._entries[one.ravel()] @ self._entries[other.ravel()].T).toarray()
        return masi_distance(shared, sizes[one], sizes[other])

    @cached_property
    def _entries(self) -> Any:
        """Which entries each label has, where labels are sets."""
        columns: dict[Hashable, int] = {}
        indices = [columns.setdefault(entry, len(columns)) for label in self.labels for entry in label]
        return sparse.csr_array((np.ones(len(indices)), indices, np.cumsum([0, *map(len, self.labels)])))

    def between(self, first: int, second: int) -> "Ratings":
        """Two judges' answers to the items that both judged."""
        theirs = (self.judge == first) | (self.judge == second)
        keep = theirs & (np.bincount(self.item[theirs], minlength=len(self.items)) == 2)[self.item]
        items, item = np.unique(self.item[keep], return_inverse=True)
        labels, label = np.unique(self.label[keep], return_inverse=True)
        return Ratings(
            *(item, (self.judge[keep] == second).astype(np.int64), label),
            *([self.items[at] for at in items], [self.judges[first], self.judges[second]]),
            [self.labels[at] for at in labels],
            self.level,
            None if self.values is None else self.values[labels],
        )


def ratio_distance(one: Floats, other: Floats) -> Floats:
    """Krippendorff's, for amounts of 0 or more."""
    total = one + other
    return ((one - other) / np.where(total == 0, 1, total)) ** 2


def masi_distance(shared: Any, one_size: Any, other_size: Any) -> Floats:
    """Between two sets (Passonneau 2006): 1 less their Jaccard index, weighted by whether one holds the other."""
    union = one_size + other_size - shared
    monotonicity = np.select([shared == union, shared == np.minimum(one_size, other_size)], [1, 2 / 3], 1 / 3)
    distance: Floats = 1 - shared / union * monotonicity
    return distance
