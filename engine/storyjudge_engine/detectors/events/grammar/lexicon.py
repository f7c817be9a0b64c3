"""Looks up words and phrases, which may be given with their endings or as prefixes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product

from storyjudge_engine.text.tokens import TOKEN

Classes = frozenset[str]
NO_CLASSES: Classes = frozenset()

_OPTIONAL_MARKS = re.compile("[\u0610-\u061a\u0640\u064b-\u065f\u0670\u00ad]")
_ENTRY_TOKEN = re.compile(rf"(?:{TOKEN.pattern})\*?")
_CHOICE = re.compile(r"\(([^()]*)\)")
_REMEMBERED_WORDS = 200_000


class Spelling:
    """The form in which words are compared: lower case, without the differences that a language ignores."""

    def __init__(self, folded: Mapping[str, str]) -> None:
        self._table = str.maketrans({"’": "'", "‘": "'", **folded})
        self.normal = lru_cache(_REMEMBERED_WORDS)(self._normal)

    def _normal(self, word: str) -> str:
        return _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFC", word.lower())).translate(self._table)


def forms(entry: str) -> list[str]:
    """Spell out an entry's choices: "kill(s|ed|)" is kills, killed and kill."""
    pieces = _CHOICE.split(entry)
    if any("(" in piece or ")" in piece for piece in pieces):
        raise ValueError("its brackets do not match")
    choices = (piece.split("|") if position % 2 else [piece] for position, piece in enumerate(pieces))
    return ["".join(choice) for choice in product(*choices)]


class Lexicon:
    """Entries with their classes. Add all entries before the first look-up."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._classes: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
        self._keys: set[str] = set()
        self._phrases: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
        self.keys = lru_cache(_REMEMBERED_WORDS)(self._keys_of)
        self.word = lru_cache(_REMEMBERED_WORDS)(self._word)

    def add(self, entry: str, *classes: str) -> None:
        for form in forms(entry):
            keys = tuple(self._spelling.normal(token) for token in _ENTRY_TOKEN.findall(form))
            if not keys or "*" in keys:
                raise ValueError("it has no word")
            if len(keys) > 1 and keys not in self._classes:
                self._phrases[keys[0]].append(keys)
            self._classes[keys].update(classes)
            self._keys.update(keys)

    def scan(self, words: Sequence[str]) -> Iterator[tuple[int, int, Classes]]:
        """Cut normal words into the longest entries: start, end and classes, of which an unknown word has none."""
        end = 0
        for start, (classes, phrases) in enumerate(map(self.word, words)):
            if start < end:
                continue
            end = start + 1
            if phrases and end < len(words):
                fitting = [
                    phrase
                    for second in self.keys(words[end])
                    for phrase in phrases.get(second, ())
                    if self._fits(phrase, words[start : start + len(phrase)])
                ]
                if fitting:
                    length = max(map(len, fitting))
                    end = start + length
                    classes = NO_CLASSES.union(*(self._classes[one] for one in fitting if len(one) == length))
            yield start, end, classes

    def _fits(self, phrase: tuple[str, ...], words: Sequence[str]) -> bool:
        return len(words) == len(phrase) and all(key in self.keys(w) for key, w in zip(phrase, words, strict=True))

    def _keys_of(self, word: str) -> tuple[str, ...]:
        """The word itself and its prefixes, as far as entries use them."""
        possible = (word, *(f"{word[:length]}*" for length in range(1, min(len(word), 30) + 1)))
        return tuple(key for key in possible if key in self._keys)

    def _word(self, word: str) -> tuple[Classes, dict[str, list[tuple[str, ...]]]]:
        """A word's own classes, and the phrases that it starts, by their second key."""
        keys = self.keys(word)
        phrases: dict[str, list[tuple[str, ...]]] = {}
        for key in keys:
            for phrase in self._phrases.get(key, ()):
                phrases.setdefault(phrase[1], []).append(phrase)
        return NO_CLASSES.union(*(self._classes.get((key,), ()) for key in keys)), phrases
