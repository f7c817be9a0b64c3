"""A simulated judge answers the grouping queue from a gold. The queue sees only the answers."""

import random
from collections import Counter
from collections.abc import Sequence

from storyjudge.judging.queue import Offer, PairQueue
from storyjudge.model.results import Lines, Result, Row, Table
from storyjudge.model.wording import counted
from storyjudge_engine.contract import Cache
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article, Candidate

_STEPS_SHOWN = (0.8, 0.9, 0.95, 0.98, 0.99)
_ADVICE_SOUGHT = 200  # Times in one answer an article. The advice reads every open question, so not after each.


class SimulatedJudge:
    """Is wrong about a share of the pairs, always the same ones, and keeps the score of the groups that result."""

    def __init__(
        self, stories: Sequence[int], error_rate: float = 0.0, seed: int = 0, given: Sequence[int] = ()
    ) -> None:
        """`stories` has the true label of each article, and `given` that of the group in which it starts."""
        self._stories, self._true_sizes = stories, Counter(stories)
        self._error_rate, self._seed = error_rate, seed
        self.decisions = self.yes = self.slips = 0
        self.precision = self.recall = 0.0  # B-cubed.
        self._group_of: dict[int, list[int]] = {}
        groups: dict[int, list[int]] = {}
        for article, label in enumerate(given or range(len(stories))):
            groups.setdefault(label, []).append(article)
        self._regroup([], list(groups.values()))

    @property
    def f1(self) -> float:
        return min(1.0, 2 * self.precision * self.recall / (self.precision + self.recall))

    def answer(self, queue: PairQueue, offer: Offer) -> None:
        left, right = sorted((offer.left, offer.right))
        slips = random.Random(f"{self._seed} {left} {right}").random() < self._error_rate
        same = (self._stories[left] == self._stories[right]) != slips
        self.decisions, self.yes, self.slips = self.decisions + 1, self.yes + same, self.slips + slips
        one, other = self._group_of[left], self._group_of[right]
        if leaving := queue.tell(offer.left, offer.right, same):
            self._regroup([one], [leaving, sorted(set(one) - set(leaving))])
        elif same and one is not other:
            self._regroup([one, other], [one + other])

    def _regroup(self, old: list[list[int]], new: list[list[int]]) -> None:
        for sign, groups in ((-1, old), (1, new)):
            for group in groups:
                for story, count in Counter(self._stories[article] for article in group).items():
                    self.precision += sign * count**2 / len(group) / len(self._stories)
                    self.recall += sign * count**2 / self._true_sizes[story] / len(self._stories)
        self._group_of.update((article, group) for group in new for article in group)


def simulate(
    articles: Sequence[Article],
    gold: Sequence[Candidate],
    until: float,
    progress: Progress,
    error_rate: float = 0.0,
    cache: Cache | None = None,
) -> Result:
    if not 0 < until <= 1:
        raise StoryjudgeError("The F1 to reach must be more than 0 and at most 1.")
    if not 0 <= error_rate < 0.5:
        raise StoryjudgeError("The error rate must be at least 0 and less than 0.5, such as 0.05 for one in twenty.")
    if not articles:
        raise StoryjudgeError("The project has none of the gold's articles.")
    story_of = {article: at for at, story in enumerate(gold) for article in story.article_ids}
    judge = SimulatedJudge([story_of[article.id] for article in articles], error_rate)
    queue, every = PairQueue(articles, progress, cache=cache), max(1, len(articles) // _ADVICE_SOUGHT)
    f1s, recalls, ending = [judge.f1], [judge.recall], ""
    while judge.f1 < until - 1e-9:
        progress("Answering", round(1000 * judge.f1), round(1000 * until))
        if (offer := queue.next()) is None:
            ending = " Then the queue ran out of questions."
            break
        # A judge who slips may never reach the target, and would go on through every unlikely pair.
        if error_rate and judge.decisions % every == 0 and queue.can_stop():
            ending = " Then the queue advised stopping."
            break
        judge.answer(queue, offer)
        f1s.append(judge.f1)
        recalls.append(judge.recall)

    decisions = judge.decisions
    needed = {step: next((at for at, f1 in enumerate(f1s) if f1 >= step - 1e-9), None) for step in _STEPS_SHOWN}
    rows = [Row([f"{step}", count, count / len(articles)]) for step, count in needed.items() if count is not None]
    workload = [at / len(articles) for at in range(len(recalls))]
    figures = {"decisions": decisions, "bcubed_f1": judge.f1, "articles": len(articles), "yes": judge.yes}
    note = "The simulated judge never errs, and only the links that it confirms count."
    if error_rate:
        note = f"The simulated judge is wrong about {100 * error_rate:g}% of pairs, and again if asked the same pair."
    return Result(
        "Simulated grouping",
        f"{counted(decisions, 'decision')}, {decisions / len(articles):.2f} an article, "
        f"reach B-cubed F1 {judge.f1:.3f}.{ending}",
        figures | {"error_rate": error_rate, "wrong_answers": judge.slips},
        [Table("workload", "Workload", ["B-cubed F1", "Decisions", "Decisions an article"], rows)],
        [
            Lines(
                "workload",
                "Workload against recall",
                ("Decisions an article", "B-cubed recall"),
                {"Queue": (workload, recalls)},
            )
        ],
        [note],
    )
