"""Fit to my idea of a story: some pairs of articles to answer, and then a run that is cut to suit the answers."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QDialog, QProgressBar, QPushButton, QStackedWidget

from storyjudge import Collection, StoryFit, StoryjudgeError
from storyjudge_app.keys import UNSEEN_MILLISECONDS, Keys
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.basics import button, column, label, line_edit, panel, row, unused_name
from storyjudge_app.widgets.dialogs import confirm
from storyjudge_app.widgets.reader import Reader
from storyjudge_app.widgets.screen import empty_state

TITLE = "Fit to my idea of a story"
_MORE = 10


class FitDialog(QDialog):
    _fit: StoryFit

    def __init__(self, shell: Shell, **stories: Any) -> None:
        """`stories` are the keywords of `Project.fit_stories`."""
        super().__init__(shell.window)
        self.setWindowTitle(TITLE)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(shell.window.size() * 0.9)
        self._shell, self._has_answers = shell, False
        self._unseen = QTimer(self, singleShot=True, interval=UNSEEN_MILLISECONDS)
        self.keys = Keys(self, lambda: self.is_ready)
        self.count, self.problem, self._bar = label(role="muted"), label(role="trouble", wrap=True), QProgressBar()
        self._bar.setAccessibleName("Progress")
        self._bar.setTextVisible(False)
        self._bar.setRange(0, 0)
        self.problem.hide()
        self._pages = QStackedWidget()
        self._pages.addWidget(empty_state("timer-sand", "Choosing the pairs", "The articles are being compared."))
        self._add_asking_page()
        self._add_saving_page()
        heading = row(label(TITLE, "title"), (self._bar, 1), self.count, spacing=16)
        self.setLayout(column(heading, (self._pages, 1), self.problem, margin=16, spacing=12))
        shell.read(
            self,
            lambda project, progress: project.fit_stories(**stories, progress=progress),
            self._begin,
            self._give_up,
            title="Choosing the pairs",
            lane="work",  # Its process may still have the run's tree of merges.
            in_worker=True,
        )

    @property
    def is_ready(self) -> bool:
        """Whether the pair has been on screen."""
        return not self._unseen.isActive()

    def _add_asking_page(self) -> None:
        self.readers = Reader(), Reader()

        def answer(key: str, text: str, same: bool | None, role: str) -> QPushButton:
            return self.keys.button(key, text, self.keys.once_seen(partial(self._answer, same)), role)

        bar = row(
            label("Same story?", "lead"),
            answer("yes", "Yes", True, "answer"),
            answer("no", "No", False, "answer"),
            None,
            answer("skip", "Cannot tell", None, "quiet"),
            self.keys.button("undo", "Undo", self._undo),
            margin=10,
            spacing=12,
        )
        self._asking = panel(
            column((row(*((reader, 1) for reader in self.readers), spacing=12), 1), panel(bar, "card"))
        )
        self._pages.addWidget(self._asking)
        for action, pages in (("page-down", 1), ("page-up", -1)):
            self.keys.bind(action, partial(self._turn_pages, pages), self._asking)

    def _add_saving_page(self) -> None:
        project = self._shell.project
        taken = [*(run.name for run in project.runs.all()), *project.presets.all("stories")]
        self.summary, self.name = label(role="lead", wrap=True), line_edit("Name", unused_name("My stories", taken))
        self.keep = QCheckBox("Also save the settings under this name, to use on other news in Detect")
        self.keep.setChecked(True)
        self._more = button(f"{_MORE} more questions", self._ask_more)
        self._save_button = button("Save as a new run", self._save, role="primary")
        self._save_button.setDefault(True)
        buttons = row(self.keys.button("undo", "Undo", self._undo), self._more, None, self._save_button)
        form = column(self.summary, row(label("Name"), (self.name, 1)), self.keep, buttons, margin=20, spacing=14)
        self._saving = panel(column(None, row(None, (panel(form, "card"), 3), None), None))
        self._pages.addWidget(self._saving)

    def _begin(self, fit: StoryFit) -> None:
        self._fit = fit
        self._show()

    def _give_up(self, error: Exception) -> None:
        self.reject()
        self._shell.fail(error)

    def _show(self) -> None:
        fit = self._fit
        self._has_answers = bool(fit.answered)
        self._bar.setRange(0, fit.questions)
        self._bar.setValue(fit.answered)
        self.count.setText(f"{fit.answered} of {fit.questions} answered")
        self.problem.hide()
        if pair := fit.pair:
            for reader, article in zip(self.readers, self._shell.project.articles.get(pair), strict=False):
                reader.show_article(article)
            self._pages.setCurrentWidget(self._asking)
            self.readers[0].setFocus()
            self._unseen.start()
            return
        self.summary.setText(fit.summary if fit.answered else "There are no more pairs, and none has an answer.")
        self._more.setVisible(fit.has_more)
        self._save_button.setEnabled(self._has_answers)
        self._pages.setCurrentWidget(self._saving)
        self._save_button.setFocus()  # In the name, one Y too many would be typed.

    def _answer(self, same: bool | None) -> None:
        self._fit.answer(same)
        self._show()

    def _undo(self) -> None:
        self._fit.undo()
        self._show()

    def _ask_more(self) -> None:
        self._fit.questions += _MORE
        self._show()

    def _turn_pages(self, pages: int) -> None:
        for reader in self.readers:
            reader.turn_page(pages)

    def _save(self) -> None:
        fit, name = self._fit, self.name.text()
        preset = name if self.keep.isChecked() else None
        self._saving.setEnabled(False)
        self._shell.write(
            "Saving the run",
            lambda project, progress: project.save_fit(fit, name, preset=preset, progress=progress),
            self._saved,
            self._not_saved,
        )

    def _saved(self, run: Collection) -> None:
        self.accept()
        self._shell.go("Explore", run=run.name)

    def _not_saved(self, error: Exception) -> None:
        """The answers stay, to be saved again."""
        self._saving.setEnabled(True)
        self._save_button.setDefault(True)
        self.name.setFocus()
        if not isinstance(error, StoryjudgeError):
            raise error
        self.problem.setText(str(error))
        self.problem.show()

    def reject(self) -> None:
        if not self._saving.isEnabled():
            return  # It closes once the run is saved.
        if self._has_answers:
            confirm(self, TITLE, "Your answers are not saved.", "Discard them", super().reject)
        else:
            self._shell.jobs.drop(self)
            super().reject()
