"""Bringing the register up to date: new articles join known events or make new ones, and no decision is touched."""

from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from storyjudge.model.fields import Record, is_blank
from storyjudge.model.judgments import later_than
from storyjudge.model.proposals import Change, Proposal
from storyjudge.model.wording import counted
from storyjudge.register import duplicates
from storyjudge.register.attaching import by_articles, combined
from storyjudge.register.event import Event
from storyjudge.register.ids import new_id
from storyjudge.register.reading import Reader, selection_of
from storyjudge.register.recent import DAY, recent_events, sample_of
from storyjudge.register.state import State
from storyjudge.register.storage import RegisterStore
from storyjudge.register.teaching import Lessons, untaught
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Candidate

_MOST_CHANGES = 30  # Kept for an event's history: the first, and the latest.
_REGISTERS_OWN = ("id", "status", "checked_by", "set_by", "parent")


@dataclass
class RegisterUpdate:
    """What an update did."""

    articles: int = 0  # That it read for the first time.
    new: list[str] = field(default_factory=list)
    extended: list[str] = field(default_factory=list)
    notes: Sequence[str] = ()

    def __str__(self) -> str:
        if not (self.articles or self.new or self.extended):
            return "The register is up to date."
        read = f"Read {counted(self.articles, 'new article')}: " if self.articles else "The register has "
        found = f"{counted(len(self.new), 'new event')}, and more reports of {len(self.extended):,}."
        return " ".join([read + found, *self.notes])


