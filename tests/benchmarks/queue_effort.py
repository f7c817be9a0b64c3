"""Measures the grouping queue: effort, and the estimate of links left.

    OMP_NUM_THREADS=1 python tests/benchmarks/queue_effort.py DATA

DATA is the folder of corpora that docs/training.md describes.
"""

from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.sparse.csgraph import connected_components

from storyjudge.judging.queue import PairQueue, pair_queue
from storyjudge.judging.queue.pool import pool_pairs
from storyjudge_engine.learning.arrays import tally
from training.corpora import data_folder
from training.fit_queue import CORPORA, fit_prior, read_corpora, read_set

TARGET_F1 = 0.98
MOST_DECISIONS = 1.5  # An article.
SHARES_LEFT = (1, 0.5, 0.2, 0.1, 0.05)
VARIANTS = {
    "undated": lambda article: article._replace(time=None),
    "headlines only": lambda article: article._replace(text=""),
}


class FaultlessJudge:
    def __init__(self, stories):
        self.stories, self.groups, self.apart = stories, np.arange(len(stories)), []

    def answer(self, offer):
        same = bool(self.stories[offer.left] == self.stories[offer.right])
        if same:
            self.groups[self.groups == self.groups[offer.right]] = self.groups[offer.left]
        else:
            self.apart.append((offer.left, offer.right))
        return same

    def f1(self):
        """B-cubed, whose precision is 1 as all links are confirmed."""
        recall = np.mean(np.bincount(self.groups)[self.groups] / np.bincount(self.stories)[self.stories])
        return 2 * recall / (1 + recall)


def links_in_pool(articles, stories):
    """How often the judge would say yes before the pool is spent."""
    pool = pool_pairs(articles)
    same = stories[pool.left] == stories[pool.right]
    return pool.size - connected_components(tally(pool.left[same], pool.right[same], (pool.size, pool.size)))[0]


def report_effort(name, articles, stories):
    queue, judge = PairQueue(articles), FaultlessJudge(stories)
    links = len(articles) - len(set(stories))
    left = pooled = links_in_pool(articles, stories)
    effort, estimates = None, []
    for decisions, offer in enumerate(islice(iter(queue.next, None), int(MOST_DECISIONS * len(articles))), 1):
        if len(estimates) < len(SHARES_LEFT) and left <= SHARES_LEFT[len(estimates)] * pooled:
            estimates.append(f"{queue.remaining_links():.0f}/{left}")
        same = judge.answer(offer)
        queue.tell(offer.left, offer.right, same)
        left -= same
        if effort is None and judge.f1() >= TARGET_F1:
            effort = f"{decisions / len(articles):.3f}"
        if effort and len(estimates) == len(SHARES_LEFT):
            break
    effort = effort or f"F1 {judge.f1():.3f} at {decisions / len(articles):.2f}"
    print(f"{name:34}{effort:18}{pooled}/{links:<8}{'  '.join(estimates)}", flush=True)


def measure_effort(data: Path) -> None:
    print(f"{'Set, left out of the prior':34}{'Decisions/article':18}Pooled links  Estimated/true links left")
    corpora = read_corpora(data)
    for name, sample in CORPORA.items():
        # Sets from one source, such as the aggregator's, are left out together.
        prior = fit_prior([corpus for other, corpus in corpora.items() if other.split("-")[0] != name.split("-")[0]])
        articles, stories = read_set(data / name, sample)
        with patch.object(pair_queue, "shipped_prior", return_value=prior):
            report_effort(name, articles, stories)
            if all(article.title for article in articles) and any(article.text for article in articles):
                for variant, change in VARIANTS.items():
                    report_effort(f"  {variant}", list(map(change, articles)), stories)


if __name__ == "__main__":
    measure_effort(data_folder(__doc__))
