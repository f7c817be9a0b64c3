"""Cuts articles into sentences of words, in which numbers are known. It needs no language pack."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

from text_to_num import text2num

from storyjudge_engine.detectors.patterns.entries import QUOTES, Phrase, find_phrases
from storyjudge_engine.language.identify import detect_language, language_code
from storyjudge_engine.learning.sampling import evenly_spaced
from storyjudge_engine.records import Article
from storyjudge_engine.text.tokens import TOKEN, sentence_spans
from storyjudge_engine.text.words import lower

_FIGURE = re.compile(r"\d{1,3}(?:\D\d{3})+|(?!19\d\d$|20[0-3]\d$)\d{1,9}")  # But not a year.
_DECIMAL = re.compile(r"\d+[.,]\d\d?")
_NO_COUNT = re.compile(r"[-$£€₹#%]")  # Beside a number: "Covid-19", "48-hour", "$5".
_LONGEST = 1500  # Code points. Text without full stops is cut, as it would make one vast sentence.


@dataclass
class Sentence:
    article: Article
    part: str  # "title" or "text".
    start: int
    end: int
    lang: str
    triggers: list[range] = field(default_factory=list)  # Like all ranges here, these count words.
    numbers: dict[range, int | str] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return str(getattr(self.article, self.part)[self.start : self.end])

    @cached_property
    def tokens(self) -> list[re.Match[str]]:
        found = TOKEN.finditer(self.text)
        return [token for token in found if token[0] not in QUOTES]

    @cached_property
    def words(self) -> list[str]:
        return [lower(word) for word in TOKEN.findall(self.text) if word not in QUOTES]

    @cached_property
    def has_case(self) -> bool:
        """Whether a capital marks a name, as it does not In Some Headlines."""
        return self.part == "text" or sum(len(token[0]) > 3 and token[0].islower() for token in self.tokens) > 1

    def is_name(self, at: int) -> bool:
        return at > 0 and self.has_case and self.tokens[at][0][0].isupper()

    def is_trigger(self, at: int) -> bool:
        return any(at in places for places in self.triggers)

    def quote(self, places: range) -> str:
        return self.text[self.tokens[places[0]].start() : self.tokens[places[-1]].end()]

    def evidence(self, places: range) -> dict[str, Any]:
        span = {"start": self.start + self.tokens[places[0]].start(), "end": self.start + self.tokens[places[-1]].end()}
        return {"article_id": self.article.id, "field": self.part, **span}


def sentences_of(article: Article, lang: str) -> Iterator[Sentence]:
    for part in ("title", "text"):
        for start, end in sentence_spans(getattr(article, part)):
            for cut in range(start, end, _LONGEST):
                yield Sentence(article, part, cut, min(end, cut + _LONGEST), lang)


def by_language(articles: Iterable[Article]) -> dict[str, list[Article]]:
    """Those that give no language get their outlet's, as one headline cannot tell Croatian from Bosnian."""
    found, unstated = defaultdict[str, list[Article]](list), defaultdict[str | None, list[Article]](list)
    for article in articles:
        (found[lang] if (lang := language_code(article.lang)) else unstated[article.source]).append(article)
    for outlet in unstated.values():
        found[detect_language(" ".join(f"{one.title} {one.text[:200]}" for one in evenly_spaced(outlet, 20)))] += outlet
    return found


def find_numbers(sentence: Sentence, amounts: Sequence[tuple[Phrase, str]]) -> dict[range, int | str]:
    """`amounts` are the listed words for numbers. A vague one, such as "hundreds", gives a range as text."""
    found: dict[range, int | str] = {}
    values = [_value(word, sentence.lang) for word in sentence.words]
    for places, amount in find_phrases(amounts, sentence.words):
        values[places.start : places.stop] = [0] * len(places)
        if amount.isdecimal():
            values[places.start] = int(amount)
        else:
            found[places] = amount
            values[places.start : places.stop] = [None] * len(places)
    for at in range(1, len(values) - 1):
        if sentence.words[at] == "and" and values[at + 1] and sentence.words[at - 1] in ("hundred", "thousand"):
            values[at] = 0
    for is_number, run in groupby(range(len(values)), lambda at: values[at] is not None):
        if is_number:
            first, *rest = run
            places = range(first, first + len(rest) + 1)
            start, end = sentence.tokens[first].start(), sentence.tokens[places[-1]].end()
            total = _combined(sentence.words[first : places.stop], values[first : places.stop])
            beside = sentence.text[start - 1 : start] + sentence.text[end : end + 1]
            if 1 <= total < 2**53 and total.is_integer() and not _NO_COUNT.search(beside):
                found[places] = int(total)
    return found


def _combined(words: Sequence[str], values: Sequence[float | None]) -> float:
    """Of neighbours, as in "twenty five", "1.5 million" and "30 000"."""
    total = part = 0.0
    for word, value in zip(words, (value or 0 for value in values), strict=True):
        if word[0].isdecimal():
            part = part * 1000 + value if len(word) == 3 else value
        elif value >= 1000:
            total, part = total + (part or 1) * value, 0
        else:
            part = part * value if value == 100 and part else part + value
    return round(total + part, 2)


@lru_cache(maxsize=100_000)
def _value(word: str, lang: str) -> float | None:
    if _FIGURE.fullmatch(word):
        return int(re.sub(r"\D", "", word))
    if _DECIMAL.fullmatch(word):
        return float(word.replace(",", "."))
    try:
        return int(text2num(word, lang))
    except ValueError:  # Also for a language that the library lacks.
        return None
