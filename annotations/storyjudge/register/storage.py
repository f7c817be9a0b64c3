"""Reading and writing a register, which is stored as a task."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from storyjudge.kinds.base import Kind
from storyjudge.kinds.ways.register import RegisterTask
from storyjudge.kinds.ways.task import Task
from storyjudge.model.fields import Value
from storyjudge.model.items import Setup
from storyjudge.model.judgments import Judgment
from storyjudge.model.proposals import Proposal
from storyjudge.register.state import State
from storyjudge.store.bulk import SHOWN, bulk_write
from storyjudge.store.database import Store, now
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore


def registers(store: Store) -> list[Task]:
    return [task for task in TaskStore(store).all() if task.is_register]


class RegisterStore:
    def __init__(self, store: Store, kind: Kind) -> None:
        self.store, self.kind, self._tasks = store, kind, TaskStore(store)
        # The same in every copy of the project, so that registers which were begun apart merge into one.
        self._id = f"register of {kind.name}"

    @property
    def task(self) -> Task:
        """It is stored along with its first event."""
        tasks = self._tasks.all()
        if stored := next((task for task in tasks if task.id == self._id), None):
            return stored
        names = (f"Register of {self.kind.name}{f' ({number})' if number > 1 else ''}" for number in count(1))
        name = next(name for name in names if all(task.name != name for task in tasks))
        return RegisterTask(self._id, name, self.kind, created=now(), revision=1)

    @property
    def last_read(self) -> int:
        """The key of the last article that an update has read. Keys are this file's own, so it is never merged."""
        return int(self.store.meta(self._id) or 0)

    def signature(self) -> tuple[int, int]:
        """It changes whenever the register may have."""
        steps = f"select count(*) from judgments where task = ? and {SHOWN}"
        return self.store.value("select done from bulk"), self.store.value(steps, self._id)

    def load(self, earlier: State | None = None) -> State:
        """Proposals never change, so those of an `earlier` state need not be read again."""
        task = self.task
        known = earlier.proposals if earlier and earlier.kind.scheme == task.kind.scheme else {}
        while True:
            before = self.signature()
            ids = self._tasks.item_ids(task)
            proposals = {id_: known[id_] for id_ in ids if id_ in known}
            for item in self._tasks.items(task, [id_ for id_ in ids if id_ not in proposals]):
                proposals[item.id] = _upgraded(Proposal.from_item(item), task.kind)
            steps = JudgmentStore(self.store).history(task)
            # An update may have replaced some meanwhile, or a step may be about one that has only just come.
            is_whole = len(proposals) == len(ids) and all(step.item in proposals for step in steps)
            if is_whole or self.signature() == before:
                return State(task.kind, proposals, steps, before[0])
            known = proposals

    def create(self) -> None:
        if not self._tasks.exists(task := self.task):
            self._tasks.add(task)

    def record(self, steps: Sequence[Judgment], seen: Sequence[Proposal]) -> None:
        """What the person saw is saved too, since an update may just have replaced it."""
        self.create()
        task = self.task
        with self.store.writing():
            self._tasks.add_items_at_once(task, [proposal.to_item() for proposal in seen])
            JudgmentStore(self.store).add(steps)

    def save(
        self,
        proposals: Sequence[Proposal],
        replaced: Sequence[str],
        last_read: int | None = None,
        plan: Mapping[str, Value] | None = None,
    ) -> None:
        task = self.task
        with bulk_write(self.store) as bulk:
            self.create()
            self._tasks.add_items(task, [proposal.to_item() for proposal in proposals])
            if plan is not None:
                self._tasks.update(replace(task, setup=Setup(plan=plan)))
            if last_read is not None:
                bulk.at_end("insert or replace into meta values (?, ?)", self._id, str(last_read))
        self._tasks.remove_unless_judged(task, replaced)


def _upgraded(proposal: Proposal, kind: Kind) -> Proposal:
    if not kind.scheme:
        return proposal
    return replace(proposal, found=replace(proposal.found, fields=kind.upgraded(proposal.found.fields)))
