"""Groups of articles, described by the sums of their profiles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from storyjudge_engine.detectors.stories.learned.profiles import VIEWS, Profiles
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, column_sums, membership, with_values
from storyjudge_engine.learning.neighbours import multiply_rows, pair_similarities
from storyjudge_engine.progress import Progress

SIMILARITIES = (*VIEWS, "meaning")
COMPARISONS = (*SIMILARITIES, "shared_words")

_SMALL_CORPUS = 50  # In fewer articles than about this, what they all share may well be one story.
_MOST_TYPICAL = 0.8


@dataclass(frozen=True)
class Groups:
    """Every field from `terms` on has a row for each group."""

    views: Floats
    stream: Floats  # The day of every dated article, in order.
    terms: Sparse
    squares: Floats  # The squared length of those terms in each view.
    first: Floats  # Days, or NaN.
    last: Floats
    embeddings: Floats
    unshared: Floats
    common: Floats  # In each view, the dot product with the direction of the rest of the corpus.
    sizes: Floats
    length_sums: Floats
    day_sums: Floats
    dated: Floats

    @classmethod
    def of_articles(cls, profiles: Profiles) -> "Groups":
        terms, views, days = profiles.terms, profiles.views, profiles.days
        terms.sort_indices()  # Sorted rows multiply several times faster.
        corpus = column_sums(terms)
        scale = len(days) / (len(days) + _SMALL_CORPUS) / np.sqrt(corpus**2 @ views + profiles.unshared.sum(0) + 1e-9)
        own = terms.power(2) @ views
        return cls(
            views=views,
            stream=np.sort(days[~np.isnan(days)]),
            terms=terms,
            squares=own,
            first=days,
            last=days,
            embeddings=profiles.embeddings,
            unshared=profiles.unshared,
            common=(terms @ (views * corpus[:, None]) - own) * scale,
            sizes=np.ones(len(days), np.float32),
            length_sums=profiles.lengths,
            day_sums=np.nan_to_num(days),
            dated=(~np.isnan(days)).astype(np.float32),
        )

    def merged(self, targets: Ints) -> "Groups":
        """The groups that result when group `i` becomes part of group `targets[i]`."""
        members = membership(targets)
        first, last = np.full((2, members.shape[0]), np.nan)
        np.fmin.at(first, targets, self.first)
        np.fmax.at(last, targets, self.last)
        # Most groups stay as they are, so only the others are summed and measured anew.
        grown = np.flatnonzero(np.diff(members.indptr) > 1)
        sums = members[grown] @ self.terms
        sums.sort_indices()
        rows = members.indices[members.indptr[:-1]]
        rows[grown] = len(targets) + np.arange(len(grown))
        terms = sparse.vstack([self.terms, sums], format="csr")[rows]
        squares = np.vstack([self.squares, sums.power(2) @ self.views])[rows]
        summed = (self.embeddings, self.unshared, self.common, self.sizes, self.length_sums, self.day_sums, self.dated)
        return Groups(self.views, self.stream, terms, squares, first, last, *(members @ values for values in summed))

    @cached_property
    def days(self) -> Floats:
        return self.day_sums / np.where(self.dated > 0, self.dated, np.nan)

    @cached_property
    def norms(self) -> Floats:
        """A column for each of SIMILARITIES."""
        squares = self.squares + self.unshared
        return np.asarray(np.sqrt(np.column_stack([squares, np.einsum("ij,ij->i", self.embeddings, self.embeddings)])))

    def compare(self, first: Ints, second: Ints, progress: Progress) -> Floats:
        """A column for each of COMPARISONS. A similarity is a cosine, less what the whole corpus shares."""
        products = np.zeros((len(first), len(SIMILARITIES)), np.float32)
        squares = np.zeros(len(first), np.float32)
        is_word = np.ascontiguousarray(self.views[:, 0])
        for part, cells in multiply_rows(self.terms, first, second, progress):
            shared = with_values(cells, cells.data)  # Without the zeros, which are most of them.
            products[part, :-1] = shared @ self.views
            shared.data **= 2
            squares[part] = shared @ is_word
        # The effective number of words that make up the likeness: about 1 where one name is all that is shared.
        shared_words = products[:, 0] ** 2 / np.maximum(squares, 1e-12)
        products[:, -1] = pair_similarities(self.embeddings, first, second, progress)
        norms = np.maximum(self.norms, 1e-6)
        products /= norms[first] * norms[second]
        typical = (self.common / norms[:, :-1]).clip(0, _MOST_TYPICAL)
        rest = np.sqrt(1 - typical**2)
        excess = (products[:, :-1] - typical[first] * typical[second]) / (rest[first] * rest[second])
        products[:, :-1] = excess.clip(0, 1)
        return np.column_stack([products, shared_words])
