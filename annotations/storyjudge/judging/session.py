"""A judge working through their items: verdicts, forms or marking."""

from collections import Counter
from collections.abc import Mapping
from hashlib import blake2b
from itertools import chain
from typing import Any

from storyjudge.judging.answers import complete
from storyjudge.judging.log import Log, find_judge
from storyjudge.judging.model import Answer, Item, Judgment, Status, Task
from storyjudge.store.articles import Articles, oldest_first
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article


class Session:
    """Every step is on disk before the session moves on. A new one starts at the first item left."""

    def __init__(self, store: Store, task: Task, judge: str) -> None:
        if task.way == "grouping":
            raise StoryjudgeError(f"{task.name!r} is a grouping task. Open its workbench.")
        self.task, self.judge = task, find_judge(store, task, judge)
        self._tasks, self._articles = TaskStore(store), Articles(store)
        self._log = Log(store, task, self.judge)
        salt = f"{task.seed}/{self.judge}/"
        share = self._tasks.item_ids(task, self.judge)
        self._order = sorted(share, key=lambda item: blake2b((salt + item).encode(), digest_size=8).digest())
        self._counts = Counter(map(self._log.status, self._order))
        self._seeking: Status = "withdrawn"
        self.item: Item | None = None
        self.position = -1
        self._advance()

    @property
    def total(self) -> int:
        return len(self._order)

    @property
    def answered(self) -> int:
        return self._counts["answered"]

    @property
    def skipped(self) -> int:
        return self._counts["skipped"]

    @property
    def earlier(self) -> Judgment | None:
        """This judge's own standing answer to the current item."""
        row = self._log.current.get(self.item.id) if self.item else None
        return row if row and row.status != "withdrawn" else None

    def articles(self) -> list[Article]:
        """The current item's articles, oldest first."""
        return oldest_first(self._articles.get(self.item.article_ids if self.item else []))

    def answer(self, *labels: str, note: str = "", seconds: float | None = None, **details: Any) -> None:
        """Answer each question by its label. `details` are `members`, `spans`, `missed` or corrected fields."""
        if len(labels) != len(self.task.questions):
            raise StoryjudgeError(f"Give one label for each of the task's {len(self.task.questions)} questions.")
        chosen = {
            question.id: question.option(label).id for question, label in zip(self.task.questions, labels, strict=True)
        }
        self.submit(details | chosen, note, seconds)

    def submit(self, answer: Mapping[str, Any], note: str = "", seconds: float | None = None) -> None:
        item = self._current()
        article = next(iter(self.articles()), None) if self.task.way == "marking" else None
        self._save(item, "answered", complete(self.task, item, answer, article), note, seconds)

    def skip(self, note: str = "", seconds: float | None = None) -> None:
        """Leave the item for later. An answer already given stands."""
        item = self._current()
        if self._log.status(item.id) == "answered":
            self._advance()
        else:
            self._save(item, "skipped", {}, note, seconds)

    def undo(self) -> Judgment | None:
        """Take back the last answer or skip, return it, and go to its item."""
        undone = self._log.undo()
        if undone:
            self._counts[undone.status] -= 1
            self._counts[self._log.status(undone.item)] += 1
            self.go(self._order.index(undone.item))
        return undone

    def go(self, position: int) -> None:
        """Look at any item of the share. One past the last is the end."""
        self.position = max(0, min(position, self.total))
        self.item = self._tasks.item(self.task, self._order[self.position]) if self.position < self.total else None

    def revisit_skipped(self) -> None:
        self._seeking, self.position = "skipped", -1
        self._advance()

    def _current(self) -> Item:
        if self.item is None:
            raise StoryjudgeError(f"{self.judge} has no item left to judge.")
        return self.item

    def _save(self, item: Item, status: Status, answer: Answer, note: str, seconds: float | None) -> None:
        before = self._log.status(item.id)
        self._log.append(item.id, status, answer, "shuffled", note.strip(), seconds)
        self._counts[before] -= 1
        self._counts[status] += 1
        self._advance()

    def _advance(self) -> None:
        later = (at for at in range(self.position + 1, self.total) if self._status(at) in ("withdrawn", self._seeking))
        passed_over = (at for at in range(self.total) if self._status(at) == "withdrawn")
        self.go(next(chain(later, passed_over), self.total))

    def _status(self, position: int) -> Status:
        return self._log.status(self._order[position])
