"""What needs a person: decisions that later evidence speaks against, likely duplicates, and new events."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from storyjudge.kinds.base import Kind
from storyjudge.measures.similarity import kilometres
from storyjudge.model.fields import Record, is_blank, value_key
from storyjudge.model.wording import counted
from storyjudge.register.event import PARENT, STATUS, Event, Pin
from storyjudge.register.state import State
from storyjudge.register.wording import values_in_words
from storyjudge_engine.records import Candidate

Reason = Literal["changed", "duplicate", "new"]
_SAME_SPOT_KM = 10
_GROWTH = 1.5  # A rejected event comes back when it has so many times the reports that it was rejected with.


class Suggestion(NamedTuple):
    values: Record  # By field, or by STATUS or PARENT.
    says: str
    is_minor: bool = False  # Lists of names change with every report, so they alone bring no event to the inbox.


@dataclass(frozen=True)
class InboxEntry:
    reason: Reason
    event: Candidate
    says: str = ""
    other: Candidate | None = None  # Of a duplicate. `event` is the better one to keep.

    @property
    def id(self) -> str:
        return str(self.event.details["id"])

    @property
    def other_id(self) -> str:
        return str(self.other.details["id"]) if self.other else ""


def inbox(state: State) -> list[InboxEntry]:
    """New events come last, the likeliest first, so that duplicates are merged before they are checked twice."""
    events = sorted(state.events(), key=lambda event: (-_weight(event), event.id))
    entries = []
    for event in events:
        if event.steps and (said := [one.says for one in suggestions(state, event) if not one.is_minor]):
            entries.append(InboxEntry("changed", state.candidate(event), " ".join(said)))
    for kept, other in _duplicates(state, events):
        entries.append(
            InboxEntry("duplicate", state.candidate(kept), f"Is {other.id} the same?", state.candidate(other))
        )
    for event in events:
        if event.status == "proposed":
            doubted = event.proposal.found.details.get("like_rejected")
            entries.append(InboxEntry("new", state.candidate(event), "Like those you rejected." if doubted else ""))
    return entries


def _weight(event: Event) -> float:
    """Coverage counts, but not for what is like the events that were rejected."""
    found = event.proposal.found
    if found.details.get("like_rejected"):
        return (found.score or 0) - 1
    return (1.0 if found.score is None else found.score) * (1 + math.log(max(1, len(event.articles))))


def _duplicates(state: State, events: Sequence[Event]) -> Iterator[tuple[Event, Event]]:
    offered = set()
    for event in (event for event in events if event.merged or event.proposals[-1].alike):
        for id_ in (id_ for one in (event, *event.merged) for id_ in one.proposals[-1].alike):
            other = state.find(id_)
            if not other or other is event or "rejected" in (event.status, other.status):
                continue
            are_related = other in state.ancestors(event) or event in state.ancestors(other)
            if are_related or other in map(state.find, event.apart) or frozenset((event, other)) in offered:
                continue
            offered.add(frozenset((event, other)))
            kept, duplicate = sorted((event, other), key=lambda one: (one.status != "accepted", -len(one.articles)))
            yield kept, duplicate


def suggestions(state: State, event: Event) -> list[Suggestion]:
    if len(event.proposals) == 1 and not event.rivals and not event.merged:
        return []  # As for most events: nothing has come since.
    kind, found = state.kind, []
    groups = dict.fromkeys(kind.going_with(name) for name in (*event.rivals, *event.pins))
    for names in groups:
        rivals = {name: event.rivals[name] for name in names if name in event.rivals}
        if rivals:
            found.append(_of_rivals(kind, event, names, rivals))
        elif names[0] not in (STATUS, PARENT) and event.status != "rejected":
            found += _of_evidence(kind, event, names)
    if event.status == "rejected" and STATUS not in event.rivals:
        found += _of_more_reports(event)
    return found


def _of_rivals(kind: Kind, event: Event, names: Sequence[str], rivals: dict[str, Pin]) -> Suggestion:
    ours = {STATUS: event.status, PARENT: event.parent, **event.candidate.fields}
    theirs = {name: rivals[name].value if name in rivals else ours.get(name) for name in names}
    judge = next(iter(rivals.values())).step.judge
    return Suggestion(theirs, f"{judge} had {values_in_words(kind, theirs)} instead.", kind.is_minor(names[0]))


def _of_evidence(kind: Kind, event: Event, names: Sequence[str]) -> Iterator[Suggestion]:
    pin = next(event.pins[name] for name in names if name in event.pins)
    now, ours = event.proposal.found.fields, event.candidate.fields
    if pin.seen is event.proposal or all(is_blank(now.get(name)) for name in names):
        return
    if _differ(names, now, pin.seen.found.fields) and _differ(names, now, ours):
        values = {name: now.get(name) for name in names}
        had = next(kind.in_brief(one, ours.get(one.name)) for one in kind.fields if one.name == names[0]) or "none"
        says = f"Reports now give {values_in_words(kind, values)}; {pin.step.judge} has {had}."
        yield Suggestion(values, says, kind.is_minor(names[0]))


def _differ(names: Sequence[str], one: Record, other: Record) -> bool:
    if "lat" in names and (distance := kilometres(one, other)) is not None:
        return distance > _SAME_SPOT_KM
    return any(value_key(one.get(name) or None) != value_key(other.get(name) or None) for name in names)


def _of_more_reports(event: Event) -> Iterator[Suggestion]:
    pin = event.pins[STATUS]
    before = len(pin.seen.found.article_ids)
    new = event.articles.keys() - event.checked_articles - set(event.proposal.found.details.get("follow_ups", ()))
    if new and before + len(new) >= _GROWTH * before:
        yield Suggestion(
            {STATUS: "accepted"}, f"{counted(len(new), 'more report')} since {pin.step.judge} rejected it."
        )
