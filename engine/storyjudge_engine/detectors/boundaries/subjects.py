"""What each article is about, in a form that adds up over any group of them."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.boundaries.wording import STEM
from storyjudge_engine.detectors.stories.learned.term_weights import burstiness
from storyjudge_engine.language.identify import languages_of
from storyjudge_engine.learning.arrays import (
    Floats,
    Sparse,
    row_sums,
    rows_of_cells,
    scale_columns,
    scale_rows,
    strongest,
    tally,
    unit_rows,
    unit_sparse_rows,
)
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.terms import document_frequencies, factorize, number_terms
from storyjudge_engine.text.titles import bare_titles
from storyjudge_engine.text.windows import publication_days
from storyjudge_engine.text.wording import is_content, own_text
from storyjudge_engine.text.words import cased_words, lower

_LEAD = 200  # Code points of the text.
_LEAD_WEIGHT = 0.5  # Of a word that is not in the title.
_MOST_WORDS = 12  # What an article's words may weigh together. Or else long texts would share more than headlines do.
_THREE_WEEKS = 2  # The strongest burst that a collection of this length can show.
_SAMPLE = 100  # The articles that tell which languages' stop words to drop.
_USUAL = 2000  # The articles that tell the collection's usual meaning.
_LOWER_CASE = 0.15  # A word that is in lower case less often than this is a name.
_BACKGROUND = 1000  # Imagined articles on other subjects. Without them, a collection of one story has no rare word.

Groups = Sequence[Sequence[int]]  # Rows of articles.


class Terms(NamedTuple):
    used: Sparse  # Up to 1 where an article uses a term.
    rarity: Floats  # Inverse document frequency, as a share of the most that it can be.

    def of(self, groups: Groups) -> Sparse:
        """For each group and term, the share of the group's articles that use it, times its rarity."""
        sizes = np.array([len(group) for group in groups], np.int32)
        rows = np.fromiter(chain.from_iterable(groups), np.int32)
        members = tally(np.repeat(np.arange(len(groups)), sizes), rows, (len(groups), self.used.shape[0]))
        return scale_columns(scale_rows(members @ self.used, 1 / np.maximum(sizes, 1)), self.rarity)


class Subjects:
    """The content words of every title and first sentence, and the pairs of them that stand side by side."""

    def __init__(self, articles: Sequence[Article], progress: Progress) -> None:
        self.articles, self.row_of = articles, {article.id: row for row, article in enumerate(articles)}
        self.times = np.array([article.time or 0 for article in articles])
        titles = bare_titles(articles)
        read = zip(paced(articles, "Reading articles", progress, every=500), titles, strict=True)
        parts = (part for article, title in read for part in _title_and_lead(article, title))
        uses, ends, spellings = number_terms(map(cased_words, parts))
        languages = _main_languages(articles, progress)
        is_telling = np.array([all(is_content(lower(word), lang) for lang in languages) for word in spellings], bool)
        is_lower = np.array([word.islower() for word in spellings], bool)
        stem_of, stems = factorize(lower(word)[:STEM] for word in spellings)

        kept = np.flatnonzero(is_telling[uses])
        part_numbers, columns = rows_of_cells(ends)[kept], stem_of[uses[kept]]
        in_parts = tally(part_numbers, columns, (2 * len(articles), len(stems))).sign()
        weights = in_parts[::2].maximum(_LEAD_WEIGHT * in_parts[1::2])
        self.words = _terms(scale_rows(weights, _MOST_WORDS / np.maximum(row_sums(weights), _MOST_WORDS)))
        lower_uses = np.bincount(columns, is_lower[uses[kept]], len(stems))
        self.is_name = (lower_uses < _LOWER_CASE * np.bincount(columns, minlength=len(stems))).astype(np.float32)

        firsts = np.flatnonzero((np.diff(kept) == 1) & (np.diff(part_numbers) == 0))
        pair_keys = columns[firsts].astype(np.int64) * len(stems) + columns[firsts + 1]
        pairs, pair_numbers = np.unique(pair_keys, return_inverse=True)
        self.phrases = _terms(tally(part_numbers[firsts] // 2, pair_numbers, (len(articles), len(pairs))).sign())

        first_spellings = np.unique(stem_of, return_index=True)[1]
        self._meanings = unit_rows(token_sums([spellings[at] for at in first_spellings], progress))  # Of each word.
        sample = self.words.of([[row] for row in range(0, len(articles), len(articles) // _USUAL + 1)])
        self._usual_meaning = unit_rows(sample @ self._meanings).mean(axis=0)

        days, everyone = publication_days(articles), sparse.csr_matrix(np.ones((len(articles), 1), np.float32))
        steady = burstiness(everyone, days)
        # A few days are too short to show a burst. What they cannot show is guessed from how rare the word is.
        guessed = max(1 + float(np.log(steady[0])) / _THREE_WEEKS, 0) * self.words.rarity**2
        self.bursts = np.log(burstiness(self.words.used, days) / steady).clip(0) + guessed  # 0 for a steady word.

    def likeness(self, one: Sparse, other: Sparse) -> Floats:
        """The cosine in meaning of each pair of rows of words."""
        return np.asarray(np.einsum("ij,ij->i", unit_rows(one @ self._meanings), unit_rows(other @ self._meanings)))

    def leaning(self, words: Sparse) -> Floats:
        """How the meaning of each row of words differs from the collection's, which is mostly its language."""
        return np.asarray(unit_rows(words @ self._meanings) - self._usual_meaning)


def cosines(one: Sparse, other: Sparse) -> Floats:
    """Of each pair of rows."""
    return row_sums(unit_sparse_rows(one).multiply(unit_sparse_rows(other)))


def largest(matrix: Sparse, count: int) -> Floats:
    """The sum of each row's largest values."""
    return row_sums(strongest(matrix, count))


def without(words: Sparse, others: Sparse) -> Sparse:
    """Each row's words that the same row of `others` lacks."""
    return words - words.multiply(others.sign())


def _title_and_lead(article: Article, title: str) -> tuple[str, str]:
    """A post's text stands for its title."""
    lead = own_text(article, title, _LEAD)
    return (title, lead) if title else (lead, "")


def _terms(used: Sparse) -> Terms:
    total = used.shape[0] + _BACKGROUND
    return Terms(used, (1 - np.log1p(document_frequencies(used)) / np.log(total)).astype(np.float32))


def _main_languages(articles: Sequence[Article], progress: Progress) -> list[str]:
    sample = articles[:: len(articles) // _SAMPLE + 1]
    return [lang for lang, count in Counter(languages_of(sample, progress)).items() if count >= len(sample) / 10]
