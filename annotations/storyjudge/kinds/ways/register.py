"""The register as a task: its items are the detector's proposals, and its judgments are people's decisions.

That is all that packets, merging and backups need to know of it. `storyjudge.register` replays the decisions.
"""

from collections.abc import Mapping, Set

from storyjudge.kinds.base import Kind
from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.task import Task
from storyjudge.model.items import Item
from storyjudge.model.judgments import Conflict, Judgment
from storyjudge.model.proposals import Proposal
from storyjudge_engine.errors import StoryjudgeError


class RegisterTask(Task):
    way = "register"
    guide = "events"
    is_register = True

    @classmethod
    def suits(cls, kind: Kind) -> bool:
        return kind.has_register

    def check(self, row: Judgment, items: Mapping[str, Item]) -> None:
        if row.item not in items or not row.answer.decision:
            raise StoryjudgeError("It is not a step of the register.")
        Proposal.from_item(items[row.item])  # A damaged one would keep the whole register from opening.
        if self.kind.scheme:
            self.kind.scheme.check_types(row.answer.values)
            return
        try:
            for field in self.kind.fields:
                field.parse(row.answer.values.get(field.name))
        except ValueError as error:
            raise StoryjudgeError(f"In it, {error}.") from None

    def remnant(self, item: Item, gone: Set[str]) -> Item | None:
        left = Proposal.from_item(item).without(gone)
        return left.to_item() if left.found.article_ids else None


class RegisterBallots(Ballots):
    def _find_conflicts(self) -> list[Conflict]:
        """Steps that contradict each other come to the register's own inbox."""
        return []
