"""Draws an audit's sample, and each sampled article's chain of questions."""

from bisect import bisect, insort
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from storyjudge.model.audit_chains import BLOCK, Chain, Step, chance_of_asking
from storyjudge.tasks.auditing.ranking import MateRanker, Ranking
from storyjudge_engine.learning.arrays import Floats, Ints, dense_labels
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Candidate

_PAIRS_A_STRATUM = 50
_SAMPLE, _TICKETS, _LUCK = range(3)  # Separate streams of random numbers.


class Population:
    """The audited articles, and the tickets that they hold in each chain."""

    def __init__(self, ids: Sequence[str], seed: int) -> None:
        self.ids, self.seed = ids, seed
        self.index = {id_: at for at, id_ in enumerate(ids)}

    def tickets(self, chain: int, swap: Sequence[int] = ()) -> Floats:
        tickets = np.random.default_rng([self.seed, _TICKETS, chain]).random(len(self.ids))
        tickets[list(swap)] = tickets[list(swap)[::-1]]
        return tickets


class Stories:
    """A run's stories among the audited articles. An article that it leaves out is a story of its own."""

    def __init__(self, population: Population, run: Sequence[Candidate]) -> None:
        story_of: Mapping[str, int] = {id_: at for at, story in enumerate(run) for id_ in story.article_ids}
        self._population, self.left_out = population, sum(id_ not in story_of for id_ in population.ids)
        self.labels = dense_labels(np.array([story_of.get(id_, -1 - at) for at, id_ in enumerate(population.ids)]))
        self._sizes, self._by_story = np.bincount(self.labels), np.argsort(self.labels, kind="stable")
        self._starts = np.cumsum(self._sizes) - self._sizes

    def story_of(self, article: int) -> Ints:
        label = self.labels[article]
        return self._by_story[self._starts[label] : self._starts[label] + self._sizes[label]]

    def random_mates(self, articles: Ints, random: np.random.Generator) -> Ints:
        """A uniform draw from each article's story, which may be the article itself."""
        labels = self.labels[articles]
        return self._by_story[self._starts[labels] + random.integers(self._sizes[labels])]

    def joins(self, one: str, other: str) -> bool:
        index = self._population.index
        return bool(self.labels[index[one]] == self.labels[index[other]])

    def drawn_mate(self, chain: Chain) -> str:
        """The lowest ticket in the story of the chain's article, perhaps its own. Runs that are alike share it."""
        story = self.story_of(self._population.index[chain.article])
        return self._population.ids[int(story[self._population.tickets(chain.number, chain.swap)[story].argmin()])]


def with_mates_of(stories: Stories, chain: Chain) -> Chain:
    """The chain, and the one question that this run's precision needs of it."""
    mate = stories.drawn_mate(chain)
    if mate == chain.article or chain.surely_asks_about(mate):
        return chain
    return chain._replace(also=[*chain.also, mate])


def draw_chains(
    population: Population, stories: Stories, ranker: MateRanker, blocks: range, progress: Progress = silent
) -> list[Chain]:
    sample = [_sample_block(population.seed, block, stories, ranker) for block in blocks]
    articles, mates = (np.concatenate(part) for part in zip(*sample, strict=True))
    chains = []
    for at, ranking in enumerate(ranker.rankings(articles)):
        progress("Choosing the questions", at, len(articles))
        number, article, mate = blocks.start * BLOCK + at, int(articles[at]), int(mates[at])
        # The mate was drawn first, so it is handed the lowest ticket of its story. The tickets stay uniform.
        story = stories.story_of(article)
        swap = [mate, int(story[population.tickets(number)[story].argmin()])]
        luck = float(_lucks(population.seed, number // BLOCK)[number % BLOCK])
        tickets = population.tickets(number, swap)
        candidates = _in_order_of_asking(ranking, tickets, article, mate)
        if steps := list(_possible_steps(population.ids, candidates, tickets, luck)):
            chains.append(Chain(number, population.ids[article], luck, swap, steps))
    return chains


def _lucks(seed: int, block: int) -> Floats:
    """Each is uniform, but together they are spread evenly, so that blocks take about the same work."""
    random = np.random.default_rng([seed, _LUCK, block])
    return np.asarray((random.permutation(BLOCK) + random.random(BLOCK)) / BLOCK)


def _sample_block(seed: int, block: int, stories: Stories, ranker: MateRanker) -> tuple[Ints, Ints]:
    """Articles, each with a uniform draw from its story in the run.

    They are stratified by how alike the two are, which foretells much of what the judge will say.
    """
    random = np.random.default_rng([seed, _SAMPLE, block])
    articles = random.integers(len(stories.labels), size=BLOCK * _PAIRS_A_STRATUM)
    mates = stories.random_mates(articles, random)
    strata = np.argsort(ranker.pair_scores(articles, mates), kind="stable").reshape(BLOCK, _PAIRS_A_STRATUM)
    chosen = strata[np.arange(BLOCK), random.integers(_PAIRS_A_STRATUM, size=BLOCK)]
    return articles[chosen], mates[chosen]


def _in_order_of_asking(ranking: Ranking, tickets: Floats, article: int, mate: int) -> Ranking:
    """The articles whose tickets are lower than this one's."""
    is_lower = tickets[ranking.articles] < tickets[article]
    others, scores = ranking.articles[is_lower], ranking.scores[is_lower]
    if mate == article:
        return Ranking(others, scores)
    # The run's mate comes first, for its precision. Should it be no true one, a low ticket saves questions.
    scores = scores * np.maximum(1, tickets[others] / (2 * tickets[mate])) ** -0.1
    order = np.argsort(np.where(others == mate, -np.inf, -scores), kind="stable")
    return Ranking(others[order], scores[order])


def _possible_steps(ids: Sequence[str], candidates: Ranking, tickets: Floats, luck: float) -> Iterator[Step]:
    """Those that a chain would reach under some answers. Before each, every lower ticket must have been a no."""
    tickets = tickets[candidates.articles]
    earlier: list[float] = []
    waiting = np.arange(len(tickets))
    while len(waiting):
        at, waiting = waiting[0], waiting[1:]
        step = Step(ids[candidates.articles[at]], float(tickets[at]), round(float(candidates.scores[at]), 4))
        if not earlier or luck < chance_of_asking(step.promise, bisect(earlier, step.ticket), after_yes=False):
            yield step
            insort(earlier, step.ticket)
        else:  # Those that follow are no more promising, so they need a lower ticket than this one.
            fewer_noes = bisect(earlier, step.ticket) - 1
            waiting = waiting[tickets[waiting] < (earlier[fewer_noes] if fewer_noes >= 0 else 0)]
