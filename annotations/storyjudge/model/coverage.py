"""What a gold speaks for, and what it leaves open."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from storyjudge.model.fields import Record, Value, value_key
from storyjudge_engine.records import Candidate


@dataclass(frozen=True)
class Coverage:
    """What a gold knows besides its own candidates."""

    articles: Sequence[str] = field(default_factory=list)  # Read in full: what the gold does not list is not there.
    judged: Sequence[str] | None = None  # If it was built from a pool, the only candidates that anyone saw.
    # Two stories are known to be apart only if each has an article in one of these sets. None: all stories are.
    apart: Sequence[Sequence[str]] | None = None
    # While disputes are open: what the gold would be if they all went the way of each judge in turn.
    alternatives: Sequence["Alternative"] = ()

    @classmethod
    def from_json(cls, data: Record) -> Self:
        alternatives = tuple(
            Alternative(
                one["without"], [Candidate(tuple(ids), record) for ids, record in one["extra"]], cls.from_json(one)
            )
            for one in data.get("alternatives", ())
        )
        return cls(data.get("articles", []), data.get("judged"), data.get("apart"), alternatives)

    def to_json(self) -> dict[str, Value]:
        data: dict[str, Value] = {"articles": self.articles, "judged": self.judged}
        if self.apart is not None:
            data["apart"] = self.apart
        if self.alternatives:
            data["alternatives"] = [
                {"without": one.without, "extra": [(found.article_ids, found.fields) for found in one.extra]}
                | one.coverage.to_json()
                for one in self.alternatives
            ]
        return data


class Alternative(NamedTuple):
    """A gold, as it differs from the one that has only what is settled."""

    without: Sequence[int]  # Positions among the settled candidates.
    extra: Sequence[Candidate]
    coverage: Coverage


class Gold(NamedTuple):
    candidates: Sequence[Candidate]
    coverage: Coverage

    def alternatives(self) -> list["Gold"]:
        """Empty if no dispute is open."""
        golds = []
        for without, extra, coverage in self.coverage.alternatives:
            gone = set(without)
            golds.append(Gold([*(one for at, one in enumerate(self.candidates) if at not in gone), *extra], coverage))
        return golds

    def with_alternatives(self, others: Iterable["Gold"]) -> Coverage:
        """Its coverage, with these as its alternatives."""
        ours, alternatives = list(map(_claim, self.candidates)), []
        for other in others:
            theirs = {_claim(found): found for found in other.candidates}
            without = [at for at, claim in enumerate(ours) if theirs.pop(claim, None) is None]
            alternatives.append(Alternative(without, list(theirs.values()), other.coverage))
        return replace(self.coverage, alternatives=tuple(alternatives))


def _claim(candidate: Candidate) -> Hashable:
    return frozenset(candidate.article_ids), value_key(candidate.fields)
