"""Trains word and post vectors on the posts themselves."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from storyjudge_engine.learning.arrays import Floats, Ints, rows_of_cells, tally, unit_rows
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.embeddings import centre
from storyjudge_engine.text.terms import number_terms

_DIMENSIONS = 100
_EPOCHS = 30
_BATCH = 512
_SHARED_NEGATIVES = 32  # One draw serves a whole batch, which turns the work into matrix products.
_NEGATIVES_PER_PAIR = 5
_RATE = 0.1
_LONGEST_STEP = 0.5
_STAGE = "Training vectors"


def corpus_vectors(documents: Sequence[Sequence[str]], progress: Progress) -> Floats:
    """For each post, the sum of its skip-gram word vectors next to its own paragraph (PV-DBOW) vector."""
    uses, ends, terms = number_terms(paced(documents, _STAGE, progress))
    lengths = np.diff(ends)
    owners = rows_of_cells(ends)
    random = np.random.default_rng(0)
    # Words and posts share one table of inputs, since both are trained to predict a post's words.
    inputs = (random.random((len(terms) + len(documents), _DIMENSIONS), np.float32) - 0.5) / _DIMENSIONS
    outputs = np.zeros((len(terms), _DIMENSIONS), np.float32)
    noise = np.cumsum(np.bincount(uses) ** 0.75)
    for epoch in range(_EPOCHS):
        # A post is so short that all of it is the window.
        companions = uses[ends[owners] + random.integers(lengths[owners])]
        sources, targets = np.r_[companions, len(terms) + owners], np.r_[uses, uses]
        order = random.permutation(len(sources))
        for start in range(0, len(order), _BATCH):
            progress(_STAGE, epoch, _EPOCHS)
            batch = order[start : start + _BATCH]
            negatives = np.searchsorted(noise, random.random(_SHARED_NEGATIVES) * noise[-1])
            _learn(inputs, outputs, sources[batch], targets[batch], negatives, _RATE * (1 - epoch / _EPOCHS))
    word_sums = tally(owners, uses, (len(documents), len(terms))) @ inputs[: len(terms)]
    return unit_rows(np.hstack([centre(word_sums), centre(inputs[len(terms) :] * (lengths > 0)[:, None])]))


def _learn(inputs: Floats, outputs: Floats, sources: Ints, targets: Ints, negatives: Ints, rate: float) -> None:
    """One step of negative sampling."""
    given, right, wrong = inputs[sources], outputs[targets], outputs[negatives]
    pull = rate * expit(-np.einsum("ij,ij->i", given, right))[:, None]
    push = -rate * _NEGATIVES_PER_PAIR / _SHARED_NEGATIVES * expit(given @ wrong.T)
    _add(inputs, sources, pull * right + push @ wrong)
    _add(outputs, np.r_[targets, negatives], np.vstack([pull * given, push.T @ given]))


def _add(table: Floats, rows: Ints, steps: Floats) -> None:
    distinct, places = np.unique(rows, return_inverse=True)
    sums = tally(places, np.arange(len(rows)), (len(distinct), len(rows))) @ steps
    # A common word gets many steps at once, which would overshoot.
    table[distinct] += sums / np.maximum(1, np.linalg.norm(sums, axis=1, keepdims=True) / _LONGEST_STEP)
