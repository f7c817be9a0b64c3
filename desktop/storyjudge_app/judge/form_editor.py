"""Filling in forms: correcting a claim, coding an article, or recording each event."""

from collections.abc import Sequence
from copy import deepcopy

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar

from storyjudge import Article, StoryjudgeError
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.model.fields import Record, Value, is_blank
from storyjudge.model.wording import tidy
from storyjudge_app.form.form import Form
from storyjudge_app.form.place_input import PlaceInput
from storyjudge_app.judge.editors import Editor
from storyjudge_app.keys import Keys, key_of
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import panel, row
from storyjudge_app.widgets.flow import Flow
from storyjudge_app.widgets.place_search import PlaceSearch


class CodingEditor(Editor):
    """One record. The editors that have several show them in the same form, one at a time."""

    has_side = True
    instruction = "Fill in the form."
    save_key = "submit"

    def __init__(self, shell: Shell, task: Task, keys: Keys) -> None:
        super().__init__(shell, task, keys)
        self.form = Form(shell, keys, task.kind, task.fields)
        self.form.edited.connect(self.edited)
        self.form.typing_ended.connect(self.typing_ended)
        self.form.finished.connect(self.form_finished)
        self.form.left.connect(self.rest)
        self.form.entered.connect(self.show_evidence)
        self.tools = Flow()
        self.tools.add(keys.button("edit", "Edit", self.form.enter))
        self.tools.add(keys.button("fill", "Fill from text", self._fill))
        keys.bind("read", self.rest)
        self._places = [made for made in self.form.inputs.values() if isinstance(made, PlaceInput)]
        if self._places:
            self.tools.add(keys.button("locate", "Find place", self._locate))
        self.body.addWidget(self.form, 1)
        self.body.addLayout(self.tools)

    def describe(self, articles: Sequence[Article]) -> str:
        return "\n".join(self.disagreements())

    def allow(self, saved: Answer) -> None:
        for record in saved.records():
            self.form.allow(record)

    def begin(self) -> None:
        if not self.form.begin():
            self.rest()

    def form_finished(self) -> None:
        self.finished.emit()

    def show_evidence(self) -> None:
        self.articles.show_evidence(self.spread.reader, self.item.evidence, self.form.current.field.name)

    def _fill(self) -> None:
        if span := self.spread.reader.selection():
            self.form.current.fill(tidy(span.surface))

    def _locate(self) -> None:
        target = next((made for made in self._places if made is self.form.current), self._places[0])
        selected = self.spread.reader.textCursor().hasSelection() and self.spread.reader.selection()
        known = self.item.fields.get("surface") or target.edit.text()
        PlaceSearch(self, self.shell, selected.surface if selected else known, target.set_place).open()

    def show_values(self, answer: Answer) -> None:
        self.form.show_record(answer.values)

    def values(self) -> Answer:
        return Answer(values=self.form.record())

    def check(self, answer: Answer) -> None:
        if not self.task.rejects(answer):
            self.form.check()


