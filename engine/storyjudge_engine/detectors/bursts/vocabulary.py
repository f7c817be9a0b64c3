"""Turns articles into the cleaned terms that become the graphs' vertices."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.bursts.names import names_by_capitals, names_by_model, short_forms
from storyjudge_engine.detectors.bursts.settings import BurstSettings
from storyjudge_engine.learning.arrays import (
    Ints,
    Sparse,
    membership,
    rows_of_cells,
    scale_columns,
    tally,
    values_at,
    with_values,
)
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import TermSequence, document_frequencies, factorize, number_terms
from storyjudge_engine.text.wording import Opening, content_stem, read_openings
from storyjudge_engine.text.words import cased_words, lower, words

_RAREST_SHARE = 10 / 88_092  # HERMEVENT's cut, and the size of its corpus.
_NEVER_TOO_POPULAR = 100  # Articles. In a small corpus, one story alone would make its names too popular.
_HABIT_ARTICLES, _HABIT_SHARE, _HABIT_RATIO = 20, 0.03, 15


class Vocabulary(NamedTuple):
    uses: Sparse  # 1 where an article, a row, has a term, a column.
    written: TermSequence  # The terms as the articles spell them.
    term_numbers: Ints  # The column of each use in `written`.
    wordings: Ints  # A number for each article, which it shares with its word-for-word copies.

    def spellings(self, row: int, terms: Ints) -> dict[int, str]:
        """How an article first spells those of these terms that it has."""
        span = slice(*self.written.ends[row : row + 2])
        wanted, found = set(terms.tolist()), dict[int, str]()
        for term, spelling in zip(self.term_numbers[span].tolist(), self.written.numbers[span].tolist(), strict=True):
            if term in wanted:
                found.setdefault(term, self.written.terms[spelling])
        return found


def read_vocabulary(articles: Sequence[Article], settings: BurstSettings, context: Context) -> Vocabulary:
    openings = read_openings(articles, settings.text_characters, context.progress)
    if settings.terms == "words":
        written, numbers = _words(openings, context.progress)
    elif settings.recogniser == "model":
        written, numbers = _entities(names_by_model(articles, openings, context))
    else:
        written, numbers = _entities(names_by_capitals(openings, context.progress))
    uses = tally(rows_of_cells(written.ends), numbers, (len(articles), numbers.max(initial=0) + 1)).sign()
    compared = paced(openings, "Looking for copies", context.progress)
    wordings, _ = factorize(" ".join(words(f"{title} {text}")) for title, text, _ in compared)
    return Vocabulary(uses, written, numbers, wordings)


def cleaned(uses: Sparse, sources: Ints, settings: BurstSettings) -> Sparse:
    """Without boilerplate, rare terms and over-popular entities."""
    uses = _without_boilerplate(uses, sources)
    size, frequencies = uses.shape[0], document_frequencies(uses)
    kept = frequencies >= (settings.min_articles or max(2, round(_RAREST_SHARE * size)))
    if settings.terms == "entities":
        kept &= frequencies <= max(_NEVER_TOO_POPULAR, settings.max_share * size)
    return scale_columns(uses, kept.astype(np.float32))


def _without_boilerplate(uses: Sparse, sources: Ints) -> Sparse:
    """Take from each outlet the terms that it uses all the time and others seldom do, such as a feed's "Read more"."""
    rows, terms = rows_of_cells(uses.indptr), uses.indices
    if not len(terms):
        return uses
    here = values_at(membership(sources) @ uses, sources[rows], terms)
    output = np.bincount(sources)[sources[rows]]
    elsewhere = (document_frequencies(uses)[terms] - here + 1) / (len(sources) - output + 1)
    habitual = (here >= _HABIT_ARTICLES) & (here / output >= np.maximum(_HABIT_SHARE, _HABIT_RATIO * elsewhere))
    return with_values(uses, uses.data * ~habitual)


def _words(openings: Sequence[Opening], progress: Progress) -> tuple[TermSequence, Ints]:
    written = number_terms(
        (word for word in cased_words(f"{title} {text}") if content_stem(word, lang))
        for title, text, lang in paced(openings, "Finding words", progress)
    )
    stems = number_terms(
        (content_stem(written.terms[number], opening.lang) for number in written.numbers[start:end].tolist())
        for opening, (start, end) in zip(paced(openings, "Stemming", progress), pairwise(written.ends), strict=True)
    )
    return written, stems.numbers


def _entities(names: list[list[str]]) -> tuple[TermSequence, Ints]:
    written = number_terms(names)
    shorter = short_forms(Counter(lower(name) for found in names for name in found))
    numbers, _ = factorize(shorter.get(name, name) for name in map(lower, written.terms))
    return written, numbers[written.numbers]
