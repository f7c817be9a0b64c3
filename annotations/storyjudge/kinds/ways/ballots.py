"""Everyone's standing answers to a task. Skips, withdrawn answers, conflicts and check items are not among them."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from storyjudge.formats.judgments import Rating
from storyjudge.kinds.base import ReadArticles
from storyjudge.kinds.ways.disputes import Dispute, Docket, differences_in_words, find_disputes
from storyjudge.kinds.ways.entries import Basis, BuiltGold
from storyjudge.kinds.ways.importing import ImportedJudgments, new_rows
from storyjudge.kinds.ways.settling import Vote, votes_on
from storyjudge.kinds.ways.task import Headlines, Task
from storyjudge.kinds.ways.variables import Matches, Variable, detail_variables, question_variable, whole_answers
from storyjudge.measures.rules import Votes
from storyjudge.model.answers import Answer
from storyjudge.model.coverage import Gold
from storyjudge.model.fields import Record
from storyjudge.model.items import Item
from storyjudge.model.judgments import Conflict, Judgment
from storyjudge.model.questions import Question
from storyjudge.model.results import Case, Cell
from storyjudge.model.standing import Voice, all_standing, standing_and_rivals

if TYPE_CHECKING:
    from storyjudge.measures.resampling import Resampler


_MOST_SIDES = 6  # In a crowd, so many of the judges of each open item stand for them all.


class Ballots:
    def __init__(
        self,
        task: Task,
        history: Sequence[Judgment],
        load_items: Callable[[], Iterable[Item]],
        checks: Set[str] = frozenset(),
    ) -> None:
        self.task, self.history, self._load_items, self.checks = task, history, load_items, checks
        self.standing, self._rivals = standing_and_rivals(history)
        self.rulings: dict[str, Judgment] = {}
        by_item: defaultdict[str, dict[str, Judgment]] = defaultdict(dict)
        for row in self.standing:
            if row.status != "answered" or row.item in checks:
                continue
            if row.adjudicated:
                self.rulings[row.item] = row
            else:
                by_item[row.item][row.judge] = row
        # In a fixed order, so that seeded resampling does not depend on who answered first.
        self.by_item = {item: dict(sorted(by_item.pop(item).items())) for item in sorted(by_item)}

    @cached_property
    def by_voice(self) -> dict[Voice, list[Judgment]]:
        return all_standing(self.history)

    @cached_property
    def items(self) -> dict[str, Item]:
        return {item.id: item for item in self._load_items()}

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return self._find_conflicts()

    def _find_conflicts(self) -> list[Conflict]:
        return list(map(Conflict.of, self._rivals))

    @cached_property
    def judges(self) -> list[str]:
        return sorted({judge for rows in self.by_item.values() for judge in rows})

    def answers(self, item: str) -> dict[str, Answer]:
        return {judge: row.answer for judge, row in self.by_item.get(item, {}).items()}

    def votes(self, question: Question) -> Votes:
        return votes_on(question, self.by_item)

    # Progress

    def progress(self, judge: str, work: Sequence[Judgment], share: int) -> dict[str, Cell]:
        """From a judge's standing answers and skips, and the number of their items."""
        work = [row for row in work if not self.task.course.sent_back(row.item, row.revision)]
        answered = [row for row in work if row.status == "answered"]
        cells: dict[str, Cell] = {"Items": share, "Answered": len(answered), "Skipped": len(work) - len(answered)}
        cells |= {"Left": share - len(work), "Median seconds": median_seconds(answered)}
        for column, is_training in (("Training right", True), ("Checks right", False)):
            if known := {id_: self.items[id_] for id_ in self.checks if self.items[id_].is_training == is_training}:
                right = [self.task.passes_check(known[row.item], row.answer) for row in answered if row.item in known]
                cells[column] = f"{sum(right)} of {len(right)}"
        return cells

    def left(self, judge: str, share: Sequence[str]) -> int:
        """How many of these items still need this judge's answer."""
        sent_back = self.task.course.sent_back
        own = (row for row in self.standing if row.judge == judge and row.status == "answered" and not row.adjudicated)
        return len(set(share).difference(row.item for row in own if not sent_back(row.item, row.revision)))

    def workload(self, shares: Mapping[str, Sequence[str]]) -> tuple[int, int]:
        """The answers given, and those wanted in all. If anyone may judge, one is wanted for each item."""
        if not self.task.judges:
            return self.covered(), len(self.items)
        due = sum(map(len, shares.values()))
        return due - sum(self.left(judge, shares[judge]) for judge in self.task.judges), due

    def covered(self) -> int:
        """How many items anyone has answered."""
        return len(self.by_item) + len(self.checks)

    # Agreement

    def variables(self) -> list[Variable]:
        found = [question_variable(question, self.by_item) for question in self.task.questions]
        if self.task.fields or self.task.presence_field:
            found += detail_variables(self.task, self.items, self.by_item)
        return found

    def whole_answers(self) -> Variable:
        return whole_answers(self.task, self.items, self.by_item)

    def matches(self, resampler: "Resampler") -> Matches | None:
        return None

    def disputes(self, read: ReadArticles) -> Docket:
        docket = Docket(
            sorted(find_disputes(self.task, self.items, self.by_item), key=lambda dispute: -dispute.severity)
        )
        docket += map(self.agreed, sorted(self.rulings.keys() - {dispute.item.id for dispute in docket}))
        docket.take(self.rulings_in_order())
        return docket

    def agreed(self, item: str) -> Dispute:
        """An item on which the judges do not differ, for an adjudicator to overrule."""
        notes = {judge: row.note for judge, row in self.by_item.get(item, {}).items() if row.note}
        return Dispute(self.task, self.items[item], self.answers(item), notes, 0)

    def until_round(self, number: int) -> "Ballots":
        """As they stood at the end of a round, counting from 1. A late packet counts for the round that it was of."""
        end = self.task.course.rounds[number - 1].revision if number <= len(self.task.course.rounds) else math.inf
        return type(self)(
            self.task, [row for row in self.history if row.revision < end], self.items.values, self.checks
        )

    def said(self, item: str, headlines: Headlines) -> dict[str, str]:
        """What each judge says of an item, in words."""
        return {
            judge: self.task.in_words(self.items[item], answer, headlines)
            for judge, answer in self.answers(item).items()
        }

    def rulings_in_order(self) -> list[Judgment]:
        return sorted(self.rulings.values(), key=lambda row: row.created)

    def cases(
        self, read: ReadArticles, items: Iterable[str] | None = None, judges: Sequence[str] = ()
    ) -> Iterator[Case]:
        """The disputed ones among these items, worst first, and then the rest."""
        shared = (id_ for id_, rows in self.by_item.items() if len(rows) > 1)
        wanted = dict.fromkeys(shared if items is None else items)
        disputed = dict.fromkeys(dispute.item.id for dispute in self.disputes(read) if dispute.item.id in wanted)
        for id_ in disputed | wanted:
            item = self.items[id_]
            said = differences_in_words(self.task, item, self.answers(id_), read)
            yield Case(
                f"Disputed: {item.title}" if id_ in disputed else item.title, "\n".join(said), {"": item.article_ids}
            )

    # Gold

    def vote(self, rule: str) -> Vote:
        return Vote(self.task, self.items, self.by_item, self.rulings, rule)

    def gold(self, rule: str, question: int | None = None) -> BuiltGold:
        """Of the task's own kind or, for a scale, categories or a chosen question, of labels."""
        asked = (
            self.task.question(1 if question is None else question)
            if question is not None or self.task.gives_labels
            else None
        )
        vote = self.vote(rule)
        gold = vote.labels(asked) if asked else vote.candidates()
        # Leaving out what is in dispute would flatter every run, since those are the hard items.
        disputed = [item for item in gold.undecided if len(set(map(repr, self.answers(item).values()))) > 1]
        sides = min(_MOST_SIDES, max((len(self.by_item[item]) for item in disputed), default=0))
        others = (vote.siding(disputed, side) for side in range(sides))
        built = (other.labels(asked) if asked else other.candidates() for other in others)
        alternatives = [Gold(other.candidates, other.coverage) for other in built]
        if alternatives:
            gold.coverage = Gold(gold.candidates, gold.coverage).with_alternatives(alternatives)
        return gold

    def basis(self, gold: BuiltGold) -> Basis:
        items = [item for item in self.items.values() if item.id not in self.checks]
        due = {
            (item.id, judge)
            for item in items
            for judge in item.judges or self.task.judges
            if judge not in self.by_item.get(item.id, ()) and item.id not in self.rulings
        }
        one_vote = sum(len(rows) == 1 and item not in self.rulings for item, rows in self.by_item.items())
        unfinished, lacking = sorted({judge for _, judge in due}), len({item for item, _ in due})
        return Basis(
            "item", len(items), one_vote, len(gold.undecided), unfinished if self.task.judges else None, lacking
        )

    # Files

    def ratings(self) -> Iterator[Rating]:
        """Each judge's standing answers and skips, both sides of each conflict, and the rulings."""
        rivals = {row.id: row for conflict in self.conflicts for row in conflict.choices}
        first = self.task.questions[0] if self.task.questions else None
        labels = first.labels() if first else {}
        for row in sorted([*self.standing, *rivals.values()], key=lambda row: (row.item, row.judge, row.adjudicated)):
            if row.status != "withdrawn":
                label = labels.get(row.answer.choices.get(first.id, ""), "") if first else ""
                yield as_rating(row, label, {"conflict": row.id in rivals, "revision": row.revision})

    def new_rows(self, path: Path, ratings: Sequence[Rating], counts: ImportedJudgments) -> list[Judgment]:
        return new_rows(self.task, self.items, self.history, path, ratings, counts)


def median_seconds(rows: Iterable[Judgment]) -> str | None:
    times = [row.seconds for row in rows if row.seconds is not None]
    return f"{statistics.median(times):.1f}" if times else None


def as_rating(row: Judgment, label: str, more: Record) -> Rating:
    return Rating(
        "", row.item, row.judge, label, row.answer, row.note, row.seconds, bool(row.adjudicated), row.created, more
    )
