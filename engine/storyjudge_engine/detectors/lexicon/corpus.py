"""An index of articles' words, to count and quote any phrase quickly."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from storyjudge_engine.detectors.lexicon.proposals import EXAMPLES
from storyjudge_engine.detectors.patterns.entries import Phrase
from storyjudge_engine.detectors.patterns.sentences import Sentence, sentences_of
from storyjudge_engine.learning.arrays import Bools, Ints
from storyjudge_engine.learning.sampling import evenly_spaced
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import number_terms

_PASSAGE = 8  # Sentences. A word's company is looked for in so many, since a long article touches many subjects.


class Corpus:
    """A position is that of a word among all the words."""

    def __init__(self, articles: Sequence[Article], lang: str, progress: Progress) -> None:
        self.lang, self.sentences, passages = lang, list[Sentence](), list[int]()

        def documents() -> Iterator[list[str]]:
            seen = set()  # Copies of a sentence say nothing new about its words.
            for article in paced(articles, "Reading words", progress, every=100):
                first = passages[-1] + 1 if passages else 0
                for at, sentence in enumerate(sentences_of(article, lang)):
                    if (key := hash(tuple(sentence.words))) not in seen:
                        seen.add(key)
                        self.sentences.append(replace(sentence))  # Without its words, which would fill the memory.
                        passages.append(first + at // _PASSAGE)
                        yield [*sentence.words, ""]

        numbers, self._starts, terms = number_terms(documents())
        self.terms = sorted(terms)  # So that the words with one prefix have neighbouring numbers.
        self._numbers = np.argsort(sorted(range(len(terms)), key=terms.__getitem__)).astype(np.int32)[numbers]
        counts = np.bincount(self._numbers, minlength=len(terms))
        self._by_term, self._term_starts = np.argsort(self._numbers, kind="stable"), np.cumsum([0, *counts])
        self._passage_at = np.repeat(np.array(passages, np.int32), np.diff(self._starts))
        self.passage_count = passages[-1] + 1 if passages else 0

    def forms(self, element: str) -> range:
        """The numbers of the terms that an element matches."""
        stem, last = (element[:-1], "\U0010ffff") if element.endswith("*") else (element, "\0")
        return range(bisect_left(self.terms, stem), bisect_left(self.terms, stem + last))

    def find(self, phrase: Phrase) -> Ints:
        """The positions at which a phrase starts."""
        forms = list(map(self.forms, phrase))
        uses = [self._by_term[self._term_starts[one.start] : self._term_starts[one.stop]] for one in forms]
        rarest = min(range(len(phrase)), key=lambda at: len(uses[at]))
        starts = uses[rarest] - rarest
        for at, one in enumerate(forms):
            numbers = self._numbers.take(starts + at, mode="clip")
            starts = starts[(one.start <= numbers) & (numbers < one.stop)]
        return np.sort(starts)

    def covered(self, phrases: Iterable[Phrase]) -> Bools:
        """For each position, whether it is inside one of these phrases."""
        is_covered = np.zeros(len(self._numbers), bool)
        for phrase in phrases:
            is_covered[self.find(phrase)[:, None] + np.arange(len(phrase))] = True
        return is_covered

    def passages(self, positions: Ints) -> Ints:
        return self._passage_at[positions]

    def words(self, start: int, stop: int) -> Phrase:
        """The end of a sentence is an empty word."""
        return tuple(self.terms[number] for number in self._numbers[max(0, start) : stop].tolist())

    def use(self, start: int, length: int) -> tuple[Sentence, range]:
        """The sentence of some words, and their places in it."""
        row = int(np.searchsorted(self._starts, start, side="right")) - 1
        at = int(start - self._starts[row])
        return replace(self.sentences[row]), range(at, at + length)

    def examples(self, starts: Ints, length: int) -> list[tuple[Sentence, range]]:
        return [self.use(start, length) for start in evenly_spaced(starts.tolist(), EXAMPLES)]

    def passages_with(self, is_wanted: Bools) -> Bools:
        """For each passage, whether it has one of these positions."""
        return np.bincount(self._passage_at[is_wanted], minlength=self.passage_count) > 0

    def passages_of(self, articles: set[str]) -> Bools:
        is_theirs = np.array([sentence.article.id in articles for sentence in self.sentences], bool)
        return self.passages_with(np.repeat(is_theirs, np.diff(self._starts)))
