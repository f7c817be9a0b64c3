"""How far two records may differ and still be taken for one event."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from storyjudge.model.wording import choices, counted
from storyjudge_engine.errors import StoryjudgeError

TypeRule = Literal["related", "same", "any"]

MOST_KM, MOST_DAYS = 2000, 366


@dataclass(frozen=True)
class Tolerances:
    km: float = 50
    days: int = 1
    types: TypeRule = "related"
    # For a type of the reference, ours that it stands for, with ; between them. "" is the rows without a type.
    type_map: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (0 <= self.km <= MOST_KM and 0 <= self.days <= MOST_DAYS):
            raise StoryjudgeError(f"The tolerances must be from 0 to {MOST_KM:,} km, and from 0 to {MOST_DAYS} days.")
        if self.types not in get_args(TypeRule):
            raise StoryjudgeError(f"No rule for types is called {self.types!r}. {choices(get_args(TypeRule))}")

    def __str__(self) -> str:
        types = {"related": "of related types", "same": "of the same type", "any": "of any types"}[self.types]
        return f"within {self.km:g} km and {counted(self.days, 'day')}, {types}"
