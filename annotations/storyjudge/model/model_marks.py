"""Which of a task's judges are models, and not people."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from storyjudge.model.judgments import later_than
from storyjudge.model.labels import label_key

# How far a model may fall short of a person, given what it saves, as Calderon, Reichart and Dror (2025) advise.
EPSILONS = {"experts": 0.2, "trained judges": 0.15, "crowd workers": 0.1}
DEFAULT_EPSILON = EPSILONS["trained judges"]


class ModelMark(NamedTuple):
    """Marks are only ever added, and a judge's latest one holds. So copies of a project can be merged in any order."""

    created: int
    judge: str
    is_model: bool


def models_among(marks: Iterable[ModelMark]) -> tuple[str, ...]:
    latest = {label_key(mark.judge): mark for mark in sorted(marks)}
    return tuple(sorted(mark.judge for mark in latest.values() if mark.is_model))


def with_marks(marks: Sequence[ModelMark], judges: Iterable[str], is_model: bool = True) -> tuple[ModelMark, ...]:
    """The marks, and a new one for each of these judges whom it changes."""
    models = set(map(label_key, models_among(marks)))
    created = later_than(max((mark.created for mark in marks), default=0))
    changed = (judge for judge in sorted(set(judges)) if (label_key(judge) in models) != is_model)
    return (*marks, *(ModelMark(created, judge, is_model) for judge in changed))
