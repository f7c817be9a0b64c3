"""The questions that an audit asks about one sampled article, and what their answers show.

Every article holds a random ticket. Among the articles of the sampled one's true story, itself included, the lowest
ticket is a uniform draw from that story. B-cubed recall is the chance that a run puts the two together.

A chain looks for it, likeliest articles first, and asks only about tickets lower than the best so far. As the chances
dwindle, it is cut short at random, and what the longer chains find is weighted up to match (Russian roulette).
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple

from storyjudge.model.items import Item
from storyjudge_engine.errors import StoryjudgeError

BLOCK = 20  # Chains are drawn, shared out, asked and counted in blocks of so many. Each block is a fair sample.
REACH = 24  # No chain goes on after so many noes.
DEFAULT_MARGIN = 0.04
MARGINS = (0.02, 0.3)  # The least and the greatest.

_LEAST_CHANCE = 0.05
_ASKED_TWICE_BELOW = 0.7  # A yes that is weighted up is asked again, or one slip would count as many.
# These are typical of the benchmark's corpora.
_F1_VARIANCE = 0.108
_QUESTIONS_A_CHAIN = 5
_QUESTIONS_RANGE = (3, 10)


def blocks_for(margin: float) -> int:
    """How many give a typical run's F1 to within the margin, 19 times in 20."""
    if not MARGINS[0] <= margin <= MARGINS[1]:
        raise StoryjudgeError(f"The margin must be between {MARGINS[0]} and {MARGINS[1]}.")
    return math.ceil(_F1_VARIANCE * (1.96 / margin) ** 2 / BLOCK)


def forecast(margin: float) -> str:
    articles = blocks_for(margin) * BLOCK
    fewest, most = (int(round(articles * each, -1)) for each in _QUESTIONS_RANGE)
    return f"For F1 to about ±{margin:g}, it samples {articles:,} articles and asks {fewest:,} to {most:,} questions."


def chance_of_asking(promise: float, noes: int, after_yes: bool) -> float:
    """Of a step after the first. It must never rise along a chain, or the weights would be wrong."""
    if noes >= REACH:
        return 0.0
    chance = 2.25 * math.sqrt(promise) / math.cbrt(1 + noes) * (0.4 if after_yes else 1)
    return min(1.0, max(_LEAST_CHANCE, chance))


class Ask(NamedTuple):
    """A question. One answer serves every chain that has it."""

    pair: tuple[str, ...]  # Two articles, sorted.
    is_repeat: bool = False

    @classmethod
    def about(cls, one: str, other: str, is_repeat: bool = False) -> "Ask":
        return cls((min(one, other), max(one, other)), is_repeat)

    @classmethod
    def of(cls, item: Item) -> "Ask":
        return cls(item.article_ids, bool(item.fields.get("repeat")))


Said = Callable[[Ask], bool | None]  # Whether the articles tell one story. None if that was not asked.


class Step(NamedTuple):
    article: str
    ticket: float
    promise: float  # How likely a yes seems, where 1 is a typical first question. It never rises after the first step.


class Find(NamedTuple):
    """A true mate with a lower ticket than any before."""

    article: str
    weight: float  # One over the chance that the chain got so far.
    noes: int


class Walk(NamedTuple):
    finds: Sequence[Find]
    waits_for: Ask | None  # None if the chain is at its end.


class Chain(NamedTuple):
    number: int
    article: str
    luck: float  # It goes on while this is below the chance of asking.
    swap: Sequence[int]  # The two articles that exchanged tickets, by their places among the audited ones.
    steps: Sequence[Step]
    also: Sequence[str] = ()  # Articles that are asked about in any case, for the precision of further runs.

    def walk(self, said: Said) -> Walk:
        finds: list[Find] = []
        lowest, noes = math.inf, 0
        for at, step in enumerate(self.steps):
            if step.ticket >= lowest:
                continue
            chance = chance_of_asking(step.promise, noes, bool(finds)) if at else 1.0
            if self.luck >= chance:
                break
            ask = Ask.about(self.article, step.article)
            same = said(ask)
            if same and chance < _ASKED_TWICE_BELOW:
                ask = ask._replace(is_repeat=True)
                same = said(ask)
            if same is None:
                return Walk(finds, ask)
            if same:
                finds.append(Find(step.article, 1 / chance, noes))
                lowest = step.ticket
            else:
                noes += 1
        return Walk(finds, None)

    def next_question(self, said: Said) -> Ask | None:
        further = (Ask.about(self.article, other) for other in self.also)
        return self.walk(said).waits_for or next((ask for ask in further if said(ask) is None), None)

    def surely_asks_about(self, article: str) -> bool:
        return article in self.also or any(step.article == article for step in self.steps[:1])

    def items(self) -> list[Item]:
        """Every question that it may come to. The first holds what the chain needs besides its steps."""
        found = []
        for at, step in enumerate(self.steps):
            whole = {} if at else {"about": self.article, "luck": self.luck, "swap": list(self.swap)}
            found.append(self._item(step.article, f"{at}", {"step": [at, step.ticket, step.promise], **whole}))
            if at and self.luck < _ASKED_TWICE_BELOW:
                found.append(self._item(step.article, f"{at}r", {"repeat": True}))
        return found + [self._item(other, f"+{other}", {}) for other in self.also]

    def _item(self, other: str, name: str, fields: Mapping[str, object]) -> Item:
        ask = Ask.about(self.article, other)
        digest = blake2b(repr((self.number, name, ask.pair)).encode(), digest_size=8).hexdigest()
        return Item(digest, ask.pair, {"chain": self.number, **fields})


def block_of(item: Item) -> int:
    return int(item.fields.get("chain", 0)) // BLOCK


def questions_left(chains: Iterable[Chain], said: Said) -> int:
    """A rough count. A question that only tops a chain up leads to no other."""
    left = 0.0
    for chain in chains:
        left += _QUESTIONS_A_CHAIN * bool(chain.walk(said).waits_for)
        left += sum(said(Ask.about(chain.article, other)) is None for other in chain.also)
    return math.ceil(left)


def is_finished(chains: Iterable[Chain], said: Said) -> bool:
    """Whether each chain has come to its end, top-ups aside."""
    return all(chain.walk(said).waits_for is None for chain in chains)


def blocks_from(items: Iterable[Item]) -> dict[int, list[Chain]]:
    """The chains of each block, in order. A chain has no items if its own article holds the lowest ticket of all."""
    by_chain: dict[int, list[Item]] = {}
    for item in items:
        if "chain" in item.fields and not item.fields.get("repeat"):
            by_chain.setdefault(item.fields["chain"], []).append(item)
    blocks: dict[int, list[Chain]] = {}
    for number, own in sorted(by_chain.items()):
        if first := next((item.fields for item in own if "about" in item.fields), None):
            others = [next(id_ for id_ in item.article_ids if id_ != first["about"]) for item in own]
            placed = sorted((item.fields.get("step", []), other) for item, other in zip(own, others, strict=True))
            steps = [Step(other, *place[1:]) for place, other in placed if place]
            also = [other for place, other in placed if not place]
            chain = Chain(number, first["about"], first["luck"], first["swap"], steps, also)
            blocks.setdefault(number // BLOCK, []).append(chain)
    return blocks
