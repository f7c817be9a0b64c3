"""The orders in which a judge meets their items."""

from collections.abc import Iterable, Sequence
from zlib import crc32

from storyjudge.judging.log import find_judge
from storyjudge.kinds.ways.audit import own_answers
from storyjudge.kinds.ways.task import Task
from storyjudge.model.audit_chains import Ask, blocks_from, questions_left
from storyjudge.model.items import Item
from storyjudge.model.judgments import Judgment
from storyjudge.model.wording import choices
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article


class ItemOrder:
    """Shuffled, differently for each judge. The other orders choose each item from the answers so far."""

    name = "shuffled"
    needs_every_item = True  # Else the judge is done when it has no next item, and never meets the rest.

    def __init__(self, store: Store, task: Task, share: Sequence[str], progress: Progress) -> None:
        pass

    @classmethod
    def check(cls, task: Task, items: Sequence[Item]) -> None:
        """Raises if a new task cannot be in this order."""

    def restore(self, rows: Iterable[Judgment]) -> None:
        """Take the judge's standing answers and skips, oldest first, and forget all others."""

    def tell(self, row: Judgment) -> None:
        """Take one more."""

    def next(self) -> str | None:
        """The item to offer now. None leaves it to the shuffle."""
        return None

    def still_to_come(self) -> int:
        """If it does not need every item: about how many follow the next."""
        return 0

    def can_stop(self) -> bool:
        """Whether the job is done before all items are."""
        return False

    def advice(self) -> str:
        return ""


class LikeliestFirst(ItemOrder):
    """Screening: it learns from each answer which articles are wanted."""

    name = "likeliest"

    def __init__(self, store: Store, task: Task, share: Sequence[str], progress: Progress) -> None:
        from storyjudge.judging.screening import Screener

        items = TaskStore(store).items(task, share)
        read = {one.id: one for one in ArticleStore(store).get([item.article_ids[0] for item in items])}
        self._task, self._ids = task, [item.id for item in items]
        self._index = {id_: at for at, id_ in enumerate(self._ids)}
        articles = [read.get(item.article_ids[0], Article(item.id, item.title)) for item in items]
        self._screener: Screener = Screener(articles, task.seed, progress)
        self._skipped: set[int] = set()

    @classmethod
    def check(cls, task: Task, items: Sequence[Item]) -> None:
        if not task.can_be_screened or not all(item.article_ids for item in items):
            raise StoryjudgeError(
                "Likeliest first needs articles, and a first question that is answered with Yes or No."
            )
        if any(item.expected for item in items):
            raise StoryjudgeError("Check items would mislead the test for when to stop, so screening has none.")

    def restore(self, rows: Iterable[Judgment]) -> None:
        known = list(rows)
        self._skipped = {self._index[row.item] for row in known if row.status == "skipped"}
        answered = (row for row in known if row.status == "answered")
        self._screener.restore((self._index[row.item], self._task.is_wanted(row.answer)) for row in answered)

    def tell(self, row: Judgment) -> None:
        if row.status == "skipped":
            self._skipped.add(self._index[row.item])
        else:
            self._skipped.discard(self._index[row.item])
            self._screener.tell(self._index[row.item], self._task.is_wanted(row.answer))

    def next(self) -> str | None:
        index = self._screener.next(self._skipped)
        return None if index is None else self._ids[index]

    def can_stop(self) -> bool:
        return self._screener.can_stop()

    def advice(self) -> str:
        return self._screener.advice()


class AuditOrder(ItemOrder):
    """Block by block, it asks each chain's next question. The chains are mixed, to hide which question is whose."""

    name = "audit"
    needs_every_item = False

    def __init__(self, store: Store, task: Task, share: Sequence[str], progress: Progress) -> None:
        self._items = {item.id: item for item in TaskStore(store).items(task, share)}
        self._blocks = list(blocks_from(self._items.values()).values())
        # Several chains may have the same pair. Every judge answers it under the same item.
        self._item_for = {Ask.of(self._items[id_]): id_ for id_ in sorted(self._items)}
        self._said: dict[Ask, bool] = {}

    @classmethod
    def check(cls, task: Task, items: Sequence[Item]) -> None:
        if not task.estimates_scores:
            raise StoryjudgeError("Only an audit can be in that order.")

    def restore(self, rows: Iterable[Judgment]) -> None:
        self._said = own_answers(self._items, rows)

    def tell(self, row: Judgment) -> None:
        self._said |= own_answers(self._items, [row])

    def next(self) -> str | None:
        for chains in self._blocks:
            if waiting := [self._item_for[ask] for chain in chains if (ask := chain.next_question(self._said.get))]:
                return min(waiting, key=lambda id_: crc32(f"{len(self._said)}/{id_}".encode()))
        return None

    def still_to_come(self) -> int:
        return max(0, questions_left((chain for chains in self._blocks for chain in chains), self._said.get) - 1)

    def can_stop(self) -> bool:
        return self.next() is None

    def advice(self) -> str:
        if self.can_stop():
            return "The audit has all that it needs from you."
        return f"About {self.still_to_come() + 1:,} to go. If you stop sooner, the result is valid but less precise."


ORDERS = {order.name: order for order in (ItemOrder, LikeliestFirst, AuditOrder)}


def order_class(name: str) -> type[ItemOrder]:
    if name not in ORDERS:
        raise StoryjudgeError(f"No order is called {name!r}. {choices(ORDERS)}")
    return ORDERS[name]


def prepare_order(store: Store, task: Task, judge: str, progress: Progress = silent) -> ItemOrder:
    """It can be pickled, so a window may have another process do this."""
    share = TaskStore(store).item_ids(task, find_judge(store, task, judge))
    return order_class(task.setup.order)(store, task, share, progress)
