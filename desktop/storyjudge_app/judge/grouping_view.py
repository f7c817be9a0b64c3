"""The grouping workbench: a queue of single questions, and the board."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from storyjudge import Pair, Workbench
from storyjudge.model.wording import counted
from storyjudge_app.judge.autosave import Autosave
from storyjudge_app.judge.board import Board
from storyjudge_app.judge.desk import Desk
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_list import ArticlePane
from storyjudge_app.widgets.basics import column, label, line_edit, panel, row
from storyjudge_app.widgets.dialogs import confirm
from storyjudge_app.widgets.screen import empty_state

_MOST_SHOWN = 100  # Of one group's articles. The board has them all.


class GroupingView(Desk):
    def __init__(self, shell: Shell, bench: Workbench, packet_name: str | None = None) -> None:
        super().__init__(bench.task, bench.judge, can_leave=not packet_name)
        self.guidelines.setVisible(bool(packet_name) and not bench.is_begun)
        self._shell, self.bench, self._packet_name, keys = shell, bench, packet_name, self.keys
        self.pair: Pair | None = None
        self._prepared = False
        self.sides, self._captions = (
            (ArticlePane("One group"), ArticlePane("The other group")),
            (label(role="muted"), label(role="muted")),
        )
        keys.bind("undo", self._undo)
        self.heading.insertWidget(4, keys.button("board", "Queue or board", self._switch))
        self.heading.insertWidget(5, keys.button("finish", "Finish", self._finish))
        answers = [
            keys.button(key, text, partial(self._answer, same), "answer")
            for key, text, same in (("yes", "Yes", True), ("no", "No", False))
        ]
        unsure = keys.button("skip", "Cannot tell", partial(self._answer, None))
        bar = panel(
            row(
                label("Same story?", "lead"),
                *answers,
                None,
                keys.button("down", "Next articles"),
                unsure,
                keys.button("note", "Note"),
                keys.button("undo", "Undo"),
                margin=10,
                spacing=12,
            ),
            "card",
        )
        halves = (
            (column(caption, (side, 1), spacing=4), 1) for caption, side in zip(self._captions, self.sides, strict=True)
        )
        self._queue = panel(column((row(*halves, spacing=12), 1), bar))
        for action, pages in (("page-down", 1), ("page-up", -1)):
            keys.bind(action, partial(self._turn_pages, pages), self._queue)
        for action, rows in (("down", 1), ("up", -1)):
            keys.bind(action, partial(self._step, rows), self._queue)
        self.board = Board(self, bench)
        self.board.edited.connect(self._count)
        self._waiting = empty_state(
            "timer-sand", "Comparing the articles", "This is done once each time you open the task."
        )
        self._spent = empty_state(
            "check-circle-outline", "No more questions", "Look over your groups on the board, and then finish."
        )
        self._pages = QStackedWidget()
        for page in (self._waiting, self._queue, self._spent, self.board):
            self._pages.addWidget(page)
            page.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.note = line_edit("Note", bench.noted, "A note, which is saved with your next answer or move")
        notes = Autosave(self, lambda _: bench.note(self.note.text()))
        self.note.textEdited.connect(lambda _: notes.edited(True))
        self.note.editingFinished.connect(notes.flush)
        self.note.returnPressed.connect(self.setFocus)
        keys.bind("note", self._write_note)
        self.set_body(panel(column((self._pages, 1), self.note, spacing=4)))
        self._show_note()
        self._go(self._waiting)
        shell.read(self.board, lambda project, _: project.prepare_descriptions(), lambda _: None)  # For the highlights.
        name, judge = bench.task.name, bench.judge
        shell.read(
            self,
            lambda project, progress: project.tasks.workbench(name, judge).prepare(progress),
            self._begin,
            self._give_up,
            title="Comparing the articles",
            lane="figures",
            in_worker=True,
        )

    def _begin(self, queue: Any) -> None:
        self.bench.take_queue(queue)
        self._prepared = True
        self._ask()

    def _write_note(self) -> None:
        self.note.show()
        self.note.setFocus()

    def _show_note(self) -> None:
        self.note.setText(self.bench.noted)
        self.note.setVisible(bool(self.bench.noted))

    def _give_up(self, error: Exception) -> None:
        self.left.emit()
        self._shell.fail(error)

    def _go(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        self.setFocusProxy(page)
        page.setFocus()

    def _count(self) -> None:
        self._show_note()
        partition, remaining = self.bench.partition, self.bench.remaining_links()
        made = len(partition.group_of) - len(partition.members)
        self.bar.setRange(0, max(1, made + round(remaining)))
        self.bar.setValue(made)
        advice = ": you can stop" if self.bench.can_stop() else "" if round(remaining) else ", and some to check"
        self.count.setText(
            "Finished" if partition.finished else f"{counted(made, 'link')}, about {round(remaining):,} to go{advice}"
        )

    def _ask(self) -> None:
        self.pair = pair = self.bench.next_pair()
        self._go(self._queue if pair else self._spent)
        if pair:
            terms = self.bench.shared_terms(pair)
            for side, caption, first in zip(self.sides, self._captions, (pair.left, pair.right), strict=True):
                group = [first, *(id_ for id_ in self.bench.partition.group(first) if id_ != first)]
                caption.setText(f"Your group of {len(group):,}" if len(group) > 1 else "One article")
                if pair.is_conflict:
                    group = [first]
                    caption.setText("You had these together in one copy, and apart in another")
                elif self.bench.partition.together(pair.left, pair.right):
                    caption.setText(f"A check on your group of {len(group):,}: judge just these two")
                    group = [first]
                side.show_articles(self.bench.articles(group[:_MOST_SHOWN]), terms=terms)
        self._count()
        self.shown_anew()

    def _answer(self, same: bool | None) -> None:
        if (
            self.pair
            and self.ready
            and self.save_edits()
            and self.attempt(partial(self.bench.answer, self.pair, same, self.seconds()))
        ):
            self._ask()

    def _step(self, rows: int) -> None:
        for side in self.sides:
            side.list.step(rows)

    def _turn_pages(self, pages: int) -> None:
        for side in self.sides:
            side.reader.turn_page(pages)

    def _undo(self) -> None:
        def undo() -> None:
            if (undone := self.bench.undo()) and undone.note:
                self.bench.note(undone.note)

        if self._prepared and self.save_edits() and self.attempt(undo):
            self._show(on_board=self.board.isVisible())

    def _switch(self) -> None:
        if self._prepared:
            self._show(on_board=not self.board.isVisible())

    def _show(self, *, on_board: bool) -> None:
        if on_board:
            self._go(self.board)
            self.board.refresh()
            self._count()
        else:
            self._ask()

    def _finish(self) -> None:
        def finish() -> None:
            self.bench.finish()
            self._count()
            sending = f" Send the file {self._packet_name} back to whoever gave it to you." if self._packet_name else ""
            self._shell.tell(f"Your grouping is finished and saved. You can still change it.{sending}")

        if self._prepared:
            lone = sum(len(group) == 1 for group in self.bench.partition.members.values())
            confirm(
                self,
                "Finish grouping",
                f"The {counted(lone, 'article')} still alone will each count as a story.",
                "Finish",
                finish,
            )
