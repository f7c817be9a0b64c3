"""Tasks, their items and questions, and judgments."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from storyjudge.kinds import Kind, Way
from storyjudge.model.labels import label_key
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError

Level = Literal["nominal", "ordinal", "interval", "ratio"]
Status = Literal["answered", "skipped", "withdrawn"]

# By question id or field name, or one of the three names below. Judges vote on each entry of a list.
Answer = Mapping[str, Any]
MEMBERS = "members"  # The articles of a story that belong in it.
SPANS = "spans"  # What was marked in an article.
MISSED = "missed"  # Records that the system did not find.

# The origins of rows that are not a judge's answer to an item that was offered.
UNDO, NOTE, CHOSEN, CARRIED_OVER, IMPORTED, RESTORED = "undo", "note", "chosen", "carried over", "imported", "restored"


@dataclass(frozen=True)
class Option:
    id: str  # What judgments store. It survives renaming.
    label: str
    accepts: bool = False  # Whether this answer makes the candidate gold.
    value: float | None = None


@dataclass(frozen=True)
class Question:
    id: str
    text: str
    options: tuple[Option, ...]
    level: Level = "nominal"

    @property
    def accepting(self) -> set[str]:
        return {option.id for option in self.options if option.accepts}

    def option(self, label: str) -> Option:
        for option in self.options:
            if label_key(option.label) == label_key(label):
                return option
        known = choices(option.label for option in self.options)
        raise StoryjudgeError(f"{label!r} is not an answer to “{self.text}” {known}")

    def option_for(self, *, accepts: bool) -> Option:
        """Plain yes, or plain no, under whatever names they now have."""
        fitting = [option for option in self.options if option.accepts == accepts]
        return next((option for option in fitting if option.id in ("yes", "no")), fitting[0])

    def labels(self) -> dict[str, str]:
        return {option.id: option.label for option in self.options}


@dataclass(frozen=True)
class Task:
    id: str
    name: str
    kind: Kind
    way: Way
    judges: tuple[str, ...]  # If empty, anyone may judge.
    seed: int
    created: str
    private: Mapping[str, Any]  # How it was made. Judges never see this.
    revision: int
    questions: tuple[Question, ...]
    guidelines: str

    def question(self, number: int) -> Question:
        """Counting from 1."""
        if not 1 <= number <= len(self.questions):
            raise StoryjudgeError(f"The task {self.name!r} has no question {number}.")
        return self.questions[number - 1]

    def rejects(self, answer: Answer) -> bool:
        """Whether the answer says that the candidate is not real, so that its details do not matter."""
        accepting = self.questions[0].accepting if self.questions else None
        return bool(accepting and answer.get(self.questions[0].id) not in accepting)


@dataclass(frozen=True)
class Item:
    """A candidate as a task shows it."""

    id: str
    article_ids: tuple[str, ...] = ()
    fields: Mapping[str, Any] = field(default_factory=dict)
    shown: Mapping[str, Any] = field(default_factory=dict)  # title, terms and evidence
    judges: tuple[str, ...] | None = None  # None means every judge.
    expected: str | None = None  # A check item's known answer to the first question.

    @property
    def title(self) -> str:
        return str(self.shown.get("title") or self.id)


class Judgment(NamedTuple):
    id: str
    task: str
    item: str
    judge: str
    adjudicated: bool
    status: Status
    answer: Answer
    note: str
    seconds: float | None
    origin: str  # What offered the item, or one of the origins above.
    revision: int
    supersedes: tuple[str, ...]  # The ids of the rows that stood for this item and judge when it was made.
    created: int
