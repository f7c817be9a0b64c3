"""Describes cleaned posts by their terms, meaning and time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from Stemmer import Stemmer

from storyjudge_engine.detectors.posts.cleaning import Post
from storyjudge_engine.detectors.posts.lexicon import function_words
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, membership, tally, unit_rows, with_values
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.dates import DAY
from storyjudge_engine.text.embeddings import centre, embed
from storyjudge_engine.text.terms import count_terms, document_frequencies, factorize, inverse_frequencies, tfidf
from storyjudge_engine.text.words import lower, without_accents

_COMPONENTS = 64
_LATENT_DIMENSIONS = 100
_TIME_WEIGHT = 0.6
_STAGE = "Weighing words"


class Features(NamedTuple):
    """A row for each distinct post. Copies share a row, or a much-retweeted post would have no other neighbours."""

    rows: Ints  # The row of each post.
    firsts: Ints  # The first post of each row.
    terms: Sparse  # Unit TF-IDF.
    spellings: list[str]  # How each term is most often written. A hashtag has its sign.
    capitalised: Floats  # Higher for terms that often have a capital, as names do. Never 0.
    embeddings: Floats  # Unit vectors.
    times: Floats  # NaN when unknown.

    @property
    def copies(self) -> Ints:
        """How many posts each row stands for."""
        return np.bincount(self.rows)


def describe(posts: Sequence[Post], times: Sequence[float | None], pretrained: bool, progress: Progress) -> Features:
    rows = _number_distinct(posts, times, progress)
    firsts = np.unique(rows, return_index=True)[1].tolist()
    content = [_content_words(posts[first]) for first in paced(firsts, _STAGE, progress)]
    tags = [[f"#{tag}" for tag in posts[first].hashtags] for first in paced(firsts, _STAGE, progress)]
    terms, spellings, capitalised = _weigh_terms(
        [words + more for words, more in zip(content, tags, strict=True)], progress
    )
    embeddings = embed([" ".join(words) for words in content], progress) if pretrained else _latent_vectors(terms)
    first_times = np.array([times[first] for first in firsts], float)
    return Features(rows, np.array(firsts), terms, spellings, capitalised, embeddings, first_times)


def joint_vectors(features: Features, vector_weight: float) -> Sparse:
    """Terms, meaning and time side by side, for the methods that need one vector a post."""
    embeddings = unit_rows(principal_components(features.embeddings, _COMPONENTS))
    parts = (
        (1 - vector_weight) ** 0.5 * features.terms,
        sparse.csr_matrix(vector_weight**0.5 * embeddings),
        _TIME_WEIGHT * periods(features.times, DAY),
    )
    return sparse.hstack(parts, format="csr")


def principal_components(vectors: Floats, count: int) -> Floats:
    """The rows on their main axes. scikit-learn's PCA costs too much a call to run on thousands of tiny clusters."""
    centred = vectors - vectors.mean(axis=0)
    sample = centred[:: 1 + len(centred) // 2000]
    if len(sample) >= 2 * sample.shape[1]:
        sample = np.linalg.qr(sample, mode="r")  # It has the same axes, and far fewer rows.
    return np.asarray(centred @ np.linalg.svd(sample, full_matrices=False)[2][:count].T)


def periods(times: Floats, length: float) -> Sparse:
    """Shares each dated post between the two nearest periods, so that no boundary parts close posts."""
    dated = np.flatnonzero(~np.isnan(times))
    earlier, share = np.divmod(times[dated] / length, 1)
    used, columns = np.unique(np.r_[earlier, earlier + 1], return_inverse=True)
    return tally(np.r_[dated, dated], columns, (len(times), max(len(used), 1)), np.r_[1 - share, share])


def _latent_vectors(terms: Sparse) -> Floats:
    """Latent semantic analysis: each post's terms, projected on the main axes of these posts' own."""
    from sklearn.utils.extmath import randomized_svd  # It is slow to import, and the default does without.

    if not terms.nnz:
        return np.zeros((terms.shape[0], 1), np.float32)
    _, _, axes = randomized_svd(terms, _LATENT_DIMENSIONS, random_state=0)
    return centre(terms @ axes.T)


def _number_distinct(posts: Sequence[Post], times: Sequence[float | None], progress: Progress) -> Ints:
    """The same words on another day may be about another event, and posts without words are not copies."""
    texts = (lower(" ".join(post.words)) for post in paced(posts, _STAGE, progress))
    dated = enumerate(zip(texts, times, strict=True))
    return factorize((text, time and time // DAY) if text else number for number, (text, time) in dated)[0]


def _content_words(post: Post) -> list[str]:
    common = function_words()
    return [word for word in post.words if lower(word) not in common and (len(word) > 1 or not word.isascii())]


def _weigh_terms(documents: list[list[str]], progress: Progress) -> tuple[Sparse, list[str], Floats]:
    counts, forms = count_terms(paced(documents, _STAGE, progress))
    stemmer = Stemmer("english", 0)
    # People drop accents at will. In other languages the English stemmer does little but remove plurals.
    plain = (without_accents(lower(form)) for form in paced(forms, _STAGE, progress))
    numbers, distinct = factorize(form if form.startswith("#") else stemmer.stemWord(form) for form in plain)
    stems = membership(numbers).T.tocsr()
    uses = document_frequencies(counts)
    spellings = {numbers[form]: forms[form] for form in np.argsort(uses, kind="stable")}
    capitals = uses * np.array([form[0].isupper() for form in forms], bool)
    capitalised = (capitals @ stems) / (uses @ stems) + 0.1
    counts = counts @ stems
    weights = inverse_frequencies(counts)
    weights[document_frequencies(counts) == 1] /= 2  # Such a term links nothing, and only dilutes the others.
    return (
        tfidf(with_values(counts, np.ones(counts.nnz)), weights),
        [spellings[term] for term in range(len(distinct))],
        capitalised**2,
    )
