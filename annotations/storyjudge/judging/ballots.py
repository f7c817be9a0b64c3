"""Everyone's standing answers to a task. Skips, withdrawn answers, conflicts and check items are not among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from storyjudge.judging.conflicts import Conflict, grouping_conflicts
from storyjudge.judging.model import Answer, Item, Judgment, Question, Task
from storyjudge.judging.partition import Partition
from storyjudge.model.standing import Voice, all_standing
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore


@dataclass
class Ballots:
    store: Store
    task: Task

    def __post_init__(self) -> None:
        self.history = JudgmentStore(self.store).history(self.task)
        self._by_voice = all_standing(self.history)
        self.standing = [rows[0] for rows in self._by_voice.values() if len(rows) == 1]
        self.checks = TaskStore(self.store).checks(self.task)
        self.by_item: dict[str, dict[str, Judgment]] = {}
        self.rulings: dict[str, Judgment] = {}
        for row in self.standing:
            if row.status != "answered" or row.item in self.checks:
                continue
            if row.adjudicated:
                self.rulings[row.item] = row
            else:
                self.by_item.setdefault(row.item, {})[row.judge] = row
        # In a fixed order, so that seeded resampling does not depend on who answered first.
        self.by_item = {item: dict(sorted(self.by_item[item].items())) for item in sorted(self.by_item)}

    @cached_property
    def items(self) -> dict[str, Item]:
        return {item.id: item for item in TaskStore(self.store).items(self.task)}

    @cached_property
    def conflicts(self) -> list[Conflict]:
        items = list(self.items.values()) if self.task.way == "grouping" else []
        return conflicts_in(self.task, items, self.history, self._by_voice)

    @cached_property
    def judges(self) -> list[str]:
        return sorted({judge for rows in self.by_item.values() for judge in rows})

    def answers(self, item: str) -> dict[str, Answer]:
        return {judge: row.answer for judge, row in self.by_item.get(item, {}).items()}

    def votes(self, question: Question) -> dict[str, dict[str, str]]:
        return {
            item: {judge: row.answer[question.id] for judge, row in rows.items()} for item, rows in self.by_item.items()
        }

    @cached_property
    def partitions(self) -> dict[str, Partition]:
        """Each judge's groups, in a grouping task."""
        items = list(self.items.values())
        return {
            judge: Partition(items, (row for row in self.standing if row.judge == judge and not row.adjudicated))
            for judge in self.judges
        }

    @cached_property
    def groupings(self) -> dict[str, dict[str, int]]:
        """The articles of a pair in conflict are missing data, like those that the judge has not dealt with."""
        groupings = {judge: partition.judged() for judge, partition in self.partitions.items()}
        for conflict in self.conflicts:
            for article in conflict.choices[0].answer.get("pair", []):
                groupings[conflict.judge].pop(article, None)
        return groupings


def conflicts_in(
    task: Task, items: Sequence[Item], history: Sequence[Judgment], standing: Mapping[Voice, list[Judgment]]
) -> list[Conflict]:
    found = [Conflict.of(rows) for rows in standing.values() if len(rows) > 1]
    if task.way == "grouping":
        for judge in sorted({judge for _, judge in standing if judge}):
            own = [row for row in history if row.judge == judge and not row.adjudicated]
            steps = [rows[0] for (_, whose), rows in standing.items() if whose == judge]
            found += grouping_conflicts(items, own, steps)
    return found
