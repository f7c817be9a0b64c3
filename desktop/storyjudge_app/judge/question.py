"""One of a task's questions, with a key for every answer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from storyjudge.model.questions import Option, Question
from storyjudge_app.form.completion import CompletingEdit, matching
from storyjudge_app.form.label_keys import MOST_KEYED, LabelKeys
from storyjudge_app.keys import Keys
from storyjudge_app.widgets.basics import button, column, label, row
from storyjudge_app.widgets.flow import Flow

_BESIDE_THE_QUESTION = 3
_LARGE_BUTTONS = 9


class QuestionView(QWidget):
    def __init__(self, question: Question, text: str, keys: Keys, choose: Callable[[Option], None]) -> None:
        super().__init__()
        self._options, self._choose = question.options, choose
        if len(self._options) > MOST_KEYED:
            self.setLayout(row(label(text, "lead"), *self._search(keys), spacing=12))
            return
        answers = self._buttons(keys)
        if len(answers) <= _BESIDE_THE_QUESTION:
            self.setLayout(row(label(text, "lead"), *answers, None, spacing=12))
            return
        flow = Flow()
        for answer in answers:
            flow.add(answer)
        self.setLayout(column(label(text, "lead", wrap=True), flow))

    def _buttons(self, keys: Keys) -> list[QWidget]:
        label_keys = LabelKeys([option.label for option in self._options])

        def type_digit(digit: int) -> None:
            if (at := label_keys.type_digit(digit)) is not None:
                self._choose(self._options[at])

        role = "answer" if len(self._options) <= _LARGE_BUTTONS else "label"
        answers: list[QWidget] = []
        for at, option in enumerate(self._options):
            if option.id in ("yes", "no"):
                answers.append(keys.button(option.id, option.label, partial(self._choose, option), role))
            else:
                answers.append(
                    button(f"{option.label}  [{label_keys.caption(at)}]", partial(self._choose, option), role=role)
                )
                answers[-1].setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if any(option.id not in ("yes", "no") for option in self._options):
            for digit in range(10):
                keys.bind(f"answer-{digit}", partial(type_digit, digit), self)
        return answers

    def _search(self, keys: Keys) -> list[QWidget]:
        by_label = {option.label: option for option in self._options}
        edit, offered = CompletingEdit("Answer"), list[str]()
        edit.setPlaceholderText(f"A few letters of one of the {len(by_label):,} answers, then Return")

        def suggest(text: str) -> None:
            offered[:] = matching(text, list(by_label))
            edit.suggest(offered)

        def take(at: int) -> None:
            edit.clear()
            self._choose(by_label[offered[at]])

        edit.textEdited.connect(suggest)
        edit.taken.connect(take)
        keys.bind_in(edit, "save", edit.take_suggestion)
        return [keys.button("search", "Find the answer", edit.setFocus, "answer"), edit]
