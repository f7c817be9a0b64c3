"""Chooses the next question, and draws the conclusion from its answer."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from storyjudge.judging.queue.cuts import Cuts
from storyjudge.judging.queue.evidence import Columns
from storyjudge.judging.queue.grouping import Grouping, Note, Pair, Said, ordered
from storyjudge.judging.queue.learner import Learner
from storyjudge.judging.queue.links import Links
from storyjudge.judging.queue.pairs import Pairs
from storyjudge.judging.queue.pool import STRATEGIES, Pool, pool_pairs
from storyjudge.judging.queue.prior import Prior, shipped_prior
from storyjudge.judging.queue.questions import RUN_JOINED, RUN_PARTED, Questions
from storyjudge.judging.queue.stopping import expected_joins, is_enough
from storyjudge_engine.contract import Cache
from storyjudge_engine.learning.arrays import Ints
from storyjudge_engine.progress import Progress, paced, silent
from storyjudge_engine.records import Article

Answer = tuple[int, int, bool]

SECOND_OPINION = "second opinion"  # The strategy of a question about two groups that were answered before,
CHECK = "check"  # and of one about two articles of one group.


class Offer(NamedTuple):
    """Two articles, which stand for their groups unless they are in the same one."""

    left: int
    right: int
    probability: float  # That they tell one story.
    strategy: str


class PairQueue:
    """Asks what is likeliest to improve the groups, and learns from the answers. Articles go by their index."""

    def __init__(
        self,
        articles: Sequence[Article] | Pool,
        progress: Progress = silent,
        given: Sequence[int] = (),
        prior: Prior | None = None,
        cache: Cache | None = None,
    ) -> None:
        """`given` has a label for each article, if the judge starts from a run's groups. Those are nobody's answers."""
        pool = articles if isinstance(articles, Pool) else pool_pairs(articles, progress, cache)
        progress("Ranking the questions")
        prior, self._size = prior or shipped_prior(), pool.size
        self._given = list(given) or list(range(pool.size))
        self._pairs, self._grouping = Pairs(pool, prior.network), Grouping(pool.size)
        self._questions = questions = Questions(self._pairs, pool.size)
        if len(set(self._given)) < pool.size:
            one, other = np.array(given)[self._pairs.ends]
            questions.features[: len(one), RUN_JOINED] = one == other
            questions.features[: len(one), RUN_PARTED] = one != other
        self._links = Links(self._pairs, self._grouping, questions)
        self._cuts = Cuts(self._pairs, self._grouping, questions)
        order = [prior.weights.features.index(name) for name in questions.names]
        self._learner = Learner(prior.weights.weights[order], prior.spreads[order])
        self._answers: list[Answer] = []
        self._scopes: list[int] = []  # Of each answer.
        self._links.update(np.arange(pool.size))
        self._take_state(self._given, {})

    @property
    def groups(self) -> list[int]:
        """A label for each article."""
        return list(self._grouping.labels.tolist())

    @property
    def error_rate(self) -> float:
        """The estimated share of this judge's answers that are slips."""
        return self._learner.error_rate

    def restore(
        self,
        groups: Sequence[int],
        apart: Sequence[Pair],
        skipped: Sequence[Pair],
        answers: Sequence[Answer] = (),
        joined: Sequence[Pair] = (),
        progress: Progress = silent,
    ) -> None:
        """Take on a judge's whole state, and forget all else.

        `groups` has a label for each article, and `answers` are those told to a queue, oldest first. Pairs that the
        judge put `apart` or `joined` by hand are not questioned, as long as the groups still have them so.
        """
        self._catch_up([answer for answer in answers if answer[0] != answer[1]], progress)
        said: dict[Pair, Note] = {}
        for (left, right, same), scope in zip(self._answers, self._scopes, strict=True):
            pair = ordered(left, right)
            said[pair] = Note(Said.answer(same, again=pair in said), scope)
        said |= {ordered(*pair): Note(Said.SKIPPED) for pair in skipped}
        said |= {ordered(one, other): Note(Said.SETTLED) for one, other in apart if groups[one] != groups[other]}
        said |= {ordered(one, other): Note(Said.SETTLED) for one, other in joined if groups[one] == groups[other]}
        self._take_state(groups, said)

    def next(self) -> Offer | None:
        """The question to ask now, or None when there are no more. Asking changes nothing."""
        row = self._questions.best()
        if row is None:
            return None
        change = float(self._questions.changes[row])
        if row >= self._questions.first_cut:
            return Offer(*self._fresh_pair(*self._cuts.sides(row)), 1 - change, CHECK)
        left, right = self._pairs.ends[:, row].tolist()
        sides = self._grouping.members(left), self._grouping.members(right)
        if self._grouping.said_between(*sides).size:
            return Offer(*self._fresh_pair(*sides), change, SECOND_OPINION)
        return Offer(left, right, change, STRATEGIES[self._pairs.strategies[row]])

    def tell(self, left: int, right: int, same: bool | None) -> list[int]:
        """Take an answer, or None for a skip, and return the articles that it splits off their group, if any.

        A yes joins two groups. A no inside a group splits it, unless other answers and the evidence outweigh it.
        """
        if left == right:
            return []
        grouping = self._grouping
        inside = grouping.together(left, right)
        row, sides = self._question_of(left, right)
        leaving: list[int] = []
        if same is None:
            grouping.note(left, right, Note(Said.SKIPPED))
        else:
            self._learn((left, right, bool(same)), row, sides)
            earlier = (grouping.said(left, right) or Said.SKIPPED).vote
            grouping.note(left, right, Note(Said.answer(same, again=bool(earlier)), self._scopes[-1]))
            if same and not inside:
                grouping.gather(np.concatenate(sides))
            elif inside and not same and self._gives_way(row, earlier):
                for side in sides:
                    grouping.gather(side)
                leaving = min(sides, key=len).tolist()
        rows = self._update({int(grouping.labels[left]), int(grouping.labels[right])})
        # Each fit weighs every question anew, so a larger task is fitted less often.
        count = len(self._answers)
        if count >= self._learner.fitted_at + max(1, min(count // 30, self._size // 150)):
            self._learner.fit(count)
            self._questions.weigh(None, self._learner)
        else:
            self._questions.weigh(rows, self._learner)
        return leaving

    def remaining_links(self) -> float:
        """The expected number of joins still to come."""
        chances = self._questions.changes[: len(self._pairs)]
        heads = np.flatnonzero(chances)
        return expected_joins(self._grouping.labels[self._pairs.ends[:, heads]], chances[heads])

    def can_stop(self) -> bool:
        """Whether another answer for every four articles is expected to add at most about 0.01 to B-cubed F1."""
        refusals = sum(not same for _, _, same in self._answers)
        if self._questions.best() is None:
            return True
        return is_enough(self._questions.gains, self._size, len(self._answers), refusals)

    def examples(self) -> tuple[list[Pair], Columns]:
        """The pair shown in each question that was learned from, and its features at the time. For training."""
        pairs, features = self._learner.examples()
        return pairs, dict(zip(self._questions.names, features.T, strict=True))

    def neighbours(self, members: Sequence[int], limit: int) -> list[tuple[int, float]]:
        """An article of each other group that may belong with the members' groups, and the chance, best first."""
        labels = self._grouping.labels
        seen = set(labels[list(members)].tolist())
        heads = self._links.of_groups(np.flatnonzero(np.isin(labels, list(seen))))
        heads = heads[~self._links.refused[heads]]
        chances = expit(self._questions.log_odds(heads, self._learner))
        found = []
        for place in np.argsort(-chances, kind="stable"):
            for article in self._pairs.ends[:, heads[place]].tolist():
                if labels[article] not in seen:
                    seen.add(labels[article])
                    found.append((article, float(chances[place])))
        return found[:limit]

    def _catch_up(self, answers: list[Answer], progress: Progress) -> None:
        """Learn from just these answers. What one teaches depends on the groups at its time, so new ones are retold."""
        known = min(len(answers), len(self._answers))
        if self._answers[:known] != answers[:known]:
            known = 0
        del self._answers[known:], self._scopes[known:]
        self._learner.go_back(known)
        if answers and not known:
            self._take_state(self._given, {})
        for answer in paced(answers[known:], "Going over the answers", progress):
            self.tell(*answer)

    def _question_of(self, left: int, right: int) -> tuple[int | None, tuple[Ints, Ints]]:
        """The row and the two sides of the question that a pair answers. In a group, that is the weakest cut."""
        grouping = self._grouping
        members = grouping.members(left)
        if not grouping.together(left, right):
            return self._links.between(left, right), (members, grouping.members(right))
        rows = self._cuts.between(left, right)
        if not len(rows):
            return None, (members[members != right], np.array([right]))
        is_closed = self._questions.unasked[rows] == 0
        row = int(rows[np.lexsort((self._questions.log_odds(rows, self._learner), is_closed))[0]])
        return row, self._cuts.sides(row)

    def _learn(self, answer: Answer, row: int | None, sides: tuple[Ints, Ints]) -> None:
        self._answers.append(answer)
        self._scopes.append(min(map(len, sides)))
        left, right, same = answer
        pairs = [ordered(one, other) for one, other in self._grouping.said_between(*sides)[:2].T.tolist()]
        if not any(map(self._learner.has_example, pairs)) and row is not None:
            pairs = [ordered(left, right)]
            self._learner.add_example(pairs[0], self._questions.features[row])
        self._learner.vote(len(self._answers), pairs, same)

    def _gives_way(self, row: int | None, replaced_vote: int) -> bool:
        """Whether one more no splits a group at this cut. The evidence only breaks a tie between the answers."""
        if row is None:
            return True
        votes = self._questions.votes[[row]] - 1 - replaced_vote
        if votes[0] == 0:
            return bool(self._learner.log_odds(self._questions.features[[row]], votes)[0] < 0)
        return bool(votes[0] < 0)

    def _fresh_pair(self, side: Ints, other_side: Ints) -> Pair:
        """An article of each side, not yet asked together: those least asked so far, and most typical of their side."""
        asked = self._grouping.said_between(side, other_side)[:2].ravel()
        choices = []
        for members in (side, other_side):
            pairs, ends, _ = self._pairs.of(members)
            own = np.isin(self._pairs.ends[1 - ends, pairs], members)
            places = np.searchsorted(members, self._pairs.ends[ends, pairs][own])
            likeness = np.bincount(places, expit(self._pairs.odds[pairs[own]]), len(members))
            times_asked = (members[:, None] == asked).sum(axis=1)
            choices.append(members[np.lexsort((-likeness, times_asked))].tolist())
        unasked = (pair for pair in product(*choices) if self._grouping.said(*pair) is None)
        return next(unasked, (choices[0][0], choices[1][0]))

    def _take_state(self, groups: Sequence[int], said: dict[Pair, Note]) -> None:
        self._update(self._grouping.restore(groups, said))
        self._questions.weigh(None, self._learner)

    def _update(self, labels: Iterable[int]) -> Ints:
        """Describe the links and cuts of these groups anew, and return the rows that may have changed."""
        groups = [self._grouping.members(label) for label in labels]
        if not groups:
            return np.zeros(0, int)
        return np.concatenate([self._links.update(np.concatenate(groups)), *map(self._cuts.update, groups)])
