"""Measures between two partitions of the same articles, from their sparse contingency table.

Each function gives a numerator and a denominator for each story of one side. On the gold's side their ratio is recall,
and on the run's it is precision.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from storyjudge.measures.alignment import best_matches
from storyjudge.measures.resampling import Floats, Integers, f_score

FAMILIES = {"bcubed": "B-cubed", "pairwise": "Pairwise", "muc": "MUC", "ceaf_e": "CEAF-e", "lea": "LEA"}
# With less known than this of the articles that a side puts with each article, that side cannot be scored.
LEAST_KNOWN = 0.1

Sums = tuple[Any, Any]
Apart = Sequence[Iterable[Hashable]] | None  # Sets of stories that are known to differ. None: all stories are.


class Side(NamedTuple):
    """One partition's stories, as the other cuts them into cells."""

    story: Integers  # Of each cell.
    shared: Integers  # The articles in each cell.
    known: Integers  # Those of the cell's story that the other side has in the cell, or knows to be apart from it.
    sizes: Integers  # Of each story.
    other_sizes: Integers  # Of the other side's story in each cell.
    aligned: Floats  # CEAF's similarity for each cell of the best one-to-one match, and 0 for the rest.

    def total(self, by_cell: Any) -> Any:
        return np.bincount(self.story, by_cell, len(self.sizes))


def _pairs(sizes: Any) -> Any:
    return sizes * (sizes - 1) / 2


def bcubed(side: Side) -> Sums:
    """Bagga and Baldwin 1998: for each article, the share of its story that the other side has with it."""
    return side.total(side.shared**2 / side.known), side.sizes


def pairwise(side: Side) -> Sums:
    """The share of the links between two articles of a story that the other side has too."""
    return side.total(_pairs(side.shared)), side.total(side.shared * (side.known - 1) / 2)


def muc(side: Side) -> Sums:
    """Vilain and others 1995: of the fewest links that hold a story together, those that the other side keeps."""
    return side.sizes - side.total(None), side.sizes - 1


def ceaf_e(side: Side) -> Sums:
    """Luo 2005: the Dice similarity of each story with the one that it is matched to."""
    return side.total(side.aligned), np.ones(len(side.sizes))


def lea(side: Side) -> Sums:
    """Moosavi and Strube 2016: each story's share of links kept, by its size. A lone article must be alone in both."""
    kept = side.total(_pairs(side.shared)) / np.maximum(_pairs(side.sizes), 1)
    return np.where(side.sizes > 1, side.sizes * kept, side.total(side.other_sizes == 1)), side.sizes


def purity(side: Side) -> Sums:
    """Zhao and Karypis 2001: the share of each story that its largest cell has."""
    largest = np.zeros(len(side.sizes), dtype=np.int64)
    np.maximum.at(largest, side.story, side.shared)
    return largest, side.sizes


def conditional_entropy(side: Side) -> Sums:
    """What is left unknown of an article's story on the other side, given its story on this one."""
    return side.total(side.shared * np.log(side.sizes[side.story] / side.shared)), side.sizes


def known_share(side: Side) -> Sums:
    """For each article, the share of its story on which the other side has an opinion."""
    return side.total(side.shared * side.known) / side.sizes, side.sizes


def bcubed_at_least(side: Side) -> Sums:
    """B-cubed if every link that is unknown were wrong."""
    return side.total(side.shared**2) / side.sizes, side.sizes


_SUMMED = (bcubed, pairwise, muc, ceaf_e, lea, purity, conditional_entropy, known_share, bcubed_at_least)


def normalised_mutual_information(gold_entropy: Floats, gold_given_found: Floats, found_given_gold: Floats) -> Floats:
    """Over the arithmetic mean of the two entropies (Vinh, Epps and Bailey 2010)."""
    information = np.maximum(gold_entropy - gold_given_found, 0)
    mean_entropy = (gold_entropy + information + found_given_gold) / 2
    return np.asarray(information / np.where(mean_entropy > 1e-12, mean_entropy, np.nan))


def rand_index(both: Floats, missed: Floats, invented: Floats, neither: Floats) -> Floats:
    """Rand 1971: the share of all pairs of articles on which the two sides agree."""
    return (both + neither) / (both + neither + missed + invented)


def adjusted_rand_index(both: Floats, missed: Floats, invented: Floats, neither: Floats) -> Floats:
    """Hubert and Arabie 1985."""
    spread = (both + missed) * (missed + neither) + (both + invented) * (invented + neither)
    return 2 * (both * neither - missed * invented) / spread


