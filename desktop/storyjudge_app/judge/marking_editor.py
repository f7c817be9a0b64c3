"""Marking spans in an article."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from storyjudge import Article
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer, Span
from storyjudge.model.fields import POINT
from storyjudge.model.results import Cell
from storyjudge.model.wording import tidy
from storyjudge_app.judge.editors import Editor
from storyjudge_app.keys import Keys
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import row
from storyjudge_app.widgets.place_search import PlaceSearch
from storyjudge_app.widgets.reader import Reader
from storyjudge_app.widgets.tables import LazyTable


class MarkingEditor(Editor):
    def __init__(self, shell: Shell, task: Task, keys: Keys, reader: Reader) -> None:
        super().__init__(shell, task, keys, reader)
        self.spans: list[Span] = []
        self.marks = LazyTable("Marks")
        self.marks.moved.connect(lambda at: reader.go_to(self.spans[at]) if self.marks.hasFocus() else None)
        self.articles.hide()
        self.body.addWidget(self.marks, 1)
        tools = [keys.button("mark", "Mark", self._mark), keys.button("remove", "Remove", self._remove)]
        if POINT[0] in task.fields:
            tools.append(keys.button("locate", "Find it in the gazetteer", self._locate))
        self.body.addLayout(row(*tools, None))
        self.setFocusProxy(reader)

    def describe(self, articles: Sequence[Article]) -> str:
        return "Select with the mouse, or with Shift and the arrows. Ctrl and an arrow moves by words."

    def _change(self, spans: list[Span]) -> None:
        before = self.spans
        self._show(spans)
        if self.spans != before:
            self.edited.emit(False)

    def show_values(self, answer: Answer) -> None:
        self._show(list(answer.spans or ()))

    def _show(self, spans: list[Span]) -> None:
        self.spans = spans = sorted(spans, key=lambda span: span.key)
        self.reader.show_marks(spans)

        def cells(at: int) -> list[Cell]:
            span = spans[at]
            return [tidy(span.surface), ", ".join(text for _, text in self.task.kind.facts(span.values))]

        self.marks.fill({"Marked": 0, "Said of it" if self.task.fields else "": 14}, len(spans), cells)

    def _mark(self) -> None:
        if (span := self.reader.selection()) and (span.field == "text" or self.task.kind.marks_titles):
            replaced = next((old for old in self.spans if old.overlaps(span)), span)
            self._change(
                [*(old for old in self.spans if not old.overlaps(span)), replace(span, values=replaced.values)]
            )

    def _in_hand(self) -> list[Span]:
        """The marks under the selection, or the one chosen in the list."""
        chosen = self.spans[self.marks.row] if self.marks.hasFocus() and self.spans else self.reader.selection()
        return [span for span in self.spans if chosen and span.overlaps(chosen)]

    def _remove(self) -> None:
        gone = self._in_hand()
        self._change([span for span in self.spans if span not in gone])

    def _locate(self) -> None:
        def chosen(place: dict[str, Any]) -> None:
            point = {name: place[name] for name in ("lat", "lon")}
            self._change(
                [replace(span, values=point) if span.surface == marks[0].surface else span for span in self.spans]
            )

        if marks := self._in_hand():
            PlaceSearch(self, self.shell, marks[0].surface, chosen).open()

    def values(self) -> Answer:
        return Answer(spans=tuple(self.spans))
