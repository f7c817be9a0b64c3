"""Cuts text into sentences of tokens, and gives the tokens their classes."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from storyjudge_engine.detectors.events.grammar.lexicon import NO_CLASSES, Classes
from storyjudge_engine.detectors.events.grammar.numbers import digits_value, join_numbers, spelled_value
from storyjudge_engine.detectors.events.grammar.pack import Pack
from storyjudge_engine.detectors.events.grammar.units import Unit
from storyjudge_engine.text.tokens import TOKEN, sentence_spans

_LONGEST = 700  # Code points. Matching slows with the square of a sentence's length.
_PUNCTUATION = {
    **dict.fromkeys(",،", "comma"),
    **dict.fromkeys("([", "open"),
    **dict.fromkeys(")]", "close"),
    **dict.fromkeys(":;|؛", "colon"),
    **dict.fromkeys("-–—", "dash"),
    **dict.fromkeys("\"'“”„«».`", "filler"),
}
_START, _END, _WORD = frozenset(["start"]), frozenset(["end"]), frozenset(["word"])


class Sentence(NamedTuple):
    words: list[str]  # In normal spelling.
    spans: list[tuple[int, int]]


def sentences(text: str, pack: Pack) -> Iterator[Sentence]:
    """A very long one is cut into pieces."""
    for start, end in sentence_spans(text, pack.abbreviations, pack.spelling.normal):
        while start < end:
            cut = end
            if end - start > _LONGEST:
                cut = max(text.rfind(" ", start, start + _LONGEST), start + _LONGEST // 2)
            if (sentence := tokenize(text, pack, start, cut)).words:
                yield sentence
            start = cut


def tokenize(text: str, pack: Pack, start: int, end: int) -> Sentence:
    spans = [token.span() for token in TOKEN.finditer(text, start, end)]
    normal = pack.spelling.normal
    words = [normal(text[first:last]) for first, last in spans]
    if not (pack.prefixes or pack.suffixes):
        return Sentence(words, spans)
    split = Sentence([], [])
    for word, (first, last) in zip(words, spans, strict=True):
        pieces = _without_clitics(word, pack)
        for place, piece in enumerate(pieces, 1):
            stop = last if place == len(pieces) else first + len(piece)
            split.words.append(piece)
            split.spans.append((first, stop))
            first = stop
    return split


@lru_cache(200_000)
def _without_clitics(word: str, pack: Pack, depth: int = 3) -> tuple[str, ...]:
    """Split an unknown word only where that leaves a known one."""

    def known(piece: str) -> bool:
        return len(piece) > 1 and bool(pack.words.keys(piece) or pack.signals.keys(piece))

    if known(word) or not depth:
        return (word,)
    for suffix in pack.suffixes:
        if word.endswith(suffix) and known(stem := word.removesuffix(suffix)):
            return (stem, suffix)
    for prefix in pack.prefixes:
        if word.startswith(prefix) and len(word) > len(prefix) + 1:
            rest = _without_clitics(word.removeprefix(prefix), pack, depth - 1)
            if len(rest) > 1 or known(rest[0]):
                return (prefix, *rest)
    return (word,)


def classify(sentence: Sentence, text: str, pack: Pack) -> list[Unit]:
    """The sentence's units, between a start and an end."""
    words, spans = sentence
    # Capitals mark names only where most other words have none.
    has_case = sum(text[start].islower() for start, _ in spans) * 4 > len(spans)
    units = [Unit(spans[0][0], spans[0][0], _START)]
    for first, last, listed in pack.words.scan(words):
        start = spans[first][0]
        classes, value = _classes(words[first], listed, has_case and text[start].isupper(), first == 0, pack)
        if value is not None and "digits" in classes and _is_code(text, start):
            classes, value = _WORD, None
        if "filler" not in classes:
            units.append(Unit(start, spans[last - 1][1], classes, value))
    return join_numbers([*units, Unit(spans[-1][1], spans[-1][1], _END)])


def _is_code(text: str, start: int) -> bool:
    """Whether the digits there belong to a name, as in "I-95" or "MH17"."""
    return text[max(start - 2, 0) : start].removesuffix("-")[-1:].isupper()


@lru_cache(200_000)
def _classes(word: str, listed: Classes, is_capital: bool, is_first: bool, pack: Pack) -> tuple[Classes, float | None]:
    if any(not name.startswith("=") for name in listed):
        value = Unit(0, 0, listed).tagged("number=")
        if value is not None:
            return listed, float(value)
        return listed | {"capital"} if is_capital and not is_first else listed, None
    if word[:1].isdecimal():
        number = digits_value(word)
        is_year = number is not None and len(word) == 4 and 1900 <= number < 2100
        return listed | {"digits", *(["year"] if is_year else NO_CLASSES if number is None else ["number"])}, number
    if not word[:1].isalpha():
        return listed | {_PUNCTUATION.get(word[:1], "punct")}, None
    if pack.spelled_numbers and (number := spelled_value(word, pack.spelled_numbers)) is not None:
        return listed | {"number"}, number
    return listed | {"name" if is_capital else "word"}, None
