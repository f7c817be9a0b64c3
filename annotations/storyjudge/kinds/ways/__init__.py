"""The ways of judging. Each is a sort of task, which makes its items, checks its answers and builds its gold."""

from collections.abc import Callable, Iterable, Sequence, Set

from storyjudge.kinds.base import Kind
from storyjudge.kinds.ways.audit import AuditBallots, AuditTask
from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.coding import CodingTask, EventCodingTask
from storyjudge.kinds.ways.form import FormTask
from storyjudge.kinds.ways.grouping import GroupingBallots, GroupingTask
from storyjudge.kinds.ways.marking import MarkingBallots, MarkingTask
from storyjudge.kinds.ways.register import RegisterBallots, RegisterTask
from storyjudge.kinds.ways.stories import StoryVerdictTask
from storyjudge.kinds.ways.task import Task
from storyjudge.model.items import Item
from storyjudge.model.judgments import Judgment
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError

# For one way's name, the first that suits the kind is taken.
_TASKS = (StoryVerdictTask, Task, CodingTask, EventCodingTask, FormTask, MarkingTask, GroupingTask, AuditTask)
_BALLOTS: dict[type[Task], type[Ballots]] = {
    MarkingTask: MarkingBallots,
    GroupingTask: GroupingBallots,
    AuditTask: AuditBallots,
    RegisterTask: RegisterBallots,
}


def task_class(kind: Kind, way: str) -> type[Task]:
    if way not in kind.ways:
        raise StoryjudgeError(f"{kind.plural.capitalize()} cannot be judged by {way}. {choices(kind.ways)}")
    return next(found for found in _TASKS if found.way == way and found.suits(kind))


def count_ballots(
    task: Task, history: Sequence[Judgment], load_items: Callable[[], Iterable[Item]], checks: Set[str] = frozenset()
) -> Ballots:
    return _BALLOTS.get(type(task), Ballots)(task, history, load_items, checks)
