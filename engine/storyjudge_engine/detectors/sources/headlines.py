"""The words and meaning of a sample of each source's headlines."""

from collections.abc import Collection
from functools import cached_property
from itertools import chain
from math import inf
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.sources.sections import Item, Sections
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, Sparse, members, membership, scale_columns, unit_rows
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.terms import count_terms, factorize
from storyjudge_engine.text.words import without_accents, words

_RUN = 100  # See `_sample`.
_STEM = 6  # Letters. Cutting words short joins their forms in any language.
_SHRINKAGE = 0.3  # Keeps the discriminant from magnifying directions in which headlines hardly vary.
_DIMENSIONS = 128  # Half of them tell subjects apart as well as all, in half the time.
_ENOUGH = 8000  # The headlines that tell how meanings vary.


class Features(NamedTuple):
    """`meanings` and `stems` have a row for each headline."""

    meanings: Floats  # Centred.
    precision: Floats  # Their inverse covariance. It turns the difference of two means into Fisher's discriminant.
    stems: Sparse  # 1 where it has the stem.


class Headlines:
    def __init__(self, sections: Sections, sought: str, progress: Progress) -> None:
        """Those that contain `sought`, which is in lower case, are sampled apart, or a rare word would be missed."""
        self._sections = list(sections.items)
        items = list(chain.from_iterable(sections.items.values()))
        section_of = np.repeat(np.arange(len(self._sections)), [len(own) for own in sections.items.values()])
        source_of_section, self.sources = factorize(source for source, _ in self._sections)
        strata = 2 * source_of_section[section_of]
        if sought:
            strata += np.array([sought in item.headline.lower() for item in items], bool)
        titled = np.flatnonzero([bool(item.headline) for item in items])
        times = np.array([-inf if item.time is None else item.time for item in items])
        rows, weights = _sample(titled[np.argsort(-times[titled], kind="stable")], strata)
        self.items = [Item(*items[row][:3], weight) for row, weight in zip(rows, weights, strict=True)]
        self.section_numbers = section_of[rows]
        self.source_numbers = source_of_section[self.section_numbers]
        read = paced(self.items, "Reading headlines", progress, every=2000)
        counts, self._words = count_terms(words(item.headline) for item in read)
        self._used = counts.sign()
        self._plain_words = list(map(without_accents, self._words))

    def filed_under(self, category: str) -> Bools:
        return np.array([category in categories for _, categories in self._sections], bool)[self.section_numbers]

    def have_section(self) -> Bools:
        return np.array([bool(categories) for _, categories in self._sections], bool)[self.section_numbers]

    def count_words(self, wanted: Collection[str]) -> Floats:
        """How many of these words each headline has. They are in lower case, without accents."""
        return np.asarray(self._used @ self._columns_of(wanted))

    @cached_property
    def features(self) -> Features:
        return self.features_without(())

    def features_without(self, hidden: Collection[str]) -> Features:
        used = scale_columns(self._used, 1 - self._columns_of(hidden))
        meanings = unit_rows(used @ self._vectors)
        meanings -= meanings.mean(axis=0)
        some = np.ascontiguousarray(meanings[:: len(meanings) // _ENOUGH + 1])
        covariance = some.T @ some / len(some)
        covariance[np.diag_indices_from(covariance)] += _SHRINKAGE * covariance.diagonal().mean() + 1e-9
        return Features(meanings, np.linalg.inv(covariance), (used @ self._stems).sign())

    @cached_property
    def _stems(self) -> Sparse:
        return membership(factorize(word[:_STEM] for word in self._plain_words)[0]).T.tocsr()

    @cached_property
    def _vectors(self) -> Floats:
        return np.ascontiguousarray(token_sums(self._words)[:, :_DIMENSIONS])

    def _columns_of(self, wanted: Collection[str]) -> Floats:
        return np.array([word in wanted for word in self._plain_words], np.float32)


def _sample(latest_first: Ints, strata: Ints) -> tuple[list[int], list[int]]:
    """Of each stratum, the latest 100, every second of the 200 before, every fourth of the 400 before those, and so on.

    Each comes with the number of articles that it stands for.
    """
    rows: list[int] = []
    weights: list[int] = []
    for places in members(strata[latest_first]):
        start, step = 0, 1
        while start < len(places):
            end = min(start + _RUN * step, len(places))
            rows += latest_first[places[start:end:step]].tolist()
            weights += [min(step, end - at) for at in range(start, end, step)]
            start, step = end, 2 * step
    return rows, weights
