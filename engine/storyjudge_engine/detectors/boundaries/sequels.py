"""Makes long stories. A detected story ends where its event does, so each is joined to the one that it continues."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from storyjudge_engine.detectors.boundaries.links import link_features
from storyjudge_engine.detectors.boundaries.subjects import Groups, Subjects
from storyjudge_engine.learning.arrays import Ints, rows_of_cells, strongest, unit_sparse_rows, with_values
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.dates import DAY

_LEAST_COSINE = 0.12  # Between the words of two stories, for a link to be weighed at all.
_RIVALS = 3  # The earlier stories that are weighed for each.
_LEAST_CHANCE = 0.5
_LONGEST_PAUSE = 7 * DAY
_REACH = 3000  # The earlier stories that each is compared with.
_BATCH = 1000


def long_stories(
    stories: Sequence[Candidate], subjects: Subjects, weights: LinearModel, progress: Progress
) -> list[tuple[str, ...]]:
    """Each story is in order of time. Lone articles are left out, as one headline is too little to link by."""
    groups = [[subjects.row_of[key] for key in story.article_ids] for story in stories if len(story.article_ids) > 1]
    groups.sort(key=lambda group: subjects.times[group[0]])
    origins = list(range(len(groups)))
    for earlier, later in possible_links(groups, subjects, progress):
        features = link_features(subjects, [groups[at] for at in earlier], [groups[at] for at in later])
        chances = weights.probabilities(features)
        best_last = np.argsort(chances, kind="stable")
        follows = {later[link]: earlier[link] for link in best_last if chances[link] >= _LEAST_CHANCE}
        for story in sorted(follows):
            origins[story] = origins[follows[story]]
    joined: defaultdict[int, list[str]] = defaultdict(list)
    for origin, group in zip(origins, groups, strict=True):
        joined[origin] += [subjects.articles[row].id for row in group]
    return list(map(tuple, joined.values()))


def possible_links(groups: Groups, subjects: Subjects, progress: Progress) -> Iterator[tuple[Ints, Ints]]:
    """In batches, the earlier and the later story of each pair that is alike enough and near enough in time."""
    starts, ends = (subjects.times[[group[place] for group in groups]] for place in (0, -1))
    vectors = unit_sparse_rows(subjects.words.of(groups))
    for first in range(0, len(groups), _BATCH):
        progress("Joining sequels", first, len(groups))
        oldest = max(first - _REACH, 0)
        cells = (vectors[first : first + _BATCH] @ vectors[oldest : first + _BATCH].T).tocsr()
        later, earlier = first + rows_of_cells(cells.indptr), oldest + cells.indices
        follows = (earlier < later) & (starts[later] - ends[earlier] <= _LONGEST_PAUSE) & (cells.data >= _LEAST_COSINE)
        best = strongest(with_values(cells, cells.data * follows), _RIVALS).tocoo()
        yield oldest + best.col, first + best.row
