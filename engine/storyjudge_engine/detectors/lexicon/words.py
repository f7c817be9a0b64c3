"""Proposes the words and phrases that keep the company of a class's entries, and mean what they mean."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.lexicon.corpus import Corpus
from storyjudge_engine.detectors.lexicon.proposals import EXAMPLES, Proposal
from storyjudge_engine.detectors.patterns.entries import ANY_TRIGGER, GAP, IGNORE, Entry, Pattern, Phrase, is_word
from storyjudge_engine.detectors.patterns.reader import LONGEST_GAP
from storyjudge_engine.learning.arrays import Bools, Floats, Ints
from storyjudge_engine.learning.sampling import evenly_spaced
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.embeddings import embed
from storyjudge_engine.text.wording import is_content

_LONGEST = 4  # Words in a phrase.
_SHORTEST_STEM, _FEWEST_FORMS = 5, 3
_NEAR = 12  # Phrases are taken from so many words on either side of an entry.
_MOST_USES = 5000  # Of a class's entries, to look around.
_MOST_WEIGHED = 3000
_SYNONYM = 0.45  # A word that is so like the entries needs no company, which synonyms lack in headlines.
_FEWEST_TOGETHER = 3  # Passages that a phrase shares with the entries.
_LEAST_COMPANY, _LEAST_COMPANY_ALONE = 0.02, 0.15  # With word vectors to vouch for a phrase, and without.
_MOST_WITH_A_WORD = 6  # Or one word, such as "police", could fill a round with its phrases.
_BETTER = 1.3
_ODD = 0.12  # The least score of a phrase to ignore.

Scored = tuple[float, Phrase, Ints]  # With the positions at which the phrase would be new.


class Company(NamedTuple):
    share: float  # Of a phrase's passages that have the class, above chance. That of a rare one is drawn towards 0.
    added: int  # Its other passages.
    starts: Ints


class WordLearner:
    def __init__(self, corpus: Corpus, with_meaning: bool, is_new: Callable[[Entry], bool], progress: Progress) -> None:
        self._corpus, self._with_meaning, self._is_new, self._progress = corpus, with_meaning, is_new, progress

    def like(
        self, category: str, known: Sequence[Phrase], hints: Sequence[str], coded: set[str], within: Bools | None = None
    ) -> Iterator[Proposal]:
        """The `coded` articles have the class, and `hints` describe it. Only the passages `within` are looked at."""
        corpus = self._corpus
        is_own = corpus.covered(known)
        is_relevant = corpus.passages_with(is_own) | corpus.passages_of(coded)
        within = np.ones_like(is_relevant) if within is None else within
        if not (is_relevant & within).any():
            return iter(())
        chance = is_relevant[within].mean()

        def company(phrase: Phrase) -> Company:
            starts = corpus.find(phrase)
            starts = starts[within[corpus.passages(starts)] & ~is_own[starts[:, None] + np.arange(len(phrase))].any(1)]
            passages = np.unique(corpus.passages(starts))
            together = int(is_relevant[passages].sum())
            share = (together - chance * len(passages)) / (len(passages) + 4) if together >= _FEWEST_TOGETHER else 0
            return Company(max(0, share), len(passages) - together, starts)

        rejected = [word for word in self._words if (word,) not in known and not self._is_new(Entry(category, word))]
        to_beat = {word: _BETTER * company((word,)).share for word in rejected}
        least = _LEAST_COMPANY if self._with_meaning else _LEAST_COMPANY_ALONE
        ranked = self._most_like(self._candidates(is_own, rejected), [*known, *((hint,) for hint in hints)], rejected)
        scored = []
        for phrase, alike in paced(ranked, "Weighing words", self._progress):
            share, added, starts = company(phrase)
            # After a no to "strike", ask about "general strike", but about "the strike" only if it fares better.
            is_better = self._is_phrase(phrase) or all(share > to_beat[word] for word in phrase if word in to_beat)
            if len(starts) and is_better and (alike > _SYNONYM or share > least):
                gain = 1 - 1 / (2 + added)
                scored.append((alike**1.5 * (share + _LEAST_COMPANY) ** 0.5 * gain, phrase, starts))
        return self._distinct(category, scored)

    def exceptions(self, triggers: Sequence[Phrase], ignored: Sequence[Phrase]) -> Iterator[Proposal]:
        """Set phrases around a trigger, such as "protest vote", whose sentences are unlike its others."""
        corpus = self._corpus
        is_own = corpus.covered(triggers)
        uses = evenly_spaced(np.flatnonzero(is_own & ~corpus.covered(ignored)).tolist(), 4 * _MOST_USES)
        if len(uses) < 2:
            return iter(())
        anywhere = evenly_spaced(range(len(is_own)), _MOST_USES)  # Centres the vectors on news in general.
        around = [
            " ".join(corpus.words(at - _NEAR, at) + corpus.words(at + 1, at + _NEAR)) for at in (*uses, *anywhere)
        ]
        vectors = embed(around, self._progress)
        usualness = vectors[: len(uses)] @ (vectors[: len(uses)].mean(axis=0) - vectors[len(uses) :].mean(axis=0))
        oddness = defaultdict[Phrase, list[float]](list)
        for at, odd in zip(uses, (usualness.mean() - usualness) / (usualness.std() + 1e-6), strict=True):
            for start, stop in ((at, at + 1), (at - 1, at + 1), (at, at + 2)):
                if (phrase := corpus.words(start, stop)) not in triggers and self._is_phrase(phrase):
                    oddness[phrase].append(odd)
        worth = {phrase: sum(odd) / (len(odd) + 6) / 5 for phrase, odd in oddness.items() if len(odd) > 1}
        return self._distinct(IGNORE, [(score, one, corpus.find(one)) for one, score in worth.items() if score > _ODD])

    def vetoes(self, triggers: Sequence[Phrase], known: Sequence[Pattern]) -> Iterator[Proposal]:
        """Words shortly before a trigger that are like those which void it: "threatened", given "planned"."""
        corpus, before = self._corpus, defaultdict[Phrase, list[tuple[int, int]]](list)
        for at in evenly_spaced(np.flatnonzero(corpus.covered(triggers)).tolist(), 4 * _MOST_USES) if known else ():
            for gap, word in enumerate(takewhile(str.isalpha, corpus.words(at - LONGEST_GAP - 1, at)[::-1]), 1):
                if not any(is_word(element, word) for veto in known for element in veto.elements):
                    before[word,].append((at - gap, gap + 1))
        words = [tuple(element for element in veto.elements if element != GAP) for veto in known]
        for alike, (phrase, uses) in sorted(zip(self._likeness(list(before), words), before.items(), strict=True))[
            ::-1
        ]:
            entry = Entry(IGNORE, f"{phrase[0]} {GAP} {ANY_TRIGGER}")
            if alike > _SYNONYM and self._is_new(entry):
                yield Proposal(entry, float(alike) / 2, [corpus.use(*use) for use in evenly_spaced(uses, EXAMPLES)])

    @cached_property
    def _words(self) -> list[str]:
        return [term for term in self._corpus.terms if self._is_phrase((term,))]

    def _is_phrase(self, words: Phrase) -> bool:
        ends = words[:1] + words[-1:]
        return all(word[:1].isalpha() for word in words or ("",)) and all(
            is_content(end, self._corpus.lang) for end in ends
        )

    def _candidates(self, is_own: Bools, rejected: Iterable[str]) -> list[Phrase]:
        """Words, stems that have several forms, phrases near the entries, and pairs with a word that was rejected."""
        corpus, counts = self._corpus, Counter[Phrase]()
        for at in evenly_spaced(np.flatnonzero(is_own).tolist(), _MOST_USES):
            near = corpus.words(at - _NEAR, at + _NEAR)
            runs = (
                near[start : start + size] for size in range(2, _LONGEST + 1) for start in range(len(near) - size + 1)
            )
            counts.update(filter(self._is_phrase, runs))
        is_rejected = corpus.covered((word,) for word in rejected) & ~is_own
        for at in evenly_spaced(np.flatnonzero(is_rejected).tolist(), 4 * _MOST_USES):
            pairs = corpus.words(at - 1, at + 1), corpus.words(at, at + 2)
            counts.update(pair for pair in pairs if len(pair) == 2 and all(map(str.isalpha, pair)))
        stems = (f"{word}*" for word in self._words if len(word) >= _SHORTEST_STEM)
        singles = (*self._words, *(stem for stem in stems if len(corpus.forms(stem)) >= _FEWEST_FORMS))
        return [*((word,) for word in singles), *(phrase for phrase, count in counts.items() if count > 2)]

    def _most_like(
        self, phrases: Sequence[Phrase], known: Sequence[Phrase], rejected: Sequence[str]
    ) -> list[tuple[Phrase, float]]:
        """Each with its likeness, which is halved for a word that is even more like the rejected ones."""
        alike = self._likeness(phrases, known)
        if self._with_meaning and rejected:
            is_single = np.array([len(phrase) == 1 for phrase in phrases], bool)
            alike[is_single & (self._likeness(phrases, [(word,) for word in rejected]) > alike)] /= 2
        best = np.argsort(-alike, kind="stable")[: _MOST_WEIGHED if self._with_meaning else None]
        return [(phrases[row], alike[row]) for row in best]

    def _likeness(self, phrases: Sequence[Phrase], known: Sequence[Phrase]) -> Floats:
        """From 0 to 1: to the three nearest entries and, above all, the nearest. Without meaning, a shared stem."""
        texts = [" ".join(phrase).replace("*", "") for phrase in (*phrases, *known)]
        if not (self._with_meaning and phrases and known):
            stems = {text[:_SHORTEST_STEM] for text in texts[len(phrases) :] if " " not in text}
            return np.array([0.7 if text[:_SHORTEST_STEM] in stems else 0.3 for text in texts[: len(phrases)]])
        vectors = embed(texts, self._progress)
        nearest = np.sort(vectors[: len(phrases)] @ vectors[len(phrases) :].T, axis=1)[:, -3:]
        return np.asarray((nearest[:, -1] + nearest.mean(axis=1)).clip(0) / 2)

    def _distinct(self, category: str, scored: Iterable[Scored]) -> Iterator[Proposal]:
        """Best first, without names, and without what a better one mostly covers, which can come in a later round."""
        taken, asked = set[int](), Counter[str]()
        for score, phrase, starts in sorted(scored, key=lambda one: -one[0]):
            entry = Entry(category, " ".join(phrase))
            places = [range(start, start + len(phrase)) for start in starts.tolist()]
            is_fresh = all(asked[word] < _MOST_WITH_A_WORD for word in phrase)
            if is_fresh and self._is_new(entry) and sum(map(taken.isdisjoint, places)) * 2 > len(places):
                uses = self._corpus.examples(starts, len(phrase))
                if category == IGNORE or sum(sentence.is_name(at[0]) for sentence, at in uses) * 2 <= len(uses):
                    taken.update(*places)
                    asked.update(phrase)
                    yield Proposal(entry, float(score), uses)
