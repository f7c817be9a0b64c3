"""From runs and articles to the items of a task."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest
from random import Random
from typing import Any

from storyjudge.judging.marks import to_marks
from storyjudge.judging.model import SPANS, Item
from storyjudge.kinds import BOUNDARIES, CLUSTERING, LABELS, LEXICON, PLACES, Kind, Way
from storyjudge.model.selection import EVERYTHING
from storyjudge.runs.describing import Describer
from storyjudge.store.articles import ArticleStore
from storyjudge.tasks.plan import TaskPlan
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Candidate

Ranked = Mapping[str, Candidate]  # One run's candidates by item id, best first.


def item_id(kind: Kind, candidate: Candidate) -> str:
    # Judges choose a label afresh, so runs that label one item differently share it.
    return str(candidate.fields["item"]) if kind is LABELS else kind.candidate_id(candidate)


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


class Pool:
    def __init__(
        self, articles: ArticleStore, kind: Kind, runs: Sequence[Sequence[Candidate]], plan: TaskPlan, random: Random
    ) -> None:
        self._articles, self._kind, self._runs, self._plan, self._random = articles, kind, runs, plan, random
        self._describer = Describer(articles)
        self._selected = articles.ids(plan.selection)
        # Evidence that only some candidates have would tell a judge where those came from.
        self._show_evidence = not plan.checks and all(any("evidence" in c.details for c in run) for run in runs)

    def items(self, way: Way, progress: Progress) -> list[Item]:
        if way == "grouping":
            return self._for_grouping()
        if way == "marking":
            return self._for_marking()
        chosen, items = sample(self._ranked(), self._plan, self._random), []
        for done, candidate in enumerate(chosen.values()):
            progress("Pooling candidates", done, len(chosen))
            items.append(self.item(candidate))
        return items

    def item(self, candidate: Candidate) -> Item:
        title, terms = self._describer.describe(self._kind, candidate)
        shown: dict[str, Any] = {"title": title, "terms": terms}
        fields = candidate.fields
        if self._kind is LEXICON and self._show_evidence:
            shown["title"] = str(candidate.details.get("meaning") or title)  # An entry is written in a notation.
        if self._kind is LABELS:
            fields = {"item": fields["item"]}
        elif self._kind is PLACES or self._show_evidence:
            shown["evidence"] = self._kind.evidence(candidate)
            shown["disagreements"] = self._kind.disagreements(candidate.details)
        # A run's order may be its ranking. A boundary's is time, which its scoring needs.
        ids = candidate.article_ids if self._kind is BOUNDARIES else tuple(sorted(candidate.article_ids))
        return Item(item_id(self._kind, candidate), ids, fields, shown)

    def _ranked(self) -> list[Ranked]:
        least = self._plan.min_articles or (2 if self._kind is CLUSTERING else 0)
        selected, everything = set(self._selected), self._plan.selection == EVERYTHING

        def wanted(candidate: Candidate) -> bool:
            ids = candidate.article_ids
            return len(ids) >= least and (not selected.isdisjoint(ids) if ids else everything)

        runs = [list(filter(wanted, run)) for run in self._runs]
        if self._plan.with_empty or not runs:
            found = {article for run in self._runs for candidate in run for article in candidate.article_ids}
            blank = (article for article in self._selected if article not in found)
            runs.append([Candidate((id_,), {"item": id_} if self._kind is LABELS else {}) for id_ in blank])
        return [{item_id(self._kind, candidate): candidate for candidate in run} for run in runs]

    def _sampled_articles(self) -> list[str]:
        return sorted(sample([{id_: Candidate((id_,)) for id_ in self._selected}], self._plan, self._random))

    def _for_grouping(self) -> list[Item]:
        if len(self._runs) > 1:
            raise StoryjudgeError("Grouping starts from one run, or from none.")
        story_of = {article: story for run in self._runs for story, c in enumerate(run) for article in c.article_ids}
        if self._runs:
            self._selected = [article for article in self._selected if article in story_of]
        numbers: dict[object, int] = {}  # Renumbered, so that they do not give the run's ranking away.
        return [
            Item(article, (article,), {"group": numbers.setdefault(story_of.get(article, article), len(numbers))})
            for article in self._sampled_articles()
        ]

    def _for_marking(self) -> list[Item]:
        claims: dict[str, list[Candidate]] = {}
        for candidate in chain.from_iterable(self._runs):
            for article_id in candidate.article_ids:
                claims.setdefault(article_id, []).append(candidate)
        items = []
        for article in self._articles.get(self._sampled_articles()):
            fields = {SPANS: to_marks(self._kind, article, claims.get(article.id, []))}
            if article.text or self._kind is not PLACES:
                items.append(Item(article.id, (article.id,), fields, {"title": article.headline}))
        return items
