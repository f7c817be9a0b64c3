"""Several ways to see an article as a vector. Each finds pairs that the others miss."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from storyjudge_engine.learning.arrays import Floats, Sparse, distinct_integers, rows_of_cells, tally_in_order
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.embeddings import embed
from storyjudge_engine.text.terms import count_terms, document_frequencies, factorize, number_terms, tfidf
from storyjudge_engine.text.tokens import sentence_spans
from storyjudge_engine.text.words import cased_words, lower, words

Views: TypeAlias = dict[str, Sparse | Floats]

# In characters. Further down, an article turns to background that other stories share.
_BODY = 4000
_OPENING = 1200
_LEAD = 500
_TITLE = 200
_STAGE = "Reading articles"


def article_views(articles: Sequence[Article], progress: Progress) -> Views:
    """A row for each article in each view. The dot product of two rows is their cosine."""

    def weighted(counts: Sparse) -> Sparse:
        progress(_STAGE)
        # A term used once adds nothing to any product, and most phrases are used once.
        return tfidf(counts)[:, np.flatnonzero(document_frequencies(counts) > 1)]

    def counted(terms_of: Callable[[Article], Iterable[str]]) -> Sparse:
        return count_terms(map(terms_of, paced(articles, _STAGE, progress, every=200))).matrix

    text = _Text(articles, progress)
    return {
        "words": weighted(text.words()),
        "leads": weighted(counted(lambda article: words(_start(article, _LEAD)))),
        "phrases": weighted(text.phrases()),
        "names": weighted(text.names_and_numbers()),
        "titles": weighted(counted(_title_fragments)),
        "meaning": embed([_start(article, _OPENING) for article in articles], progress),
    }


class _Text:
    """Titles and bodies, read once. The arrays have an entry for each use of a word, in reading order."""

    def __init__(self, articles: Sequence[Article], progress: Progress) -> None:
        piece_counts = []

        def pieces() -> Iterator[str]:
            """Each article's title, and then its sentences. One that has no text is told by its title alone."""
            for article in paced(articles, _STAGE, progress, every=200):
                text = article.text[:_BODY] or article.title
                sentences = [text[start:end] for start, end in sentence_spans(text)]
                piece_counts.append(1 + len(sentences))
                yield article.title if article.text else ""
                yield from sentences

        self._spelling_numbers, ends, self._spellings = number_terms(map(cased_words, pieces()))
        word_of, distinct = factorize(map(lower, self._spellings))
        self._words, self._shape = word_of[self._spelling_numbers], (len(articles), len(distinct))
        lengths, first_pieces = np.diff(ends), np.cumsum([0, *piece_counts])
        self._rows = np.repeat(rows_of_cells(first_pieces).astype(np.int32), lengths)
        self._is_first = np.zeros(len(self._rows), bool)  # In its sentence.
        self._is_first[ends[:-1][lengths > 0]] = True
        is_title = np.zeros(len(lengths), bool)
        is_title[first_pieces[:-1]] = True
        self._above_text = np.repeat(is_title, lengths)
        self._has_text = np.array([bool(article.text) for article in articles], bool)

    def words(self) -> Sparse:
        """Those of a title count twice."""
        in_title = self._above_text | ~self._has_text[self._rows]
        return tally_in_order(self._rows, self._words, self._shape, 1 + in_title.astype(np.float32))

    def phrases(self) -> Sparse:
        follows = self._rows[1:] == self._rows[:-1]
        keys = self._words[:-1].astype(np.int64) * self._shape[1] + self._words[1:]
        distinct, columns = distinct_integers(keys[follows])
        return tally_in_order(self._rows[1:][follows], columns, (self._shape[0], len(distinct)))

    def names_and_numbers(self) -> Sparse:
        """Numbers, and words with a capital that no sentence start explains. Scripts without capitals give numbers."""
        is_number = np.array([word[0].isdigit() for word in self._spellings], bool)[self._spelling_numbers]
        has_capital = np.array([word[0].isupper() for word in self._spellings], bool)[self._spelling_numbers]
        uses = np.flatnonzero((is_number | (has_capital & ~self._is_first)) & ~self._above_text)
        return tally_in_order(self._rows[uses], self._words[uses], self._shape)


def _start(article: Article, length: int) -> str:
    return f"{article.title}\n{article.text[:length]}"


def _title_fragments(article: Article) -> list[str]:
    """Runs of four characters, which match inflected words in any language."""
    title = f" {' '.join(words((article.title or article.text)[:_TITLE]))} "
    return [title[start : start + 4] for start in range(len(title) - 3)]
