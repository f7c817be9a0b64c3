"""A small English tagger that ships with Storyjudge: a network over each word and its neighbours.

It imitates spaCy's English pipeline, and is quick enough to read hundreds of whole articles while someone waits.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.keyphrases.tagging.passages import KINDS, TAGS, Passage
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import INFOBOX_FOLDER
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, unit_rows
from storyjudge_engine.learning.network import Network, relu
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.terms import number_terms

TAGGER_FILE = INFOBOX_FOLDER / "tagger.npz"
REACH = 3  # Words seen on each side.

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


def trait_matrix(words: Sequence[str], known: Mapping[str, int]) -> Sparse:
    columns, ends = [], [0]
    for word in words:
        columns += [known[trait] for trait in traits(word) if trait in known]
        ends.append(len(columns))
    return sparse.csr_matrix((np.ones(len(columns), np.float32), columns, ends), (len(words), len(known)))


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
    of_traits: Floats
    of_meanings: Floats
    network: Network

    def tag(self, passages: Sequence[Passage]) -> None:
        if not any(passage.words for passage in passages):
            return
        numbers, distinct = in_a_row([passage.words for passage in passages])
        vectors = trait_matrix(distinct, self.known) @ self.of_traits + embeddings(distinct) @ self.of_meanings
        tags = kinds = ""
        for start in range(0, len(numbers) - 2 * REACH, _BLOCK):
            seen = windows(vectors[numbers[start : start + _BLOCK + 2 * REACH]])
            scores = self.network.scores(seen, relu)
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
    with np.load(TAGGER_FILE) as saved:
        known = {trait: number for number, trait in enumerate(saved["known"].tobytes().decode().split("\n"))}
        arrays = {name: saved[name].astype(np.float32) for name in saved if name != "known"}
    return Tagger(known, arrays["of_traits"], arrays["of_meanings"], Network.of(arrays))
