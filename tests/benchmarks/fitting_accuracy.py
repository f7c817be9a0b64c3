"""Measures how near twenty questions come to the best cut, for a simulated person who is wrong once in twenty.

OMP_NUM_THREADS=1 python tests/benchmarks/fitting_accuracy.py DATA [--seeds N] [--questions N]
"""

from functools import cache

import numpy as np
from story_golds import model_labelled_sets, public_sets

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.detector import merge_tree
from storyjudge_engine.detectors.stories.fitting import BreadthModel
from storyjudge_engine.detectors.stories.learned.merging import least_chance
from storyjudge_engine.detectors.stories.settings import StorySettings
from training.corpora import data_parser

ERROR_RATE = 0.05
TARGET = 0.02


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
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--questions", type=int, default=20)
    given = parser.parse_args()
    print(f"| Set | Default | Best cut | Fitted, mean | Fitted, worst | Within {TARGET} |\n|---|---|---|---|---|---|")
    for one in (*public_sets(given.data), *model_labelled_sets(given.data)):
        _, tree = merge_tree(one.articles, StorySettings(), Context())
        usual, best, sittings = measure(tree, one.gold, given.seeds, given.questions)
        figures = " | ".join(f"{figure:.3f}" for figure in (usual, best, sittings.mean(), sittings.min()))
        print(f"| {one.name} | {figures} | {np.mean(sittings >= best - TARGET):.0%} |", flush=True)