class RecordsEditor(CodingEditor):
    """A tab for each record. Where the task allows it, each cites the articles that are ticked while it is shown."""

    fixed_records = 0  # How many of the first cannot be removed.

    def __init__(self, shell: Shell, task: Task, keys: Keys) -> None:
        super().__init__(shell, task, keys)
        self._records: list[dict[str, Value]] = [{}]
        self._shown = 0
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.currentChanged.connect(self._switch)
        self._next = keys.button("next-record", "Next", lambda: self._switch((self._shown + 1) % self.tabs.count()))
        self._remove_button = keys.button("remove", "Remove", self._remove)
        self.body.insertLayout(2, row((self.tabs, 1), self._next, self._remove_button, spacing=0))
        if task.kind.can_be_missed:
            self.tools.add(keys.button("add", f"Add {self.added_name}", self._add))
        self.articles.ticks_changed.connect(lambda: self.edited.emit(False))
        untick = keys.button("untick", "Not this event", self.articles.toggle)
        split = keys.button("split", "Split off as another", self._split)
        self._article_tools = panel(row(untick, split, keys.button("down", "Next article"), None, spacing=0))
        self.spread.body.insertWidget(0, self._article_tools)

    @property
    def added_name(self) -> str:
        raise NotImplementedError

    def tab_name(self, at: int) -> str:
        raise NotImplementedError

    @property
    def _has_ticks(self) -> bool:
        return self.task.cites_articles and len(self.item.article_ids) > 1

    def show_records(self, records: Sequence[Record], at: int = 0) -> None:
        self._records = [dict(record) for record in records]
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for number in range(len(records)):
                self.tabs.addTab(self.tab_name(number))
        for shown in (self.tabs, self._next):
            shown.setVisible(len(records) > 1)
        self._article_tools.setVisible(self._has_ticks)
        self._display(at)

    def _display(self, at: int) -> None:
        self._shown, record = at, self._records[at]
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(at)
        self.form.show_record(record)
        self._remove_button.setVisible(len(self._records) > 1 and at >= self.fixed_records)
        if self._has_ticks:
            self.articles.untick(
                set(self.item.article_ids).difference(record.get("article_ids", self.item.article_ids))
            )

    def records(self) -> list[dict[str, Value]]:
        self._records[self._shown] = record = self.form.record()
        if self._has_ticks:
            record["article_ids"] = [one for one in self.item.article_ids if one not in self.articles.unticked]
        return deepcopy(self._records)

    def is_filled(self, record: Record) -> bool:
        given = {"article_ids", *self.task.kind.new_record(self.item)}
        return any(not is_blank(value) for name, value in record.items() if name not in given)

    def _switch(self, at: int) -> None:
        self.records()
        self._display(at)

    def _add(self) -> None:
        self.show_records([*self.records(), self.task.kind.new_record(self.item)], len(self._records))
        self.form.begin()
        self.form.enter()

    def _split(self) -> None:
        """A copy of the record takes the unticked articles. If all are ticked, it takes the one in hand."""
        if len(self.articles.unticked) == len(self.item.article_ids):
            return
        if not self.articles.unticked:
            self.articles.untick({self.articles.article.id} if self.articles.article else set())
        records = self.records()
        taken = [one for one in self.item.article_ids if one in self.articles.unticked]
        self.show_records([*records, records[self._shown] | {"article_ids": taken}], len(records))
        self.articles.go_to(taken[0])
        self.edited.emit(False)

    def _remove(self) -> None:
        del self._records[self._shown]
        self.show_records(self._records)
        self.edited.emit(False)

    def check(self, answer: Answer) -> None:
        shown = self._shown
        for at, record in enumerate(self.records()):
            is_fixed = at < self.fixed_records
            if not self.task.rejects(answer) if is_fixed else self.is_filled(record):
                if at != self._shown:
                    self._display(at)
                self.form.check(f"{self.tab_name(at)}: " if len(self._records) > 1 else "")
                if record.get("article_ids") == []:
                    raise StoryjudgeError(f"{self.tab_name(at)} has no article ticked.")
        if shown != self._shown:
            self._display(shown)


class ClaimEditor(RecordsEditor):
    """A system's claim, and what it missed."""

    fixed_records = 1
    added_name = "missed"

    def tab_name(self, at: int) -> str:
        return f"Missed {at}" if at else "Claim"

    def show_evidence(self) -> None:
        if not self._shown:
            super().show_evidence()

    def show_values(self, answer: Answer) -> None:
        self.show_records([answer.values, *(answer.missed or ())])

    def values(self) -> Answer:
        claim, *added = self.records()
        return Answer(values=claim, missed=tuple(filter(self.is_filled, added)))


class EventsEditor(RecordsEditor):
    instruction = "Record each event."
    added_name = "an event"

    def __init__(self, shell: Shell, task: Task, keys: Keys) -> None:
        super().__init__(shell, task, keys)
        self._says_none = False
        if not task.questions:
            self.answers.append(keys.button("none", "No event", keys.once_seen(self._say_none), "answer"))

    def tab_name(self, at: int) -> str:
        return f"Event {at + 1}"

    def form_finished(self) -> None:
        """There may be another event, so saving takes one more Return."""
        self.rest()

    def _say_none(self) -> None:
        self.typing_ended.emit()
        self._says_none = True
        self.finished.emit()
        self._says_none = False

    def show_values(self, answer: Answer) -> None:
        self.show_records(answer.events or [{}])

    def values(self) -> Answer:
        return Answer(events=() if self._says_none else tuple(filter(self.is_filled, self.records())))

    def check(self, answer: Answer) -> None:
        if self._says_none or self.task.rejects(answer):
            return
        if not answer.events and not self.task.questions:
            raise StoryjudgeError(f"The form is empty. If there is no event, press {key_of('none')}.")
        super().check(answer)
