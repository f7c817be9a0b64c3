"""The items on which judges differ."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from storyjudge.kinds.base import ReadArticles
from storyjudge.kinds.ways.entries import Answers, ByItem
from storyjudge.kinds.ways.task import Task
from storyjudge.model.answers import Answer
from storyjudge.model.items import Item
from storyjudge.model.judgments import Judgment


@dataclass(frozen=True, slots=True)
class Dispute:
    task: Task = field(repr=False)
    item: Item
    answers: Answers
    notes: Mapping[str, str]
    severity: float

    def positions(self) -> list[tuple[str, Answer]]:
        """Each distinct answer with who gave it, the commonest first."""
        sides = sorted(alike_judges(self.task, self.item, self.answers), key=len, reverse=True)
        return [(", ".join(who) if len(who) < 3 else f"{len(who)} judges", self.answers[who[0]]) for who in sides]


class Docket(list[Dispute]):
    """A task's disputes, worst first."""

    def take(self, rulings: Sequence[Judgment]) -> None:
        """The standing rulings, oldest first. They may raise further disputes, which are added at the end."""
        self._rulings = {row.item: row.answer for row in rulings}

    def ruling(self, dispute: Dispute) -> Answer | None:
        return self._rulings.get(dispute.item.id)

    def open(self) -> list[Dispute]:
        return [dispute for dispute in self if dispute.severity and self.ruling(dispute) is None]


def alike_judges(task: Task, item: Item, answers: Answers) -> list[list[str]]:
    """The judges, in groups that say the same."""
    sides: list[list[str]] = []
    for judge, answer in answers.items():
        for side in sides:
            if answer == answers[side[0]] or task.distance(item, answer, answers[side[0]]) == 0:
                side.append(judge)
                break
        else:
            sides.append([judge])
    return sides


def find_disputes(task: Task, items: Mapping[str, Item], by_item: ByItem) -> Iterator[Dispute]:
    """A dispute's severity is the mean distance between two of its answers."""
    # A crowd gives few distinct answers, which the store reads as one object each. So compare those.
    distinct = {id(row.answer): row.answer for rows in by_item.values() for row in rows.values()}
    is_alike_on_all_items = task.kind.is_label and not task.compared_fields
    known: dict[tuple[int, ...], float] = {}
    for id_, rows in by_item.items():
        given = tuple([id(row.answer) for row in rows.values()])
        if (apart := known.get(given)) is None:
            times = Counter(given)
            apart = sum(
                times[one] * times[other] * task.distance(items[id_], distinct[one], distinct[other])
                for one, other in combinations(times, 2)
            )
            if is_alike_on_all_items:
                known[given] = apart
        if apart:
            answers = {judge: row.answer for judge, row in rows.items()}
            notes = {judge: row.note for judge, row in rows.items() if row.note}
            yield Dispute(task, items[id_], answers, notes, apart / math.comb(len(rows), 2))


def differences_in_words(task: Task, item: Item, answers: Answers, read: ReadArticles) -> list[str]:
    """A line for each thing on which the answers differ or, if they agree, for the first."""
    lines = task.aspects(item, answers, {article.id: article.headline for article in read(item.article_ids)})
    said = []
    for line in [line for line in lines if line.disputed] or lines[:1]:
        cells = (f"{judge}: {cell}" for judge, cell in zip(answers, line.cells, strict=True) if cell)
        said.append(f"{line.label} – {', '.join(cells)}")
    return said
