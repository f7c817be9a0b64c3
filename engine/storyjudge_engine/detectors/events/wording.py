"""What a headline or a sentence says by its words alone: whether it reports an incident, and of which type."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from storyjudge_engine.detectors.events.grammar.pack import Pack
from storyjudge_engine.detectors.events.grammar.sentences import tokenize
from storyjudge_engine.detectors.events.taxonomy import TYPES
from storyjudge_engine.learning.arrays import Floats, Sparse, unit_rows
from storyjudge_engine.records import Article
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.words import without_accents

# A borderline report is of an incident that an editor might leave out, such as a brawl or a near miss.
STATUSES = ("report", "borderline", "follow-up", "old", "total", "none")
# No incident of the other types is labelled, so only rules can give those.
TYPE_NAMES = sorted(TYPES.parents.keys() - {"arrest", "displacement", "casualties", "hostage release"})
_STEM = 5  # Letters. Related languages share many such stems.
_SHORTEST, _LONGEST = 50, 450  # Characters.
_USUAL_TERMS = 60  # A passage with more terms is scaled down to this many.
_IGNORED = ("=", "month=", "weekday=", "number=", "day=", "ordinal=")


class Wording(NamedTuple):
    terms: list[str]
    plain: str  # Its words without names, which say where an incident was and not what it was.


def opening_passages(article: Article) -> list[str]:
    """Its title and the start of its text, as far as it has them. Many texts begin by repeating the title."""
    start = article.text[: len(article.title) + _LONGEST].strip().removeprefix(article.title).lstrip(". \n")
    is_stub = bool(article.title) and len(start) < _SHORTEST
    return [passage for passage in (article.title, "" if is_stub else start) if passage.strip()]


def read_wording(text: str, pack: Pack) -> Wording:
    """Words, stems and pairs; and the pack's classes, which are the same in every language."""
    words, spans = tokenize(text, pack, 0, _LONGEST)
    has_case = sum(text[start].islower() for start, _ in spans) * 4 > len(spans)
    classes = [["@start"]]
    plain = []
    for first, last, listed in pack.words.scan(words):
        names = [f"@{name}" for name in sorted(listed) if not name.startswith(_IGNORED)]
        word = words[first]
        if word[:1].isdecimal():
            names, word = ["@year" if len(word) == 4 and word.startswith(("19", "20")) else "@number"], "0"
        elif not names and has_case and first and text[spans[first][0]].isupper():
            names, word = ["@name"], ""
        elif not word[:1].isalpha():
            names.append(f"@{word}")
        plain += [word, *words[first + 1 : last]] if word else []
        if names:
            classes.append(names)
    stems = [without_accents(word)[:_STEM] for word in plain]
    signals = [f"#{name}" for _, _, listed in pack.signals.scan(words) for name in sorted(listed)]
    terms = [
        *plain,
        *(f"{stem}*" for stem in stems),
        *(f"{one} {other}" for one, other in pairwise(stems)),
        *(name for names in classes for name in names),
        *_class_pairs(classes),
        *signals,
        *(f"#{name[1:].partition('=')[0]}" for name in signals),
    ]
    return Wording(list(dict.fromkeys(terms)), " ".join(word for word in plain if word.isalpha()))


def _class_pairs(classes: Sequence[Sequence[str]]) -> Iterator[str]:
    for ones, others in pairwise(classes):
        yield from (f"{one} {other}" for one in ones for other in others)


def meanings(wordings: Sequence[Wording]) -> Floats:
    return unit_rows(token_sums([wording.plain for wording in wordings]))


@dataclass(frozen=True)
class WordingModel:
    """Multinomial logistic regression on a passage's terms and its word vectors."""

    terms: Sequence[str]
    term_weights: Floats  # A row for each term, and a column for each label.
    meaning_weights: Floats
    biases: Floats

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.terms)}

    def log_chances(self, wordings: Sequence[Wording], vectors: Floats) -> Floats:
        scores = term_table(wordings, self._columns) @ self.term_weights.astype(np.float32)
        return np.asarray(log_softmax(scores + vectors @ self.meaning_weights + self.biases, axis=1))


class WordingModels(NamedTuple):
    status: WordingModel
    types: WordingModel


def term_table(wordings: Sequence[Wording], columns: dict[str, int]) -> Sparse:
    known = [[columns[term] for term in wording.terms if term in columns] for wording in wordings]
    sizes = np.array(list(map(len, known)), int)
    lengths = np.array([max(len(wording.terms), _USUAL_TERMS) for wording in wordings])
    values = np.repeat(np.sqrt(_USUAL_TERMS / lengths), sizes)
    cells = (values, np.array([column for row in known for column in row], int), np.r_[0, np.cumsum(sizes)])
    return sparse.csr_matrix(cells, (len(wordings), len(columns)), dtype=np.float32)
