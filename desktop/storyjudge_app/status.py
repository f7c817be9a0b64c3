"""The strips at the foot of the window: messages, and running jobs with Cancel."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from storyjudge_app.jobs import Job, Jobs
from storyjudge_app.widgets.basics import button, label, row

_NOTICE_MILLISECONDS = 12_000
_QUICK_JOB_MILLISECONDS = 250


class MessageBar(QFrame):
    """Trouble stays until it is dismissed. Other messages go by themselves."""

    def __init__(self) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._expiry = QTimer(self, singleShot=True, interval=_NOTICE_MILLISECONDS)
        self._expiry.timeout.connect(self.hide)
        self.setLayout(row((self.text, 1), button("Dismiss", self.hide, role="quiet")))
        self.setContentsMargins(16, 3, 8, 3)
        self.hide()

    def say(self, message: str, trouble: bool) -> None:
        self.text.setText(message)
        self.setProperty("role", "trouble" if trouble else "notice")
        self.style().polish(self)
        self.setVisible(bool(message))
        if trouble:
            self._expiry.stop()
        else:
            self._expiry.start()


class JobBar(QFrame):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._stage, self._bar = jobs, label(), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", self._cancel)
        self._patience = QTimer(self, singleShot=True, interval=_QUICK_JOB_MILLISECONDS)
        self._patience.timeout.connect(self.show)
        self.setProperty("role", "notice")
        self.setLayout(row((self._stage, 1), (self._bar, 1), self.cancel, spacing=14))
        self.setContentsMargins(16, 3, 8, 3)
        jobs.changed.connect(self._update)
        jobs.progressed.connect(self._show_progress)
        self.hide()

    def _shown(self) -> Job | None:
        return next((job for job in self._jobs.running if job.title and not job.dropped), None)

    def _update(self) -> None:
        if not self._shown():
            self._patience.stop()
            self.hide()
        elif self.isHidden() and not self._patience.isActive():
            self._patience.start()

    def _show_progress(self, job: Job, stage: str, done: int, total: int) -> None:
        if job is self._shown():
            self._stage.setText(job.title if stage == job.title else f"{job.title}: {stage[:1].lower()}{stage[1:]}")
            self._bar.setRange(0, total)
            self._bar.setValue(done)

    def _cancel(self) -> None:
        if job := self._shown():
            job.cancelled = True
            self._stage.setText("Cancelling…")
