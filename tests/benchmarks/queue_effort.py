"""Measures the grouping queue with weights fitted without the corpus in hand.

    OMP_NUM_THREADS=1 python tests/benchmarks/queue_effort.py DATA [--only CORPUS]

DATA is the folder of corpora that docs/training.md describes.
"""

from collections import defaultdict

import numpy as np
from scipy.sparse.csgraph import connected_components

from storyjudge.analysis.simulation import SimulatedJudge
from storyjudge.judging.queue import PairQueue
from storyjudge.judging.queue.pool import pool_pairs
from storyjudge.judging.queue.stopping import HORIZON
from storyjudge_engine.detectors.stories.detector import Context, StorySettings, detect
from storyjudge_engine.learning.arrays import tally
from training.corpora import data_and_parts
from training.fit_queue import CORPORA, Corpus, fit_prior, read_set

TARGET_F1 = 0.98
MOST_DECISIONS = 2  # An article.
ERROR_RATE = 0.05
SEEDS = range(3)


def links_in_pool(corpus):
    """How many joins a faultless judge could make."""
    pool, stories = corpus
    same = stories[pool.left] == stories[pool.right]
    return pool.size - connected_components(tally(pool.left[same], pool.right[same], (pool.size, pool.size)))[0]


def work(queue, judge, most, is_done=lambda: False):
    while judge.decisions < most and not is_done() and (offer := queue.next()):
        judge.answer(queue, offer)


def faultless_effort(corpus, prior):
    """Decisions an article to the target, and the estimate of joins left over the truth when a half and a tenth are."""
    size, links = corpus.pool.size, links_in_pool(corpus)
    queue, judge = PairQueue(corpus.pool, prior=prior), SimulatedJudge(corpus.stories.tolist())
    ratios, reached = [], None

    def left():
        return links - size + len(set(queue.groups))

    while judge.decisions < MOST_DECISIONS * size and not (reached and len(ratios) == 2) and (offer := queue.next()):
        judge.answer(queue, offer)
        if len(ratios) < 2 and left() <= links * (0.5, 0.1)[len(ratios)]:
            ratios.append(f"{queue.remaining_links() / left():.1f}")
        if not reached and judge.f1 >= TARGET_F1:
            reached = f"{judge.decisions / size:.2f}"
    return reached or f"F1 {judge.f1:.3f}", ", ".join(ratios)


def until_advised(corpus, prior, error_rate, seed=0, given=()):
    """Decisions an article and F1 at the advice to stop, and what going on would have added."""
    size = corpus.pool.size
    queue = PairQueue(corpus.pool, given=given, prior=prior)
    judge = SimulatedJudge(corpus.stories.tolist(), error_rate, seed, given)
    work(queue, judge, MOST_DECISIONS * size, queue.can_stop)
    decisions, f1 = judge.decisions, judge.f1
    work(queue, judge, decisions + HORIZON * size)
    work(queue, judge, MOST_DECISIONS * size, queue.can_stop)  # Let a check that is under way finish.
    return decisions / size, f1, judge.f1 - f1


def report(name, articles, corpus, prior):
    """Print a row, and return what going on added after each advice to stop."""
    run = {
        id_: at for at, story in enumerate(detect(articles, StorySettings(), Context())) for id_ in story.article_ids
    }
    given = [run[article.id] for article in articles]
    effort, estimates = faultless_effort(corpus, prior)
    faultless, from_run = until_advised(corpus, prior, 0), until_advised(corpus, prior, ERROR_RATE, given=given)
    decisions, f1, gains = np.array([until_advised(corpus, prior, ERROR_RATE, seed) for seed in SEEDS]).T
    cells = [
        name,
        f"{len(articles):,}",
        f"{links_in_pool(corpus) / (len(articles) - len(set(corpus.stories))):.0%}",
        effort,
        f"{faultless[1]:.3f} at {faultless[0]:.2f}",
        f"{f1.min():.3f}-{f1.max():.3f} at {decisions.min():.2f}-{decisions.max():.2f}",
        f"{SimulatedJudge(corpus.stories.tolist(), given=given).f1:.3f} to {from_run[1]:.3f} at {from_run[0]:.2f}",
        estimates,
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return [faultless[2], from_run[2], *gains]


def main():
    data, chosen = data_and_parts(__doc__, CORPORA)
    sets = {name: read_set(data / name, sample) for name, sample in CORPORA.items()}
    corpora = {
        name: Corpus(pool_pairs(articles, across_languages=False), stories)
        for name, (articles, stories) in sets.items()
    }
    by_source = defaultdict(list)  # Sets from one source, such as the aggregator's, are left out together.
    for name in chosen:
        by_source[name.split("-")[0]].append(name)
    print("| Set | Articles | Joins in pool | To 0.98 | Faultless | 5% wrong | 5% wrong, from a run | Estimate/truth |")
    gains = []
    for source, names in by_source.items():
        others = [corpus for name, corpus in corpora.items() if name.split("-")[0] != source]
        prior = fit_prior(others)
        for name in names:
            gains += report(name, sets[name][0], corpora[name], prior)
    kept = sum(gain <= 0.01 for gain in gains)
    print(f"Going on added at most 0.01 in {kept} of {len(gains)}: mean {np.mean(gains):.4f}, most {max(gains):.4f}")


if __name__ == "__main__":
    main()
