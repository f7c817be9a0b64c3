"""One item: the claim on the left, the article on the right, and the questions below."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from storyjudge import Article
from storyjudge.kinds.ways.form import FormTask
from storyjudge.kinds.ways.marking import MarkingTask
from storyjudge.kinds.ways.stories import StoryVerdictTask
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.model.items import Item
from storyjudge.model.questions import Option, Question
from storyjudge_app.judge.desk import Desk
from storyjudge_app.judge.editors import Editor, MembersEditor
from storyjudge_app.judge.form_editor import FormEditor
from storyjudge_app.judge.marking_editor import MarkingEditor
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import Choice, button, column, label, panel, row, splitter
from storyjudge_app.widgets.reader import Reader

_KEYED_ANSWERS = 9
_EDITORS: dict[type[Task], type[Editor]] = {
    Task: Editor,
    StoryVerdictTask: MembersEditor,
    FormTask: FormEditor,
    MarkingTask: MarkingEditor,
}


class ItemPanel(QWidget):
    answered = Signal(object)

    def __init__(self, shell: Shell, task: Task, desk: Desk, *tools: QWidget) -> None:
        super().__init__()
        keys, self._desk = desk.keys, desk
        self._task, self._keys, self.reader = task, keys, Reader()
        self.editor = _EDITORS.get(type(task), Editor)(shell, task, keys, self.reader)
        self._chosen: dict[str, str] = {}
        self.questions = QStackedWidget()
        for question in task.questions:
            self.questions.addWidget(self._question(question))
        if not task.questions:
            save = keys.button("save", "Save", self._send, "answer")
            self.questions.addWidget(
                panel(
                    row(
                        label(f"Mark all the {task.kind.plural.removeprefix('lists of ')}.", "lead"),
                        save,
                        None,
                        spacing=14,
                    )
                )
            )
        keys.bind("page-down", partial(self.reader.turn_page, 1), self)
        keys.bind("page-up", partial(self.reader.turn_page, -1), self)
        bar = panel(row((self.questions, 1), *tools, margin=10, spacing=0), "card")
        self.setLayout(column((splitter((self.editor, 1), (self.reader, 1)), 1), bar))
        self.setFocusProxy(self.editor)

    def _question(self, question: Question) -> QWidget:
        answers: list[QWidget] = []
        digits = all(option.id in tuple("0123456789") for option in question.options)  # Then the key is the label.
        for number, option in enumerate(question.options[:_KEYED_ANSWERS], 1):
            action = option.id if option.id in ("yes", "no") else f"answer-{option.id if digits else number}"
            answers.append(self._keys.button(action, option.label, partial(self._choose, question, option), "answer"))
        if more := question.options[_KEYED_ANSWERS:]:
            others = Choice("Other answers", {option.label: option for option in more})
            answers += [others, button("Choose", lambda: self._choose(question, others.value))]
        position = f"{self._task.questions.index(question) + 1} of {len(self._task.questions)}: " * (
            len(self._task.questions) > 1
        )
        asking = label(position + question.text, "lead", wrap=len(answers) > 3)
        if len(answers) <= 3:
            return panel(row(asking, *answers, None, spacing=12))
        return panel(column(asking, *(row(*answers[at : at + 6], None) for at in range(0, len(answers), 6))))

    def load(self, item: Item, articles: Sequence[Article], earlier: Answer, draft: Answer) -> None:
        values = self._task.proposal(item) | earlier | draft
        if item.id == self.editor.item.id:
            self.editor.show_values(values)  # After an undo, the judge keeps their place in the article.
        else:
            self.editor.load(item, articles, values)
        self._chosen = dict(draft.choices)
        self.questions.setCurrentIndex(len(self._chosen))
        self.setFocus()

    def draft(self) -> Answer:
        return replace(self.editor.values(), choices=dict(self._chosen))

    def _choose(self, question: Question, option: Option) -> None:
        if not self._desk.ready:
            return
        if len(self._chosen) + 1 < len(self._task.questions):
            self._chosen[question.id] = option.id
            self.questions.setCurrentIndex(len(self._chosen))
            self.editor.edited.emit(False)
        else:
            self._send({question.id: option.id})

    def _send(self, last: Mapping[str, str] | None = None) -> None:
        self.answered.emit(replace(self.editor.values(), choices={**self._chosen, **(last or {})}))
