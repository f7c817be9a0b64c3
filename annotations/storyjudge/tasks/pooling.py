"""From runs and articles to the items of a task."""

import math
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from random import Random

from storyjudge.judging.describing import Describer
from storyjudge.kinds import Kind
from storyjudge.kinds.ways.task import Task
from storyjudge.model.items import Item
from storyjudge.model.selection import EVERYTHING
from storyjudge.store.articles import ArticleStore
from storyjudge.tasks.plan import TaskPlan
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Candidate

Ranked = Mapping[str, Candidate]  # One run's candidates by item id, best first.


def sample(runs: Sequence[Ranked], plan: TaskPlan, random: Random) -> dict[str, Candidate]:
    pool = {id_: candidate for run in runs for id_, candidate in run.items()}
    if plan.sample == "all":
        if plan.size is not None:
            raise StoryjudgeError("A size needs a way to sample: top, random, weighted or stratified.")
        return pool
    if not plan.size or plan.size < 1:
        raise StoryjudgeError(f"Sampling by {plan.sample!r} needs a size of 1 or more.")
    match plan.sample:
        case "top":
            return {id_: pool[id_] for run in runs for id_ in list(run)[: plan.size]}
        case "random":
            order = random.sample(list(pool), len(pool))
        case "weighted":
            # The first to finish a race of exponential clocks are a weighted sample without replacement.
            order = sorted(pool, key=lambda id_: -math.log(1 - random.random()) / _support(pool[id_]))
        case "stratified":
            in_turn = chain.from_iterable(zip_longest(*(random.sample(list(run), len(run)) for run in runs)))
            order = [id_ for id_ in dict.fromkeys(in_turn) if id_ is not None]
        case _:
            raise StoryjudgeError(f"There is no way to sample called {plan.sample!r}.")
    return {id_: pool[id_] for id_ in order[: plan.size]}


def _support(candidate: Candidate) -> float:
    support = candidate.details.get("support")
    return max(1, support if isinstance(support, int | float) else len(candidate.article_ids))


class ProjectPool:
    """A project's runs and articles, narrowed by a plan."""

    def __init__(
        self,
        articles: ArticleStore,
        kind: Kind,
        runs: Sequence[Sequence[Candidate]],
        plan: TaskPlan,
        random: Random,
        progress: Progress,
        run_covers: Container[str] | None = None,
    ) -> None:
        self.runs, self.read = runs, articles.get
        self._kind, self._plan, self._random, self._progress = kind, plan, random, progress
        self._articles, self._run_covers = articles, run_covers
        self._describer = Describer(articles)
        self._selected = articles.ids(plan.selection)
        # Evidence that only some candidates have would tell a judge where those came from.
        self._show_evidence = not plan.checks and all(any("evidence" in c.details for c in run) for run in runs)

    def item(self, candidate: Candidate) -> Item:
        return self._kind.item(candidate, self._describer.describe(self._kind, candidate), self._show_evidence)

    def sampled_candidates(self, runs: Sequence[Sequence[Candidate]]) -> Iterator[Candidate]:
        least = self._plan.min_articles or self._kind.least_articles
        selected, everything = set(self._selected), self._plan.selection == EVERYTHING

        def wanted(candidate: Candidate) -> bool:
            ids = candidate.article_ids
            return len(ids) >= least and (not selected.isdisjoint(ids) if ids else everything)

        narrowed = [list(filter(wanted, run)) for run in runs]
        if self._plan.with_empty or not runs:
            found = {article for run in runs for candidate in run for article in candidate.article_ids}
            narrowed.append([self._kind.blank(article) for article in self._selected if article not in found])
        ranked = [{self._kind.item_id(candidate): candidate for candidate in run} for run in narrowed]
        chosen = sample(ranked, self._plan, self._random)
        for done, candidate in enumerate(chosen.values()):
            self._progress("Pooling candidates", done, len(chosen))
            yield candidate

    def articles_to_audit(self) -> list[str]:
        return self.sampled_articles(self._run_covers)

    def audit_items(self, task: Task, blocks: int) -> list[Item]:
        from storyjudge.tasks.auditing.making import audit_items

        if len(task.setup.audited) < 2:
            return []
        return audit_items(self._articles, task, self.runs, range(blocks), self._progress)

    def sampled_articles(self, among: Container[str] | None = None) -> list[str]:
        ids = (id_ for id_ in self._selected if among is None or id_ in among)
        return sorted(sample([{id_: Candidate((id_,)) for id_ in ids}], self._plan, self._random))
