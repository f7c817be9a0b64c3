"""The register as it stands: people's steps, replayed over the detector's proposals.

Each step names the steps that its maker knew of, as the rows that it supersedes. So when two copies of a project are
merged, a step never overwrites one that it did not know of: it becomes a rival, which the inbox shows.
"""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from storyjudge.kinds.base import Kind
from storyjudge.model.decisions import Decision
from storyjudge.model.fields import Value, is_blank, value_key
from storyjudge.model.judgments import Judgment
from storyjudge.model.proposals import Proposal
from storyjudge.register.event import PARENT, STATUS, Event, Pin
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate


def decision_of(step: Judgment) -> Decision:
    assert step.answer.decision
    return step.answer.decision


def undone_steps(steps: Sequence[Judgment]) -> set[str]:
    """An undo can itself be undone."""
    undone: set[str] = set()
    for step in reversed(steps):
        if decision_of(step).action == "undo" and step.id not in undone:
            undone.update(decision_of(step).others)
    return undone


class State:
    def __init__(self, kind: Kind, proposals: Mapping[str, Proposal], steps: Iterable[Judgment], version: int) -> None:
        self.version = version  # Of the project's bulk writes, by which proposals come and go.
        self.kind, self.proposals = kind, dict(proposals)
        self.steps = {step.id: step for step in steps}  # Each after those that it knew of.
        self._minor = {field.name for field in kind.fields if kind.is_minor(field.name)}
        self._replay()

    def _replay(self) -> None:
        self._events: dict[str, Event] = {}
        self._merged_by: dict[str, Judgment] = {}
        self._merged_into: dict[str, str] = {}
        for proposal in sorted(self.proposals.values(), key=lambda one: one.created):
            self._add_proposal(proposal)
        self.undone = undone_steps(list(self.steps.values()))
        for step in self.steps.values():
            self._apply(step)

    def _add_proposal(self, proposal: Proposal) -> None:
        if not (event := self._events.get(proposal.event)):
            event = self._events[proposal.event] = Event(proposal.event)
        event.proposals.append(proposal)
        event.articles |= dict.fromkeys(proposal.attached)

    def take(self, steps: Sequence[Judgment], new: Sequence[Proposal] = ()) -> None:
        """Steps that were just saved, with the proposals of the events that they begin."""
        self.proposals |= {proposal.id: proposal for proposal in new}
        self.steps |= {step.id: step for step in steps}
        if any(decision_of(step).action == "undo" for step in steps):
            self._replay()
            return
        for proposal in new:
            self._add_proposal(proposal)
        for step in steps:
            self._apply(step)

    # Reading

    def events(self) -> list[Event]:
        return [event for id_, event in self._events.items() if id_ not in self._merged_into and event.exists]

    def is_taken(self, id_: str) -> bool:
        return id_ in self._events

    def find(self, id_: str) -> Event | None:
        """The id of an event that was merged away finds the one that was kept."""
        event = self.held(id_)
        return event if event and event.exists else None

    def get(self, id_: str) -> Event:
        if event := self.find(id_.strip().upper()):
            return event
        raise StoryjudgeError(f"The register has no event {id_!r}. `storyjudge register list` gives the ids.")

    def held(self, id_: str) -> Event | None:
        """Also one that no longer exists, since the step that began it was undone."""
        while id_ in self._merged_into:
            id_ = self._merged_into[id_]
        return self._events.get(id_)

    def ancestors(self, event: Event) -> list[Event]:
        """Its parent first. Two copies, or a merge, may have made a ring, which ends the line."""
        line = [event]
        while (parent := self.find(line[-1].parent)) and parent not in line:
            line.append(parent)
        return line[1:]

    def candidate(self, event: Event) -> Candidate:
        if not event.parent or not (line := self.ancestors(event)) or event in self.ancestors(line[0]):
            return event.candidate
        return replace(event.candidate, details={**event.candidate.details, "parent": line[0].id})

    def candidates(self, *, rejected: bool = False) -> list[Candidate]:
        """The latest news first and, within a day, the most reported."""
        events = [event for event in self.events() if rejected or event.status != "rejected"]
        events.sort(key=lambda one: (-(one.proposal.days or [sys.maxsize])[0], -len(one.articles), one.id))
        return list(map(self.candidate, events))

    # Replaying

    def _apply(self, step: Judgment) -> None:
        decision = decision_of(step)
        event, seen = self.held(decision.event), self.proposals.get(step.item)
        if not event or not seen:
            return
        named = [] if decision.action == "undo" else map(self.held, decision.others)
        others = [other for other in dict.fromkeys(named) if other and other is not event]
        for one in (event, *others):
            one.steps.append(step)
            one.changed()
        if step.id in self.undone or decision.action == "undo":
            return
        event.checked_articles.update(seen.found.article_ids, decision.articles)
        if decision.action in ("add", "attach"):
            event.is_founded |= decision.action == "add"
            event.articles |= dict.fromkeys(decision.articles)
        elif decision.action in ("split", "detach"):
            for article in decision.articles:
                event.articles.pop(article, None)
        for other in others:
            self._relate(step, event, other)
        values = {**step.answer.values, STATUS: decision.status, PARENT: decision.parent}
        for name, value in values.items():
            if value is not None or name not in (STATUS, PARENT):
                self._pin(event, name, Pin(value, step, seen, not self._came_along(name, value, decision, seen)))

    def _came_along(self, name: str, value: Value, decision: Decision, seen: Proposal) -> bool:
        """One key accepts an event, which is too little to accuse anyone by. Its names then stay, unconfirmed."""
        is_accepting = decision.action == "set" and decision.status == "accepted"
        return is_accepting and name in self._minor and (value or None) == (seen.found.fields.get(name) or None)

    def _relate(self, step: Judgment, event: Event, other: Event) -> None:
        decision = decision_of(step)
        if decision.action == "merge":
            self._merge(step, event, other)
            return
        event.apart.add(other.id)
        other.apart.add(event.id)
        if decision.action == "split":
            other.is_founded = True
            other.articles |= dict.fromkeys(decision.articles)

    def _merge(self, step: Judgment, kept: Event, other: Event) -> None:
        self._merged_into[other.id], self._merged_by[other.id] = kept.id, step
        kept.merged += [other, *other.merged]
        kept.articles |= other.articles
        kept.apart |= other.apart
        kept.checked_articles |= other.checked_articles
        kept.steps = sorted({one.id: one for one in (*kept.steps, *other.steps)}.values(), key=lambda one: one.created)
        has_own = {name for name in other.pins if self._has_own(kept, name)}
        for name, pin in other.pins.items():
            # To reject a duplicate, or to confirm that it lacks a value, says nothing about the event that is kept.
            if is_blank(pin.value) or (name == STATUS and pin.value != "accepted"):
                continue
            if name not in has_own:
                kept.pins[name] = pin._replace(seen=self.proposals[step.item])
            elif name in kept.pins and value_key(kept.pins[name].value) != value_key(pin.value):
                kept.rivals[name] = pin

    def _has_own(self, kept: Event, name: str) -> bool:
        """A place and its point are taken over together, or not at all."""
        return any(one in kept.pins for one in self.kind.going_with(name))

    def _pin(self, event: Event, name: str, pin: Pin) -> None:
        old, rival = event.pins.get(name), event.rivals.get(name)
        merge = self._merged_by.get(decision_of(pin.step).event)
        if merge and not self._knew(pin.step, merge):  # It was meant for the duplicate.
            if not self._is_same(event, name, pin.value) and not is_blank(pin.value) and pin.value != "rejected":
                event.rivals[name] = pin
        elif old and not self._knew(pin.step, old.step):
            if not self._is_same(event, name, pin.value):
                event.rivals[name] = pin
            elif not old.is_confirmed:
                event.pins[name] = pin
        else:
            event.pins[name] = pin
            if rival and self._knew(pin.step, rival.step):
                del event.rivals[name]

    def _is_same(self, event: Event, name: str, value: Value) -> bool:
        now = event.pins[name].value if name in event.pins else event.proposals[-1].found.fields.get(name)
        return (is_blank(now) and is_blank(value)) or value_key(now) == value_key(value)

    def _knew(self, step: Judgment, earlier: Judgment) -> bool:
        waiting, visited = list(step.supersedes), set()
        while waiting:
            if (id_ := waiting.pop()) == earlier.id:
                return True
            if id_ not in visited and id_ in self.steps and self.steps[id_].created > earlier.created:
                visited.add(id_)
                waiting += self.steps[id_].supersedes
        return False
