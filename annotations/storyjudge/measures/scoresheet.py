"""Named sums by unit, from which a scorer makes its tally."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np

from storyjudge.measures.resampling import Floats, f_score
from storyjudge.measures.tally import Contest, Measure, Mistake, Tally
from storyjudge.model.results import Case

Totals = Mapping[str, Floats]


class Scoresheet:
    """Named sums by unit, for scorers that go through their candidates one by one."""

    def __init__(self, contest: Contest) -> None:
        self._beta = contest.beta
        self._units: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
        self._totals: Counter[str] = Counter()
        self._formulas: list[Callable[[Totals], Totals]] = []
        self._columns: list[str] = []
        self.measures: list[Measure] = []
        self.mistakes: dict[str, list[Mistake]] = {}

    def add(self, unit: Hashable, name: str, amount: Any = 1) -> None:
        self._units[unit][name] += amount
        self._totals[name] += amount

    def total(self, name: str) -> int:
        return self._totals[name]

    def count(
        self, unit: Hashable, family: str, right: float, claimed: float, wanted: float, recalled: float | None = None
    ) -> None:
        """Towards a precision of right / claimed and a recall of recalled / wanted."""
        parts = {
            "right": right,
            "claimed": claimed,
            "wanted": wanted,
            "recalled": right if recalled is None else recalled,
        }
        for part, amount in parts.items():
            self.add(unit, f"{family}/{part}", amount)

    def observe(self, unit: Hashable, mean: str, value: float) -> None:
        self.add(unit, f"{mean}/sum", value)
        self.add(unit, f"{mean}/n")

    def mistake(self, sort: str, unit: Hashable, case: Case) -> None:
        self.mistakes.setdefault(sort, []).append(Mistake(unit, case))

    def family(self, key: str, label: str, *mistakes: str) -> None:
        """Report what `count` gathered under this key."""

        def formula(totals: Totals) -> Totals:
            precision = totals[f"{key}/right"] / totals[f"{key}/claimed"]
            recall = totals[f"{key}/recalled"] / totals[f"{key}/wanted"]
            scores = {"f1": f_score(precision, recall), "f_beta": f_score(precision, recall, self._beta)}
            return {
                f"{key}.{part}": value for part, value in {"precision": precision, "recall": recall, **scores}.items()
            }

        self._formulas.append(formula)
        self._columns += [f"{key}/{part}" for part in ("right", "claimed", "wanted", "recalled")]
        n = self._totals[f"{key}/wanted"] + self._totals[f"{key}/claimed"] - self._totals[f"{key}/right"]
        self.measures.append(Measure(key, label, n, True, "one side has none of these", mistakes))

    def mean(self, key: str, label: str, *mistakes: str) -> None:
        """Report what `observe` gathered under this key."""
        self._formulas.append(lambda totals: {key: totals[f"{key}/sum"] / totals[f"{key}/n"]})
        self._columns += [f"{key}/sum", f"{key}/n"]
        self.measures.append(Measure(key, label, self._totals[f"{key}/n"], mistakes=mistakes))

    def derived(self, key: str, label: str, n: int, formula: Callable[[Totals], Floats]) -> None:
        self._formulas.append(lambda totals: {key: formula(totals)})
        self.measures.append(Measure(key, label, n))

    def tally(self, unit_name: str, headline: str, **more: Any) -> Tally:
        """The columns depend only on the measures reported, so they match for every run against one gold."""
        columns, formulas, units = self._columns, self._formulas, sorted(self._units, key=repr)

        def evaluate(totals: Floats) -> Totals:
            named = dict(zip(columns, totals.T, strict=True))
            return {key: value for formula in formulas for key, value in formula(named).items()}

        sums = np.array([[self._units[unit].get(name, 0) for name in columns] for unit in units], dtype=float)
        sums = sums.reshape(len(units), len(columns))
        return Tally(units, unit_name, sums, evaluate, self.measures, headline, lambda: self.mistakes, **more)


def curve(right: Any, claimed: Any, wanted: float) -> tuple[Floats, Floats] | None:
    """Recall and precision after each candidate, given each one's right and claimed links or answers."""
    right, claimed = np.cumsum(right), np.cumsum(claimed)
    if not wanted or not claimed.any():
        return None
    return right[claimed > 0] / wanted, right[claimed > 0] / claimed[claimed > 0]
