"""A judge building their own groups, on the board and through the queue."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple
from uuid import uuid4

from storyjudge.judging.describing import Describer
from storyjudge.judging.log import Log, find_judge
from storyjudge.kinds.ways.conflicts import grouping_conflicts, last_steps
from storyjudge.kinds.ways.partition import Partition, check_step
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer, Step
from storyjudge.model.judgments import CHOSEN, Judgment
from storyjudge.model.wording import tidy
from storyjudge.store.articles import ArticleStore
from storyjudge.store.cache import StoredCache
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article

if TYPE_CHECKING:
    from storyjudge.judging.queue import PairQueue

CONFLICT = "conflict"  # The strategy of a pair that the judge answered differently in two copies.
_NEXT_STEP = "next step"  # The item of the draft that holds a note.


class Pair(NamedTuple):
    """ "Same story?", about the groups of two articles, or about two articles of one group."""

    left: str
    right: str
    strategy: str

    @property
    def is_conflict(self) -> bool:
        return self.strategy == CONFLICT


class Workbench:
    def __init__(self, store: Store, task: Task, judge: str) -> None:
        if task.is_item_by_item:
            raise StoryjudgeError(f"{task.name!r} is not a grouping task.")
        self.task, self.judge = task, find_judge(store, task, judge)
        self._items = TaskStore(store).items(task)
        self._log = Log(store, task, self.judge)
        self._articles, self._cache = ArticleStore(store), StoredCache(store)
        self._describer = Describer(self._articles)
        self._ids = [item.id for item in self._items]
        self._index = {article: index for index, article in enumerate(self._ids)}
        self.partition = Partition(self._items, self._steps())
        self._last_steps = last_steps(self._log.history)
        self._conflicts = grouping_conflicts(self._items, self._log.history, self._steps())
        self._queue: PairQueue | None = None
        self._queue_is_current = False
        self._undone_pair: Pair | None = None

    def _steps(self) -> list[Judgment]:
        return [rows[0] for rows in self._log.standing.values()]

    def _find_conflicts(self, *, always: bool = False) -> None:
        if self._conflicts or always:
            self._conflicts = grouping_conflicts(self._items, self._log.history, self._steps())

    def articles(self, ids: Sequence[str] | None = None) -> list[Article]:
        """These, or all the task's."""
        return self._articles.get(self._ids if ids is None else ids)

    @property
    def is_begun(self) -> bool:
        return bool(self._log.history)

    @property
    def noted(self) -> str:
        """The note that waits for the next step."""
        draft = self._log.draft(_NEXT_STEP)
        return draft.note if draft else ""

    def note(self, text: str) -> None:
        """It is saved with the next step, in the queue or on the board."""
        if text.strip() != self.noted:
            self._log.save_draft(_NEXT_STEP, None, text.strip(), continuing=True, undoable=False)

    def take_queue(self, queue: "PairQueue") -> None:
        """Use the one that this judge's workbench has prepared in another process."""
        self._queue, self._queue_is_current = queue, True

    def prepare(self, progress: Progress = silent) -> "PairQueue":
        """Compare the articles, which the first question would otherwise do."""
        from storyjudge.judging.queue import PairQueue

        if self._queue is None:
            start = Partition(self._items).group_of
            given = [start[article] for article in self._ids]
            self._queue = PairQueue(self.articles(), progress, given, cache=self._cache)
        if not self._queue_is_current:
            partition, index = self.partition, self._index
            # What was put apart other than by an answer was put apart by hand.
            by_hand = Counter(partition.apart) - Counter((a, b) for a, b, same in partition.answers if not same)
            apart, unsure, joined = (
                [(index[a], index[b]) for a, b in pairs] for pairs in (by_hand, partition.unsure, partition.joined)
            )
            answers = [(index[a], index[b], same) for a, b, same in partition.answers]
            groups = [partition.group_of[article] for article in self._ids]
            self._queue.restore(groups, apart, unsure, answers, joined, progress)
            self._queue_is_current = True
        return self._queue

    def next_pair(self) -> Pair | None:
        if self._undone_pair:
            return self._undone_pair
        if self._conflicts and (step := self._conflicts[0].choices[0].answer.step):
            return Pair(step.pair[0], step.pair[1], CONFLICT)
        offer = self.prepare().next()
        return offer and Pair(self._ids[offer.left], self._ids[offer.right], offer.strategy)

    def answer(self, pair: Pair, same: bool | None, seconds: float | None = None) -> None:
        """None means that the judge cannot tell."""
        if pair.strategy == CONFLICT and self._conflicts:
            if same is None:
                self._conflicts.pop(0)
            else:
                self.settle(self._conflicts[0].choices[0 if same else 1])
            return
        queue = self.prepare()
        action = "unsure" if same is None else "same" if same else "different"
        check_step(Answer(step=Step(action, (pair.left, pair.right))), self._index)
        self._queue_is_current = False  # In case the step cannot be saved.
        leaving = [self._ids[at] for at in queue.tell(self._index[pair.left], self._index[pair.right], same)]
        self._save(Step(action, (pair.left, pair.right), leaving=tuple(leaving)), f"queue: {pair.strategy}", seconds)
        self._queue_is_current = True

    def settle(self, choice: Judgment) -> None:
        """Take one of the choices of a conflict between two copies."""
        assert choice.answer.step
        self._save(choice.answer.step, CHOSEN, None)

    def shared_terms(self, pair: Pair) -> list[str]:
        """The rare words that the two articles share, to highlight."""
        return self._describer.shared_terms(*self.articles([pair.left, pair.right]))

    def remaining_links(self) -> float:
        """About how many more times an answer will join two groups."""
        return self.prepare().remaining_links()

    def can_stop(self) -> bool:
        """Whether more answers are expected to add little. docs/queue.md says just what that promises."""
        return not self._conflicts and self.prepare().can_stop()

    def neighbours(self, article: str, limit: int = 8) -> list[str]:
        """An article of each group that may belong with this article's, likeliest first."""
        members = [self._index[member] for member in self.partition.group(article)]
        return [self._ids[index] for index, _ in self.prepare().neighbours(members, limit)]

    def merge(self, *articles: str) -> None:
        """Join the whole groups of these articles."""
        self._step("merge", articles)

    def split(self, *articles: str) -> None:
        """Make a new group of just these articles."""
        self._step("split", articles)

    def move(self, articles: Sequence[str], to: str) -> None:
        """Put these articles into the group of another."""
        self._step("move", [to, *articles])

    def rename(self, article: str, name: str) -> None:
        self._step("name", [article], name=tidy(name))

    def finish(self) -> None:
        """Declare that the articles still alone are stories of their own."""
        self._step("finish", [])

    def undo(self) -> Judgment | None:
        undone = self._log.undo()
        if isinstance(undone, Judgment) and (step := undone.answer.step):
            self.partition = Partition(self._items, self._steps())
            self._find_conflicts(always=bool(step.settles))
            self._queue_is_current, self._undone_pair = False, None
            if undone.origin.startswith("queue: "):
                left, right = step.articles
                self._undone_pair = Pair(left, right, undone.origin.removeprefix("queue: "))
            return undone
        return None

    def _step(
        self, action: str, articles: Sequence[str], origin: str = "board", seconds: float | None = None, name: str = ""
    ) -> None:
        self._save(Step(action, tuple(articles), name), origin, seconds)

    def _save(self, step: Step, origin: str, seconds: float | None) -> None:
        answer = Answer(step=replace(step, after=self._last_steps))
        check_step(answer, self._index)
        row = self._log.append(uuid4().hex, "answered", answer, origin, self.noted, seconds)
        self.partition.apply(step)
        self._last_steps, self._queue_is_current, self._undone_pair = (row.item,), False, None
        self._find_conflicts()
        self.note("")
