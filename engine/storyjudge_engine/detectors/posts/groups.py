"""Operations on labels, which number each row's cluster from 0 without gaps."""

import numpy as np

from storyjudge_engine.learning.arrays import Ints, dense_labels

SMALLEST_EVENT = 5  # Fewer distinct posts cannot train a classifier.


def renumber(labels: Ints) -> Ints:
    """Close the gaps, and give each row labelled -1 a cluster of its own."""
    return dense_labels(np.where(labels < 0, labels.max() + 1 + np.arange(len(labels)), labels))
