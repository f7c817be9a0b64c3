"""What says that one group of articles continues the story of another."""

import numpy as np

from storyjudge_engine.detectors.boundaries.subjects import Groups, Subjects, cosines, largest, without
from storyjudge_engine.learning.arrays import Floats, row_sums, scale_columns


def link_features(subjects: Subjects, earlier: Groups, later: Groups) -> dict[str, Floats]:
    """A column for each feature, with a value for each pair of groups."""
    one, other = subjects.words.of(earlier), subjects.words.of(later)
    shared = one.minimum(other)
    names = [scale_columns(side, subjects.is_name) for side in (one, other)]
    plain = [scale_columns(side, 1 - subjects.is_name) for side in (one, other)]
    return {
        # Unrelated stories often share two words, such as a town's name. A sequel shares more.
        "shared beyond two words": np.log1p(row_sums(shared) - largest(shared, 2)),
        "shared plain words": np.log1p(row_sums(plain[0].minimum(plain[1]))),
        # Any two shootings share words that are used all year. A story's own words come in a burst.
        "shared bursts": np.log1p(row_sums(scale_columns(shared, subjects.bursts))),
        "share of words": row_sums(shared) / (np.minimum(row_sums(one), row_sums(other)) + 1e-6),
        # If each side has leading names that the other lacks, they are about different people or places.
        "rival names": np.minimum(largest(without(*names), 2), largest(without(*reversed(names)), 2)),
        "phrases": cosines(subjects.phrases.of(earlier), subjects.phrases.of(later)),
        "meaning of names": subjects.likeness(*names),
        "meaning of plain words": subjects.likeness(*plain),
    }
