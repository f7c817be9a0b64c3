"""Disputed items side by side, worst first, for an adjudicator to settle."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from storyjudge import Adjudication, Article
from storyjudge.kinds.ways.disputes import Dispute
from storyjudge.kinds.ways.mixing import Mix
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.results import Cell
from storyjudge_app.agreement.sides import Sides
from storyjudge_app.judge.autosave import Autosave
from storyjudge_app.judge.desk import Desk
from storyjudge_app.judge.item_panel import ItemPanel
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_spread import ArticleSpread
from storyjudge_app.widgets.basics import column, label, line_edit, panel, row, splitter
from storyjudge_app.widgets.tables import LazyTable

_SIDES = 9
_REASON = "The reason for your ruling. Judges who train on this item will see it."
_FEW_LINES = 4  # They go above the articles, which can then lie side by side.


class AdjudicationView(Desk):
    def __init__(self, shell: Shell, work: Adjudication, who: str, first: Dispute | None = None) -> None:
        super().__init__(work.task, f"{who}, adjudicating")
        self._shell, self.work, keys = shell, work, self.keys
        self.disputes, self.sides, self.spread = LazyTable("Disputes"), Sides(shell), ArticleSpread(narrow=True)
        self._title, self._notes = label(role="lead", wrap=True), label(role="muted", wrap=True)
        self._mix: Mix | None = None
        self._is_mixing = False  # Whether a number picks for one line, and not for the whole item.
        self._articles: list[Article] = []
        self._choices: list[tuple[str, Answer]] = []
        self.disputes.moved.connect(self._show)
        self.sides.moved.connect(self._read)
        self.sides.clicked.connect(lambda index: self._click(index.column() - 1))
        self._takes = [
            keys.button(f"answer-{n + 1}", f"Answer {n + 1}", partial(self._take, n), "answer") for n in range(_SIDES)
        ]
        self._question, self._mix_button = label(role="lead"), keys.button("mix", "Line by line", self._switch_mixing)
        tools = row(self._question, *self._takes, None, self._mix_button, margin=10)
        if work.task.is_item_by_item:  # Two articles are one story or two: there is no third answer.
            tools.addWidget(keys.button("edit", "Give my own", self._edit))
        tools.addWidget(keys.button("note", "Reason", self._write_reason))
        tools.addWidget(keys.button("undo", "Undo", self._undo))
        self.reason = line_edit("Reason", hint=_REASON)
        keys.bind_in(self.reason, "save", self.setFocus)
        keys.bind("down", lambda: self.disputes.go(self.disputes.row + 1))
        keys.bind("up", lambda: self.disputes.go(self.disputes.row - 1))
        for action, rows in (("next-line", 1), ("previous-line", -1)):
            keys.bind(action, partial(self._step, rows))
        for action, pages in (("page-down", 1), ("page-up", -1)):
            keys.bind(action, partial(self.spread.turn_page, pages))
        self._halves = splitter(
            (panel(column(self._title, (self.sides, 1), self._notes, self.reason)), 3), (self.spread, 2)
        )
        self.set_body(panel(column((splitter((self.disputes, 1), (self._halves, 5)), 1), panel(tools, "card"))))
        self.setFocusProxy(self.disputes)
        self._list(self._next_open(0) if first is None else [one.item.id for one in work.disputes].index(first.item.id))

    def _write_reason(self) -> None:
        self.reason.show()
        self.reason.setFocus()

    def _next_open(self, start: int) -> int:
        order = [*range(start, len(self.work.disputes)), *range(start)]
        return next((at for at in order if self.work.ruling(self.work.disputes[at]) is None), start)

    def _list(self, current: int) -> None:
        disputes, left = self.work.disputes, len(self.work.open_disputes())

        def cells(at: int) -> list[Cell]:
            return ["✓ " * (self.work.ruling(disputes[at]) is not None) + disputes[at].item.title]

        self.bar.setRange(0, len(disputes))
        self.bar.setValue(len(disputes) - left)
        self.count.setText(
            f"{len(disputes) - left:,} of {len(disputes):,} settled" + ": now build the gold" * (not left)
        )
        self.disputes.fill({"Worst first": 0}, len(disputes), cells, current)

    @property
    def _dispute(self) -> Dispute:
        return self.work.disputes[self.disputes.row]

    def _show(self, at: int) -> None:
        dispute = self._dispute
        item = dispute.item
        self._choices = dispute.positions()[:_SIDES]
        self._articles = self._shell.project.articles.get(item.article_ids)
        self._mix, self._is_mixing = Mix(self.work.task, item, self._columns(), self._headlines()), False
        self._mix_button.setVisible(self._mix.is_possible)
        self._title.setText(item.title)
        self._title.setVisible([article.headline for article in self._articles] != [item.title])
        self._notes.setText("\n".join(f"{judge}: {note}" for judge, note in dispute.notes.items()))
        self._notes.setVisible(bool(dispute.notes))
        self.reason.setText(self.work.reason(dispute))
        self.reason.setVisible(bool(self.reason.text()))
        self._lay_out(is_short=len(self._mix.lines) <= _FEW_LINES)
        marks = [span for answer in dispute.answers.values() for span in answer.spans or ()]
        self.spread.show_articles(self._articles, (), item.terms, marks or item.evidence)
        self._show_sides()
        for number, take in enumerate(self._takes):
            take.setVisible(number < len(self._choices))
            if number < len(self._choices):
                self.keys.relabel(take, self._choices[number][0])
        self.shown_anew()

    def _columns(self) -> dict[str, Answer]:
        return {f"{number}: {who}": answer for number, (who, answer) in enumerate(self._choices, 1)}

    def _headlines(self) -> dict[str, str]:
        return {article.id: article.headline for article in self._articles}

    def _lay_out(self, *, is_short: bool) -> None:
        if is_short == self.spread.is_narrow:
            self.spread.is_narrow = not is_short
            self._halves.setOrientation(Qt.Orientation.Vertical if is_short else Qt.Orientation.Horizontal)
            self._halves.setSizes([2000, 3500] if is_short else [3000, 2000])

    def _show_sides(self) -> None:
        assert self._mix
        columns, lines = self._columns(), self._mix.lines
        if not self._is_mixing and (ruling := self.work.ruling(self._dispute)):
            columns["Ruling"] = ruling
            lines = self.work.task.aspects(self._dispute.item, columns, self._headlines())
        self.sides.show_lines(list(columns), lines, self._mix.picks)
        self._question.setText("Who is right on this line?" if self._is_mixing else "Who is right?")
        self.keys.relabel(self._mix_button, "The whole item" if self._is_mixing else "Line by line")
        waiting = self._mix.open_lines()
        if waiting and waiting[0] in lines:
            self.sides.go(lines.index(waiting[0]))
        if not self._is_mixing:
            self.sides.clearSelection()

    def _step(self, rows: int) -> None:
        self.sides.go(self.sides.row + rows)

    def _read(self, at: int) -> None:
        line = self.sides.lines[at]
        self.spread.list.go_to(line.article or "")
        if line.span:
            self.spread.reader.show_marks([line.span])
            self.spread.reader.go_to(line.span)

    def _switch_mixing(self) -> None:
        assert self._mix
        self._is_mixing = not self._is_mixing
        self._mix.picks.clear()
        self._show_sides()

    def _click(self, number: int) -> None:
        if self._is_mixing and number >= 0:
            self._take(number)

    def _take(self, number: int) -> None:
        if not self.ready:
            return
        if self._is_mixing:
            self._pick(number)
        else:
            self.attempt(partial(self._rule, self._choices[number][1]))

    def _pick(self, number: int) -> None:
        """The last pick settles the dispute."""
        assert self._mix
        line = self.sides.lines[max(0, self.sides.row)]
        if line.disputed and line.cells[number]:
            self._mix.picks[line.key] = list(self._columns())[number]
            self._show_sides()
            if not self._mix.open_lines():
                self.attempt(partial(self._rule, self._mix.answer()))

    def _rule(self, answer: Answer) -> None:
        self.work.rule(self._dispute, answer, self.reason.text())
        self._list(self._next_open(self.disputes.row))

    def _undo(self) -> None:
        if self._mix and self._mix.picks:
            self._mix.picks.popitem()
            self._show_sides()
            return

        def undo() -> None:
            if item := self.work.undo():
                self._list(next((at for at, found in enumerate(self.work.disputes) if found.item.id == item), 0))

        self.attempt(undo)

    def _edit(self) -> None:
        assert self._mix
        first = self._choices[0][1] if self._choices else NO_ANSWER
        start = self._mix.answer() if self._mix.picks else self.work.ruling(self._dispute) or first
        dialog, desk = QDialog(self), Desk(self.work.task, "Your own answer")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Give your own answer")
        dispute, work = self._dispute, self.work

        def load() -> None:
            editor.load(dispute.item, self._articles, start, work.draft(dispute))

        def undo() -> None:
            if desk.save_edits() and desk.attempt(partial(work.undo_edit, dispute)):
                load()

        def rule(answer: Answer) -> None:
            if desk.save_edits() and desk.attempt(partial(self._rule, answer)):
                dialog.accept()

        editor = ItemPanel(self._shell, work.task, desk, desk.keys.button("undo", "Undo", undo))
        edits = Autosave(desk, lambda continuing: work.save_draft(dispute, editor.draft(), continuing=continuing))
        editor.editor.edited.connect(edits.edited)
        editor.editor.typing_ended.connect(edits.flush)
        editor.answered.connect(rule)
        differences, disputed = Sides(self._shell), [line for line in self._mix.lines if line.disputed]
        differences.show_lines(list(self._columns()), disputed or self._mix.lines, {})
        differences.setMaximumHeight(self.window().height() // 3)
        editor.editor.spread.body.insertWidget(0, differences)
        reason = line_edit("Reason", self.reason.text(), _REASON)
        reason.textChanged.connect(self.reason.setText)
        desk.keys.bind("note", reason.setFocus)
        desk.keys.bind_in(reason, "save", desk.setFocus)
        desk.set_body(panel(column((editor, 1), reason)))
        desk.bar.hide()
        desk.heading.insertStretch(2, 1)
        desk.setFocusProxy(editor.editor.spread)
        desk.left.connect(dialog.reject)
        dialog.setLayout(column(desk))
        dialog.resize(self.window().size() * 0.95)
        dialog.open()
        load()
