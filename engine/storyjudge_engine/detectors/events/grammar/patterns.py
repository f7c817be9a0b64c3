"""The notation of patterns, and their translation for spaCy's Matcher."""

import re
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from operator import or_
from typing import Any, NamedTuple

from spacy.matcher import Matcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from storyjudge_engine.detectors.events.grammar.lexicon import Classes
from storyjudge_engine.detectors.events.grammar.units import Unit

VICTIM_ROLES = ("killed", "injured", "hit", "kidnapped", "released", "arrested", "displaced")
# The class of the group that fills each role.
FILLERS = {
    **dict.fromkeys((*VICTIM_ROLES, "perpetrator"), "@people"),
    "target": "@targets",
    "weapon": "@weapons",
}
_SLOT = re.compile(r"\{([\w+]*)(?::(.+))?\}")
_ALTERNATIVE = re.compile(r"(?:\([^()]*\)|[^|])+")
_FREE_FLAGS = 45  # A spaCy vocabulary has no more.
_LANE = 64  # Bits, enough for all the flags.


class Test(NamedTuple):
    """Passed by a unit that has one of the classes or, if negated, none."""

    classes: Classes
    negated: bool = False

    def passes(self, classes: Classes) -> bool:
        return self.classes.isdisjoint(classes) == self.negated


class Element(NamedTuple):
    test: Test
    repeat: str  # "", "?", "*" or "+".
    roles: tuple[str, ...]
    in_focus: bool

    @property
    def required(self) -> bool:
        return self.repeat in ("", "+")


@dataclass(frozen=True, eq=False)
class Pattern:
    text: str
    label: str  # The class of the group that it builds, or the section that lists it.
    elements: tuple[Element, ...]


class Match(NamedTuple):
    rank: int  # The pattern's place in its list.
    pattern: Pattern
    start: int
    elements: list[Element]  # For each unit from `start` on.

    def focus(self) -> list[int]:
        return [self.start + offset for offset, element in enumerate(self.elements) if element.in_focus]


def parse(text: str, label: str, resolve: Callable[[str], Classes]) -> Pattern:
    """`resolve` gives the classes for "@class" or for a literal word. Raises ValueError with the reason."""
    elements, inside = [], False
    if text.count("[") != text.count("]") or text.count("[") > 1:
        raise ValueError("it needs one [ with one ], or neither")
    for piece in text.split():
        inside = inside or piece.startswith("[")
        elements.append(_element(piece.removeprefix("[").removesuffix("]"), inside, resolve))
        inside = inside and not piece.endswith("]")
    if "[" not in text:
        elements = [element._replace(in_focus=not element.roles) for element in elements]
    if not any(element.required and element.in_focus for element in elements):
        raise ValueError("it has no word that must be there")
    if len(elements) > _FREE_FLAGS:
        raise ValueError("it is too long")
    return Pattern(text, label, tuple(elements))


def _element(piece: str, in_focus: bool, resolve: Callable[[str], Classes]) -> Element:
    roles: tuple[str, ...] = ()
    piece = "!@barrier*" if piece == "..." else piece
    if slot := _SLOT.fullmatch(piece):
        roles = tuple(slot[1].split("+"))
        if unknown := [role for role in roles if role not in FILLERS]:
            raise ValueError(f"no role is called {unknown[0]!r}; choose from {', '.join(FILLERS)}")
        piece = slot[2] or FILLERS[roles[0]]
    elif "{" in piece or "}" in piece:
        raise ValueError(f"{piece} is not a slot like {{killed}}")
    alternatives = _ALTERNATIVE.findall(piece.removeprefix("!"))
    if not alternatives:
        raise ValueError("it has an empty element")
    last = alternatives[-1]
    # After a literal word, * makes a prefix.
    repeat = last[-1] if len(last) > 1 and last[-1] in ("?*+" if last.startswith("@") else "?") else ""
    alternatives[-1] = last.removesuffix(repeat)
    return Element(Test(frozenset().union(*map(resolve, alternatives)), piece[0] == "!"), repeat, roles, in_focus)


