"""The stretches of one headline that have the shape of an event's name."""

import re
from collections.abc import Iterator
from string import digits

from storyjudge_engine.detectors.named_events.headlines import Headline

Span = tuple[int, int, str]  # Start, end and pattern: a class of heads or openers, "year" or "number".

LONGEST_NAME = 6
_NUMBERED = re.compile(r"[A-Z][A-Za-z]{2,}\d\d")  # COP27
_ROMAN = re.compile(r"[IVXL]{2,7}")
_POSSESSIVE = ("'s", "’s", "'", "’")


def shaped_spans(headline: Headline) -> Iterator[Span]:
    """Every length that a name might have. Which is the real one shows only across headlines."""
    words, keys, lexicon = headline
    heads, openers, weekdays = lexicon.heads, lexicon.openers, lexicon.weekdays
    triggers = lexicon.triggers
    for at, key in enumerate(keys):
        if key not in triggers and key[-1] not in digits:
            continue
        if key in heads:
            if heads[key] == "feast":
                yield at, at + 1, "feast"
                continue
            end = at + 2 if at + 1 < len(words) and _ROMAN.fullmatch(words[at + 1]) else at + 1
            yield from ((start, end, heads[key]) for start in _starts(headline, at) if start < at)
            if headline.year(at + 1) and words[at][0].isupper() and headline.is_break(at - 1) and heads[key] != "day":
                yield at, end, "year"  # Budget 2023
        elif key[-1].isdigit():
            yield from _around_number(headline, at)
        elif key in weekdays and _names_a_weekday(headline, at):
            yield at - 1, at + 1, "day"
        if key in openers:
            yield from _after_opener(headline, at)


def _starts(headline: Headline, last: int) -> Iterator[int]:
    """Where a name that ends at `last` may start: at any capital in the run before it."""
    words, keys, lexicon = headline
    in_capitals = not words[last].islower()
    if in_capitals:
        yield last
    for at in range(last - 1, max(-1, last - LONGEST_NAME), -1):
        word = words[at]
        if headline.is_break(at) or (word[0].isdigit() and "/" not in word):
            return
        if word.endswith(_POSSESSIVE) and at < last - 1 and keys[at] not in lexicon.groups:
            return
        if not word.islower():
            in_capitals = True
            yield at
        elif in_capitals or at < last - 2 or word.endswith(lexicon.verb_endings):
            return  # Only nouns may stand between the name and its head: Ohio train derailment.


def _names_a_weekday(headline: Headline, at: int) -> bool:
    """An everyday word with a capital makes one: Good Friday, but not Obama Friday or Opens Friday."""
    return (
        _is_name_word(headline, at - 1)
        and not headline.opens_clause(at - 1)
        and not _is_name_word(headline, at - 2)
        and headline.is_sentence_case()
        and headline.lexicon.commonness(headline.keys[at - 1]) > 0.3
    )


def _around_number(headline: Headline, at: int) -> Iterator[Span]:
    words, keys, lexicon = headline
    if _NUMBERED.fullmatch(words[at]):
        yield at, at + 1, "number"
        return
    year = headline.year(at)
    if not year and not (words[at].isdigit() and len(words[at]) <= 3):
        return
    if _is_name_word(headline, at - 1) and keys[at - 1] not in lexicon.counters:
        # In Super Bowl Adverts 2023 the name has already ended.
        starts = (start for start in _starts(headline, at - 1) if lexicon.heads.keys().isdisjoint(keys[start + 1 : at]))
        if year and keys[at - 1] not in lexicon.heads:
            yield from ((start, at, "year") for start in starts if not lexicon.dates.issuperset(keys[start:at]))
        elif not year and keys[at - 1] not in lexicon.dates and not _is_name_word(headline, at + 1):
            yield from ((start, at + 1, "number") for start in starts)
    elif year:
        end = _run_end(headline, at + 1, LONGEST_NAME)
        name = keys[at + 1 : end]
        if not lexicon.dates.issuperset(name) and lexicon.heads.keys().isdisjoint(name[1:]):
            yield at + 1, end, "year"


def _after_opener(headline: Headline, at: int) -> Iterator[Span]:
    words, keys, lexicon = headline
    pattern, start = lexicon.openers[keys[at]], at + 1
    if pattern == "storm":
        if _is_name_word(headline, start) and lexicon.commonness(keys[start]) < 0.5:
            yield at, start + 1, pattern
        return
    while start < min(len(keys), at + 3) and keys[start] in lexicon.links:
        start += 1
    if start == at + 1 and keys[at] in lexicon.heads:
        return
    end = _run_end(headline, start, 3)
    if end == start > at + 1 and words[at][0].isupper() and not headline.is_break(start) and keys[start].isalpha():
        end += 1  # Coupe du monde
    yield from ((at, stop, pattern) for stop in range(start + 1, end + 1) if stop == end or stop == start + 1)


def _run_end(headline: Headline, start: int, longest: int) -> int:
    end = start
    while end < start + longest and _is_name_word(headline, end):
        end += 1
    return end


def _is_name_word(headline: Headline, at: int) -> bool:
    if headline.is_break(at):
        return False
    word = headline.words[at]
    return word[0].isupper() and not word.endswith(_POSSESSIVE)
