"""Links between groups: the pool's pairs, bundled by the two groups that they join."""

import numpy as np

from storyjudge.judging.queue.grouping import Grouping
from storyjudge.judging.queue.pairs import Pairs
from storyjudge.judging.queue.questions import REFUSALS, Questions
from storyjudge_engine.learning.arrays import Ints, pair_keys


class Links:
    """A link goes by the number of its strongest pair, its head, which is also its row among the questions."""

    def __init__(self, pairs: Pairs, grouping: Grouping, questions: Questions) -> None:
        self._pairs, self._grouping, self._questions = pairs, grouping, questions
        self._is_head = np.zeros(len(pairs), bool)
        self.refused = np.zeros(len(pairs), bool)
        self._refused_rivals = np.zeros((2, len(pairs)), np.int32)  # For each end of each pair.

    def of_groups(self, members: Ints) -> Ints:
        """The links of the groups that these articles make up."""
        pairs = self._pairs.of(members)[0]
        return pairs[self._is_head[pairs]]

    def between(self, one: int, other: int) -> int | None:
        """The link between two articles' groups, if the pool has one."""
        grouping = self._grouping
        one, other = sorted((one, other), key=lambda article: len(grouping.members(article)))
        heads = self.of_groups(grouping.members(one))
        found = heads[(grouping.labels[self._pairs.ends[:, heads]] == grouping.labels[other]).any(axis=0)]
        return int(found[0]) if len(found) else None

    def update(self, members: Ints) -> Ints:
        """Bundle anew the pairs of the groups that these articles make up, and return the rows that have changed."""
        grouping, questions = self._grouping, self._questions
        touched = np.unique(self._pairs.of(members)[0])
        was_head, was_refused = self._is_head[touched], self.refused[touched]
        self._is_head[touched] = self.refused[touched] = False
        questions.close(touched)
        ends = grouping.labels[self._pairs.ends[:, touched]]
        between = ends[0] != ends[1]
        pairs, ends = touched[between], ends[:, between]
        if len(pairs):
            keys, firsts, owners = np.unique(pair_keys(*ends), return_index=True, return_inverse=True)
            heads, sizes = pairs[firsts], grouping.sizes[ends[:, firsts]]
            bundles = self._pairs.bundle_features(heads, pairs, owners, sizes)
            questions.describe(heads, bundles, sizes, *self._said_across(members, keys))
            self._is_head[heads] = True
            self.refused[pairs] = (questions.refusals[heads] > 0)[owners]
        rivals = self._count_refused_rivals(touched[was_refused != self.refused[touched]])
        return np.concatenate([touched[was_head | self._is_head[touched]], rivals])

    def _said_across(self, members: Ints, keys: Ints) -> tuple[Ints, Ints]:
        """For each pair that was spoken of between two linked groups: the link's place in `keys`, and its note."""
        labels = self._grouping.labels
        said = self._grouping.said_about(members)
        one, other = said[:2]
        # A pair with both ends among the members is listed twice.
        once = np.unique(pair_keys(one, other), return_index=True)[1]
        said_keys = pair_keys(labels[one[once]], labels[other[once]])
        places = np.minimum(np.searchsorted(keys, said_keys), len(keys) - 1)
        known = keys[places] == said_keys
        return places[known], said[2:, once[known]]

    def _count_refused_rivals(self, changed: Ints) -> Ints:
        """A likeness means less where a stronger one of the same article has already misled."""
        if not len(changed):
            return changed
        pairs, ends, run_starts = self._pairs.of(np.unique(self._pairs.ends[:, changed]))
        before = np.cumsum(self.refused[pairs]) - self.refused[pairs]
        self._refused_rivals[ends, pairs] = before - before[run_starts]
        counts = self._refused_rivals[:, pairs]
        self._questions.features[pairs, REFUSALS] = np.column_stack([np.log1p(counts.sum(axis=0)), counts.all(axis=0)])
        return pairs
