"""Marking spans in an article, and saying what each is."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from storyjudge import Article, StoryjudgeError
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer, Span
from storyjudge.model.fields import POINT, Record, has_point, is_blank
from storyjudge.model.results import Cell
from storyjudge.model.wording import tidy
from storyjudge_app.form.form import Form
from storyjudge_app.form.label_input import LabelInput
from storyjudge_app.judge.editors import Editor
from storyjudge_app.keys import Keys
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import row
from storyjudge_app.widgets.place_search import PlaceSearch
from storyjudge_app.widgets.tables import LazyTable


class MarkingEditor(Editor):
    has_side = True

    def __init__(self, shell: Shell, task: Task, keys: Keys) -> None:
        super().__init__(shell, task, keys)
        things = "mentions" if task.kind.scheme else task.kind.plural.removeprefix("lists of ")
        self.instruction = f"Mark all the {things}."
        self.reader = self.spread.reader
        self.spans: list[Span] = []
        self.marks = LazyTable("Marks")
        self.marks.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # A place keeps its name and its country.
        self.marks.moved.connect(lambda at: self.reader.select(self.spans[at]) if self.marks.hasFocus() else None)
        self.place_names.found.connect(self.marks.redraw)
        self.form = Form(shell, keys, task.kind, task.fields) if task.kind.scheme else None
        self._labels: LabelInput | None = None
        if self.form:
            self._connect_form(self.form, keys)
        self.body.addWidget(self.marks, 1)
        tools = [keys.button("mark", "Mark", self._mark), keys.button("remove", "Remove", self._remove)]
        if POINT[0] in task.fields:
            tools.append(keys.button("locate", "Find the place", self._locate))
        if self.form:
            tools.append(keys.button("edit", "Edit its fields", self.form.enter))
        self.body.addLayout(row(*tools, None))

    def _connect_form(self, form: Form, keys: Keys) -> None:
        """The form is about the mark at the cursor. Filling it in elsewhere makes a mark there."""
        self.body.addWidget(form, 1)
        form.edited.connect(self._take_form)
        form.typing_ended.connect(self.typing_ended)
        form.left.connect(self.rest)
        form.finished.connect(self.rest)
        self.reader.cursorPositionChanged.connect(self._show_form)
        self._labels = next((made for made in form.asked() if isinstance(made, LabelInput)), None)
        for digit in range(10) if self._labels else ():
            keys.bind(f"answer-{digit}", keys.once_seen(partial(self._label, digit)))

    def describe(self, articles: Sequence[Article]) -> str:
        then = "a label's key" if self._labels else "Mark"
        return f"Select with the mouse, or with Ctrl, Shift and the arrows. Then press {then}."

    def show_values(self, answer: Answer) -> None:
        self._show(list(answer.spans or ()))
        self._show_form()

    def _show(self, spans: list[Span]) -> None:
        self.spans = spans = sorted(spans, key=lambda span: span.key)
        self.reader.show_marks(spans)

        def cells(at: int) -> list[Cell]:
            return [tidy(spans[at].surface), self._in_words(spans[at].values)]

        columns = {"Marked": 20, "What it is": 0} if self.task.fields else {"Marked": 0}
        self.marks.fill(columns, len(spans), cells, None)

    def _in_words(self, values: Record) -> str:
        if has_point(values):
            return self.place_names.of(values)
        asked = self.task.kind.scheme.fields if self.task.kind.scheme else ()
        given = ((field, values.get(field.name)) for field in asked)
        return ", ".join(
            value if isinstance(value, str) else field.show(value) for field, value in given if not is_blank(value)
        )

    def _change(self, spans: list[Span], *, typing: bool = False) -> None:
        before = self.spans
        self._show(spans)
        if self.spans != before:
            self.edited.emit(typing)

    def _selection(self) -> Span | None:
        return self.reader.selection(whole_words=True)

    def _under_selection(self) -> list[Span]:
        chosen = self._selection()
        return [span for span in self.spans if chosen and span.overlaps(chosen)]

    def _in_hand(self) -> Span | None:
        """The mark that the cursor is in, or that is selected as it is."""
        marks, chosen = self._under_selection(), self._selection()
        if marks and chosen and (not self.reader.textCursor().hasSelection() or marks[0].key == chosen.key):
            return marks[0]
        return None

    def _put(self, span: Span, *, typing: bool = False) -> None:
        self._change([*(old for old in self.spans if not old.overlaps(span)), span], typing=typing)

    def _show_form(self) -> None:
        if self.form:
            marks = self._under_selection()
            self.form.show_record(marks[0].values if marks else {})

    def _take_form(self, typing: bool) -> None:
        assert self.form
        if span := self._in_hand() or self._selection():
            self._put(replace(span, values=self.form.record()), typing=typing)
        else:
            self._show_form()

    def _label(self, digit: int) -> None:
        assert self._labels
        if self._selection():
            self._labels.type_digit(digit, go_on=False)
            self._ask_for_required()

    def _mark(self) -> None:
        if span := self._selection():
            replaced = next(iter(self._under_selection()), span)
            self._put(replace(span, values=replaced.values))
            self._ask_for_required()

    def _ask_for_required(self) -> None:
        asked = self.form.asked() if self.form and self._in_hand() else []
        if missing := [made for made in asked if made.field.required and is_blank(made.value)]:
            missing[0].enter()

    def _remove(self) -> None:
        gone = self._under_selection()
        self._change([span for span in self.spans if span not in gone])
        self._show_form()

    def _locate(self) -> None:
        def chosen(place: Record) -> None:
            point = {part.name: place[part.name] for part in POINT}
            self._change(
                [replace(span, values=point) if span.surface == marks[0].surface else span for span in self.spans]
            )

        if not self._under_selection():
            self._mark()
        if marks := self._under_selection():
            PlaceSearch(self, self.shell, marks[0].surface, chosen).open()

    def values(self) -> Answer:
        return Answer(spans=tuple(self.spans))

    def check(self, answer: Answer) -> None:
        for span in self.spans:
            try:
                self.task.kind.mark_values(span.values)
            except ValueError as error:
                self.reader.select(span)
                if self.form:
                    self.form.check(f"The mark “{tidy(span.surface)}”: ")
                raise StoryjudgeError(f"In the mark “{tidy(span.surface)}”, {error}.") from None
