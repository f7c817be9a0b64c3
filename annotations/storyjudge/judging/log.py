"""One person's work on a task, with an undo that survives a restart."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.judgments import (
    CARRIED_OVER,
    CHOSEN,
    IMPORTED,
    NOTE,
    RESTORED,
    UNDO,
    Judgment,
    Status,
    later_than,
    new_judgment,
)
from storyjudge.model.standing import heads, standing
from storyjudge.model.wording import choices
from storyjudge.store.database import Store
from storyjudge.store.drafts import Draft, DraftStore
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError


def find_judge(store: Store, task: Task, name: str) -> str:
    """The judge's name as the task spells it."""
    judge = task.spellings(*JudgmentStore(store).judges(task)).usual(name)
    if not judge:
        raise StoryjudgeError("Give the judge's name.")
    if task.course.closed:
        raise StoryjudgeError(f"The task {task.name!r} is closed. Open it again to judge.")
    if task.judges and judge not in task.judges:
        raise StoryjudgeError(f"{judge} is not a judge of {task.name!r}. {choices(task.judges)}")
    return judge


class _Step(NamedTuple):
    row: Judgment
    before: list[Judgment]  # What stood for its item until then.


class Log:
    """Reads and writes only this person's rows, which is what keeps judging blind."""

    def __init__(self, store: Store, task: Task, judge: str, *, adjudicated: bool = False) -> None:
        self._store, self._task, self._judge, self._adjudicated = store, task, judge, adjudicated
        self._judgments = JudgmentStore(store)
        self._draft_store = DraftStore(store, task, "" if adjudicated else judge)
        self.history: list[Judgment] = []
        self.standing: dict[str, list[Judgment]] = {}  # By item. Several rows are a conflict.
        self._by_item: dict[str, list[Judgment]] = {}
        self._steps: list[_Step] = []
        self._undone: set[tuple[str, ...]] = set()
        self._clock = 0
        for row in self._judgments.of_adjudicators(task) if adjudicated else self._judgments.of_judge(task, judge):
            self._apply(row)
        self.drafts = self._open_drafts()
        self._clock = max([self._clock, *(draft.created for draft in self.drafts)])

    def _open_drafts(self) -> list[Draft]:
        return [draft._replace(answer=self._task.upgraded(draft.answer)) for draft in self._draft_store.open()]

    def _apply(self, row: Judgment) -> None:
        if row.origin == UNDO and row.supersedes not in self._undone:
            self._undone.add(row.supersedes)  # Two rows may undo one step: in two copies, or to bring back a conflict.
            # Usually the last step. After merging two copies of a packet, it may lie further back.
            for at in reversed(range(len(self._steps))):
                if self._steps[at].row.item == row.item:
                    del self._steps[at]
                    break
        elif row.origin not in (UNDO, CARRIED_OVER, IMPORTED, RESTORED):
            self._steps.append(_Step(row, self.standing.get(row.item, [])))
        self.history.append(row)
        self._by_item.setdefault(row.item, []).append(row)
        self.standing[row.item] = standing(self._by_item[row.item].copy())
        self._clock = max(self._clock, row.created)

    def status(self, item: str) -> Status | Literal["conflict"]:
        rows = self.standing.get(item)
        if not rows:
            return "withdrawn"
        return rows[0].status if len(rows) == 1 else "conflict"

    def row(self, item: str) -> Judgment | None:
        """The standing answer or skip."""
        return self.standing[item][0] if self.status(item) in ("answered", "skipped") else None

    def _new(
        self, item: str, status: Status, answer: Answer, origin: str, note: str, seconds: float | None
    ) -> Judgment:
        row = new_judgment(
            *(self._task, item, self._judge, status, answer),
            origin=origin,
            supersedes=heads(self._by_item.get(item, [])),
            after=self._clock,
            note=note,
            seconds=seconds,
            adjudicated=self._adjudicated,
        )
        self._clock = row.created
        if origin in (NOTE, CHOSEN):  # It only repeats an answer, which keeps the revision that it was given under.
            same = (old.revision for old in reversed(self._by_item.get(item, [])) if old.answer == answer)
            row = row._replace(revision=next(same, row.revision))
        return row

    def append(
        self, item: str, status: Status, answer: Answer, origin: str, note: str = "", seconds: float | None = None
    ) -> Judgment:
        """Save durably. If that fails, nothing here changes either."""
        row = self._new(item, status, answer, origin, note, seconds)
        takes_drafts = status == "answered" and origin != NOTE and self.draft(item) is not None
        with self._store.writing():
            self._save([row])
            if takes_drafts:
                self._draft_store.take_in(item, row.id)
        self._apply(row)
        if takes_drafts:
            self.drafts = [draft for draft in self.drafts if draft.item != item]
        return row

    def _save(self, rows: Sequence[Judgment]) -> None:
        """An older copy of the file may have taken its place. Then all that it lacks of this work is saved again."""
        if not TaskStore(self._store).exists(self._task):
            raise StoryjudgeError(f"{self._store.path.name} no longer has the task {self._task.name!r}.")
        if self.history and self._judgments.unknown([self.history[-1].id]):
            missing = self._judgments.unknown([row.id for row in self.history])
            rows = [*(row for row in self.history if row.id in missing), *rows]
        self._judgments.add(rows)

    def draft(self, item: str) -> Draft | None:
        """The item's unfinished edits."""
        return next((draft for draft in reversed(self.drafts) if draft.item == item), None)

    def save_draft(
        self, item: str, answer: Answer | None, note: str | None, *, continuing: bool = False, undoable: bool = True
    ) -> None:
        """None leaves a part as it is. A `continuing` edit, such as more letters, is one step with the edit before."""
        last = self.draft(item) or Draft(item, 0, NO_ANSWER, "")
        created = later_than(self._clock) if undoable else 0
        draft = Draft(item, created, last.answer if answer is None else answer, last.note if note is None else note)
        replaced = self.drafts[-1:] if continuing and self.drafts and self.drafts[-1].item == item else []
        with self._store.writing():
            for old in replaced:
                self._draft_store.remove(old)
            self._draft_store.add(draft)
        self.drafts = sorted([*(old for old in self.drafts if old not in replaced), draft], key=lambda one: one.created)
        self._clock = max(self._clock, draft.created)

    def undo(self, *, edits: bool = True) -> Judgment | Draft | None:
        """Take back the last thing done, and return it."""
        step = self._steps[-1] if self._steps else None
        if edits and self.drafts and self.drafts[-1].created > (step.row.created if step else 0):
            self._draft_store.remove(self.drafts[-1])
            return self.drafts.pop()
        if step is None:
            return None
        item = step.row.item
        rows = [
            self._new(item, old.status, old.answer, UNDO, old.note, old.seconds)._replace(revision=old.revision)
            for old in step.before
        ]
        rows = rows or [self._new(item, "withdrawn", NO_ANSWER, UNDO, "", None)]
        with self._store.writing():
            self._save(rows)
            self._draft_store.give_back(step.row.id)
            drafts = self._open_drafts()
        for row in rows:
            self._apply(row)
        self.drafts = drafts
        return step.row

    def undo_edit(self, item: str) -> None:
        """Take back the last of one item's unfinished edits."""
        if last := self.draft(item):
            self._draft_store.remove(last)
            self.drafts.remove(last)