class Patterns:
    """A list of patterns, ready to match."""

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self.patterns = patterns
        shares: list[dict[int, Pattern]] = [{}]
        for rank, pattern in enumerate(patterns):
            if len(_tests([*shares[-1].values(), pattern])) > _FREE_FLAGS:
                shares.append({})
            shares[-1][rank] = pattern
        self._banks = [_Bank(share) for share in shares if share]

    def matches(self, units: Sequence[Unit]) -> list[Match]:
        classes = [unit.classes for unit in units]
        return [match for bank in self._banks for match in bank.matches(classes)]


def _tests(patterns: Sequence[Pattern]) -> list[Test]:
    return list(dict.fromkeys(element.test for pattern in patterns for element in pattern.elements))


class _Bank:
    """Patterns that share a Matcher. Each test is a flag of the vocabulary, so matching never calls back to Python.

    The Matcher sees a unit as the number whose bits say which tests it passes.
    """

    def __init__(self, patterns: Mapping[int, Pattern]) -> None:
        self._patterns, self._vocab = patterns, Vocab()
        self._bits = {test: 1 << place for place, test in enumerate(_tests(list(patterns.values())))}
        flags = {test: self._vocab.add_flag(partial(_has_bit, bit)) for test, bit in self._bits.items()}
        self._specs: dict[int, list[Any]] = {
            rank: [{flags[e.test]: True, **({"OP": e.repeat} if e.repeat else {})} for e in pattern.elements]
            for rank, pattern in patterns.items()
        }
        self._needs = {
            rank: reduce(or_, (self._bits[e.test] for e in pattern.elements if e.required))
            for rank, pattern in patterns.items()
        }
        self._steps = {
            rank: [(self._bits[e.test].bit_length() - 1, e.repeat) for e in pattern.elements]
            for rank, pattern in patterns.items()
        }
        self._passed = cache(self._tests_passed)
        self._matcher = cache(self._matcher_of)

    def matches(self, classes: Sequence[Classes]) -> Iterator[Match]:
        passed = list(map(self._passed, classes))
        absent = ~reduce(or_, passed, 0)
        # Most patterns need a word that the sentence lacks.
        if not (possible := [rank for rank, needs in self._needs.items() if not needs & absent]):
            return
        sentence, everywhere = _in_lanes(passed), _in_lanes([1] * (len(passed) + 1))
        if possible := [rank for rank in possible if _can_match(self._steps[rank], sentence, everywhere)]:
            doc = Doc(self._vocab, words=list(map(str, passed)))
            for rank in possible:
                pattern = self._patterns[rank]
                for _, start, _, aligned in self._matcher(rank)(doc, with_alignments=True):
                    yield Match(rank, pattern, start, [pattern.elements[place] for place in aligned])

    def _tests_passed(self, classes: Classes) -> int:
        return sum(bit for test, bit in self._bits.items() if test.passes(classes))

    def _matcher_of(self, rank: int) -> Any:
        matcher = Matcher(self._vocab, validate=False)  # The schema knows only spaCy's own flags.
        matcher.add("pattern", [self._specs[rank]])
        return matcher


def _in_lanes(numbers: Sequence[int]) -> int:
    return int.from_bytes(struct.pack(f"<{len(numbers)}Q", *numbers), "little")


def _can_match(steps: Sequence[tuple[int, str]], sentence: int, everywhere: int) -> bool:
    """Whether a pattern matches at all, by the shift-and method, which costs far less than a call of the Matcher.

    Each unit has a lane of bits in `sentence`, one for each test. A set of places has the lowest bit of their lanes.
    """
    reached = everywhere  # Where the next element may stand.
    for test, repeat in steps:
        passing = sentence >> test & everywhere
        if repeat == "?":
            reached |= (reached & passing) << _LANE
        elif repeat != "*":
            reached = (reached & passing) << _LANE
        if repeat in ("*", "+"):
            runs = (passing << _LANE) - passing  # With their lanes full, so that a carry crosses each run of them.
            reached |= ((reached & passing) + runs ^ runs) & everywhere
        if not reached:
            return False
    return True


def _has_bit(bit: int, word: str) -> bool:
    return word.isdigit() and bool(int(word) & bit)
