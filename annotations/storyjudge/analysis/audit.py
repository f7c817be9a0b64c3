"""How good some runs of stories are, going by an audit."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from storyjudge.kinds.ways.audit import AuditBallots
from storyjudge.measures.sampled_bcubed import bcubed_f1, bcubed_precision, bcubed_recall, sample_recall
from storyjudge.model.audit_chains import BLOCK, Ask, blocks_for, is_finished
from storyjudge.model.results import Case, Figure, Result, Row, Table
from storyjudge.model.wording import counted
from storyjudge.store.collections import CollectionStore
from storyjudge.store.database import Store
from storyjudge.tasks.auditing.drawing import Population, Stories
from storyjudge.tasks.auditing.making import audit_ballots, stories_of, top_up
from storyjudge_engine.progress import Progress

_MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_MOST_GROWTH = 8  # A sample is never made larger than so many times the typical one.
_NOTHING_YET = Figure(None, reason=f"no block of {BLOCK} sampled articles is finished yet")


class RunAudit(NamedTuple):
    figures: dict[str, Figure]
    lacking: int  # The questions that its precision needs, and that the task does not have.
    left_out: int  # The audited articles that it does not have.

    @property
    def margin(self) -> float | None:
        f1 = self.figures["f1"]
        return None if f1.low is None or f1.high is None else (f1.high - f1.low) / 2


class Auditor:
    def __init__(self, store: Store, ballots: AuditBallots, rule: str = "auto") -> None:
        self._store, self._ballots, task = store, ballots, ballots.task
        self._population = Population(task.setup.audited, task.seed)
        votes: dict[Ask, set[bool]] = {}
        for item, decision in ballots.vote(rule).decide(task.questions[0]).items():
            votes.setdefault(Ask.of(ballots.items[item]), set()).add(decision.value == "yes")
        self.settled = {ask: said.pop() for ask, said in votes.items() if len(said) == 1}
        # Skipped, or in dispute. Such a pair is neither a yes nor a no, and dropping it would flatter the run.
        self.unknown = {ask for said in ballots.by_judge.values() for ask in said} - self.settled.keys()
        self._walked = {
            block: any(is_finished(chains, said.get) for said in ballots.by_judge.values())
            for block, chains in ballots.blocks.items()
        }

    def stories(self, run: str) -> Stories:
        return Stories(self._population, stories_of(self._store, run))

    def score(self, run: str) -> RunAudit:
        stories, blocks = self.stories(run), self._ballots.blocks
        mates = {chain.number: stories.drawn_mate(chain) for chains in blocks.values() for chain in chains}
        asks, lacking = dict[int, Ask](), 0
        for chain in (chain for chains in blocks.values() for chain in chains):
            if mates[chain.number] != chain.article:
                asks[chain.number] = Ask.about(chain.article, mates[chain.number])
                lacking += not chain.surely_asks_about(mates[chain.number])
        unasked = {at // BLOCK for at, ask in asks.items() if ask not in self.settled and ask not in self.unknown}
        walked, whole = self._fair_blocks(set()), [] if lacking else self._fair_blocks(unasked)

        figures = dict.fromkeys(_MEASURES, _NOTHING_YET)
        if lacking:
            reason = f"it needs a top-up of {counted(lacking, 'question')}"
            figures["precision"] = figures["f1"] = Figure(None, reason=reason)
        if used := whole or walked:
            both_ways = [self._figures(used, stories, asks if whole else None, guess) for guess in (False, True)]
            figures |= {name: _spanning(figure, both_ways[1][name]) for name, figure in both_ways[0].items()}
        return RunAudit(figures, lacking, stories.left_out)

    def _fair_blocks(self, unfinished: set[int]) -> list[int]:
        """Each team's blocks up to its first unfinished one. A later one may be finished only because it was easy."""
        stopped, fair = set(), []
        for block, team in sorted(self._ballots.teams.items()):
            if block in unfinished or not self._walked[block]:
                stopped.add(team)
            elif team not in stopped:
                fair.append(block)
        return fair

    def _figures(
        self, blocks: Sequence[int], stories: Stories, asks: dict[int, Ask] | None, guess: bool
    ) -> dict[str, Figure]:
        """With `guess` for every unknown answer. `asks` has each chain's question for precision, if it has one."""
        said = dict.fromkeys(self.unknown, guess) | self.settled

        def answer(ask: Ask) -> bool | None:
            return said.get(ask, said.get(Ask(ask.pair)))  # A yes that nobody was asked to repeat stands.

        recall = sample_recall([self._ballots.blocks[block] for block in blocks], answer, stories.joins)
        if asks is None:
            return {"recall": bcubed_recall(recall)}
        numbers = [range(block * BLOCK, (block + 1) * BLOCK) for block in blocks]
        are_true = np.array([[at not in asks or said[asks[at]] for at in row] for row in numbers], float)
        return {
            "precision": bcubed_precision(are_true),
            "recall": bcubed_recall(recall),
            "f1": bcubed_f1(are_true, recall),
        }

    def mistakes(self, run: str) -> list[Case]:
        """The pairs on which the judges and the run differ."""
        stories, cases = self.stories(run), []
        for ask, same in sorted(self.settled.items()):
            if not ask.is_repeat and same != stories.joins(*ask.pair) and self.settled.get(Ask(ask.pair, True), True):
                detail = "One story, which the run splits" if same else "Two stories, which the run joins"
                cases.append(Case("", detail, {"": ask.pair}))
        return cases


