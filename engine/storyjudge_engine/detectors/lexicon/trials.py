"""Keeps count of how each possible pattern fares. A story counts once, however often its articles repeat a phrase."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from storyjudge_engine.detectors.lexicon.grammar import Piece
from storyjudge_engine.detectors.lexicon.proposals import Span

_FEWEST_STORIES = 2
_BREVITY = 0.93  # For each element. Of two patterns that fare alike, the shorter finds more.
_OPEN_OUTCOME = "hit"  # Shot or stabbed, which agrees with both killed and injured.

Kind = tuple[str, bool]  # A role, and whether the phrase is one person, who matches a count of 1 all too easily.


class Use(NamedTuple):
    """A match of a possible pattern."""

    pattern: str
    span: Span
    is_used: bool  # Whether the pack has a use for its words already.


class Outcome(NamedTuple):
    score: float
    role: str
    pattern: str
    phrases: set[Span]  # Those that it would rightly find.
    right: list[Span]
    wrong: list[Span]


class _Trial(NamedTuple):
    kind: Kind
    is_confirmed: bool
    phrase: Span
    span: Span


class Trials:
    def __init__(self) -> None:
        self._trials: defaultdict[tuple[str, str], dict[int, _Trial]] = defaultdict(dict)
        self._clashes: defaultdict[str, dict[int, Span]] = defaultdict(dict)
        self._found_already: defaultdict[str, set[int]] = defaultdict(set)
        self._tried, self._confirmed = Counter[Kind](), Counter[Kind]()

    def add(self, story: int, phrase: Piece, verdicts: Mapping[str, bool], uses: Sequence[Use]) -> None:
        """`verdicts` say which roles the story's event confirms for the phrase."""
        # A project's pattern comes before the pack's, so "{arrested} arrested" would spoil "police arrested two".
        if not any(verdicts.values()) and phrase.roles <= {"perpetrator"}:
            for use in uses:
                if use.is_used:
                    self._clashes[use.pattern].setdefault(story, use.span)
        for role, fits in verdicts.items():
            if role in phrase.roles and fits:
                self._found_already[role].add(story)
            if phrase.roles.isdisjoint((role, _OPEN_OUTCOME)):
                kind, is_confirmed = (role, phrase.number == 1), fits and not phrase.roles
                self._tried[kind] += 1
                self._confirmed[kind] += is_confirmed
                for use in uses:
                    self._trials[role, use.pattern].setdefault(story, _Trial(kind, is_confirmed, phrase.span, use.span))

    def outcomes(self) -> Iterator[Outcome]:
        """Each scored from 0 to 1, by its precision above chance, its brevity, and the stories that it would add."""
        for (role, pattern), trials in self._trials.items():
            right = {story: trial for story, trial in trials.items() if trial.is_confirmed}
            if len(right) < _FEWEST_STORIES:
                continue
            tried = self._clashes.get(pattern, {}) | {story: trial.span for story, trial in trials.items()}
            chance = sum(self._confirmed[one.kind] / self._tried[one.kind] for one in trials.values()) / len(trials)
            chance = min(chance, 0.5)  # In a small collection, the pattern's own matches are most of the trials.
            gained = len(right.keys() - self._found_already[role])
            worth = _BREVITY ** pattern.count(" ") * (gained + 1) / (gained + 3)
            yield Outcome(
                worth * (_cautious_share(len(right), len(tried)) - chance) / (1 - chance),
                role,
                pattern,
                {trial.phrase for trial in right.values()},
                [trial.span for trial in right.values()],
                [span for story, span in tried.items() if story not in right],
            )


def _cautious_share(hits: int, tries: int) -> float:
    """The low end of Wilson's interval, at one standard error."""
    return (hits + 0.5 - sqrt(hits * (tries - hits) / tries + 0.25)) / (tries + 1)
