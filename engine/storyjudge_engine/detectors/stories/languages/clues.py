"""What headlines in different languages can share without being translated: sounds, names, places and numbers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from unicodedata import normalize

import numpy as np

from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, members, unit_sparse_rows, with_values
from storyjudge_engine.places.gazetteer import Gazetteer, open_gazetteer
from storyjudge_engine.places.schema import NONE, Form, Level
from storyjudge_engine.places.spelling import name_key
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.sounds import consonant_key, sound_key
from storyjudge_engine.text.terms import count_terms, document_frequencies, inverse_frequencies
from storyjudge_engine.text.tokens import WORD

_NUMBER = re.compile(r"\d+(?:[.,\u00a0\u202f ]\d{3}(?!\d))*(?:[.,]\d+)?")
_CITY = 100_000  # People. The names of smaller towns are too often words in some language.


def read_clues(texts: Sequence[str], languages: Ints, progress: Progress) -> dict[str, Sparse]:
    """For each clue, a unit row for each text."""
    places_named = cache(partial(_places_named, open_gazetteer(progress)))
    words = [WORD.findall(normalize("NFKC", text)) for text in paced(texts, "Reading headlines", progress)]
    names = [[word for word in found if not word[0].islower()] for found in words]

    def weighted(documents: Sequence[Sequence[str]], terms_of: Callable[[str], Iterable[str]]) -> Sparse:
        remembered = cache(lambda piece: list(terms_of(piece)))
        read = paced(documents, "Reading headlines", progress)
        counts = count_terms([term for piece in pieces for term in remembered(piece)] for pieces in read).matrix
        return unit_sparse_rows(with_values(counts, _rarity(counts, languages)[counts.indices]))

    return {
        "sounds": weighted(words, lambda word: _runs(f" {sound_key(word)} ", 4)),
        "consonants": weighted(words, lambda word: _runs(consonant_key(word), 3, 4)),
        "names": weighted(names, lambda word: _runs(f" {sound_key(word)}", 3, 5)),
        "places": weighted([[*found, *map(" ".join, pairwise(found))] for found in names], places_named),
        "numbers": weighted([_NUMBER.findall(text) for text in texts], _digits),
    }


def _rarity(counts: Sparse, languages: Ints) -> Floats:
    """Inverse document frequency, by which a term that is common in any one language is common."""
    idf = inverse_frequencies(counts)
    for rows in members(languages):
        share = np.maximum(document_frequencies(counts[rows]) - 2, 1e-9) / (len(rows) + 10)
        idf = np.minimum(idf, 1 - np.log(share), dtype=np.float32)
    return idf


def _runs(key: str, *lengths: int) -> Iterator[str]:
    return (key[start : start + length] for length in lengths for start in range(len(key) - length + 1))


def _digits(number: str) -> list[str]:
    """1,200 and 1 200 are the same, and so are 6.8 and ٦,٨."""
    return ["".join(str(int(digit)) for digit in number if digit.isdecimal())]


def _places_named(gazetteer: Gazetteer, name: str) -> list[str]:
    """The largest place of this name in any language, and its country."""
    referents = gazetteer.referents(name_key(name))
    forms = referents["form"]
    usable = (forms == Form.INITIALS) & name.isupper() | (forms < Form.INITIALS) & (len(name) > 3 or not name.isascii())
    for row in referents["place"][usable][:1].tolist():
        place = gazetteer.places[row]
        if place["level"] >= Level.COUNTRY or place["population"] >= _CITY:
            return [str(found) for found in (row, place["country"]) if found != NONE]
    return []
