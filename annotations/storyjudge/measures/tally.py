"""What scoring a run against a gold yields, for any kind, before it is resampled, compared or shown."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from storyjudge.model.coverage import Coverage
from storyjudge.model.results import Case, Chart, Result
from storyjudge_engine.records import Candidate

if TYPE_CHECKING:
    from storyjudge.measures.resampling import Floats, Formulas


@dataclass(frozen=True)
class Contest:
    found: Sequence[Candidate]
    gold: Sequence[Candidate]
    coverage: Coverage
    beta: float = 1.0
    cutoff: int = 10

    def articles(self) -> set[str]:
        """Those that the gold speaks for."""
        return {*self.coverage.articles, *(article for answer in self.gold for article in answer.article_ids)}


class Measure(NamedTuple):
    """One row of a table. Its formulas are KEY.precision, KEY.recall and so on if it is a family, else just KEY."""

    key: str
    label: str
    n: int
    family: bool = False
    undefined: str = "there is nothing of this sort to score"
    mistakes: tuple[str, ...] = ()  # The sorts of mistake that bear on it. By default, all.


def lower_is_better(measure: str) -> bool:
    return measure.endswith(("_error", "_km"))


class Mistake(NamedTuple):
    unit: Hashable
    case: Case


@dataclass
class Tally:
    units: Sequence[Hashable]  # Named alike for every run against this gold, so that runs can be paired.
    unit_name: str
    sums: "Floats"
    formulas: "Formulas"
    measures: Sequence[Measure]
    headline: str
    mistakes: Callable[[], Mapping[str, Sequence[Mistake]]]
    curve: tuple["Floats", "Floats"] | None = None  # Recall and precision down the run's ranking.
    judged: tuple[int, int] = (0, 0)  # Of the run's candidates: how many the gold speaks for, and all.
    judged_noun: str = ""  # What those count, if not candidates.
    unjudged: str = "are not scored"  # What becomes of the others.
    charts: list[Chart] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    findings: Callable[[], Result] | None = None  # A summary, figures, tables and notes to add to the usual ones.

    def value(self, totals: "Floats", name: str | None = None) -> "Floats":
        import numpy as np

        with np.errstate(all="ignore"):
            return self.formulas(totals)[name or self.headline]


def by_score(candidates: Sequence[Candidate]) -> list[int]:
    """Positions, most confident first. Candidates without scores keep their order."""
    return sorted(range(len(candidates)), key=lambda at: (candidates[at].score is None, -(candidates[at].score or 0)))
