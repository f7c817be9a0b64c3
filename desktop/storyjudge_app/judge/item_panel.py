"""One item, in the editor that suits its task, with the questions below."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from storyjudge import Article
from storyjudge.kinds.ways.coding import CodingTask, EventCodingTask
from storyjudge.kinds.ways.form import FormTask
from storyjudge.kinds.ways.marking import MarkingTask
from storyjudge.kinds.ways.stories import StoryVerdictTask
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.model.items import Item
from storyjudge.model.questions import Option, Question
from storyjudge_app.judge.desk import Desk
from storyjudge_app.judge.editors import Editor, MembersEditor
from storyjudge_app.judge.form_editor import ClaimEditor, CodingEditor, EventsEditor
from storyjudge_app.judge.marking_editor import MarkingEditor
from storyjudge_app.judge.question import QuestionView
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import column, label, panel, row

_EDITORS: dict[type[Task], type[Editor]] = {
    StoryVerdictTask: MembersEditor,
    FormTask: ClaimEditor,
    CodingTask: CodingEditor,
    EventCodingTask: EventsEditor,
    MarkingTask: MarkingEditor,
}


class ItemPanel(QWidget):
    answered = Signal(object)

    def __init__(self, shell: Shell, task: Task, desk: Desk, *tools: QWidget) -> None:
        super().__init__()
        keys, self._desk, self._task = desk.keys, desk, task
        self.editor = editor = _EDITORS.get(type(task), Editor)(shell, task, keys)
        self._chosen: dict[str, str] = {}
        self._questions: list[QWidget] = []
        for number, question in enumerate(task.questions, 1):
            position = f"{number} of {len(task.questions)}: " if len(task.questions) > 1 else ""
            self._questions.append(
                QuestionView(question, position + question.text, keys, partial(self._choose, question))
            )
        if task.questions:
            editor.finished.connect(editor.rest)
        else:
            editor.finished.connect(self._send)
            for action in ("save", "submit"):
                keys.bind(action, self._send, self)
            save = keys.button(editor.save_key, "Save", self._send, "answer")
            self._questions.append(
                panel(row(label(editor.instruction, "lead"), save, *editor.answers, None, spacing=12))
            )
        keys.bind("page-down", partial(editor.spread.turn_page, 1), self)
        keys.bind("page-up", partial(editor.spread.turn_page, -1), self)
        bar = panel(row((column(*self._questions), 1), *tools, margin=10, spacing=0), "card")
        self.setLayout(column((editor, 1), bar))

    def load(self, item: Item, articles: Sequence[Article], earlier: Answer, draft: Answer) -> None:
        saved = self._task.proposal(item) | earlier
        self.editor.allow(saved)
        values = saved | draft
        if item.id == self.editor.item.id:
            self.editor.show_values(values)  # After an undo, the judge keeps their place in the article.
        else:
            self.editor.load(item, articles, values)
        self._chosen = dict(draft.choices)
        self._ask_next()
        self.editor.begin()

    def _ask_next(self) -> None:
        for at, question in enumerate(self._questions):
            question.setVisible(at == len(self._chosen))

    def draft(self) -> Answer:
        return replace(self.editor.values(), choices=dict(self._chosen))

    def _choose(self, question: Question, option: Option) -> None:
        if not self._desk.ready:
            return
        if len(self._chosen) + 1 < len(self._task.questions):
            self._chosen[question.id] = option.id
            self._ask_next()
            self.editor.rest()
            self.editor.edited.emit(False)
        else:
            self._send(**{question.id: option.id})

    def _send(self, **last: str) -> None:
        answer = replace(self.editor.values(), choices=self._chosen | last)
        if self._desk.ready and self._desk.attempt(partial(self.editor.check, answer)):
            self.answered.emit(answer)
