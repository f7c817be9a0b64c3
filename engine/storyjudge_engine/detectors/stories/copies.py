"""Finds near-duplicates and syndicated copies."""

import numpy as np

from storyjudge_engine.detectors.stories.tree import components
from storyjudge_engine.detectors.stories.word_table import Part, WordTable
from storyjudge_engine.learning.arrays import Ints, dense_labels, distinct_pairs, tally
from storyjudge_engine.learning.neighbours import pair_similarities
from storyjudge_engine.progress import Progress, pinned

_STAGE = "Looking for copies"
_OWN_BODY_WORDS = 40  # Outlets retitle agency copy, so a body this long is compared without its title.
_LEAST_OVERLAP = 0.7  # Jaccard similarity of runs of three words.
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xFF51AFD7ED558CCD], np.uint64)
_SHINGLE_BITS = 22


def copy_families(word_table: WordTable, progress: Progress) -> Ints:
    """A number for each article, which it shares with its copies. MinHash proposes pairs and overlap decides."""
    progress(_STAGE)
    rows, shingles = _shingles(word_table)
    if not len(rows):
        return np.arange(word_table.size)
    starts = np.flatnonzero(np.diff(rows, prepend=-1))
    owners = rows[starts]
    earliest = []
    for mixer in _MIXERS:
        progress(_STAGE)
        buckets = dense_labels(np.minimum.reduceat(shingles * mixer, starts))
        _, first_in_bucket = np.unique(buckets, return_index=True)
        earliest.append(owners[first_in_bucket[buckets]])
    first, second, _ = distinct_pairs(np.concatenate(earliest), np.tile(owners, len(_MIXERS)))
    first, second = first[first != second], second[first != second]

    paired = np.isin(rows, np.concatenate([first, second]))
    columns = (shingles[paired] >> np.uint64(64 - _SHINGLE_BITS)).astype(np.int32)
    counts = tally(rows[paired], columns, (word_table.size, 2**_SHINGLE_BITS))
    sizes = np.diff(counts.indptr)
    shared = pair_similarities(counts.sign(), first, second, pinned(progress, _STAGE))
    alike = shared >= _LEAST_OVERLAP * (sizes[first] + sizes[second] - shared)
    return components(word_table.size, first[alike], second[alike])


def _shingles(word_table: WordTable) -> tuple[Ints, Ints]:
    """For each word that counts, its article and a hash of it with the two words before."""
    in_body = word_table.parts == Part.BODY
    short = np.bincount(word_table.rows[in_body], minlength=word_table.size) < _OWN_BODY_WORDS
    counted = in_body | ((word_table.parts == Part.TITLE) & short[word_table.rows])
    rows, words = word_table.rows[counted], word_table.word_numbers[counted].astype(np.uint64) + np.uint64(1)
    hashes = words * _MIXERS[0]
    for back in (1, 2):
        hashes[back:] += words[:-back] * _MIXERS[back] * (rows[back:] == rows[:-back])
    return rows, (hashes ^ (hashes >> np.uint64(29))) * _MIXERS[3]
