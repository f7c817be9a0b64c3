"""The words and meaning of a sample of each source's headlines."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.sources.sections import Item, Sections
from storyjudge_engine.learning.arrays import Bools, Floats, Sparse, membership, scale_columns, unit_rows
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.embeddings import token_sums
from storyjudge_engine.text.terms import count_terms, factorize
from storyjudge_engine.text.words import without_accents, words

_RUN = 100  # See `_sample`.
_STEM = 6  # Letters. Cutting words short joins their forms in any language.
_SHRINKAGE = 0.3  # Keeps whitening from magnifying directions in which headlines hardly vary.

Filed = tuple[Item, tuple[str, ...]]  # With the categories of its URL.


class Features(NamedTuple):
    """A row for each headline."""

    meanings: Floats  # Whitened, so that the difference of two means is Fisher's linear discriminant.
    stems: Sparse  # 1 where it has the stem.


class Headlines:
    def __init__(self, sections: Sections, sought: str, progress: Progress) -> None:
        """Those that contain `sought`, which is in lower case, are sampled apart, or a rare word would be missed."""
        strata: defaultdict[tuple[str, bool], list[Filed]] = defaultdict(list)
        for (source, categories), items in sections.items.items():
            for item in items:
                if item.headline:
                    strata[source, sought in item.headline.lower()].append((item, categories))
        sample = [(source, *filed) for (source, _), own in strata.items() for filed in _sample(own)]
        self.items = [item for _, item, _ in sample]
        self.source_numbers, self.sources = factorize(source for source, _, _ in sample)
        self.section_numbers, self._sections = factorize((source, categories) for source, _, categories in sample)
        read = paced(self.items, "Reading headlines", progress, every=2000)
        self._counts, self._words = count_terms(words(item.headline) for item in read)
        self._plain_words = list(map(without_accents, self._words))

    def filed_under(self, category: str) -> Bools:
        return np.array([category in categories for _, categories in self._sections], bool)[self.section_numbers]

    def have_section(self) -> Bools:
        return np.array([bool(categories) for _, categories in self._sections], bool)[self.section_numbers]

    def count_words(self, wanted: Collection[str]) -> Floats:
        """How many of these words each headline has. They are in lower case, without accents."""
        return np.asarray(self._counts.sign() @ self._columns_of(wanted))

    @cached_property
    def features(self) -> Features:
        return self.features_without(())

    def features_without(self, hidden: Collection[str]) -> Features:
        used = scale_columns(self._counts.sign(), 1 - self._columns_of(hidden))
        meanings = unit_rows(used @ self._vectors)
        meanings -= meanings.mean(axis=0)
        variances, directions = np.linalg.eigh(meanings.T @ meanings / len(meanings))
        spreads = np.sqrt(variances.clip(0) + _SHRINKAGE * variances.mean() + 1e-9)
        stems = membership(factorize(word[:_STEM] for word in self._plain_words)[0]).T
        return Features(meanings @ (directions / spreads).astype(np.float32), (used @ stems).sign())

    @cached_property
    def _vectors(self) -> Floats:
        return token_sums(self._words)

    def _columns_of(self, wanted: Collection[str]) -> Floats:
        return np.array([word in wanted for word in self._plain_words], np.float32)


def _sample(own: list[Filed]) -> Iterator[Filed]:
    """A source's latest 100, every second of the 200 before, every fourth of the 400 before those, and so on."""
    own.sort(key=lambda filed: inf if filed[0].time is None else -filed[0].time)
    start, step = 0, 1
    while start < len(own):
        end = min(start + _RUN * step, len(own))
        for at in range(start, end, step):
            item, categories = own[at]
            yield item._replace(weight=min(step, end - at)), categories
        start, step = end, 2 * step
