"""One person's steps in the register. Each is saved at once, as a judgment."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from storyjudge.model.answers import Answer
from storyjudge.model.decisions import Decision, EventStatus
from storyjudge.model.fields import Count, Record, is_blank
from storyjudge.model.judgments import CHOSEN, UNDO, Judgment, later_than, new_judgment
from storyjudge.model.labels import Spellings, label_key
from storyjudge.model.proposals import Proposal
from storyjudge.model.standing import heads
from storyjudge.model.wording import counted
from storyjudge.register.duplicates import remoteness
from storyjudge.register.event import PARENT, STATUS, Event
from storyjudge.register.ids import new_id
from storyjudge.register.inbox import InboxEntry, Suggestion, inbox, suggestions
from storyjudge.register.state import State, decision_of
from storyjudge.register.storage import RegisterStore
from storyjudge.register.values import checked_values
from storyjudge.register.wording import step_in_words, step_number
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

Step = tuple[Decision, Record]


class RegisterEditor:
    """It works on the register as it was when it was read, so nobody confirms what an update has found since.

    Each step returns what it did, in words.
    """

    def __init__(self, stored: RegisterStore, state: State, by: str) -> None:
        self._stored, self.state, self.kind = stored, state, state.kind
        owner = stored.store.packet_judge
        if owner and label_key(by) != label_key(owner):
            raise StoryjudgeError(f"{stored.store.path.name} is {owner}'s packet.")
        self.by = Spellings(*{step.judge for step in state.steps.values()}).usual(by)

    def events(self, *, rejected: bool = False) -> list[Candidate]:
        return self.state.candidates(rejected=rejected)

    def event(self, id_: str) -> Candidate:
        return self.state.candidate(self.state.get(id_))

    def inbox(self) -> list[InboxEntry]:
        return inbox(self.state)

    def suggestions(self, id_: str) -> list[Suggestion]:
        return suggestions(self.state, self.state.get(id_))

    def others_like(self, id_: str) -> list[Candidate]:
        """The other events that are not rejected, those that are nearest in place and time first."""
        event = self.event(id_)
        others = [one for one in self.events() if one.details["id"] != event.details["id"]]
        return sorted(others, key=lambda other: remoteness(self.kind, event, other))

    @property
    def last_event(self) -> str:
        """The one that the latest step was about, or empty if it no longer exists."""
        event = self.state.find(decision_of(next(reversed(self.state.steps.values()))).event)
        return event.id if event else ""

    @property
    def needs_reading(self) -> bool:
        """Whether articles have moved, so that the detector has to fill some event in again."""
        return any(event.steps and event.is_stale for event in self.state.events())

    def accept(self, *ids: str, why: str = "") -> str:
        """It confirms the values, but for lists of names. From then on, the detector can only suggest changes."""
        return self._save([self._setting(event, {}, "accepted") for event in self._events(ids)], why)

    def reject(self, *ids: str, why: str = "") -> str:
        return self._save([self._setting(event, {}, "rejected") for event in self._events(ids)], why)

    def set(
        self, id_: str, values: Record, *, status: EventStatus | None = None, parent: str | None = None, why: str = ""
    ) -> str:
        """An empty `parent` takes the parent away."""
        event = self.state.get(id_)
        if status not in (None, "proposed", "accepted", "rejected"):
            raise StoryjudgeError(f"A status is accepted, rejected or proposed, not {status!r}.")
        if not values and status is None and parent is None:
            raise StoryjudgeError("Give at least one value to set.")
        checked = checked_values(self.kind, values, event.candidate.fields)
        return self._save([self._setting(event, checked, status, parent and self._parent(event, parent))], why)

    def _setting(self, event: Event, values: Record, status: EventStatus | None, parent: str | None = None) -> Step:
        if status == "accepted":
            # What others have set stays in their names.
            own = (field for field in self.kind.editable_fields if field.name not in event.pins)
            shown = event.candidate.fields
            values = {**{field.name: shown.get(field.name, field.parse(None)) for field in own}, **values}
        return Decision("set", event.id, status=status, parent=parent), values

    def _parent(self, event: Event, id_: str) -> str:
        parent = self.state.get(id_)
        if parent is event or event in self.state.ancestors(parent):
            raise StoryjudgeError(f"{event.id} cannot be part of {parent.id}, since it would be part of itself.")
        return parent.id

    def confirm_names(self, id_: str, *, why: str = "") -> str:
        """Its perpetrators, victims and the like, as they stand."""
        names = (field for field in self.kind.editable_fields if self.kind.is_minor(field.name))
        return self.set(id_, {field.name: self.event(id_).fields.get(field.name) for field in names}, why=why)

    def settle(self, id_: str, *, take: bool, minor: bool = False, why: str = "") -> str:
        """Take an event's suggestions, or keep what it has. With `minor`, also those about lists of names."""
        event = self.state.get(id_)
        ours = {STATUS: event.status, PARENT: event.parent, **event.candidate.fields}
        offered = [one for one in suggestions(self.state, event) if minor or not one.is_minor]
        values = {name: value if take else ours.get(name) for one in offered for name, value in one.values.items()}
        if not values:
            raise StoryjudgeError(f"Nothing is suggested for {event.id}.")
        status, parent = values.pop(STATUS, None), values.pop(PARENT, None)
        return self._save([self._setting(event, values, status, parent)], why)

    def add(self, values: Record, articles: Sequence[str] = (), *, why: str = "") -> Candidate:
        """Enter an event by hand. It counts as accepted."""
        given = checked_values(self.kind, values, {})
        if all(map(is_blank, given.values())):
            raise StoryjudgeError("Give at least one of the event's fields.")
        try:
            record = self.kind.filled_in(given)
        except ValueError as error:
            raise StoryjudgeError(f"That cannot be saved: {error}.") from None
        blank = self._blank(self._known_articles(articles), {})
        decision = Decision("add", blank.event, articles=blank.found.article_ids, status="accepted")
        self._save([(decision, record)], why, blank)
        return self.event(blank.event)

    def merge(self, kept: str, *others: str, why: str = "") -> str:
        """The others' ids go on finding the event that is kept."""
        event = self.state.get(kept)
        merging = [other for other in self._events(others) if other is not event]
        if not merging:
            raise StoryjudgeError(f"That is {event.id} already. Name another event to merge into it.")
        if event.status == "rejected" and any(other.status == "accepted" for other in merging):
            raise StoryjudgeError(f"{event.id} is rejected. Accept it first, or keep the other one.")
        articles = tuple(article for other in merging for article in other.articles)
        return self._save([(Decision("merge", event.id, tuple(one.id for one in merging), articles), {})], why)

    def keep_apart(self, one: str, other: str, *, why: str = "") -> str:
        if len(events := self._events([one, other])) < 2:
            raise StoryjudgeError(f"Both are {events[0].id}. To part them, undo their merge.")
        return self._save([(Decision("apart", events[0].id, (events[1].id,)), {})], why)

    def split(self, id_: str, articles: Sequence[str], *, why: str = "") -> Candidate:
        """Make a new event of some of an event's articles."""
        event = self.state.get(id_)
        leaving = self._own_articles(event, articles)
        if len(leaving) == len(event.articles):
            raise StoryjudgeError(f"Those are all the articles of {event.id}. Leave it at least one.")
        counts = {field.name for field in self.kind.fields if isinstance(field, Count)}
        start = {name: None if name in counts else value for name, value in event.candidate.fields.items()}
        blank = self._blank(leaving, start)
        self._save([(Decision("split", event.id, (blank.event,), leaving), {})], why, blank)
        return self.event(blank.event)

    def attach(self, id_: str, articles: Sequence[str], *, why: str = "") -> str:
        event = self.state.get(id_)
        if not (new := tuple(one for one in self._known_articles(articles) if one not in event.articles)):
            raise StoryjudgeError(f"Name an article that {event.id} does not have yet.")
        return self._save([(Decision("attach", event.id, articles=new), {})], why)

    def detach(self, id_: str, articles: Sequence[str], *, why: str = "") -> str:
        event = self.state.get(id_)
        return self._save([(Decision("detach", event.id, articles=self._own_articles(event, articles)), {})], why)

    def undo(self, step: str | None = None, *, why: str = "") -> str:
        """A step by its number in the history, or else this person's last. To undo an undo is to do it again."""
        undoing = [self._step(step)] if step else self._last_batch()
        for one in undoing:
            self._check_nothing_rests_on(one)
        return self._save([(Decision("undo", decision_of(one).event, (one.id,)), {}) for one in undoing], why)

    def _step(self, number: str) -> Judgment:
        step = next((one for one in self.state.steps.values() if step_number(one) == number.strip().upper()), None)
        if not step:
            raise StoryjudgeError(f"The register has no step {number!r}. `storyjudge register history` lists them.")
        if step.id in self.state.undone:
            raise StoryjudgeError(f"{step_number(step)} is undone already.")
        return step

    def _last_batch(self) -> list[Judgment]:
        own = [one for one in self.state.steps.values() if one.judge == self.by and self._stands(one)]
        if not own:
            raise StoryjudgeError(f"{self.by} has no step to undo.")
        batch = decision_of(own[-1]).batch
        return [one for one in own if decision_of(one).batch == batch] if batch else own[-1:]

    def _stands(self, step: Judgment) -> bool:
        return step.id not in self.state.undone and decision_of(step).action != "undo"

    def _check_nothing_rests_on(self, step: Judgment) -> None:
        """An event that a step began goes with it, and would take later decisions along."""
        decision = decision_of(step)
        begun = {"add": (decision.event,), "split": decision.others}.get(decision.action, ())
        for later in self.state.steps.values() if begun else ():
            named = (decision_of(later).event, decision_of(later).parent, *decision_of(later).others)
            if later is not step and begun[0] in named and self._stands(later):
                raise StoryjudgeError(
                    f"A later step rests on that one. First undo {step_number(later)}, by {later.judge}: "
                    f"{step_in_words(self.state, later)}."
                )

    def _events(self, ids: Iterable[str]) -> list[Event]:
        if not (events := list(dict.fromkeys(map(self.state.get, ids)))):
            raise StoryjudgeError("Name at least one event.")
        return events

    def _known_articles(self, ids: Sequence[str]) -> tuple[str, ...]:
        if unknown := ArticleStore(self._stored.store).unknown(ids):
            raise StoryjudgeError(f"The project has no article {min(unknown)!r}.")
        return tuple(dict.fromkeys(ids))

    def _own_articles(self, event: Event, ids: Sequence[str]) -> tuple[str, ...]:
        if not ids:
            raise StoryjudgeError("Choose at least one of the event's articles.")
        if foreign := [id_ for id_ in ids if id_ not in event.articles]:
            raise StoryjudgeError(f"{event.id} has no article {foreign[0]!r}.")
        return tuple(dict.fromkeys(ids))

    def _blank(self, articles: tuple[str, ...], values: Record) -> Proposal:
        id_ = new_id(os.urandom(16).hex(), self.state.is_taken)
        return Proposal(id_, later_than(0), Candidate(articles, values), by_hand=True, is_stale=True)

    def _save(self, steps: Sequence[Step], why: str, blank: Proposal | None = None) -> str:
        if not self.by:
            raise StoryjudgeError("Give your name, which goes into the event's history.")
        task, batch = self._stored.task, os.urandom(6).hex() if len(steps) > 1 else ""
        rows, seen = [], []
        clock = next(reversed(self.state.steps.values())).created if self.state.steps else 0
        for decision, values in steps:
            events = [event for id_ in (decision.event, *decision.others) if (event := self.state.held(id_))]
            # A step that begins an event is about that one, so that it comes back with a packet.
            proposal = blank or events[0].proposal
            known = sorted({one.id: one for event in events for one in event.steps}.values(), key=lambda one: one.id)
            # Also the person's own last step on this proposal, or a merge would take the two for rival answers.
            own = heads([one for one in known if (one.item, one.judge) == (proposal.id, self.by)])[-1:]
            answer = Answer(values=values, decision=replace(decision, batch=batch))
            row = new_judgment(
                *(task, proposal.id, self.by, "answered", answer),
                origin=UNDO if decision.action == "undo" else CHOSEN,
                supersedes=list({one.id: one for one in (*heads(known), *own)}.values()),
                after=clock,
                note=why.strip(),
            )
            rows.append(row)
            seen.append(proposal)
            clock = row.created
        self._stored.record(rows, seen)
        self.state.take(rows, [blank] if blank else [])
        about = decision_of(rows[0]).event if len(rows) == 1 else counted(len(rows), "event")
        said = step_in_words(self.state, rows[0])
        return f"{said}." if about in said else f"{about}: {said}."
