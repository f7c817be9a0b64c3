"""What a file of judgments, or of a run or a gold, cannot say for itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from storyjudge.exchange.numbers import DecimalMark
from storyjudge.formats.codes.layout import Given, Shape
from storyjudge.kinds.ways.task import Task
from storyjudge.model.dates import DateOrder
from storyjudge.model.fields import Level
from storyjudge.model.missing import missing_keys
from storyjudge.model.wording import tidy


@dataclass(frozen=True)
class CandidateOptions:
    kind: str | None = None  # Or a scheme. By default, the columns show it.
    columns: Mapping[str, str] = field(default_factory=dict)  # The file's column for one of ours, or "" for none.
    encoding: str | None = None
    part: str | None = None  # Of another tool's file.
    model: str | None = None  # Whose predictions to take from it.
    missing: Sequence[str] = ()  # Further values that mean none.
    date_order: DateOrder | None = None
    header: bool = True
    skip_bad: bool = False


@dataclass(frozen=True)
class JudgmentOptions:
    level: Level | None = None
    labels: Sequence[str] = ()  # A scale's order.
    encoding: str | None = None
    part: str | None = None  # Of another tool's file.
    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)  # For item, judge, label and so on.
    judge_columns: Sequence[str] = ()
    judge: str = ""  # Whose the files are, if each is one person's.
    missing: Sequence[str] = ()  # Further labels that mean no answer.
    header: bool | None = None  # By default, the first row shows whether it is one.
    layout: Shape | None = None
    sheets: Sequence[str] = ()
    decimal: DecimalMark | None = None
    skip_bad: bool = False
    model: bool = False  # Whether the files' judges are models.

    def _roles(self) -> dict[str, Sequence[str]]:
        return {role: [names] if isinstance(names, str) else names for role, names in self.columns.items()}

    def named_columns(self) -> list[str]:
        return [name for names in self._roles().values() for name in names]

    def given(self, task: Task | None, judges: Sequence[str]) -> Given:
        questions = task.questions if task else ()
        fields = task.kind.fields if task and task.kind.scheme else ()
        labels = [*self.labels, *(option.label for question in questions for option in question.options)]
        labels += [option for one in fields for option in one.options]
        return Given(
            self._roles(),
            self.judge_columns,
            tidy(self.judge),
            self.layout,
            missing_keys(map(str, self.missing), labels),
            judges,
            [*(question.text for question in questions), *(column for one in fields for column in one.columns)],
            scale=self.labels,
            needs_numbers=self.level not in (None, "nominal") and not self.labels,
            takes_new_questions=not task or (task.setup.imported and task.kind.is_label),
            has_records=bool(task and task.kind.scheme and task.kind.scheme.unit != "article"),
        )
