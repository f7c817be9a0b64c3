"""What a new task should be."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from storyjudge.model.selection import EVERYTHING, Selection

Sampling = Literal["all", "top", "random", "weighted", "stratified"]


@dataclass(frozen=True)
class TaskPlan:
    runs: Sequence[str] = ()
    kind: str | None = None  # Or a scheme's name. Needed only without runs, or to code their articles by a scheme.
    way: str | None = None
    selection: Selection = EVERYTHING
    min_articles: int | None = None  # By default 2 for stories: a lone article needs no verdict.
    with_empty: bool = False  # Forms: add a blank one for each article in which no run found anything.
    proposals: bool = False  # Schemes: judges start from what the runs propose.
    sample: Sampling = "all"
    size: int | None = None
    order: str = "shuffled"  # Or "likeliest", which learns from each answer.
    margin: float | None = None  # An audit: how closely it should give F1.
    questions: Sequence[str] = ()
    guidelines: str | None = None
    judges: Sequence[str] = ()
    overlap: int | None = None  # Judges for each item. By default, all of them.
    checks: str | None = None  # The gold that knows the answers of check items.
    check_count: int = 10
    training: str | None = None  # The gold of items that come first, each followed by its answer and explanation.
    training_count: int = 5
    carry_over: bool = True
    seed: int | None = None

    def __post_init__(self) -> None:
        for name in ("runs", "questions", "judges"):
            if isinstance(given := getattr(self, name), str):  # Else each letter would be one.
                object.__setattr__(self, name, [given])
