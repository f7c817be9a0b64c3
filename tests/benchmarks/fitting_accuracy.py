"""Measures how near twenty questions come to the best cut, for a simulated person who is wrong once in twenty.

    OMP_NUM_THREADS=1 python tests/benchmarks/fitting_accuracy.py DATA [--periods FOLDER] [--seeds N] [--questions N]

FOLDER has more gold for corpora in DATA: files called CORPUS_FIRSTDAY_LASTDAY.txt, with the article ids of a story on
each line. The other articles of those days stand alone.
"""

from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.detector import merge_tree
from storyjudge_engine.detectors.stories.fitting import BreadthModel
from storyjudge_engine.detectors.stories.learned.merging import least_chance
from storyjudge_engine.detectors.stories.settings import StorySettings
from storyjudge_engine.learning.arrays import dense_labels, tally
from training.corpora import data_parser, read_articles, read_lines, read_stories

ERROR_RATE = 0.05
TARGET = 0.02
SETS = (
    *("aggregator-dense", "aggregator-thin", "gun-violence", "allsides-stories", "vietnamese"),
    *("ecb-plus", "ecob-en", "wikipedia-threads", "cstnews", "wikipedia-itn"),
)


class Stories:
    """A gold that puts every article in a story. One that is `daily` says nothing of pairs from different days."""

    def __init__(self, articles, stories, daily=False):
        self.days = dense_labels(np.array([article.published if daily else "" for article in articles]))
        self.stories = np.array(stories)

    def same(self, one, other):
        return bool(self.stories[one] == self.stories[other]) if self.days[one] == self.days[other] else None

    def score(self, labels):
        """B-cubed F1."""
        gold, found = (dense_labels(side * (self.days.max() + 1) + self.days) for side in (self.stories, labels))
        cells = tally(gold, found, (gold.max() + 1, found.max() + 1))
        precision, recall = ((cells.power(2).sum(axis) / cells.sum(axis)).sum() / len(gold) for axis in (0, 1))
        return 2 * precision * recall / (precision + recall)


class Incidents:
    """A gold of only the incidents on a wire. It says nothing of two articles that report none."""

    def __init__(self, articles, incidents):
        rows = {article.id: row for row, article in enumerate(articles)}
        self.incidents = [{rows[id_] for id_ in incident["article_ids"]} for incident in incidents]
        self.scored = [
            ids for ids, incident in zip(self.incidents, incidents, strict=True) if not incident.get("optional")
        ]

    def same(self, one, other):
        shared = max(len(incident & {one, other}) for incident in self.incidents)
        return shared == 2 if shared else None

    def score(self, labels):
        """Each incident's F1 with its best story, averaged."""
        sizes = np.bincount(labels)
        parts = [(Counter(labels[list(incident)]), len(incident)) for incident in self.scored]
        return np.mean([max(2 * n / (sizes[story] + size) for story, n in found.items()) for found, size in parts])


def grow(articles):
    return merge_tree(articles, StorySettings(), Context())


def golds(data, periods):
    """Each set's name, tree of merges, and gold."""
    for name in SETS:
        articles, tree = grow(read_articles(data / name))
        yield name, tree, Stories(articles, read_stories(data / name, articles), name.startswith("aggregator"))
    articles, tree = grow(read_articles(data / "incidents-wire"))
    yield "incidents-wire", tree, Incidents(articles, read_lines(data / "incidents-wire/gold-incidents.jsonl"))
    corpus = cache(lambda name: read_articles(data / name))
    for path in sorted(periods.glob("*.txt")) if periods else ():
        name, first, last = path.stem.split("_")
        articles, tree = grow([one for one in corpus(name) if first <= (one.published or "")[:10] <= last])
        story_of = {id_: story for story, line in enumerate(path.read_text().splitlines()) for id_ in line.split()}
        yield path.stem, tree, Stories(articles, [story_of.get(one.id, -1 - row) for row, one in enumerate(articles)])


def fitted_breadth(model, same, questions, rng):
    answers, told = {}, 0
    while told < questions and (pair := model.next_pair(answers)):
        truth = same(pair.first, pair.second)
        answers[pair] = None if truth is None else truth != (rng.random() < ERROR_RATE)
        told += truth is not None
    return model.breadth(answers)


def measure(tree, gold, seeds, questions):
    """The score at the default breadth, at the best, and after each simulated sitting."""
    models = [BreadthModel(tree, seed) for seed in range(seeds)]
    scores = {breadth: gold.score(tree.cut(least_chance(breadth))) for breadth in models[0].breadths}
    rng, same = np.random.default_rng(0), cache(gold.same)
    fitted = np.array([scores[fitted_breadth(model, same, questions, rng)] for model in models])
    return scores[0], max(scores.values()), fitted


if __name__ == "__main__":
    parser = data_parser(__doc__)
    parser.add_argument("--periods", type=Path, metavar="FOLDER")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--questions", type=int, default=20)
    given = parser.parse_args()
    print(f"| Set | Default | Best cut | Fitted, mean | Fitted, worst | Within {TARGET} |\n|---|---|---|---|---|---|")
    for set_name, *tree_and_gold in golds(given.data, given.periods):
        usual, best, sittings = measure(*tree_and_gold, given.seeds, given.questions)
        figures = " | ".join(f"{figure:.3f}" for figure in (usual, best, sittings.mean(), sittings.min()))
        print(f"| {set_name} | {figures} | {np.mean(sittings >= best - TARGET):.0%} |", flush=True)
