"""What the corpus says about each term: how rare it is, whether it is a name, and whether it comes in bursts."""

from functools import cache

import numpy as np
import pycountry

from storyjudge_engine.detectors.stories.word_table import WordTable
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, column_sums, membership
from storyjudge_engine.text.terms import document_frequencies, inverse_frequencies
from storyjudge_engine.text.words import without_accents, words

_NEAR_DAYS = 2
_RUNNING_TEXT = 0.4  # The share of lower-case words above which capitals mean something.
_NAME_PRIOR = 0.6  # A word that was only ever seen in Title Case is more often a name than not.


def idf_by_language(counts: Sparse, languages: Ints) -> Floats:
    """Inverse document frequency, by which a word that is common in any one language is common."""
    idf = inverse_frequencies(counts)
    if languages.any():
        for language in range(int(languages.max()) + 1):
            own = counts[languages == language]
            # Two uses prove nothing: a story's own words would be taken for function words.
            share = np.maximum(document_frequencies(own) - 2, 1e-9) / (own.shape[0] + 10)
            idf = np.minimum(idf, 1 - np.log(share), dtype=np.float32)
    return idf


def name_shares(word_table: WordTable) -> Floats:
    """How often each word is not in lower case where it could have been."""
    has_capital = np.array([not spelling[0].islower() for spelling in word_table.spellings], bool)
    capital = has_capital[word_table.spelling_numbers]
    pieces = np.cumsum(word_table.positions == 0) - 1
    lower_shares = group_means(pieces, (~capital).astype(np.float32), 0)
    telling = (word_table.positions > 0) & (lower_shares[pieces] > _RUNNING_TEXT)
    used, count = word_table.word_numbers[telling], len(word_table.words)
    return (np.bincount(used, capital[telling], count) + _NAME_PRIOR) / (np.bincount(used, minlength=count) + 1)


@cache
def region_words() -> frozenset[str]:
    """The lower-case words in the names of countries, and of their states and provinces."""
    names = [region.name for region in (*pycountry.countries, *pycountry.subdivisions)]
    return frozenset(words(without_accents(" ".join(names))))


def burstiness(counts: Sparse, days: Floats) -> Floats:
    """For each term, the share of the pairs of articles using it that appeared at about the same time."""
    dates, date_numbers = np.unique(np.floor(days), return_inverse=True)  # All undated articles share one.
    followed = np.flatnonzero(np.diff(dates) <= _NEAR_DAYS)

    def near_share(present: Sparse, usual: float) -> Floats:
        daily, users = membership(date_numbers) @ present, column_sums(present)
        near = column_sums(daily.power(2)) - users + 2 * column_sums(daily[followed].multiply(daily[followed + 1]))
        return np.asarray((near + 2 * usual) / (users * (users - 1) + 2))

    everyone = membership(np.zeros(len(days), int)).T.tocsr()
    return near_share(counts.sign(), near_share(everyone, 0.5)[0])


def group_means(groups: Ints, values: Floats, count: int) -> Floats:
    """The mean of the values in each group, of which there are at least `count`."""
    return np.bincount(groups, values, count) / np.maximum(np.bincount(groups, minlength=count), 1)
