"""Measures the dominant detector's F1 over many timeframes, built from stories that its rule was not fitted on.

    OMP_NUM_THREADS=1 python tests/benchmarks/dominant_accuracy.py DATA

DATA is the folder of corpora that docs/training.md describes, with trec-tweets too.
"""

import numpy as np

from storyjudge_engine.detectors.dominant.settings import DOMINANT
from training.corpora import data_folder
from training.dominant_timeframes import CORPORA, SHARES, halves, timeframes
from training.story_corpora import HEADLINES

SEED = 2  # Other draws than those on which the design was chosen.
EACH_SHARE = {HEADLINES: 12}
THRESHOLDS = (0.4, 0.2, 0.1, 0.05, 0)  # The default first.


def scores(frame, method):
    """F1 at each threshold, and how far the predicted share is from the dominance at the default."""
    relscores = {
        one.article_ids[0]: one.score for one in DOMINANT.detect(frame.articles, DOMINANT.settings(method=method))
    }
    chosen = np.array([relscores[article.id] for article in frame.articles]) > np.array(THRESHOLDS)[:, None]
    f1 = 2 * (chosen & frame.belongs).sum(axis=1) / (chosen.sum(axis=1) + frame.belongs.sum())
    return [*f1, abs(chosen[0].mean() - frame.belongs.mean())]


def show(name, learned, published):
    low, middle, high = np.percentile(learned[:, 0], (10, 50, 90))
    best = published[:, :-1].mean(axis=0)
    print(
        f"{name:18}{len(learned):4}  mean {learned[:, 0].mean():.3f}  median {middle:.3f}  10%-90% {low:.2f}-{high:.2f}"
        f"  below 0.5: {(learned[:, 0] < 0.5).sum():2}  share off by {learned[:, -1].mean():.3f}"
        f"  published {best[0]:.2f}, or {best.max():.2f} at {THRESHOLDS[best.argmax()]}",
        flush=True,
    )


if __name__ == "__main__":
    data = data_folder(__doc__)
    for corpus in CORPORA:
        frames = list(timeframes(halves(data, corpus)[1], corpus, EACH_SHARE.get(corpus, 2) * len(SHARES), SEED))
        learned, published = (np.array([scores(frame, way) for frame in frames]) for way in ("learned", "published"))
        show(corpus, learned, published)
        for share in SHARES if corpus == HEADLINES else ():
            rows = [frame.share == share for frame in frames]
            show(f"  share {share:.0%}", learned[rows], published[rows])
