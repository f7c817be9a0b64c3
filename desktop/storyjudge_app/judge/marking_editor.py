"""Marking spans in an article."""

from collections.abc import Sequence
from typing import Any

from storyjudge import Article
from storyjudge.judging.answers import entry_key
from storyjudge.judging.model import SPANS, Answer, Item, Task
from storyjudge.wording import tidy
from storyjudge_app.judge.editors import Editor
from storyjudge_app.keys import Keys
from storyjudge_app.widgets.basics import row
from storyjudge_app.widgets.reader import Reader
from storyjudge_app.widgets.tables import LazyTable


def _overlap(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return bool(one["field"] == other["field"] and one["start"] < other["end"] and other["start"] < one["end"])


class MarkingEditor(Editor):
    def __init__(self, task: Task, keys: Keys, reader: Reader) -> None:
        super().__init__(task, keys, reader)
        self.spans: list[dict[str, Any]] = []
        self.marks = LazyTable("Marks")
        self.marks.moved.connect(lambda at: reader.go_to(self.spans[at]) if self.marks.hasFocus() else None)
        self.articles.hide()
        self.body.addWidget(self.marks, 1)
        self.body.addLayout(
            row(keys.button("mark", "Mark", self._mark), keys.button("remove", "Remove", self._remove), None)
        )
        self.setFocusProxy(reader)

    def describe(self, articles: Sequence[Article]) -> str:
        return "Select with the mouse, or with Shift and the arrows. Ctrl and an arrow moves by words."

    def load(self, item: Item, articles: Sequence[Article], answer: Answer) -> None:
        super().load(item, articles, answer)
        self._show([{"field": "text", **span} for span in answer[SPANS]])

    def _show(self, spans: list[dict[str, Any]]) -> None:
        self.spans = spans = sorted(spans, key=lambda span: entry_key(SPANS, span))
        self.reader.show_marks(spans)
        self.marks.fill({"Marked": 0, "At": 6}, len(spans), lambda at: [tidy(spans[at]["surface"]), spans[at]["start"]])

    def _mark(self) -> None:
        # A place's offsets are into the text.
        if (span := self.reader.selection()) and (span["field"] == "text" or self.task.kind.name != "places"):
            replaced = next((old for old in self.spans if _overlap(old, span)), {})
            self._show([*(old for old in self.spans if not _overlap(old, span)), replaced | span])

    def _remove(self) -> None:
        chosen = self.spans[self.marks.row] if self.marks.hasFocus() and self.spans else self.reader.selection()
        if chosen:
            self._show([span for span in self.spans if not _overlap(span, chosen)])

    def values(self) -> dict[str, Any]:
        return {SPANS: self.spans}
