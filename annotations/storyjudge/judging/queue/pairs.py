"""The pool's pairs, strongest first, and the features of any bundle of them."""

import numpy as np
from scipy.special import logit

from storyjudge.judging.queue.pool import Pool
from storyjudge.judging.queue.prior import pair_odds
from storyjudge_engine.learning.arrays import Floats, Ints
from storyjudge_engine.learning.network import Network

# These describe all the pairs between two sets of articles. The other features are those of the strongest pair.
BUNDLE_FEATURES = (
    "smaller_size",
    "larger_size",
    "over_2_articles",
    "over_3_articles",
    "over_5_articles",
    "pairs",
    "coverage",
    "support",
    "mean_shortfall",
)
_SUREST = 0.999


class Pairs:
    def __init__(self, pool: Pool, network: Network) -> None:
        # The network goes by shared words, and so thinks too little of two reports in different languages.
        least = logit(pool.across_languages.clip(max=_SUREST))
        odds = {name: np.maximum(column, least) for name, column in pair_odds(network, pool.evidence).items()}
        evidence = odds | pool.evidence.content | pool.evidence.timing
        order = np.argsort(-evidence["odds"], kind="stable")
        self.ends: Ints = np.stack([pool.left[order], pool.right[order]]).astype(np.intp)
        self.strategies = pool.strategies[order]
        self.odds = evidence["odds"][order]
        self.evidence_names = list(evidence)
        self.evidence = np.array(list(evidence.values()), np.float32).T[order]
        # Each article's pairs, strongest first, as places in `ends.T.ravel()`.
        self._places = np.argsort(self.ends.T.ravel(), kind="stable")
        self._counts = np.bincount(self.ends.ravel(), minlength=pool.size)
        self._starts = np.cumsum(self._counts) - self._counts

    def __len__(self) -> int:
        return len(self.odds)

    def of(self, articles: Ints) -> tuple[Ints, Ints, Ints]:
        """The pairs of one article after another, which end of each it is, and where its run of pairs starts."""
        counts = self._counts[articles]
        run_starts = np.repeat(np.cumsum(counts) - counts, counts)
        places = self._places[np.repeat(self._starts[articles], counts) + np.arange(len(run_starts)) - run_starts]
        return places >> 1, places & 1, run_starts

    def bundle_features(self, heads: Ints, pairs: Ints, owners: Ints, sizes: Ints) -> Floats:
        """`pairs[i]` is in the bundle `owners[i]`. Each bundle has its strongest pair and the sizes of its sides."""
        shortfalls = self.odds[heads][owners] - self.odds[pairs]
        count = np.bincount(owners)
        one, other = sizes
        total = one + other
        columns = [
            np.log(np.minimum(one, other)),
            np.log(np.maximum(one, other)),
            total > 2,
            total > 3,
            total > 5,
            np.log(count),
            count / (one * other),
            np.log(np.bincount(owners, np.exp(-shortfalls / 2))),
            np.bincount(owners, shortfalls) / count,
        ]
        return np.array(columns, np.float32).T
