"""What one round has to learn from, and how its proposals are shared out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from heapq import merge
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.lexicon.corpus import Corpus
from storyjudge_engine.detectors.lexicon.proposals import EXAMPLES, Proposal, as_candidate, claim
from storyjudge_engine.detectors.lexicon.settings import LexiconSettings
from storyjudge_engine.detectors.lexicon.slots import propose_patterns
from storyjudge_engine.detectors.lexicon.words import WordLearner
from storyjudge_engine.detectors.patterns.entries import (
    ANY_TRIGGER,
    GAP,
    IGNORE,
    TRIGGER,
    Entry,
    parse_pattern,
    parse_phrase,
)
from storyjudge_engine.detectors.patterns.reader import Reader, fillers
from storyjudge_engine.detectors.patterns.sentences import Sentence
from storyjudge_engine.learning.sampling import evenly_spaced
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate

_MOST_TEXT = 30_000_000  # Code points read for words.
_NEAR = 6  # Words between a seed and a trigger, in the seed's examples.
_MOST_SENTENCES = 20_000  # Searched for patterns.


class Round:
    def __init__(self, articles: Sequence[Article], lang: str, settings: LexiconSettings, context: Context) -> None:
        self.articles, self.lang, self._settings, self._context = articles, lang, settings, context
        self.accepted: set[Entry] = set()
        self._with_meaning = settings.likeness == "both"

    def is_new(self, entry: Entry) -> bool:
        return entry not in self.accepted and not self._context.was_judged(
            claim(entry, self.lang, self._settings.scheme)
        )

    def candidate(self, proposal: Proposal) -> Candidate:
        return as_candidate(proposal, self.lang, self._settings.scheme)

    @cached_property
    def corpus(self) -> Corpus:
        length = sum(len(article.title) + len(article.text) for article in self.articles)
        some = evenly_spaced(self.articles, max(1, len(self.articles) * _MOST_TEXT // (length + 1)))
        coded = _cited(self._context.named.get("coded", ()))
        read = [*(one for one in self.articles if one.id in coded), *some]
        return self._context.memoize(
            "corpus", frozenset(coded), lambda: Corpus(read, self.lang, self._context.progress)
        )

    @cached_property
    def words(self) -> WordLearner:
        # In other languages, WordLlama finds likeness in any shared letters, and among all words that is mostly chance.
        return WordLearner(self.corpus, self._with_meaning and self.lang == "en", self.is_new, self._context.progress)

    def passages(self, reader: Reader, coded: Sequence[Candidate]) -> list[Sentence]:
        """The sentences near triggers, and all those of coded articles."""
        cited, articles = _cited(coded), paced(self.articles, "Finding events", self._context.progress)
        found = [passages for one in articles if (passages := reader.passages(one, whole=one.id in cited))]
        return list(chain(*evenly_spaced(found, max(1, len(found) * _MOST_SENTENCES // (sum(map(len, found)) + 1)))))

    def patterns(
        self, reader: Reader, sentences: Sequence[Sentence], coded: Sequence[Candidate]
    ) -> dict[str, list[Proposal]]:
        if not self._settings.patterns:
            return {}
        records = defaultdict[str, list[Any]](list)
        for event in coded:
            for article in event.article_ids:
                records[article].append(event.fields)
        return propose_patterns(reader, sentences, records, self._with_meaning, self.is_new, self._context.progress)

    def seed(self, entry: Entry, reader: Reader, sentences: Sequence[Sentence]) -> Proposal:
        """A seed is judged like any proposal, since its examples may show that it means other things too."""
        if type_ := reader.categories.slots.get(entry.category):
            pattern = parse_pattern(entry.text)
            uses = [(one, use.extent) for one in sentences for use in fillers(pattern, type_, one)]
            return Proposal(entry, 1, evenly_spaced(uses, EXAMPLES))
        corpus, phrase = self.corpus, parse_phrase(entry.text.replace(ANY_TRIGGER, "").strip(f"{GAP} "))
        starts = corpus.find(phrase)
        near = corpus.covered(reader.phrases[TRIGGER]).take(starts[:, None] + np.arange(-_NEAR, _NEAR), mode="clip")
        return Proposal(entry, 1, corpus.examples(starts[near.any(axis=1)], len(phrase)))

    def scheme_words(self, reader: Reader, coded: Sequence[Candidate]) -> list[Proposal]:
        """Up to a sixth each are words to ignore and words for labels. The rest are triggers."""
        if not (most := self._settings.words):
            return []
        triggers, categories = reader.phrases[TRIGGER], reader.categories
        exceptions = self.words.exceptions(triggers, reader.phrases[IGNORE]), self.words.vetoes(triggers, reader.vetoes)
        near = self.corpus.passages_with(self.corpus.covered(triggers))
        labels = [
            self.words.like(category, reader.phrases[category], (), set(), near)
            for category in categories.labels
            if reader.phrases[category]
        ]
        others = [*in_turn(exceptions, most // 6), *islice(merge(*labels, key=lambda one: -one.score), most // 6)]
        hints = [categories.scheme] if coded else []
        return [*islice(self.words.like(TRIGGER, triggers, hints, _cited(coded)), most - len(others)), *others]


def _cited(events: Iterable[Candidate]) -> set[str]:
    return {article for event in events for article in event.article_ids}


def in_turn(rankings: Iterable[Iterable[Proposal]], most: int) -> list[Proposal]:
    """The best of each ranking, then the second best, and so on. Those of a class end up together."""
    chosen = islice(filter(None, chain.from_iterable(zip_longest(*rankings))), most)
    return sorted(chosen, key=lambda one: one.entry.category)


def typed_seeds(setting: str) -> Iterator[tuple[str, str]]:
    """Each seed with the name of its class, which is empty if none is given."""
    for part in re.split("[;\n]", setting):
        name, _, listed = part.rpartition(":")
        yield from ((name.strip(), " ".join(seed.lower().split())) for seed in listed.split(",") if seed.strip())
