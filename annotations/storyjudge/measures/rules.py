"""Rules that turn several judges' votes into one answer."""

import re
import statistics
from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from storyjudge.model.questions import Question
from storyjudge_engine.errors import StoryjudgeError

RULES = ("auto", "majority", "at-least-K", "unanimous", "dawid-skene")
# With fewer, Dawid-Skene has too little to go on, and a person should settle disputes.
_CROWD_JUDGES, _CROWD_ANSWERS, _CROWD_LABELS = 5, 3, 12

Votes = Mapping[str, Mapping[str, str]]  # By item, then by judge.


class Decision(NamedTuple):
    value: Hashable
    how: str


@dataclass(frozen=True)
class Rule:
    name: str
    least: int = 0

    @classmethod
    def named(cls, name: str, votes: Votes) -> "Rule":
        if name == "auto":
            judges = {judge for cast in votes.values() for judge in cast}
            crowd = len(judges) >= _CROWD_JUDGES and statistics.median(map(len, votes.values())) >= _CROWD_ANSWERS
            labels = {label for cast in votes.values() for label in cast.values()}
            return cls("dawid-skene" if crowd and len(labels) <= _CROWD_LABELS else "majority")
        if least := re.fullmatch(r"at-least-([1-9]\d*)", name):
            return cls(name, int(least[1]))
        if name not in RULES or name == "at-least-K":
            raise StoryjudgeError(f"No rule is called {name!r}. Choose from: {', '.join(RULES)}; K is a number.")
        return cls(name)

    def accepts(self, votes: float, asked: int) -> bool:
        """Whether a link or an entry of a list has enough of the judges who were asked."""
        if self.least:
            return votes >= self.least - 1e-9
        return asked > 0 and (votes >= asked - 1e-9 if self.name == "unanimous" else votes > asked / 2 + 1e-9)

    def settles(self, votes: float, asked: int) -> bool:
        """Whether the rule says yes or no, not just "not yes"."""
        return asked >= self.least if self.least else self.accepts(max(votes, asked - votes), asked)

    def choose(self, values: Counter[Hashable]) -> Decision | None:
        (value, top), *others = values.most_common(2)
        asked = values.total()
        if (others and (others[0][1] == top or self.name == "unanimous")) or top < self.least:
            return None
        return Decision(value, f"{top} of {asked}")

    def decide(self, question: Question, votes: Votes) -> dict[str, Decision]:
        """The answer to one question for each item that the rule can settle."""
        if self.name == "dawid-skene":
            from storyjudge.measures.dawid_skene import most_likely

            return {item: Decision(label, f"Dawid-Skene {p:.2f}") for item, (label, p) in most_likely(votes).items()}
        decisions, accepting = {}, question.accepting
        for item, cast in votes.items():
            if self.least and accepting and len(cast) >= self.least:
                ayes = sum(vote in accepting for vote in cast.values())
                decisions[item] = Decision(
                    question.option_for(accepts=ayes >= self.least).id, f"{ayes} of {len(cast)} said yes"
                )
            elif decision := self.choose(Counter(cast.values())):
                decisions[item] = decision
        return decisions
