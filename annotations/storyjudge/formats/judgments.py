"""One judge's answer about one item, as a file has it."""

from collections.abc import Mapping
from datetime import datetime
from types import MappingProxyType
from typing import Any, NamedTuple

import orjson

from storyjudge.model.answers import NO_ANSWER, Answer, as_answer
from storyjudge.model.problems import Refusal, Where

NOTHING: Mapping[str, Any] = MappingProxyType({})


class Rating(NamedTuple):
    line: Where
    item: str
    judge: str
    label: str  # For the task's first question. With no label and no answer, it is a skip.
    answer: Answer  # What a label cannot hold, such as unticked articles.
    note: str = ""
    seconds: float | None = None
    adjudicated: bool = False
    created: int = 0  # In microseconds since 1970, if the file says.
    more: Mapping[str, Any] = NOTHING
    labels: Mapping[str, str] = NOTHING  # For the questions that the file names.
    file: str = ""

    @property
    def in_conflict(self) -> bool:
        return "conflict" in self.more and str(self.more["conflict"]).lower() == "true"

    @property
    def is_skip(self) -> bool:
        return not (self.label or self.labels or self.answer)

    def refusal(self, problem: object) -> Refusal:
        return Refusal(self.file, self.line, problem)


def with_details(rating: Rating) -> Rating:
    """With what the further columns of our own exports say. They are in its `more`."""
    answer = rating.more.get("answer")
    if isinstance(answer, str) and answer.startswith("{"):
        answer = orjson.loads(answer)
    return rating._replace(
        answer=as_answer(answer) if isinstance(answer, dict) else NO_ANSWER,
        adjudicated=str(rating.more.get("adjudicated")).lower() == "true",
        created=_microseconds(str(rating.more.get("time"))),
    )


def _microseconds(time: str) -> int:
    try:
        moment = datetime.fromisoformat(time)
    except ValueError:
        return 0
    return round(moment.timestamp() * 10**6) if moment.tzinfo else 0
