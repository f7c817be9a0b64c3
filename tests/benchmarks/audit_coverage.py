"""Measures audits: bias, width, decisions and how often the intervals cover the truth.

    OMP_NUM_THREADS=1 python tests/benchmarks/audit_coverage.py DATA [SET...] [--runs RUN...] [--seeds N]

Each set is a folder of DATA with articles.jsonl.gz and gold-clusters.csv. A judge answers from the gold, and every yes
or no is a decision. The runs are the story detector's, and three spoilt copies of it.
"""

import argparse
import tempfile
from pathlib import Path
from random import Random

import numpy as np

from storyjudge import Candidate, Project
from storyjudge.measures.sampled_bcubed import bcubed_f1, bcubed_precision, bcubed_recall, sample_recall
from storyjudge.model.audit_chains import BLOCK, DEFAULT_MARGIN, Ask, blocks_for
from storyjudge.tasks.auditing.drawing import Population, Stories, draw_chains, with_mates_of
from storyjudge.tasks.auditing.ranking import MateRanker, Ranking

SETS = (
    *("aggregator-dense", "aggregator-thin", "gun-violence", "allsides-stories", "wikipedia-threads", "ecb-plus"),
    *("ecob-en", "trec-tweets", "crisislex", "vietnamese", "cstnews", "wikipedia-itn"),
)
RUNS = ("detected", "merged", "split", "other")


class RememberingRanker(MateRanker):
    """Ranks each article once, however many seeds draw it."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._known = {}

    def rankings(self, articles):
        new = np.array(sorted(set(articles.tolist()) - self._known.keys()), int)
        for article, found in zip(new.tolist(), super().rankings(new), strict=True):
            self._known[article] = found.articles.astype(np.uint16), found.scores.astype(np.float16)
        for order, scores in map(self._known.get, articles.tolist()):
            yield Ranking(order.astype(int), scores.astype(np.float32))


def read_set(folder):
    with tempfile.TemporaryDirectory() as scratch, Project(Path(scratch) / "set.storyjudge", create=True) as project:
        project.articles.import_files(folder / "articles.jsonl.gz")
        project.golds.import_file(folder / "gold-clusters.csv", "gold")
        project.detect("stories", "run")
        gold = project.golds.candidates("gold")
        articles = project.articles.get(sorted(id_ for story in gold for id_ in story.article_ids))
        return articles, gold, project.runs.candidates("run")


def spoilt(run, how):
    """Stories joined at random in twos, or each cut at random into three."""
    random = Random(0)
    stories = [random.sample(story.article_ids, len(story.article_ids)) for story in random.sample(run, len(run))]
    if how == "merged":
        return [
            Candidate(tuple(id_ for story in stories[at : at + 2] for id_ in story)) for at in range(0, len(stories), 2)
        ]
    return [Candidate(tuple(story[part::3])) for story in stories for part in range(min(3, len(story)))]


def true_scores(gold, run):
    _, cell, counts = np.unique(gold.labels * len(gold.labels) + run.labels, return_inverse=True, return_counts=True)
    precision, recall = ((counts[cell] / np.bincount(side.labels)[side.labels]).mean() for side in (run, gold))
    return precision, recall, 2 * precision * recall / (precision + recall)


def audit_once(population, gold, designed_for, scored, ranker, blocks, slips):
    chains = [with_mates_of(scored, one) for one in draw_chains(population, designed_for, ranker, range(blocks))]
    answers, random = {}, Random(population.seed)

    def said(ask):
        if ask not in answers:
            answers[ask] = gold.joins(*ask.pair) != (random.random() < slips)
        return answers[ask]

    by_block, mates_are_true = [[] for _ in range(blocks)], np.ones(blocks * BLOCK)
    for chain in chains:
        by_block[chain.number // BLOCK].append(chain)
        if (mate := scored.drawn_mate(chain)) != chain.article:
            mates_are_true[chain.number] = said(Ask.about(chain.article, mate))
    mates_are_true, recall = mates_are_true.reshape(blocks, BLOCK), sample_recall(by_block, said, scored.joins)
    figures = bcubed_precision(mates_are_true), bcubed_recall(recall), bcubed_f1(mates_are_true, recall)
    return [(figure.value, figure.low, figure.high) for figure in figures], len(answers)


def measure(name, articles, gold, detected, options):
    ids = [article.id for article in articles]
    for how in options.runs:
        # "other" scores the merged run from an audit of the detected one, topped up.
        designed_for = detected if how in ("detected", "other") else spoilt(detected, how)
        scored = spoilt(detected, "merged") if how == "other" else designed_for
        ranker, found = RememberingRanker(articles, Stories(Population(ids, 0), designed_for).labels), []
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            population = Population(ids, seed)
            sides = [Stories(population, side) for side in (gold, designed_for, scored)]
            found.append(audit_once(population, *sides, ranker, blocks_for(options.margin), options.slips))
        truth = np.array(true_scores(sides[0], sides[2]))
        values, lows, highs = np.array([figures for figures, _ in found]).transpose(2, 0, 1)
        decisions, halves = [count for _, count in found], (highs - lows)[:, 2] / 2
        cells = [
            " ".join(f"{value:.3f}" for value in truth),
            " ".join(f"{value:+.3f}" for value in values.mean(axis=0) - truth),
            " ".join(f"{value:4.0%}" for value in ((lows <= truth) & (truth <= highs)).mean(axis=0)),
            "{:.4f} ({:.3f} to {:.3f})".format(halves.mean(), *np.quantile(halves, [0.05, 0.95])),
            "{:.0f} ({:.0f} to {:.0f})".format(np.mean(decisions), *np.quantile(decisions, [0.05, 0.95])),
        ]
        print(f"{name:18} {how:8} | {' | '.join(cells)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--runs", nargs="+", choices=RUNS, default=RUNS)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--margin", type=float, default=DEFAULT_MARGIN)
    parser.add_argument("--slips", type=float, default=0, help="The share of answers that are wrong.")
    options = parser.parse_args()
    print("Set and run | true P, R, F1 | bias | coverage | F1's half-width | decisions (5th to 95th percentile)")
    for name in options.sets:
        measure(name, *read_set(options.data / name), options)


if __name__ == "__main__":
    main()
