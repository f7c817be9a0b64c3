"""What a task would be, before it is made."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from storyjudge import Project
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER
from storyjudge.model.items import Item
from storyjudge.model.wording import counted
from storyjudge_app.judge.desk import Desk
from storyjudge_app.judge.item_panel import ItemPanel
from storyjudge_app.shell import Shell
from storyjudge_app.widgets.article_spread import ArticleSpread
from storyjudge_app.widgets.basics import column, label
from storyjudge_engine.progress import Progress


def _in_words(task: Task, items: list[Item]) -> str:
    if task.estimates_scores:
        return f"It will have {task.size_in_words(len(items))}. A judge sees one like this."
    said = f"It will have {counted(len(items), 'item')}"
    if known := sum(bool(item.expected) for item in items):
        said += f", {known:,} of them with known answers"
    if task.judges:
        due = sum(len(item.judges or task.judges) for item in items)
        said += f": about {round(due / len(task.judges)):,} for each judge"
    if task.is_item_by_item:
        return f"{said}. A judge sees one like this."
    return f"{said}. Judges say which belong to one story, or sort them on a board. This is one of them."


class TaskPreview(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self.summary = shell, label(role="heading", wrap=True)
        self._sample: QWidget | None = None
        self._layout = column(self.summary)
        self._layout.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(self._layout)

    def show_plan(self, plan: dict[str, Any]) -> None:
        def draft(project: Project, progress: Progress) -> tuple[str, Task, Item]:
            task, items = project.tasks.preview(progress=progress, **plan)
            return _in_words(task, items), task, items[0]

        if self._sample:
            self._sample.hide()
            self._sample.deleteLater()
            self._sample = None
        self.summary.setText("Counting the items…")
        self._shell.read(
            self, draft, self._show, lambda error: self.summary.setText(str(error)), lane="figures", in_worker=True
        )

    def _show(self, drafted: tuple[str, Task, Item]) -> None:
        said, task, item = drafted
        articles = self._shell.project.articles.get(item.article_ids)
        self.summary.setText(said)
        if task.is_item_by_item:
            self._sample = desk = Desk(task, "")
            panel = ItemPanel(self._shell, task, desk)
            desk.set_body(panel)
            desk.hide_heading()
            desk.setEnabled(False)  # Loading an item would otherwise take the focus.
            self._layout.addWidget(desk, 1)
            panel.load(item, articles, NO_ANSWER, NO_ANSWER)
            desk.setEnabled(True)
        else:
            self._sample = spread = ArticleSpread(narrow=False)
            self._layout.addWidget(spread, 1)
            spread.show_articles(articles, (), (), ())
