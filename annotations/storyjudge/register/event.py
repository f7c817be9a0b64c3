"""One event of the register: the detector's proposal, with people's decisions laid over it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from storyjudge.model.decisions import EventStatus
from storyjudge.model.fields import Value
from storyjudge.model.judgments import Judgment
from storyjudge.model.proposals import Proposal
from storyjudge_engine.records import Candidate

# Decided like fields, under names that no field can have.
STATUS, PARENT = "its status", "its parent"
# What the detector says of each field. It does not hold for a value that a person has put in the detector's place.
_ABOUT_FIELDS = ("confidence", "disagreements")


class Pin(NamedTuple):
    """A value that a person has set or confirmed."""

    value: Value
    step: Judgment
    seen: Proposal  # What the detector said at the time. Only what it has found since is evidence against them.
    is_confirmed: bool = True  # False for names that only came along when the event was accepted.


@dataclass(eq=False)
class Event:
    id: str
    proposals: list[Proposal] = field(default_factory=list)  # Oldest first.
    articles: dict[str, None] = field(default_factory=dict)  # In order.
    pins: dict[str, Pin] = field(default_factory=dict)
    rivals: dict[str, Pin] = field(default_factory=dict)  # Set by someone who did not know of the pin.
    steps: list[Judgment] = field(default_factory=list)  # With those that were undone, and those of `merged`.
    merged: list["Event"] = field(default_factory=list)
    apart: set[str] = field(default_factory=set)  # The events that a person has said it is not.
    checked_articles: set[str] = field(default_factory=set)  # Those that it had when a person decided on it.
    is_founded: bool = False  # By a person's step that still stands.

    @property
    def exists(self) -> bool:
        return self.is_founded or any(one.attached or not one.by_hand for one in self.proposals)

    @cached_property
    def proposal(self) -> Proposal:
        """The latest that was made from today's articles, or else the latest. After an undo, that is an earlier one."""
        fitting = (one for one in reversed(self.proposals) if self.articles.keys() == set(one.found.article_ids))
        return next(fitting, self.proposals[-1]) if len(self.proposals) > 1 else self.proposals[0]

    @property
    def is_stale(self) -> bool:
        return self.proposal.is_stale or self.articles.keys() != set(self.proposal.found.article_ids)

    @property
    def status(self) -> EventStatus:
        status: EventStatus = self.pins[STATUS].value if STATUS in self.pins else "proposed"
        return status

    @property
    def parent(self) -> str:
        """As it was named. It may have been merged into another since."""
        return str(self.pins[PARENT].value) if PARENT in self.pins else ""

    def field_pins(self) -> Iterator[tuple[str, Pin]]:
        return ((name, pin) for name, pin in self.pins.items() if name not in (STATUS, PARENT))

    def confirmed(self) -> dict[str, Pin]:
        return {name: pin for name, pin in self.field_pins() if pin.is_confirmed}

    @cached_property
    def candidate(self) -> Candidate:
        """Without its parent, which only the whole register can name."""
        found = self.proposal.found
        details = {**found.details, "id": self.id, "status": self.status}
        if not self.steps:
            return Candidate(tuple(self.articles), found.fields, found.score, details)
        pins, confirmed = dict(self.field_pins()), self.confirmed()
        if self.status != "proposed":
            details["checked_by"] = self.pins[STATUS].step.judge
        if confirmed:
            details["set_by"] = {name: pin.step.judge for name, pin in confirmed.items()}
        for name in _ABOUT_FIELDS:
            if isinstance(about := details.get(name), dict):
                details[name] = {slot: said for slot, said in about.items() if slot not in confirmed}
        if isinstance(spans := details.get("evidence"), list):
            corrected = {name for name, pin in pins.items() if pin.value != found.fields.get(name)}
            details["evidence"] = [
                span for span in spans if span.get("slot") not in corrected and span.get("article_id") in self.articles
            ]
        values = {**found.fields, **{name: pin.value for name, pin in pins.items()}}
        return Candidate(tuple(self.articles), values, found.score, details)

    def changed(self) -> None:
        for name in ("proposal", "candidate"):
            self.__dict__.pop(name, None)
