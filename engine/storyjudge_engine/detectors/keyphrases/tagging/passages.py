"""A title or a text as words, each with a part of speech and a kind of name."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cache

from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary
from storyjudge_engine.text.words import MARKS

# One letter a word, so that a regular expression can find phrases. Noun, proper noun, adjective, participle, number,
# conjunction, possessive, determiner, preposition, verb, other and punctuation.
TAGS = "NPJGDCSTIVO."
# Person, location, organisation, another name, nationality or party, time or quantity, and none.
KINDS = "plongt-"
NAME_KINDS = "plon"

_LETTER = rf"[\w{MARKS}]"
_TOKEN = (
    r"https?://\S+|(?:[^\W\d_]\.){{2,}}|(?:{abbreviations}|[A-Z])\.(?!\w)|\b(?i:[cdjlmnst]|qu|un|\w{{1,3}}ll)['’](?=[a-zà-ÿ]{{3}})"
    r"|(?<=\w)['’][sS]\b|[#@]?{letter}+(?:(?:[-&]|['’](?![sS]\b)|(?<=\d)[.,](?=\d)){letter}+)*|\n\s*|``|''|\S"
)
_STOPS = frozenset(".!?…。؟।")
_CLOSERS = frozenset(('"', "”", "’", "'", "''", ")", "»"))


@dataclass
class Passage:
    field: str  # "title" or "text".
    text: str
    lang: str
    words: list[str]
    starts: list[int]
    openings: list[int]  # The first word of each sentence.
    tags: str = ""
    kinds: str = ""
    is_tagged: bool = True  # False if stop words stood in for a tagger.

    @property
    def in_title_case(self) -> bool:
        return self.field == "title" and not any(word.islower() and len(word) > 4 for word in self.words)

    def opening(self, count: int) -> "Passage":
        """The first `count` words."""
        return replace(self, words=self.words[:count], tags=self.tags[:count], kinds=self.kinds[:count])

    def offsets(self, first: int, stop: int) -> tuple[int, int]:
        return self.starts[first], self.starts[stop - 1] + len(self.words[stop - 1].rstrip())

    def quote(self, first: int, stop: int) -> str:
        start, end = self.offsets(first, stop)
        return " ".join(self.text[start:end].split())

    def sentence(self, at: int) -> tuple[int, int]:
        """The first word of the sentence that holds a word, and the first of the next."""
        after = bisect_right(self.openings, at)
        return self.openings[after - 1], self.openings[after] if after < len(self.openings) else len(self.words)


def split(field: str, text: str, lang: str) -> Passage:
    """The words and sentences, as yet without tags. A line break is a word, so that no phrase crosses it."""
    tokens = _tokenizer().finditer(text, len(text) - len(text.lstrip()))
    found = [match for match in tokens if not _only_wraps(match, text)]
    words = [match[0] if match[0][0] != "\n" else "\n" for match in found]
    starts = [match.start() for match in found]
    openings, ended = [], True
    for at, word in enumerate(words):
        if word == "\n" or word in _STOPS:
            ended = True
        elif ended and not (word in _CLOSERS and at and not text[starts[at] - 1].isspace()):
            if not (at and word[0].islower() and words[at - 1] in _CLOSERS):
                openings.append(at)
            ended = False
    return Passage(field, text, lang, words, starts, [0, *openings[1:]])


@cache
def _tokenizer() -> re.Pattern[str]:
    return re.compile(_TOKEN.format(abbreviations=vocabulary().abbreviations, letter=_LETTER))


def _only_wraps(match: re.Match[str], text: str) -> bool:
    """A line break in the middle of a sentence."""
    return match[0] == "\n" and text[match.end() : match.end() + 1].islower()
