"""Every question that could be asked: do these two sets of articles tell one story?

A link lies between two groups, and a yes joins them. A cut runs through one group, and a no may split it.
"""

import numpy as np
from scipy.special import expit

from storyjudge.judging.queue.grouping import Said
from storyjudge.judging.queue.learner import Learner
from storyjudge.judging.queue.pairs import BUNDLE_FEATURES, Pairs
from storyjudge_engine.learning.arrays import Floats, Ints

CONTEXT_FEATURES = ("refused_rivals", "both_refused_rivals", "run_joined", "run_parted", "intercept")
BUNDLE = slice(len(BUNDLE_FEATURES))
REFUSALS = slice(BUNDLE.stop, BUNDLE.stop + 2)
RUN_JOINED, RUN_PARTED = REFUSALS.stop, REFUSALS.stop + 1

_OUTGROWN = 3  # An answer is about a small part once the smaller side has grown this many times over.
_BLOCK = 1024
_NEGLIGIBLE = 0.001  # Nothing is asked at a lower chance of change.
_LIKELY = 1e6  # Added to the priority of a question that will more likely than not change the groups.


class Questions:
    """A row for each of the pool's pairs, which a link uses if that is its strongest, then two cuts an article."""

    def __init__(self, pairs: Pairs, articles: int) -> None:
        self.names = [*BUNDLE_FEATURES, *CONTEXT_FEATURES, *pairs.evidence_names]
        self.first_cut = len(pairs)
        rows = len(pairs) + 2 * articles
        self.features = np.zeros((rows, len(self.names)), np.float32)
        self.features[:, self.names.index("intercept")] = 1
        self.features[: len(pairs), -len(pairs.evidence_names) :] = pairs.evidence
        self.votes = np.zeros(rows, np.float32)  # Yes answers less no answers between the two sides.
        self.refusals = np.zeros(rows, np.int32)  # No answers.
        self.stakes = np.zeros(rows, np.float32)
        self.unasked = np.zeros(rows, np.int8)  # How many pairs are left to ask it by: 0 if closed, 1, or 2 for more.
        self._can_repeat = np.zeros(rows, bool)  # Its only pair was answered once.
        self.changes = np.zeros(rows, np.float32)  # The chance that the groups are wrong here, or 0 if closed.
        self.gains = np.zeros(rows, np.float32)  # What asking is expected to mend, in the unit of the stakes.
        # In blocks that each know their highest, so that finding the best does not read them all.
        self._priorities = np.zeros((rows // _BLOCK + 1, _BLOCK))
        self._highest = np.zeros(len(self._priorities))

    def describe(self, rows: Ints, bundles: Floats, sizes: Ints, owners: Ints, notes: Ints) -> None:
        """`notes[:, i]` is about a pair between the sides of the question `rows[owners[i]]`."""
        said, scopes = notes
        counts = np.bincount(len(Said) * owners + said - Said.NO_AGAIN, minlength=len(Said) * len(rows))
        no_again, no_once, settled, yes_once, yes_again, skips = counts.reshape(-1, len(Said)).T
        no, yes = no_once + no_again, yes_once + yes_again
        self._can_repeat[rows] = (sizes[0] + sizes[1] == 2) & (no_once + yes_once == 1)
        # Slips pile up between two halves of a story as they grow. So answers about small parts count as one in all.
        is_partial = _OUTGROWN * scopes <= sizes.min(axis=0)[owners]
        extra_no, extra_yes = (
            np.maximum(np.bincount(owners[is_partial & kind], minlength=len(rows)) - 1, 0)
            for kind in (said < Said.SETTLED, (said == Said.YES) | (said == Said.YES_AGAIN))
        )
        self.votes[rows] = (yes - extra_yes) - (no - extra_no)
        self.features[rows, BUNDLE], self.refusals[rows] = bundles, no
        # Where both sides have other articles to show, a skip is followed by one more try.
        is_open = (settled == 0) & (skips < np.minimum(sizes.min(axis=0), 2))
        self.unasked[rows] = np.minimum(sizes[0] * sizes[1] - yes - no - skips, 2) * is_open
        # What a mistake costs, in articles' worth of B-cubed recall or precision.
        self.stakes[rows] = 2 * sizes[0] * sizes[1] / (sizes[0] + sizes[1])

    def close(self, rows: Ints) -> None:
        self.unasked[rows], self._can_repeat[rows] = 0, False

    def log_odds(self, rows: Ints | slice, learner: Learner) -> Floats:
        """That the two sides tell one story."""
        return learner.log_odds(self.features[rows], self.votes[rows])

    def weigh(self, rows: Ints | None, learner: Learner) -> None:
        """Bring these rows, or all, up to date. Likely changes come first, then those with the most to gain."""
        which = slice(len(self.votes)) if rows is None else rows
        is_cut = (np.arange(len(self.votes)) if rows is None else rows) >= self.first_cut
        odds = self.log_odds(which, learner)
        changes = expit(np.where(is_cut, -odds, odds).clip(-30, 30), dtype=float)
        # An answer that can never be checked does more harm than good where a slip is likelier than a change.
        gains = changes - learner.error_rate * (self.unasked[which] == 1)
        is_worth_asking = np.where(self.unasked[which], gains > _NEGLIGIBLE, self._can_repeat[which] & (changes > 0.5))
        changes, gains = changes * is_worth_asking, gains * is_worth_asking * self.stakes[which]
        self.changes[which], self.gains[which] = changes, gains
        self._priorities.ravel()[which] = np.where(changes > 0.5, _LIKELY + changes, gains)
        blocks = slice(None) if rows is None else np.unique(rows // _BLOCK)
        self._highest[blocks] = self._priorities[blocks].max(axis=1)

    def best(self) -> int | None:
        block = int(self._highest.argmax())
        return block * _BLOCK + int(self._priorities[block].argmax()) if self._highest[block] > 0 else None
