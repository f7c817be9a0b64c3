"""What every screen shares: the project, jobs, messages, and the way to other screens."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from storyjudge import Project, StoryjudgeError
from storyjudge.model.paths import suffix_of
from storyjudge_app.jobs import Job, Jobs, Lane, Work
from storyjudge_engine.language.models import MissingModel

ROW_FILES = "CSV (*.csv);;JSON Lines (*.jsonl);;Excel (*.xlsx)"
# These cannot be told by an extension.
_TOOLS = {"Prodigy (*.jsonl)": "prodigy", "brat, as a new folder (*)": "brat"}
_EVENT_TABLES = {"A table like ACLED's (*.csv)": "acled", "A table like UCDP's (*.csv)": "ucdp"}
EVENT_FILES = "".join(f";;{name}" for name in _EVENT_TABLES)  # To add to others.
ANSWER_FILES = ";;".join(
    [ROW_FILES, "Label Studio (*.json)", "doccano (*.zip)", *_TOOLS, "TREC (*.trec)", "spaCy DocBin (*.spacy)"]
)
PROJECT_FILES = "Storyjudge projects and packets (*.storyjudge)"


class Shell(QObject):
    said = Signal(str, bool)  # A message, and whether it is about trouble.
    written = Signal()
    model_missing = Signal(object)
    wanted = Signal(str, object)  # A screen, and what it should show.

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.window, self.jobs = window, Jobs(self)
        self.opened: Project | None = None

    @property
    def project(self) -> Project:
        assert self.opened
        return self.opened

    def go(self, screen: str, **subject: Any) -> None:
        self.wanted.emit(screen, subject)

    def tell(self, message: object) -> None:
        self.said.emit(str(message), False)

    def fail(self, error: Exception) -> None:
        if not isinstance(error, StoryjudgeError):
            raise error
        if isinstance(error, MissingModel):
            self.model_missing.emit(error)
            return
        self.said.emit(str(error), True)

    def write(
        self,
        title: str,
        work: Work,
        done: Callable[[Any], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        *,
        in_worker: bool = True,
        frees_worker: bool = False,
    ) -> None:
        """The one route for long work that changes the project or writes files. By default, say what it returns.

        It runs in a worker process, unless it is brief or needs much that is already in this one.
        """

        def finished(result: object) -> None:
            self.written.emit()
            (done or self.tell)(result)

        job = Job(title, finished, failed or self.fail, None, in_worker, frees_worker)
        self.jobs.start(job, "work", self.opened, work)

    def read(
        self,
        owner: QObject,
        work: Work,
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
        *,
        title: str = "",
        lane: Lane = "browse",
        in_worker: bool = False,
    ) -> None:
        """Fetch something for a widget. Only the latest request of each owner arrives."""
        self.jobs.start(Job(title, done, failed or self.fail, owner, in_worker), lane, self.opened, work)

    def _folder(self) -> Path:
        return self.opened.path.parent if self.opened and not self.opened.is_demo else Path.home()

    def ask_files(self, title: str, kinds: str) -> list[Path]:
        return list(map(Path, QFileDialog.getOpenFileNames(self.window, title, str(self._folder()), kinds)[0]))

    def ask_file(self, title: str, kinds: str) -> Path | None:
        name = QFileDialog.getOpenFileName(self.window, title, str(self._folder()), kinds)[0]
        return Path(name) if name else None

    def ask_folder(self, title: str) -> Path | None:
        name = QFileDialog.getExistingDirectory(self.window, title, str(self._folder()))
        return Path(name) if name else None

    def ask_to_save(self, title: str, suggestion: str, kinds: str) -> Path | None:
        return self._ask_to_save(title, suggestion, kinds)[0]

    def _ask_to_save(self, title: str, suggestion: str, kinds: str) -> tuple[Path | None, str]:
        """The chosen type of file gives the extension, where the user types none that we know."""
        name, kind = QFileDialog.getSaveFileName(self.window, title, str(self._folder() / suggestion), kinds)
        if not name or (suffix_of(Path(name)) and f"*{suffix_of(Path(name))})" in kinds):
            return Path(name) if name else None, kind
        path = Path(name + (kind or kinds).partition("*")[2].partition(")")[0])
        if path.is_file():  # The dialog asked about replacing another name.
            self.fail(StoryjudgeError(f"{path} already exists. To replace it, choose it by its full name."))
            return None, kind
        return path, kind

    def export(
        self, title: str, suggestion: str, kinds: str, save: Callable[..., object], *, in_worker: bool = True
    ) -> None:
        """`save` takes the project and the path and, if one of the tools in ANSWER_FILES needs naming, `format`."""
        path, kind = self._ask_to_save(title, suggestion, kinds)
        named = {"format": format} if (format := (_TOOLS | _EVENT_TABLES).get(kind)) else {}
        if path:
            self.write(
                title,
                lambda project, _: save(project, path, **named),
                lambda _: self.tell(f"Wrote {path}."),
                in_worker=in_worker,
            )