class Contingency:
    """Takes each article's gold story and found story. Stories are numbered as they first appear."""

    def __init__(
        self, gold: Sequence[Hashable], found: Sequence[Hashable], gold_apart: Apart = None, found_apart: Apart = None
    ) -> None:
        (self.gold, gold_stories), (self.found, found_stories) = _numbered(gold), _numbered(found)
        self.gold_sizes, self.found_sizes = np.bincount(self.gold), np.bincount(self.found)
        cells, self.shared = np.unique(self.gold * len(self.found_sizes) + self.found, return_counts=True)
        self.cell_gold, self.cell_found = np.divmod(cells, len(self.found_sizes))
        self._known_of_found = self._known(self.cell_found, self.cell_gold, gold_stories, gold_apart)
        self._known_of_gold = self._known(self.cell_gold, self.cell_found, found_stories, found_apart)

    def _known(self, story: Integers, other: Integers, numbers: Mapping[Hashable, int], apart: Apart) -> Integers:
        if apart is None:
            return np.bincount(story, self.shared).astype(np.int64)[story]
        sets_of: dict[int, list[int]] = {}
        for at, stories in enumerate(apart):
            for number in {numbers[one] for one in stories if one in numbers}:
                sets_of.setdefault(number, []).append(at)
        cells_in: dict[tuple[int, int], set[int]] = {}  # By story and set.
        cells = list(enumerate(zip(story.tolist(), other.tolist(), strict=True)))
        for cell, (own, theirs) in cells:
            for at in sets_of.get(theirs, ()):
                cells_in.setdefault((own, at), set()).add(cell)
        sizes, known = self.shared.tolist(), self.shared.copy()
        totals = {key: sum(sizes[cell] for cell in members) for key, members in cells_in.items()}
        for cell, (own, theirs) in cells:
            if keys := sorted(((own, at) for at in sets_of.get(theirs, ())), key=lambda key: len(cells_in[key])):
                largest = keys.pop()  # It may have thousands of cells, so it is not gone through again.
                further = {one for key in keys for one in cells_in[key] if one not in cells_in[largest]}
                known[cell] = totals[largest] + sum(sizes[one] for one in further)
        return known

    def wrong_cells(self) -> Any:
        """Whether each cell is, in its found story, with articles that the gold knows to be apart from it."""
        return self._known_of_found > self.shared

    def _sides(self, aligned: Floats) -> tuple[Side, Side]:
        gold_side = self.cell_gold, self.shared, self._known_of_gold, self.gold_sizes, self.found_sizes[self.cell_found]
        found_side = (
            self.cell_found,
            self.shared,
            self._known_of_found,
            self.found_sizes,
            self.gold_sizes[self.cell_gold],
        )
        return Side(*gold_side, aligned), Side(*found_side, aligned)

    def found_pairs(self) -> Sums:
        """For each found story, its right links and all its links that are known."""
        return pairwise(self._sides(np.zeros(0))[1])

    def sums(self, *, ceaf: bool = True) -> Floats:
        """A row for each gold story, with the columns that `partition_formulas` takes."""
        gold, found = self._sides(self._alignment() if ceaf else np.zeros(len(self.shared)))
        weights = self._weights()
        recall = [column for measure in _SUMMED for column in measure(gold)]
        precision = [gold.total(weights * column[self.cell_found]) for measure in _SUMMED for column in measure(found)]
        return np.column_stack([*recall, *precision, self.gold_sizes * np.log(self.gold_sizes)])

    def _weights(self) -> Floats:
        """How much of a found story counts in each of its cells' rows: all of it in that of its largest cell.

        So one wrong merge is one unit's error, not two independent halves, and intervals keep their width. A
        hotchpotch, of which no gold story has a third, is shared out among them all.
        """
        by_story_and_size = np.lexsort((self.shared, self.cell_found))
        ends_its_story = np.diff(self.cell_found[by_story_and_size], append=-1) != 0
        largest_cell = by_story_and_size[ends_its_story]  # For each found story.
        share = self.shared / self.found_sizes[self.cell_found]
        has_a_home = share[largest_cell] >= 1 / 3
        is_largest = largest_cell[self.cell_found] == np.arange(len(share))
        return np.where(has_a_home[self.cell_found], is_largest, share)

    def _alignment(self) -> Floats:
        similarity = 2 * self.shared / (self.gold_sizes[self.cell_gold] + self.found_sizes[self.cell_found])
        aligned: Floats = similarity * best_matches(self.cell_gold, self.cell_found, similarity)
        return aligned


def _numbered(labels: Sequence[Hashable]) -> tuple[Integers, dict[Hashable, int]]:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.int64), numbers


def partition_formulas(totals: Floats, beta: float = 1.0, *, complete: bool = True) -> dict[str, Floats]:
    """Unless every pair is known to be together or apart, only B-cubed and the pairwise measures are defined."""
    columns = iter(totals.T)
    gold, found = ({measure.__name__: (next(columns), next(columns)) for measure in _SUMMED} for _ in range(2))
    recall, precision = ({name: above / below for name, (above, below) in side.items()} for side in (gold, found))
    for side in (recall, precision):
        for family in FAMILIES:
            is_defined = side["known_share"] >= LEAST_KNOWN if family in ("bcubed", "pairwise") else complete
            side[family] = np.where(is_defined, side[family], np.nan)
    values = {"links_known": precision["known_share"], "bcubed_precision_at_least": precision["bcubed_at_least"]}
    for family in FAMILIES:
        ours, theirs = precision[family], recall[family]
        values |= {f"{family}.precision": ours, f"{family}.recall": theirs}
        values |= {f"{family}.f1": f_score(ours, theirs), f"{family}.f_beta": f_score(ours, theirs, beta)}

    articles = gold["bcubed"][1]
    (both, gold_links), (found_right, found_links) = gold["pairwise"], found["pairwise"]
    missed, invented = gold_links - both, found_links - found_right
    pairs = both, missed, invented, np.maximum(_pairs(articles) - both - missed - invented, 0)
    gold_entropy = np.log(articles) - next(columns) / articles
    whole = {
        "purity": precision["purity"],
        "nmi": normalised_mutual_information(
            gold_entropy, precision["conditional_entropy"], recall["conditional_entropy"]
        ),
        "rand": rand_index(*pairs),
        "adjusted_rand": adjusted_rand_index(*pairs),
    }
    return values | {name: np.where(complete, value, np.nan) for name, value in whole.items()}
