"""What a person decides about an event of the register."""

from dataclasses import asdict, dataclass
from typing import Literal, Self, get_args

from storyjudge.model.fields import Record, Value

Action = Literal["set", "add", "merge", "apart", "split", "attach", "detach", "undo"]
EventStatus = Literal["proposed", "accepted", "rejected"]


@dataclass(frozen=True)
class Decision:
    """The fields that it sets are the `values` of its answer, so that they follow a scheme's revisions."""

    action: Action
    event: str
    # The events that are merged in or kept apart, the one that is split off, or the step that is undone.
    others: tuple[str, ...] = ()
    articles: tuple[str, ...] = ()
    status: EventStatus | None = None
    parent: str | None = None  # Empty takes the parent away.
    batch: str = ""  # Shared by the steps that one key press made, which are undone together.

    @classmethod
    def from_json(cls, data: Record) -> Self:
        """Raises ValueError, TypeError or KeyError if it has the wrong shape."""
        made = cls(**{**data, **{name: tuple(data.get(name, ())) for name in ("others", "articles")}})
        texts = (made.event, *made.others, *made.articles, made.parent or "", made.batch)
        if made.action not in get_args(Action) or made.status not in (None, *get_args(EventStatus)):
            raise ValueError("it is not a step of the register")
        if not all(isinstance(text, str) for text in texts):
            raise TypeError("its ids are not text")
        if made.action in ("merge", "apart", "split", "undo") and not made.others:
            raise ValueError(f"it does not say what to {made.action}")
        return made

    def to_json(self) -> dict[str, Value]:
        return {name: value for name, value in asdict(self).items() if value or (name == "parent" and value == "")}
