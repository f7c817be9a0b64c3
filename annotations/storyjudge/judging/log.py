"""One person's work on a task, with an undo that survives a restart."""

from storyjudge.formats.labels import Spellings
from storyjudge.judging.model import Answer, Judgment, Status, Task
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore, new_judgment
from storyjudge.wording import choices
from storyjudge_engine.errors import StoryjudgeError

UNDO = "undo"
CARRIED_OVER = "carried over"
IMPORTED = "imported"


def find_judge(store: Store, task: Task, name: str) -> str:
    """The judge's name as the task spells it."""
    judge = Spellings(*JudgmentStore(store).judges(task)).usual(name)
    if not judge:
        raise StoryjudgeError("Give the judge's name.")
    if task.judges and judge not in task.judges:
        raise StoryjudgeError(f"{judge} is not a judge of {task.name!r}. {choices(task.judges)}")
    return judge


class Log:
    """Reads and writes only this person's rows, which is what keeps judging blind."""

    def __init__(self, store: Store, task: Task, judge: str, *, adjudicated: bool = False) -> None:
        self._rows, self._task, self._judge, self._adjudicated = JudgmentStore(store), task, judge, adjudicated
        self.current: dict[str, Judgment] = {}
        self._undoable: list[tuple[str, Judgment | None]] = []  # An item, and its row before the change.
        self._last = 0
        for row in self._rows.of_adjudicators(task) if adjudicated else self._rows.of_judge(task, judge):
            self._apply(row)

    def _apply(self, row: Judgment) -> None:
        if row.origin == UNDO:
            # Usually the last step. After merging two copies of a packet, it may lie further back.
            steps = range(len(self._undoable) - 1, -1, -1)
            if (step := next((step for step in steps if self._undoable[step][0] == row.item), None)) is not None:
                del self._undoable[step]
        elif row.origin not in (CARRIED_OVER, IMPORTED):
            self._undoable.append((row.item, self.current.get(row.item)))
        self.current[row.item], self._last = row, row.created

    def status(self, item: str) -> Status:
        return self.current[item].status if item in self.current else "withdrawn"

    def append(
        self, item: str, status: Status, answer: Answer, origin: str, note: str = "", seconds: float | None = None
    ) -> Judgment:
        """Save durably. If that fails, nothing here changes either."""
        row = new_judgment(
            *(self._task, item, self._judge, status, answer),
            origin=origin,
            supersedes=self.current.get(item),
            after=self._last,
            note=note,
            seconds=seconds,
            adjudicated=self._adjudicated,
        )
        self._rows.add([row])
        self._apply(row)
        return row

    def undo(self) -> Judgment | None:
        """Take back the last step, and return the row that it had made."""
        if not self._undoable:
            return None
        item, before = self._undoable[-1]
        undone = self.current[item]
        if before:
            self.append(item, before.status, before.answer, UNDO, before.note, before.seconds)
        else:
            self.append(item, "withdrawn", {}, UNDO)
        return undone
