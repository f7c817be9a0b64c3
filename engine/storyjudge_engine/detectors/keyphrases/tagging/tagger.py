"""A small English tagger that ships with Storyjudge: a network over each word and its neighbours.

It imitates spaCy's English pipeline, and is quick enough to read hundreds of whole articles while someone waits.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.keyphrases.tagging.passages import KINDS, TAGS, Passage
from storyjudge_engine.learning.arrays import Floats, Ints, unit_rows
from storyjudge_engine.learning.network import Network
from storyjudge_engine.learning.weights import load_weights, weights_file
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.terms import number_terms

REACH = 3  # Words seen on each side.
TRAITS = 5  # Of each word.

_PADDING = ["\n"] * REACH
_REPEATS = re.compile(r"(.)\1\1+")
_PLAIN_MARKS = str.maketrans("’‘“”–—", "''\"\"--")
_BLOCK = 10_000  # Words tagged at once.


@lru_cache(maxsize=100_000)
def traits(word: str) -> list[str]:
    """The word itself first, then what it shares with others."""
    plain = word.translate(_PLAIN_MARKS).replace("``", '"').replace("''", '"').replace("\n", "¶")
    shape = "".join("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in plain[:20])
    low = plain.lower()
    return [f"={low}", f"1{low[-1:]}", f"2{low[-2:]}", f"3{low[-3:]}", "^" + _REPEATS.sub(r"\1\1", shape)]


def trait_numbers(words: Sequence[str], known: Mapping[str, int]) -> Ints:
    """A row for each word. 0 stands for every trait that was too rare to learn."""
    return np.array([[known.get(trait, 0) for trait in traits(word)] for word in words], np.int32)


def embeddings(words: Sequence[str]) -> Floats:
    """These let the tagger guess at words that it never saw."""
    return unit_rows(token_sums([word.capitalize() if word.isupper() and len(word) > 4 else word for word in words]))


def in_a_row(passages: Sequence[Sequence[str]]) -> tuple[Ints, list[str]]:
    """The number of every word, with padding around each passage, and the distinct words."""
    numbers, _, distinct = number_terms([_PADDING, *([*words, *_PADDING] for words in passages)])
    return numbers, distinct


def windows(vectors: Floats) -> Floats:
    """Each word's vector beside its neighbours'. The words at the two ends are only neighbours."""
    count = len(vectors) - 2 * REACH
    return np.hstack([vectors[shift : shift + count] for shift in range(2 * REACH + 1)])


class Tagger(NamedTuple):
    known: Mapping[str, int]
    of_traits: Floats  # A vector for each known trait.
    projection: Network  # From a word's embedding to a vector like those.
    network: Network

    def tag(self, passages: Sequence[Passage]) -> None:
        if not any(passage.words for passage in passages):
            return
        numbers, distinct = in_a_row([passage.words for passage in passages])
        vectors = self.of_traits[trait_numbers(distinct, self.known)].sum(axis=1, dtype=np.float32)
        vectors += self.projection.forward(embeddings(distinct))
        tags = kinds = ""
        for start in range(0, len(numbers) - 2 * REACH, _BLOCK):
            seen = windows(vectors[numbers[start : start + _BLOCK + 2 * REACH]])
            scores = self.network.forward(seen)
            tags += _best(TAGS, scores[:, : len(TAGS)])
            kinds += _best(KINDS, scores[:, len(TAGS) :])
        start = 0
        for passage in passages:
            stop = start + len(passage.words)
            passage.tags, passage.kinds = tags[start:stop], kinds[start:stop]
            start = stop + REACH


def _best(letters: str, scores: Floats) -> str:
    return bytes(np.frombuffer(letters.encode(), np.uint8)[scores.argmax(axis=1)]).decode()


@cache
def shipped_tagger() -> Tagger:
    known, of_traits, projection, network = load_weights(weights_file("tagger"))
    return Tagger(known, of_traits.astype(np.float32), Network(**projection), Network(**network))
