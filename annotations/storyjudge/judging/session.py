"""A judge working through their items: verdicts, forms or marking."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from hashlib import blake2b
from itertools import chain
from typing import Any, NamedTuple

from storyjudge.judging.log import Log, find_judge
from storyjudge.judging.orders import ItemOrder, prepare_order
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.items import Item
from storyjudge.model.judgments import NOTE, Judgment
from storyjudge.model.selection import oldest_first
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge.store.drafts import Draft
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article


class Feedback(NamedTuple):
    is_right: bool
    known: str  # The right answer, in words.
    explanation: str


class OwnAnswer(NamedTuple):
    position: int
    title: str
    answer: str  # In words.
    note: str


class Session:
    """Every step is on disk before the session moves on. A new one starts where the judge left off."""

    def __init__(self, store: Store, task: Task, judge: str, order: ItemOrder | None = None) -> None:
        if not task.is_item_by_item:
            raise StoryjudgeError(f"{task.name!r} is a grouping task. Open its workbench.")
        self.task, self.judge = task, find_judge(store, task, judge)
        self._tasks, self._articles = TaskStore(store), ArticleStore(store)
        self._log = Log(store, task, self.judge)
        salt = f"{task.seed}/{self.judge}/"
        share = self._tasks.item_ids(task, self.judge)
        self._order = sorted(share, key=lambda item: blake2b((salt + item).encode(), digest_size=8).digest())
        self._chooser = order or prepare_order(store, task, self.judge)
        self._chooser.restore(self._done())
        if self._chooser.next():  # Then what the judge has done comes first, as they met it.
            self._order = list(dict.fromkeys([*(row.item for row in self._done()), *self._order]))
        if not self._chooser.needs_every_item:  # Then it holds only the items that the judge has met.
            self._order = list(dict.fromkeys([*self._log.standing, *(draft.item for draft in self._log.drafts)]))
        if training := {
            item.id for item in self._tasks.items(task, sorted(self._tasks.checks(task))) if item.is_training
        }:
            self._order.sort(key=lambda item: item not in training)
        self.feedback: Feedback | None = None  # On the answer just given, if that was to a training item.
        # Conflicts and items sent back that were skipped. A skip is not saved over answers.
        self._put_off: set[str] = set()
        self._statuses = {item: self._status(item) for item in self._log.standing}
        self._counts = Counter(self._statuses.values())
        self._revisiting: set[str] = set()
        self.item: Item | None = None
        self.position = -1
        drafts, history = self._log.drafts, self._log.history
        if drafts and (not history or drafts[-1].created > history[-1].created):
            self.go(self._order.index(drafts[-1].item))
        else:
            self._advance()

    @property
    def total(self) -> int:
        """An estimate, if the order does not need every item."""
        return len(self._order) + self._chooser.still_to_come()

    @property
    def answered(self) -> int:
        return self._counts["answered"]

    @property
    def skipped(self) -> int:
        return self._counts["skipped"]

    @property
    def earlier(self) -> Judgment | None:
        """This judge's own standing answer to the current item, or their skip."""
        return self._log.row(self.item.id) if self.item else None

    @property
    def conflict(self) -> list[Judgment]:
        """The different answers that this judge gave the current item in different copies. A new one settles it."""
        return self._log.standing[self.item.id] if self.item and self._log.status(self.item.id) == "conflict" else []

    @property
    def draft(self) -> Draft | None:
        """The current item's unfinished edits."""
        return self._log.draft(self.item.id) if self.item else None

    def unfinished(self) -> list[str]:
        """The answered items that have been edited since, and not answered again."""
        found = []
        for item in self._tasks.items(self.task, list({draft.item for draft in self._log.drafts})):
            row, draft = self._log.row(item.id), self._log.draft(item.id)
            if row and draft and row.status == "answered":
                try:
                    same = self.task.complete(item, row.answer | replace(draft.answer, choices={})) == row.answer
                except StoryjudgeError:
                    same = False
                if not same:
                    found.append(item.id)
        return found

    def in_words(self, row: Judgment) -> str:
        return self.task.in_words(self.item, row.answer, self._articles.in_words)

    def own_answers(self) -> list[OwnAnswer]:
        """What the judge has answered or skipped, in the order of the items."""
        rows = {item: row for item in self._log.standing if (row := self._log.row(item))}
        items = {item.id: item for item in self._tasks.items(self.task, list(rows))}
        listed = []
        for position, id_ in enumerate(self._order):
            if row := rows.get(id_):
                is_skip = row.status == "skipped"
                said = "Skipped" if is_skip else self.task.in_words(items[id_], row.answer, self._articles.in_words)
                listed.append(OwnAnswer(position, items[id_].title, said, row.note))
        return listed

    def position_of(self, item: Item | None) -> int:
        """For `go`. No item stands for the end."""
        return self._order.index(item.id) if item else self.total

    def articles(self) -> list[Article]:
        """The current item's articles, oldest first."""
        return oldest_first(self._articles.get(self.item.article_ids if self.item else []))

    def answer(self, /, *labels: str, note: str | None = None, seconds: float | None = None, **details: Any) -> None:
        """Answer each question by its label. `details` are fields, `members`, `spans`, `missed` or `events`."""
        given = self.task.answer_from(labels, details)
        self.task.refuse_unknown(self._current(), given)
        self.submit(given, note, seconds)

    def submit(self, answer: Answer, note: str | None = None, seconds: float | None = None) -> None:
        """Without a note, the item keeps the one that it has."""
        item = self._current()
        whole = self.task.complete(item, answer, self._articles.get)
        row = self._log.append(item.id, "answered", whole, self._chooser.name, self._note_or_kept(note), seconds)
        self._chooser.tell(row)
        self.feedback = self._feedback(item, whole) if item.is_training else None
        self._recount(item.id)
        self._advance()

    def _feedback(self, item: Item, answer: Answer) -> Feedback:
        known = self.task.in_words(item, item.expected or NO_ANSWER, self._articles.in_words)
        return Feedback(self.task.passes_check(item, answer), known, item.explanation)

    @property
    def message(self) -> str | None:
        """What the lead says, if the current item has been sent back and waits for a new answer."""
        row = self.earlier
        sent_back = self.task.course.sent_back(row.item, row.revision) if row else None
        return sent_back.message if sent_back else None

    def skip(self, note: str | None = None, seconds: float | None = None) -> None:
        """Leave the item for later. An answer already given stands, and so do unfinished edits."""
        item, note = self._current(), self._note_or_kept(note)
        if self._log.status(item.id) in ("answered", "conflict"):
            self.note(note)
            self._put_off.add(item.id)
        else:
            self._chooser.tell(self._log.append(item.id, "skipped", NO_ANSWER, self._chooser.name, note, seconds))
        self._recount(item.id)
        self._advance()

    @property
    def noted(self) -> str:
        """The current item's note."""
        latest = self.earlier or self.draft
        return latest.note if latest else ""

    def _note_or_kept(self, note: str | None) -> str:
        return (self.noted if note is None else note).strip()

    def note(self, text: str, *, continuing: bool = False) -> None:
        """Add a note to the current item's answer or skip. If it has neither, the note waits for one."""
        item, text = self._current(), text.strip()
        if text == self.noted:
            return
        if row := self.earlier:
            self._log.append(item.id, row.status, row.answer, NOTE, text, row.seconds)
        else:
            self._log.save_draft(item.id, None, text, continuing=continuing)

    def save_draft(self, answer: Answer, *, continuing: bool = False) -> None:
        """Keep edits that are not yet an answer."""
        self._log.save_draft(self._current().id, answer, None, continuing=continuing)

    def undo(self) -> Judgment | Draft | None:
        """Take back the last answer, skip, note or edit, return it, and go to its item."""
        if not (undone := self._log.undo()):
            return None
        self._recount(undone.item)
        self._chooser.restore(self._done())
        self.go(self._order.index(undone.item))
        if isinstance(undone, Judgment) and not self.earlier and not self.draft:
            # The item comes back with its ticks, edits and note, so that only the slip needs mending.
            proposed = self.task.proposal(self._current())
            details = proposed | replace(undone.answer, choices={})
            if undone.note or details != proposed:
                self._log.save_draft(undone.item, details, undone.note, undoable=False)
        return undone

    def can_stop(self) -> bool:
        """Whether every item is answered or, in screening, a test says that 95% of the wanted ones are found."""
        return self.answered == self.total or self._chooser.can_stop()

    def advice(self) -> str:
        """A sentence on whether to go on. Empty if the task simply needs every item."""
        return self._chooser.advice()

    def _done(self) -> Iterator[Judgment]:
        return filter(None, map(self._log.row, self._log.standing))

    def go(self, position: int) -> None:
        """Look at any item of the share. One past the last is the end."""
        self.position = max(0, min(position, len(self._order)))
        wanted = self._order[self.position : self.position + 1]
        self.item = next(iter(self._tasks.items(self.task, wanted)), None)

    def open_items(self) -> list[Item]:
        """Those that still need an answer, in this judge's order."""
        return self._tasks.items(self.task, [item for item in self._order if self._status(item) != "answered"])

    def revisit_skipped(self) -> None:
        """Go through them once more, and through the answers that have unfinished edits."""
        self._revisiting = {item for item in self._order if self._status(item) == "skipped"} | set(self.unfinished())
        self.position = -1
        self._advance()

    def _current(self) -> Item:
        if self.item is None:
            raise StoryjudgeError(f"{self.judge} has no item left to judge.")
        return self.item

    def _status(self, item: str) -> str:
        status = self._log.status(item)
        row = self._log.row(item) if self.task.course.rounds else None
        if status == "conflict" or (row and self.task.course.sent_back(item, row.revision)):
            return "skipped" if item in self._put_off else "withdrawn"
        return status

    def _recount(self, item: str) -> None:
        self._counts[self._statuses.get(item, "withdrawn")] -= 1
        self._statuses[item] = self._status(item)
        self._counts[self._statuses[item]] += 1

    def _advance(self) -> None:
        if self.item and self.position >= 0:
            self._revisiting.discard(self.item.id)
        if not self._chooser.needs_every_item:
            self._advance_as_needed()
            return
        order = self._order
        if not self._revisiting and (chosen := self._chooser.next()):
            # It takes the first free place, so that going back retraces the judge's steps.
            free = next(
                at
                for at, item in enumerate(order)
                if item == chosen or self._statuses.get(item, "withdrawn") == "withdrawn"
            )
            order[order.index(chosen)], order[free] = order[free], chosen
            self.go(free)
            return
        later = (
            at
            for at in range(self.position + 1, self.total)
            if self._status(order[at]) == "withdrawn" or order[at] in self._revisiting
        )
        passed_over = (at for at in range(self.total) if self._status(order[at]) == "withdrawn")
        self.go(next(chain(later, passed_over), self.total))

    def _advance_as_needed(self) -> None:
        """To a skipped item that is due again, or else to the one that the order asks for, or else to the end."""
        drafted = {draft.item for draft in self._log.drafts}
        self._order = [item for item in self._order if self._log.status(item) != "withdrawn" or item in drafted]
        chosen = next((item for item in self._order if item in self._revisiting), None) or self._chooser.next()
        if chosen and chosen not in self._order:
            self._order.append(chosen)
        self.go(self._order.index(chosen) if chosen else len(self._order))
