"""What the cells of a sheet suggest about its columns."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence, Set
from contextlib import suppress
from itertools import islice, pairwise
from statistics import StatisticsError, correlation, fmean

from storyjudge.formats.codes.sheets import Sheet
from storyjudge.model.labels import label_key, label_number

_SAMPLE = 2000
_FEW_ROWS = 3  # Over so few, real judges may well share no label.
_FEW_CODES = 12
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false"}


def missing_in(sheet: Sheet, missing: Set[str]) -> Set[str]:
    """Beside a plus, a minus is a label."""
    has_plus = any("+" in cells for cells in sheet.columns.values())
    return missing - {"-", "--"} if has_plus else missing


def _rough_number(label: str) -> float | None:
    """Whatever marks there are between its thousands. It serves only to compare columns."""
    return label_number(re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", label))


class Contents:
    def __init__(self, sheet: Sheet, missing: Set[str]) -> None:
        self.sheet, self.names, self.size = sheet, list(sheet.columns), len(sheet.lines)
        self._missing, self._labels = missing_in(sheet, missing) | {""}, dict[str, Counter[str]]()

    def labels(self, name: str) -> Counter[str]:
        """How often the column has each value, by its `label_key`. Missing ones are left out."""
        if name not in self._labels:
            counts = self._labels[name] = Counter()
            for cell, times in Counter(self.sheet.columns[name]).items():
                if (key := label_key(cell)) not in self._missing:
                    counts[key] += times
        return self._labels[name]

    def numbers(self, name: str) -> list[float]:
        """The distinct values, if nearly all are numbers."""
        numbers = [number for label in self.labels(name) if (number := _rough_number(label)) is not None]
        return numbers if len(numbers) >= 0.8 * len(self.labels(name)) else []

    def is_prose(self, name: str) -> bool:
        """Free text, and not a few labels that happen to be long."""
        labels = self.labels(name)
        if len(labels) < 2 or len(labels) * 2 <= labels.total():
            return False
        return fmean(max(len(label.split()), len(label) / 12) for label in islice(labels, _SAMPLE)) >= 3

    def holds_codes(self, name: str) -> bool:
        """Neither empty, nor free text, nor words that hardly ever come twice, such as ids and times."""
        labels = self.labels(name)
        is_scattered = len(labels) > max(_FEW_CODES, 0.9 * labels.total()) and not self.numbers(name)
        return bool(labels) and not is_scattered and not self.is_prose(name)

    def is_small_code(self, name: str) -> bool:
        numbers = self.numbers(name)
        return self.labels(name).keys() <= _YES_OR_NO or (0 < len(numbers) <= _FEW_CODES and max(numbers) < 100)

    def counts_up(self, name: str) -> bool:
        cells = [cell for cell in self.sheet.columns[name] if cell.isdecimal()]
        steps = {int(later) - int(earlier) for earlier, later in pairwise(cells)}
        return len(cells) > _FEW_ROWS and len(cells) >= self.size - 1 and steps == {1}

    def keys(self, names: Sequence[str]) -> Iterable[Hashable]:
        return zip(*(self.sheet.columns[name] for name in names), strict=True)

    def repeats(self, *names: str) -> int:
        """How many rows have the same cells in these columns as an earlier row."""
        return self.size - len(set(self.keys(names)))

    def is_key(self, *names: str) -> bool:
        """Whether the columns tell the rows apart, but for the odd slip."""
        return self.repeats(*names) <= self.size / 20

    def is_fixed_by(self, name: str, others: Sequence[str]) -> bool:
        """Whether rows that are alike in the other columns are always alike in this one."""
        return self.repeats(*others) == self.repeats(*others, name)

    def shares_labels(self, name: str, others: Iterable[str]) -> bool:
        if self.size <= _FEW_ROWS:
            return True
        others = [other for other in others if other != name]
        if any(not self.labels(name).keys().isdisjoint(self.labels(other)) for other in others):
            return True
        ours = self.numbers(name)
        theirs = (numbers for other in others if (numbers := self.numbers(other)))
        return bool(ours) and any(min(numbers) <= max(ours) and min(ours) <= max(numbers) for numbers in theirs)

    def _answered_rows(self, names: Sequence[str]) -> list[tuple[str, ...]]:
        """Of the first rows, the labels in those that have no gap."""
        keys = (map(label_key, self.sheet.columns[name][:_SAMPLE]) for name in names)
        return [row for row in zip(*keys, strict=True) if self._missing.isdisjoint(row)]

    def says_if_they_agree(self, name: str, others: Sequence[str]) -> bool:
        """Whether it has one value wherever the other columns agree, on whichever label, and another elsewhere."""
        rows = self._answered_rows([name, *others])
        agreed = [row for row in rows if len(set(row[1:])) == 1]
        where_agreed, elsewhere = {row[0] for row in agreed}, {row[0] for row in rows if len(set(row[1:])) > 1}
        is_telling = len(agreed) > _FEW_ROWS and len({row[1] for row in agreed}) > 1 and bool(elsewhere)
        return is_telling and len(where_agreed) == 1 and where_agreed.isdisjoint(elsewhere)

    def follows(self, name: str, others: Sequence[str]) -> bool:
        """Whether it never differs from the other columns where those agree, as a settled label does not."""
        return all(row[0] == row[1] for row in self._answered_rows([name, *others]) if len(set(row[1:])) == 1)

    def likeness(self, pairs: Iterable[tuple[str, str]]) -> float:
        """How far these pairs of columns agree beyond chance, roughly. It is only for telling layouts apart."""
        return fmean([self._likeness(one, other) for one, other in islice(pairs, 50)] or [0])

    def _likeness(self, one: str, other: str) -> float:
        both = self._answered_rows([one, other])
        if len(self.numbers(one)) > _FEW_CODES:  # Measurements are seldom equal, so see if they rise together.
            with suppress(StatisticsError):
                return correlation(*([label_number(pair[side]) or 0 for pair in both] for side in (0, 1)))
        if not both:
            return 0
        pooled = Counter(label for pair in both for label in pair)
        chance = sum((times / pooled.total()) ** 2 for times in pooled.values())
        return (fmean(left == right for left, right in both) - chance) / (1 - chance) if chance < 1 else 0
