"""A title or a text as words, each with a part of speech and a kind of name."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace

from storyjudge_engine.text.tokens import compound_pattern, sentence_spans

# One letter a word, so that a regular expression can find phrases. Noun, proper noun, adjective, participle, number,
# conjunction, possessive, determiner, preposition, verb, other and punctuation.
TAGS = "NPJGDCSTIVO."
# Person, location, organisation, another name, nationality or party, time or quantity, and none.
KINDS = "plongt-"
NAME_KINDS = "plon"

# The tagger needs these apart from their words: the 's of "Lee's", and the l' of "l'été".
_CLITIC = re.compile(r"(^(?i:[cdjlmnst]|qu|un|\w{1,3}ll)['’](?=[a-zà-ÿ]{3})|(?<=\w)['’][sS]?$)")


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
    """The words and sentences, as yet without tags."""
    words, starts = [], []
    for match in compound_pattern(text).finditer(text, len(text) - len(text.lstrip())):
        compound, start = match[0], match.start()
        if compound == "\n" and text[start + 1 : start + 2].islower():
            continue  # The line only wraps.
        has_apostrophe = "'" in compound or "’" in compound
        for word in filter(None, _CLITIC.split(compound)) if has_apostrophe else (compound,):
            words.append("\n" if word[0] == "\n" else word)
            starts.append(start)
            start += len(word)
    openings = {bisect_left(starts, start) for start, _ in sentence_spans(text)}
    return Passage(field, text, lang, words, starts, sorted((openings - {len(words)}) | {0}))
