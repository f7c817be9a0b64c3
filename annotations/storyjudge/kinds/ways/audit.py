"""An audit: yes or no about pairs of articles, which estimates how good a run of stories is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

from storyjudge.kinds.base import Kind
from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.kinds.ways.task import Pool, Task
from storyjudge.model.audit_chains import (
    BLOCK,
    DEFAULT_MARGIN,
    Ask,
    Chain,
    block_of,
    blocks_for,
    blocks_from,
    forecast,
    is_finished,
    questions_left,
)
from storyjudge.model.coverage import Gold
from storyjudge.model.items import Item
from storyjudge.model.judgments import Judgment
from storyjudge.model.questions import make_question
from storyjudge.model.results import Cell
from storyjudge_engine.errors import StoryjudgeError


class AuditTask(Task):
    way = guide = "audit"
    explanation = "Audit: score a run from a sample of pairs"
    takes_questions = fits_a_workbook = False
    estimates_scores = True

    @classmethod
    def suits(cls, kind: Kind) -> bool:
        return kind.has_members

    @property
    def margin(self) -> float:
        return DEFAULT_MARGIN if (margin := self.setup.plan.get("margin")) is None else float(margin)

    def prepared(self, pool: Pool) -> Task:
        plan = self.setup.plan
        if plan["sample"] != "all" or plan["size"] or self.setup.order != "shuffled":
            raise StoryjudgeError("An audit chooses its own sample and order. Give it a margin instead.")
        # Neither answer accepts a candidate: a gold of this task is one of labelled pairs.
        question = make_question(0, "Do these two articles report the same story?", ["Yes", "No"])
        setup = replace(self.setup, order="audit", audited=pool.articles_to_audit())
        return replace(self, questions=(question,), setup=setup)

    def make_items(self, pool: Pool) -> list[Item]:
        return pool.audit_items(self, blocks_for(self.margin))

    def check_items(self, pool: Pool, gold: Gold, count: int, real: Sequence[Item], random: Random) -> list[Item]:
        raise StoryjudgeError("An audit has no check items. To check its judges, give each item to two of them.")

    def bundle_of(self, item: Item) -> str:
        return str(block_of(item))

    def size_in_words(self, items: int) -> str:
        return f"{items:,} pairs, of which an audit asks only what it needs. {forecast(self.margin).removesuffix('.')}"


def own_answers(items: dict[str, Item], rows: Iterable[Judgment]) -> dict[Ask, bool]:
    """What steers one judge's chains. After a skip a chain goes on, as after a no."""
    return {Ask.of(items[row.item]): row.answer.choices.get("q1") == "yes" for row in rows if row.status != "withdrawn"}


class AuditBallots(Ballots):
    @cached_property
    def blocks(self) -> dict[int, list[Chain]]:
        return blocks_from(self.items.values())

    @cached_property
    def teams(self) -> dict[int, tuple[str, ...] | None]:
        """The judges of each block. None means all."""
        return {block_of(item): item.judges for item in self.items.values()}

    @cached_property
    def by_judge(self) -> dict[str, dict[Ask, bool]]:
        rows = [row for row in self.standing if not row.adjudicated]
        judges = {row.judge for row in rows}
        return {judge: own_answers(self.items, (row for row in rows if row.judge == judge)) for judge in judges}

    def _blocks_of(self, judge: str) -> list[list[Chain]]:
        return [chains for at, chains in self.blocks.items() if judge in (self.teams[at] or [judge])]

    def left(self, judge: str, share: Sequence[str]) -> int:
        """An estimate, until the judge has finished."""
        chains = (chain for block in self._blocks_of(judge) for chain in block)
        return questions_left(chains, self.by_judge.get(judge, {}).get)

    def workload(self, shares: Mapping[str, Sequence[str]]) -> tuple[int, int]:
        done = sum(map(len, self.by_judge.values()))
        left = [self.left(judge, ()) for judge in self.task.judges or self.by_judge or [""]]
        return done, done + (sum(left) if self.task.judges else min(left))

    def progress(self, judge: str, work: Sequence[Judgment], share: int) -> dict[str, Cell]:
        said, cells, left = self.by_judge.get(judge, {}), super().progress(judge, work, share), self.left(judge, ())
        done = sum(is_finished(chains, said.get) for chains in self._blocks_of(judge))
        return cells | {"Items": len(work) + left, "Left": left, "Articles done": done * BLOCK}
