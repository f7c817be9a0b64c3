"""Disputed items side by side, worst first, for an adjudicator to settle."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QScrollArea

from storyjudge import Adjudication, Article
from storyjudge.kinds.ways.disputes import Dispute
from storyjudge.kinds.ways.entries import Aspect
from storyjudge.model.answers import Answer
from storyjudge.model.results import Cell
from storyjudge_app.judge.autosave import Autosave
from storyjudge_app.judge.desk import Desk
from storyjudge_app.judge.item_panel import ItemPanel
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_list import ArticlePane
from storyjudge_app.widgets.basics import column, label, panel, row, spin_box, splitter
from storyjudge_app.widgets.dialogs import FormDialog
from storyjudge_app.widgets.tables import LazyTable

_SIDES, _AGREED_FIRST = 9, 3


class AdjudicationView(Desk):
    def __init__(self, shell: Shell, work: Adjudication, who: str) -> None:
        super().__init__(work.task, f"{who}, adjudicating")
        self._shell, self.work, keys = shell, work, self.keys
        self.disputes, self.sides, self.pane = (
            LazyTable("Disputes"),
            LazyTable("The answers side by side"),
            ArticlePane(),
        )
        self._title, self._notes = label(role="lead", wrap=True), label(role="muted", wrap=True)
        self._lines: list[Aspect] = []
        self._articles: list[Article] = []
        self._choices: list[tuple[str, Answer]] = []
        self.disputes.moved.connect(self._show)
        self.sides.moved.connect(self._read)
        self.sides.tint(lambda at: self._lines[at].disputed)
        self._takes = [
            keys.button(f"answer-{n + 1}", f"Answer {n + 1}", partial(self._take, n), "answer") for n in range(_SIDES)
        ]
        tools = row(label("Who is right?", "lead"), *self._takes, None, margin=10)
        tools.addWidget(keys.button("next-line", "Next line"))
        tools.addWidget(keys.button("edit", "Give my own", self._edit))
        tools.addWidget(keys.button("undo", "Undo", self._undo))
        keys.bind("down", lambda: self.disputes.go(self.disputes.row + 1))
        keys.bind("up", lambda: self.disputes.go(self.disputes.row - 1))
        for action, rows in (("next-line", 1), ("previous-line", -1)):
            keys.bind(action, partial(self._step, rows))
        for action, pages in (("page-down", 1), ("page-up", -1)):
            keys.bind(action, partial(self.pane.reader.turn_page, pages))
        middle = panel(column(self._title, (self.sides, 1), self._notes))
        self.set_body(
            panel(column((splitter((self.disputes, 4), (middle, 8), (self.pane, 6)), 1), panel(tools, "card")))
        )
        self.setFocusProxy(self.disputes)
        self._list(self._next_open(0))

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
        item, ruling = dispute.item, self.work.ruling(dispute)
        self._choices = dispute.positions()[:_SIDES]
        self._articles = self._shell.project.articles.get(item.article_ids)
        columns = {f"{number}: {who}": answer for number, (who, answer) in enumerate(self._choices, 1)}
        columns |= {"Ruling": ruling} if ruling else {}
        self._lines = lines = self.work.task.aspects(item, columns, {a.id: a.headline for a in self._articles})
        self._title.setText(item.title)
        self._notes.setText("\n".join(f"{judge}: {note}" for judge, note in dispute.notes.items()))
        marks = [span for answer in dispute.answers.values() for span in answer.spans or ()]
        self.pane.show_articles(self._articles, terms=item.terms, evidence=marks or item.evidence)
        widths = {"": 0} | dict.fromkeys(columns, 13 if len(columns) < 4 else 9)
        self.sides.fill(
            widths, len(lines), lambda row: ["≠ " * lines[row].disputed + lines[row].label, *lines[row].cells]
        )
        self.sides.clearSelection()
        for number, take in enumerate(self._takes):
            take.setVisible(number < len(self._choices))
            if number < len(self._choices):
                self.keys.relabel(take, self._choices[number][0])
        self.shown_anew()

    def _step(self, rows: int) -> None:
        self.sides.go(self.sides.row + rows)

    def _read(self, at: int) -> None:
        self.pane.list.go_to(self._lines[at].article or "")

    def _take(self, number: int) -> None:
        if self.ready:
            self.attempt(partial(self._rule, self._choices[number][1]))

    def _rule(self, answer: Answer) -> None:
        self.work.rule(self._dispute, answer)
        self._list(self._next_open(self.disputes.row))

    def _undo(self) -> None:
        def undo() -> None:
            if item := self.work.undo():
                self._list(next((at for at, found in enumerate(self.work.disputes) if found.item.id == item), 0))

        self.attempt(undo)

    def _edit(self) -> None:
        start = self.work.ruling(self._dispute) or self._choices[0][1]
        if start.groups:
            self._regroup(self.work.draft(self._dispute) or start)
            return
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
        desk.set_body(editor)
        desk.bar.hide()
        desk.setFocusProxy(editor.editor.spread)
        desk.left.connect(dialog.reject)
        dialog.setLayout(column(desk))
        dialog.resize(self.window().size() * 0.95)
        dialog.open()
        load()

    def _regroup(self, start: Answer) -> None:
        number_of = {id_: number for number, group in enumerate(start.groups or (), 1) for id_ in group}
        ordered = sorted(self._articles, key=lambda article: number_of.get(article.id, 0))
        boxes = {a.id: spin_box(a.headline, number_of.get(a.id, len(ordered) + at), 1) for at, a in enumerate(ordered)}

        def chosen() -> Answer:
            groups: dict[int, list[str]] = {}
            for id_, box in boxes.items():
                groups.setdefault(box.value(), []).append(id_)
            return Answer(groups=tuple(map(tuple, groups.values())))

        def rule() -> None:
            self._rule(chosen())

        def keep(_: int) -> None:
            self.attempt(lambda: self.work.save_draft(self._dispute, chosen(), continuing=True))

        for box in boxes.values():
            box.valueChanged.connect(keep)

        dialog, scroll = (
            FormDialog(self, "Give each article's group", "Settle", rule),
            QScrollArea(widgetResizable=True),
        )
        scroll.setWidget(
            panel(column(*(row(boxes[a.id], (label(a.headline, wrap=True), 1)) for a in ordered), None, margin=8))
        )
        dialog.form.addRow(scroll)
        dialog.resize(720, 480)
        dialog.open()
        boxes[ordered[0].id].setFocus()
