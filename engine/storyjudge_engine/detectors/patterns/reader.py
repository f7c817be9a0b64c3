"""Reads an article with one language's entries: finds its triggers, and what fills each slot near them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from storyjudge_engine.detectors.patterns.entries import (
    ANY_TRIGGER,
    GAP,
    IGNORE,
    TRIGGER,
    Categories,
    Entry,
    Pattern,
    Phrase,
    find_phrases,
    is_amount,
    is_word,
    parse_pattern,
    parse_phrase,
)
from storyjudge_engine.detectors.patterns.sentences import Sentence, find_numbers, sentences_of
from storyjudge_engine.records import Article
from storyjudge_engine.text.wording import is_content
from storyjudge_engine.text.words import lower

LONGEST_GAP = 3
_REACH = 2  # So many sentences after a trigger's are still about its event.
_LONGEST_NAME, _LONGEST_TEXT = 7, 10  # Words.
_LINKS = ("of", "for", "de", "du", "des", "da", "do", "di", "del", "der", "za")  # Inside a name.
_VAGUE = {
    "en": {
        "dozens": "24-90",
        "scores": "40-190",
        "hundreds": "200-900",
        "several hundred": "200-900",
        "thousands": "2000-9000",
        "several thousand": "2000-9000",
        "tens of thousands": "20000-90000",
        "hundreds of thousands": "200000-900000",
        "millions": "2000000+",
    }
}


class Finding(NamedTuple):
    field: str  # Empty for a trigger.
    value: Any
    sentence: Sentence
    places: range


class Use(NamedTuple):
    """A match of a pattern."""

    sentence: Sentence
    places: range  # Of the value.
    extent: range  # Of the value and the pattern's words.
    value: Any

    def reaching(self, last: int) -> "Use":
        return self._replace(extent=range(min(last, self.places[0]), max(last, self.places[-1]) + 1))


class Reader:
    def __init__(self, categories: Categories, entries: Iterable[Entry], lang: str) -> None:
        self.categories, self.lang = categories, lang
        self.patterns: list[tuple[Pattern, str]] = []
        self.vetoes: list[Pattern] = []  # Such as "planned ... @trigger".
        self.phrases = defaultdict[str, list[Phrase]](list)  # By class.
        for category, text in (*entries, *(Entry(amount, text) for text, amount in _VAGUE.get(lang, {}).items())):
            if category in categories.slots:
                self.patterns.append((parse_pattern(text), category))
            elif category == IGNORE and ANY_TRIGGER in text:
                self.vetoes.append(parse_pattern(text, ANY_TRIGGER))
            else:
                self.phrases[category].append(parse_phrase(text))
        self._triggers = self._listed([IGNORE, TRIGGER])
        self._amounts = self._listed(filter(is_amount, self.phrases))
        self._labels = defaultdict[str, list[tuple[Phrase, str]]](list)  # By field.
        for category, (field, _) in categories.labels.items():
            self._labels[field] += self._listed([category])
        firsts = (re.escape(max(phrase, key=len).rstrip("*")) for phrase in self.phrases[TRIGGER])
        self._may_trigger = re.compile("|".join(firsts) or "(?!)")  # Mainly to save time.
        self.patterns.sort(key=lambda pair: self._vagueness(pair[0]))

    def _vagueness(self, pattern: Pattern) -> tuple[bool, int]:
        """A count beside a mere trigger may be that of anything, so such patterns come last. So do short ones."""
        words = [element for element in pattern.elements if element not in (GAP, ANY_TRIGGER)]
        tells_more = any(is_content(word, self.lang) and not self._may_trigger.search(word) for word in words)
        return not tells_more, -len(pattern.elements)

    def _listed(self, categories: Iterable[str]) -> list[tuple[Phrase, str]]:
        return [(phrase, category) for category in categories for phrase in self.phrases.get(category, ())]

    def passages(self, article: Article, whole: bool = False) -> list[Sentence]:
        """The sentences that have a trigger or closely follow one, or else the `whole` article."""
        if not (whole or self._may_trigger.search(lower(f"{article.title} {article.text}"))):
            return []
        found, until = [], -1
        for at, sentence in enumerate(sentences_of(article, self.lang)):
            if self._may_trigger.search(lower(sentence.text)):
                sentence.triggers = sorted(self._triggers_in(sentence), key=min)
            if sentence.triggers:
                until = at + _REACH
            if whole or at <= until:
                sentence.numbers = find_numbers(sentence, self._amounts)
                found.append(sentence)
        return found

    def _triggers_in(self, sentence: Sentence) -> Iterator[range]:
        for places, category in find_phrases(self._triggers, sentence.words):
            vetoes = (_match(elements, sentence, places[::step][-1] + step, step) for elements, step in self.vetoes)
            if category == TRIGGER and all(last is None for last in vetoes):
                yield places

    def findings(self, sentence: Sentence) -> Iterator[Finding]:
        for places in sentence.triggers:
            yield Finding("", None, sentence, places)
        for phrases in self._labels.values():
            for places, category in find_phrases(phrases, sentence.words):
                yield Finding(*self.categories.labels[category], sentence, places)
        # "30 protesters were arrested" does not say how many took part, so words fill only their most exact slot.
        # Nor is a word of "X go on strike" the value of "X on strike".
        taken: set[int] = set()
        worded: set[tuple[str, int]] = set()
        for pattern, field in self.patterns:
            for _, places, extent, value in fillers(pattern, self.categories.slots[field], sentence):
                if taken.isdisjoint(places) and worded.isdisjoint((field, at) for at in places):
                    taken.update(places)
                    worded.update((field, at) for at in extent)
                    yield Finding(field, value, sentence, places)


def fillers(pattern: Pattern, type_: str, sentence: Sentence) -> Iterator[Use]:
    """Each value that a pattern finds in a sentence."""
    joined = " ".join((*sentence.words, GAP, ANY_TRIGGER if sentence.triggers else ""))
    if all(element.rstrip("*") in joined for element in pattern.elements):  # Only saves time.
        for at in range(len(sentence.words)):
            last = _match(pattern.elements, sentence, at, pattern.step)
            if last is not None and (use := filler(type_, sentence, at - pattern.step, -pattern.step)):
                yield use.reaching(last)


def _match(elements: Phrase, sentence: Sentence, at: int, step: int) -> int | None:
    """The place of the last word of a match that starts here, if there is one."""
    if not elements:
        return at - step
    if not 0 <= at < len(sentence.words):
        return None
    if elements[0] == GAP:
        for after in range(at, at + (LONGEST_GAP + 1) * step, step):
            if (last := _match(elements[1:], sentence, after, step)) is not None or not is_plain(sentence, after):
                return last
        return None
    fits = sentence.is_trigger(at) if elements[0] == ANY_TRIGGER else is_word(elements[0], sentence.words[at])
    return _match(elements[1:], sentence, at + step, step) if fits else None


def is_plain(sentence: Sentence, at: int) -> bool:
    """Whether there is a word at this place that is neither punctuation nor a number."""
    is_letters = 0 <= at < len(sentence.words) and sentence.words[at][0].isalpha()
    return is_letters and not any(at in places for places in sentence.numbers)


def filler(type_: str, sentence: Sentence, at: int, step: int) -> Use | None:
    """The value that starts at a word and reaches away from its pattern."""
    if type_ == "count":
        numbers = (Use(sentence, places, places, value) for places, value in sentence.numbers.items())
        return next((use for use in numbers if at == use.places[::step][0]), None)
    longest = _LONGEST_TEXT if type_ == "text" else _LONGEST_NAME
    reach = list(takewhile(lambda place: _is_inside(sentence, place), range(at, at + longest * step, step)))
    if type_ == "names":
        reach = _name(sentence, reach, step)
    content = [place for place in reach if is_content(sentence.words[place], sentence.lang)]
    if not content:
        return None
    places = range(min(content), max(content) + 1)
    return Use(sentence, places, places, sentence.quote(places))


def _is_inside(sentence: Sentence, at: int) -> bool:
    return 0 <= at < len(sentence.words) and sentence.words[at][0].isalnum()


def _name(sentence: Sentence, reach: Sequence[int], step: int) -> list[int]:
    """Words with capitals, as in "Union of Mineworkers", or else up to two that carry meaning, as in "bus drivers"."""

    def is_common(at: int) -> bool:
        return is_plain(sentence, at) and is_content(sentence.words[at], sentence.lang) and not sentence.is_trigger(at)

    def is_proper(at: int) -> bool:
        return sentence.has_case and is_common(at) and sentence.tokens[at][0][0].isupper()

    if step > 0 and reach and not is_common(reach[0]):
        reach = reach[1:]  # Past "the".
    if not (reach and is_proper(reach[0])):
        return list(takewhile(is_common, reach[:2]))
    return list(takewhile(lambda at: is_proper(at) or sentence.words[at] in _LINKS, reach))
