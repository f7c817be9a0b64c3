"""An adjudicator's rulings on disputes."""

from typing import Any

from storyjudge.judging.log import Log
from storyjudge.kinds.ways.disputes import Dispute, Docket
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import NO_ANSWER, Answer, as_answer
from storyjudge.model.fields import Record
from storyjudge.model.wording import choices, tidy
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.errors import StoryjudgeError


class Adjudication:
    """Rulings are judgments too: kept for ever, undoable, and never counted in agreement."""

    def __init__(self, store: Store, task: Task, adjudicator: str, disputes: Docket | None = None) -> None:
        if not tidy(adjudicator):
            raise StoryjudgeError("Give the adjudicator's name.")
        self._store = store
        self.task, self._articles = task, ArticleStore(store)
        self.disputes = TaskStore(store).ballots(task).disputes(self._articles.get) if disputes is None else disputes
        self._log = Log(store, task, tidy(adjudicator), adjudicated=True)
        self._take_rulings()

    def _take_rulings(self) -> None:
        rows = filter(None, map(self._log.row, self._log.standing))
        self.disputes.take(sorted(rows, key=lambda row: row.created))

    def ruling(self, dispute: Dispute) -> Answer | None:
        return self.disputes.ruling(dispute)

    def reason(self, dispute: Dispute) -> str:
        row = self._log.row(dispute.item.id)
        return row.note if row and row.status == "answered" else ""

    def draft(self, dispute: Dispute) -> Answer:
        """The unfinished edits to an answer of the adjudicator's own."""
        draft = self._log.draft(dispute.item.id)
        return draft.answer if draft else NO_ANSWER

    def save_draft(self, dispute: Dispute, answer: Answer, *, continuing: bool = False) -> None:
        self._log.save_draft(dispute.item.id, answer, None, continuing=continuing)

    def undo_edit(self, dispute: Dispute) -> None:
        self._log.undo_edit(dispute.item.id)

    def open_disputes(self) -> list[Dispute]:
        """In a grouping, a ruling may settle other disputes too, or raise a new one. So ask again after each."""
        return self.disputes.open()

    def rule(self, dispute: Dispute, answer: Answer | Record, note: str = "") -> None:
        """Settle a dispute with one of `dispute.answers`, or with an answer of the same shape."""
        ruling = as_answer(answer)
        if ruling not in dispute.answers.values():  # A judge's own stands as it is, whatever version it is of.
            if ruling is not answer:
                self.task.refuse_unknown(dispute.item, ruling)
            ruling = self.task.complete(dispute.item, ruling, self._articles.get)
            if dispute.answers and not dispute.severity and not note.strip() and self.task.is_item_by_item:
                raise StoryjudgeError("The judges agree on this item, so give a reason for overruling them.")
        self._log.append(dispute.item.id, "answered", ruling, "disputed", note)
        self._take_rulings()

    def about(self, item: str) -> Dispute:
        """An item's dispute. One on which the judges agree, or that nobody has answered, is added to the disputes."""
        if dispute := next((dispute for dispute in self.disputes if dispute.item.id == item), None):
            return dispute
        ballots = TaskStore(self._store).ballots(self.task)
        if not self.task.is_item_by_item or item not in ballots.items or item in ballots.checks:
            raise StoryjudgeError(f"There is no item {item!r} to rule on in {self.task.name!r}.")
        self.disputes.append(ballots.agreed(item))
        return self.disputes[-1]

    def overrule(self, item: str, /, *labels: str, reason: str, **details: Any) -> None:
        """Give any item an answer of your own, as a session takes it."""
        self.rule(self.about(item), self.task.answer_from(labels, details).to_json(), reason)

    def side_with(self, item: str, judge: str, note: str = "") -> None:
        dispute, judge = self.about(item), self.task.spellings().usual(judge)
        if judge not in dispute.answers:
            raise StoryjudgeError(f"{judge} did not answer that item. {choices(dispute.answers)}")
        self.rule(dispute, dispute.answers[judge], note)

    def undo(self) -> str | None:
        """Take back the last ruling, and return its item's id."""
        undone = self._log.undo(edits=False)
        self._take_rulings()
        return undone.item if undone else None
