"""What says that one group of articles continues the story of another."""

import numpy as np

from storyjudge_engine.detectors.boundaries.subjects import Groups, Subjects, cosines, largest
from storyjudge_engine.learning.arrays import Floats, row_sums, scale_columns
from storyjudge_engine.text.dates import DAY


def link_features(subjects: Subjects, earlier: Groups, later: Groups) -> dict[str, Floats]:
    """A column for each feature, with a value for each pair of groups. Each group is in order of time."""
    one, other = subjects.words.of(earlier), subjects.words.of(later)
    shared = one.minimum(other)
    names = [scale_columns(side, subjects.is_name) for side in (one, other)]
    plain = [scale_columns(side, 1 - subjects.is_name) for side in (one, other)]
    pauses = subjects.times[[group[0] for group in later]] - subjects.times[[group[-1] for group in earlier]]
    return {
        # Unrelated stories often share two words, such as a town's name. A sequel shares more.
        "shared beyond two words": np.log1p(row_sums(shared) - largest(shared, 2)),
        "shared plain words": np.log1p(row_sums(plain[0].minimum(plain[1]))),
        # If each side has a leading name that the other lacks, they are about different people or places.
        "rival names": np.minimum(*(largest(side - names[0].minimum(names[1]), 1) for side in names)),
        "phrases": cosines(subjects.phrases.of(earlier), subjects.phrases.of(later)),
        "plain words": cosines(*plain),
        "meaning of names": subjects.likeness(*names),
        "meaning of plain words": subjects.likeness(*plain),
        "earlier articles": np.log([min(len(group), 20) for group in earlier]),
        "pause": np.log1p(pauses.clip(0) / DAY),
    }