class Update:
    """Collects the events that change, and saves their proposals together."""

    def __init__(self, stored: RegisterStore, state: State, progress: Progress) -> None:
        self._stored, self._state, self._kind, self._progress = stored, state, state.kind, progress
        self._articles = ArticleStore(stored.store)
        self._events = {event.id: event for event in state.events()}
        self._found: dict[str, Candidate] = {}  # By id, for each event that gets a new proposal.
        self._gained: dict[str, list[str]] = {}
        self._alike: dict[str, list[str]] = {}
        self._links: list[tuple[str, str, float]] = []  # The detector's chances that two events are one.
        self._unread: list[str] = []  # The events to fill in again from all their articles.
        self._last_read: int | None = None
        self.outcome = RegisterUpdate()

    def read_new_articles(self, reader: Reader, plan: Mapping[str, Any], *, again: bool) -> None:
        """With `again`, as when the selection has changed, also the earlier articles that no event has."""
        first, self._last_read = 0 if again else self._stored.last_read, self._articles.last_key()
        keys = self._articles.keys(selection_of(plan))
        self._progress("Loading articles")
        arrived = self._articles.at(keys[bisect_right(keys, first) : bisect_right(keys, self._last_read)])
        # Those that came with another copy's register, or with a run that was taken in, have been read.
        held = {article for proposal in self._state.proposals.values() for article in proposal.found.article_ids}
        if not (new := [article for article in arrived if article.id not in held]):
            return
        recent = recent_events(list(self._events.values()), new, self._articles)
        known = [replace(self._start(event), article_ids=sample_of(event)) for event in recent]
        followed = reader.follow(new, known)
        ids: list[str | None] = [event.id for event in recent]
        for event, before, after in zip(recent, known, followed.events, strict=False):
            if after is not before:
                self._extend(event, after)
                self._unread.append(event.id)
        proposed = followed.events[len(known) :]
        for own, taught in zip(proposed, self._lessons().applied(proposed), strict=True):
            is_wanted = max(own.score or 0, taught.score or 0) >= reader.least_score or own.score is None
            if is_wanted and (taught.score or 0) < reader.least_score:
                taught = replace(taught, details={**taught.details, "like_rejected": True})
            ids.append(self._begin(taught) if is_wanted else None)
        for first, second, chance in followed.alike:
            one, other = sorted((ids[first], ids[second]), key=lambda id_: id_ not in self._found)
            if one in self._found and other:
                self._links.append((one, other, chance))
        self.outcome.articles, self.outcome.notes = len(new), reader.notes

    def take(self, found: Sequence[Candidate]) -> None:
        """A run's or a gold's events."""
        events = list(self._events.values())
        known = list(map(self._start, events))
        plain = [
            replace(one, details={k: v for k, v in one.details.items() if k not in _REGISTERS_OWN}) for one in found
        ]
        after = by_articles(self._kind, known, plain)
        for event, before, now in zip(events, known, after, strict=False):
            if (now.article_ids, now.fields) != (before.article_ids, before.fields):
                self._extend(event, now)
        for new in after[len(known) :]:
            self._begin(new)
        self._find_duplicates(list(self._found), among=self._events.keys())

    def refill(self, reader: Reader | None) -> None:
        """The events that have gained articles, and those whose articles people have moved."""
        for event in self._events.values():
            if event.id not in self._found and event.is_stale:
                self._found[event.id] = self._start(event)
                self._unread.append(event.id)
        filled = [self._found[id_] for id_ in self._unread]
        filled = self._lessons().applied(reader.refilled(filled) if reader else filled)
        self._found |= zip(self._unread, filled, strict=True)
        for one, other, chance in self._links:
            if duplicates.is_likely(self._kind, self._shown(one), self._shown(other), chance):
                self._alike.setdefault(one, []).append(other)
        if reader and reader.detector.follower():  # It has compared all but those that it did not begin.
            by_hand = {id_ for id_, event in self._events.items() if event.proposal.by_hand}
            self._find_duplicates([id_ for id_ in self._found if id_ in by_hand])
            self._find_duplicates([id_ for id_ in self._found if id_ not in by_hand], among=by_hand)
        else:
            self._find_duplicates(list(self._found))

    def save(self, plan: Mapping[str, Any] | None = None) -> RegisterUpdate:
        self._progress("Saving the register")
        proposals = [self._proposal(id_, found) for id_, found in self._found.items()]
        replaced = [old.id for id_ in self._found if id_ in self._events for old in self._events[id_].proposals]
        if proposals or plan is not None or self._last_read not in (None, self._stored.last_read):
            self._stored.save(proposals, replaced, self._last_read, plan)
        return self.outcome

    def _lessons(self) -> Lessons:
        return Lessons(self._kind, list(self._events.values()), self._articles)

    def _start(self, event: Event) -> Candidate:
        """What the detector has said of it, and of the events that were merged into it."""
        found = untaught(event.proposal.found)
        if event.is_stale and event.merged:
            others = [untaught(other.proposal.found) for other in event.merged]
            asides = {key: clause for one in (*others, found) for key, clause in one.details.get("asides", {}).items()}
            found = reduce(lambda kept, other: combined(self._kind, kept, other), others, found)
            own = {name: value for name, value in event.proposal.found.fields.items() if not is_blank(value)}
            found = replace(found, fields={**found.fields, **own}, details={**found.details, "asides": asides})
        return replace(found, article_ids=tuple(event.articles))

    def _extend(self, event: Event, found: Candidate) -> None:
        gained = self._gained[event.id] = [article for article in found.article_ids if article not in event.articles]
        self._found[event.id] = replace(found, article_ids=(*event.articles, *gained))
        self.outcome.extended.append(event.id)

    def _begin(self, found: Candidate) -> str:
        first = found.article_ids[0] if found.article_ids else self._kind.candidate_id(found)
        origin = f"{first} {found.details.get('asides', {}).get(first, '')}"
        id_ = new_id(origin, lambda id_: id_ in self._found or self._state.is_taken(id_))
        self._found[id_], self._gained[id_] = found, list(found.article_ids)
        self.outcome.new.append(id_)
        return id_

    def _find_duplicates(self, wanted: Sequence[str], among: Collection[str] | None = None) -> None:
        """By their fields. `among` limits the events that they are compared with."""
        if not wanted or (among is not None and not among):
            return
        ids = dict.fromkeys((*wanted, *((*self._events, *self._found) if among is None else among)))
        for id_, others in duplicates.alike(self._kind, wanted, {id_: self._shown(id_) for id_ in ids}).items():
            self._alike.setdefault(id_, []).extend(one for one in others if among is None or one in among)

    def _shown(self, id_: str) -> Candidate:
        event = self._events.get(id_)
        found = self._found.get(id_) or self._events[id_].proposal.found
        pins = {name: pin.value for name, pin in event.field_pins()} if event else {}
        return replace(found, fields={**found.fields, **pins}) if pins else found

    def _moved(self, before: Record, after: Record) -> Record:
        """The values that have changed, but for lists of names, which change with every report."""
        names = (field.name for field in self._kind.fields if not self._kind.is_minor(field.name))
        return {name: after.get(name) for name in names if (after.get(name) or None) != (before.get(name) or None)}

    def _proposal(self, id_: str, found: Candidate) -> Proposal:
        earlier = self._events[id_].proposals if id_ in self._events else []
        last = earlier[-1] if earlier else Proposal(id_, 0, Candidate(()))
        created, changes = later_than(last.created), list(last.changes)
        moved = self._moved(last.found.fields, found.fields)
        if moved or not earlier:
            changes = [*changes[:1], *changes[1:][2 - _MOST_CHANGES :], Change(created, len(found.article_ids), moved)]
        attached = dict.fromkeys(
            [*(article for one in earlier for article in one.attached), *self._gained.get(id_, ())]
        )
        alike = dict.fromkeys([*last.alike, *self._alike.get(id_, ())])
        days = [int(time // DAY) for _, _, time in self._articles.origins(found.article_ids) if time is not None]
        span = [min(days), max(days)] if days else []
        return Proposal(id_, created, found, list(attached), last.by_hand, False, list(alike), span, changes)
