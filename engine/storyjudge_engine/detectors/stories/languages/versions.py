"""A version is what one language has of a story. It is known by a few of its headlines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.languages.clues import read_clues
from storyjudge_engine.language.encoding import centre_by_language, encode
from storyjudge_engine.learning.arrays import (
    Bools,
    Floats,
    Ints,
    Sparse,
    dense_labels,
    members,
    membership,
    scale_rows,
)
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article
from storyjudge_engine.text.titles import bare_titles
from storyjudge_engine.text.windows import publication_days

_MOST_HEADLINES = 3
_SHORT_TITLE_BYTES = 30
_LONGEST_HEADLINE = 300  # Characters.


class Versions(NamedTuple):
    of_articles: Ints  # Each article's version.
    headlines: list[str]
    owners: Ints  # Each headline's version.
    # The rest have an entry for each version.
    middles: Ints  # An article that can stand for it.
    languages: Ints
    sizes: Ints
    first: Floats  # In days, or NaN.
    last: Floats
    lengths: Floats  # Of a headline, in bytes, which are more alike across scripts than characters.
    clues: dict[str, Sparse]

    def meanings(self, wanted: Bools, context: Context) -> Floats:
        """A vector from the multilingual model for each wanted version, and zeros for the others."""
        rows = np.flatnonzero(wanted[self.owners])
        vectors = encode([self.headlines[row] for row in rows.tolist()], context)
        centred = centre_by_language(vectors, self.languages[self.owners[rows]])
        return np.asarray(_averaging(self.owners)[:, rows] @ centred)


def find_versions(articles: Sequence[Article], stories: Ints, languages: Ints, progress: Progress) -> Versions:
    """`stories` and `languages` number each article's from 0."""
    of_articles = dense_labels(stories.astype(np.int64) * (languages.max() + 1) + languages)
    groups = members(of_articles)
    chosen = np.concatenate([_spread(rows) for rows in groups])
    titles, owners = bare_titles(articles), of_articles[chosen]
    headlines = [_headline(titles[row], articles[row].text) for row in chosen.tolist()]
    clues = read_clues(headlines, languages[chosen], progress)
    middles, days = np.array([rows[len(rows) // 2] for rows in groups]), publication_days(articles)
    first, last = np.full((2, len(groups)), np.nan)
    np.fmin.at(first, of_articles, days)
    np.fmax.at(last, of_articles, days)
    lengths = np.bincount(owners, [len(headline.encode(errors="ignore")) for headline in headlines])
    return Versions(
        of_articles,
        headlines,
        owners,
        middles=middles,
        languages=languages[middles],
        sizes=np.bincount(of_articles),
        first=first,
        last=last,
        lengths=lengths / np.bincount(owners),
        clues={name: _averaging(owners) @ rows for name, rows in clues.items()},
    )


def _averaging(owners: Ints) -> Sparse:
    """Means are not scaled up to unit length, so that a version whose headlines differ is less like any other."""
    return scale_rows(membership(owners), 1 / np.bincount(owners))


def _spread(rows: Ints) -> Ints:
    """The middle one of each third."""
    count = min(len(rows), _MOST_HEADLINES)
    return rows[(2 * np.arange(count) + 1) * len(rows) // (2 * count)]


def _headline(title: str, text: str) -> str:
    """The start of the text makes up for a title that is missing or says little."""
    is_short = len(title.encode(errors="ignore")) < _SHORT_TITLE_BYTES
    return (f"{title} {text[:_LONGEST_HEADLINE]}" if is_short else title).strip()[:_LONGEST_HEADLINE]
