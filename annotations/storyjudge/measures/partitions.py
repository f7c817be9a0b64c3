"""Measures between two partitions of the same articles, from their sparse contingency table."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from storyjudge.measures.alignment import best_matches
from storyjudge.measures.resampling import Floats, Integers, f_score

FAMILIES = {"bcubed": "B-cubed", "pairwise": "Pairwise", "muc": "MUC", "ceaf_e": "CEAF-e", "lea": "LEA"}
_SIDE = ("bcubed", "pairwise", "muc", "ceaf_e", "lea", "articles", "pairs", "links", "stories", "largest", "entropy")


def _codes(labels: Sequence[Hashable]) -> Integers:
    known: dict[Hashable, int] = {}
    return np.array([known.setdefault(label, len(known)) for label in labels], dtype=np.int64)


def _pairs(sizes: Any) -> Any:
    return sizes * (sizes - 1) / 2


class Contingency:
    """Takes each article's gold story and found story. Stories are numbered as they first appear."""

    def __init__(self, gold: Sequence[Hashable], found: Sequence[Hashable]) -> None:
        self.gold, self.found = _codes(gold), _codes(found)
        self.gold_sizes, self.found_sizes = np.bincount(self.gold), np.bincount(self.found)
        cells, self.shared = np.unique(self.gold * len(self.found_sizes) + self.found, return_counts=True)
        self.cell_gold, self.cell_found = np.divmod(cells, len(self.found_sizes))

    def found_pairs(self) -> tuple[Any, Any]:
        """For each found story, its right links and all its links."""
        return np.bincount(self.cell_found, _pairs(self.shared)), _pairs(self.found_sizes)

    def sums(self, *, ceaf: bool = True) -> Floats:
        """A row for each gold story. A found story counts wholly in the row of the gold story that it has most of.

        So one wrong merge is one unit's error, not two independent halves, and intervals keep their width. A
        hotchpotch, of which no gold story has a third, is shared out among them all.
        """
        aligned = self._alignment() if ceaf else np.zeros(len(self.shared))
        recall = self._side(self.cell_gold, self.gold_sizes, self.found_sizes[self.cell_found], aligned)
        precision = self._side(self.cell_found, self.found_sizes, self.gold_sizes[self.cell_gold], aligned)
        largest_last = np.lexsort((self.shared, self.cell_found))
        is_home = np.zeros(len(self.shared), dtype=bool)
        is_home[largest_last[np.flatnonzero(np.diff(self.cell_found[largest_last], append=-1))]] = True
        share = self.shared / self.found_sizes[self.cell_found]
        weight = np.where(
            share[is_home][np.argsort(self.cell_found[is_home])][self.cell_found] >= 1 / 3, is_home, share
        )
        moved = [np.bincount(self.cell_gold, weight * column[self.cell_found]) for column in precision]
        return np.column_stack([*recall, *moved, self.gold_sizes * np.log(self.gold_sizes)])

    def _side(self, story: Integers, sizes: Integers, other_sizes: Integers, aligned: Floats) -> list[Any]:
        """The columns of _SIDE, for each story of one side."""
        shared, right = self.shared, np.bincount(story, _pairs(self.shared))
        alone_in_both = np.bincount(story, other_sizes == 1) * (sizes == 1)
        largest = np.zeros(len(sizes), dtype=np.int64)
        np.maximum.at(largest, story, shared)
        return [
            np.bincount(story, shared**2) / sizes,
            right,
            sizes - np.bincount(story),
            np.bincount(story, aligned),
            np.where(sizes > 1, sizes * right / np.maximum(_pairs(sizes), 1), alone_in_both),
            *(sizes, _pairs(sizes), sizes - 1, np.ones(len(sizes)), largest),
            np.bincount(story, shared * np.log(sizes[story] / shared)),
        ]

    def _alignment(self) -> Floats:
        """CEAF's similarity for the cells of the best one-to-one match of stories, and 0 for the rest."""
        similarity = 2 * self.shared / (self.gold_sizes[self.cell_gold] + self.found_sizes[self.cell_found])
        aligned: Floats = similarity * best_matches(self.cell_gold, self.cell_found, similarity)
        return aligned


def partition_formulas(totals: Floats, beta: float = 1.0) -> dict[str, Floats]:
    gold = dict(zip(_SIDE, totals.T, strict=False))
    found = dict(zip(_SIDE, totals.T[len(_SIDE) :], strict=False))
    values: dict[str, Floats] = {}
    for family, whole in zip(FAMILIES, ("articles", "pairs", "links", "stories", "articles"), strict=True):
        precision, recall = found[family] / found[whole], gold[family] / gold[whole]
        values |= {f"{family}.precision": precision, f"{family}.recall": recall}
        values |= {f"{family}.f1": f_score(precision, recall), f"{family}.f_beta": f_score(precision, recall, beta)}

    articles = gold["articles"]
    both, missed, invented = gold["pairwise"], gold["pairs"] - gold["pairwise"], found["pairs"] - found["pairwise"]
    neither = np.maximum(_pairs(articles) - both - missed - invented, 0)
    gold_entropy = np.log(articles) - totals[:, -1] / articles
    information = np.maximum(gold_entropy - found["entropy"] / articles, 0)
    mean_entropy = (gold_entropy + information + gold["entropy"] / articles) / 2
    return values | {
        "purity": found["largest"] / found["articles"],
        "nmi": information / np.where(mean_entropy > 1e-12, mean_entropy, np.nan),
        "rand": (both + neither) / (both + neither + missed + invented),
        "adjusted_rand": (
            2
            * (both * neither - missed * invented)
            / ((both + missed) * (missed + neither) + (both + invented) * (invented + neither))
        ),
    }