def _spanning(one: Figure, other: Figure) -> Figure:
    values, lows, highs = ([getattr(figure, part) for figure in (one, other)] for part in ("value", "low", "high"))
    return Figure(sum(values) / 2, min(lows), max(highs), one.n)


def _blocks_needed(found: RunAudit, margin: float) -> int:
    """For the run's F1 to be within the margin. Until enough is answered to tell, the run is taken to be typical."""
    typical, sampled = blocks_for(margin), found.figures["f1"].n
    if found.margin is None or sampled < 5 * BLOCK:
        return typical
    return min(math.ceil(sampled / BLOCK * (found.margin / margin) ** 2), _MOST_GROWTH * typical)


def top_up_audit(store: Store, name: str, runs: Sequence[str], margin: float | None, progress: Progress) -> str:
    ballots = audit_ballots(store, name)
    existing = {run.name for run in CollectionStore(store, "run").all()}
    own = [run for run in ballots.task.setup.runs if run in existing]
    auditor, had = Auditor(store, ballots), max(ballots.blocks) + 1
    found = [auditor.score(run) for run in runs or own or ballots.task.setup.runs]
    blocks = max(had, *(0 if margin is None else _blocks_needed(one, margin) for one in found))
    # A run that it serves already must be served by the new blocks too.
    served = [run for run in sorted(existing) if blocks > had and _is_served(store, auditor, run)]
    if not top_up(store, ballots, list(dict.fromkeys([*own, *runs, *served])), blocks, progress):
        return f"{ballots.task.name} has all the questions that it needs."
    added = [f"up to {counted(lacking, 'question')}"] if (lacking := sum(one.lacking for one in found)) else []
    if blocks > had:
        added.append(f"{(blocks - had) * BLOCK:,} sampled articles")
    return f"Added {' and '.join(added or ['questions'])} to {ballots.task.name}. Judges who use packets need new ones."


def _is_served(store: Store, auditor: Auditor, run: str) -> bool:
    return CollectionStore(store, "run").get(run).kind.has_members and not auditor.score(run).lacking


def audit(store: Store, name: str, runs: Sequence[str], rule: str, with_models: bool) -> Result:
    ballots = audit_ballots(store, name, with_models)
    task, auditor = ballots.task, Auditor(store, ballots, rule)
    found = {run: auditor.score(run) for run in runs or task.setup.runs}
    first, sampled = next(iter(found.values())), (max(ballots.blocks) + 1) * BLOCK
    decisions = sum(len(rows) for rows in ballots.by_item.values())
    rows = [
        Row([run, one.figures["recall"].n, *one.figures.values()], partial(auditor.mistakes, run))
        for run, one in found.items()
    ]
    return Result(
        f"The audit {task.name}",
        " ".join(_summary(run, one, sampled) for run, one in found.items()),
        {"bcubed": first.figures, "runs": {run: one.figures for run, one in found.items()}, "decisions": decisions},
        [Table("audit", "B-cubed", ["Run", "Sampled articles", *_MEASURES.values()], rows)],
        notes=list(_notes(ballots, auditor, found, decisions)),
    )


def _summary(run: str, found: RunAudit, sampled: int) -> str:
    f1, recall = found.figures["f1"], found.figures["recall"]
    if found.margin is not None:
        done = "" if f1.n == sampled else f", with {f1.n:,} of {sampled:,} sampled articles done"
        return f"{run} has B-cubed F1 {f1}{done}."
    if recall.value is None:
        return f"{run} has no score: {recall.reason}."
    return f"{run} has recall {recall}, but no precision or F1: {f1.reason}."


def _notes(ballots: AuditBallots, auditor: Auditor, found: dict[str, RunAudit], decisions: int) -> Iterator[str]:
    task = ballots.task
    yield (
        f"95% intervals, from {counted(decisions, 'answer')} about a sample of the {len(task.setup.audited):,} audited "
        "articles. They allow for the sampling, but not for judges who err."
    )
    if auditor.unknown:
        yield f"Skipped or in dispute: {counted(len(auditor.unknown), 'pair')}. The intervals span both answers."
    for run, one in found.items():
        if one.left_out:
            yield f"{run} leaves out {counted(one.left_out, 'audited article')}. Each counts as a story of its own."
    if task.models:
        counted_in = any(map(task.is_model, ballots.judges))
        yield f"Models {'counted as judges' if counted_in else 'left out'}: {', '.join(task.models)}."
