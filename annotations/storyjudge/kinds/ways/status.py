"""Where a task stands."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from storyjudge.kinds.ways.task import Task

Action = Literal["judge", "write packets", "merge packets", "settle conflicts", "adjudicate", "build gold", "nothing"]


class TaskStatus(NamedTuple):
    task: Task
    done: int
    due: int  # Answers wanted in all. In a task that anyone may judge, one for each item.
    packets: Mapping[str, bool]  # For each judge who was given one, whether it is back.
    agreement: str
    disputes: int  # Those that are open.
    action: Action
    advice: str
