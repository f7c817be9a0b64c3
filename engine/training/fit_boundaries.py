"""Fits the weights of `boundaries`, on one half of the joined stories.

    OMP_NUM_THREADS=1 python -m training.fit_boundaries DATA

DATA needs each corpus of joined_stories.py, with gold-clusters.csv.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from sklearn.linear_model import LogisticRegression

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.marking import WEIGHTS_FILE
from storyjudge_engine.detectors.boundaries.measuring import measure
from storyjudge_engine.detectors.boundaries.settings import Method
from storyjudge_engine.learning.linear import BIAS
from training.corpora import (
    data_folder,
)
from training.joined_stories import CORPORA, joined_stories

Example = tuple[dict[str, float], bool]


def fit(examples: Sequence[Example]) -> dict[str, float]:
    rows, labels = [list(features.values()) for features, _ in examples], [is_turn for _, is_turn in examples]
    model = LogisticRegression(max_iter=2000).fit(rows, labels)
    weights = zip((BIAS, *examples[0][0]), (*model.intercept_, *model.coef_[0]), strict=True)
    return {name: round(float(weight), 3) for name, weight in weights}


def main(data: Path) -> None:
    examples: dict[Method, list[Example]] = {method: [] for method in get_args(Method)}
    for corpus in CORPORA:
        articles, joined, _ = joined_stories(data / corpus)
        turns, context = {story.articles[turn].id for story in joined for turn in story.turns}, Context()
        for method, found in examples.items():
            storylines = measure([story.articles for story in joined], articles, method, context)
            # Words weigh differently where a story is all that a project holds.
            for story in joined[::2]:
                storylines += measure([story.articles], story.articles, method, Context(cache=context.cache))
            for storyline in storylines:
                labels = (storyline.steps[gap.step][0].id in turns for gap in storyline.gaps)
                found.extend(zip(storyline.features, labels, strict=True))
    weights = {method: fit(found) for method, found in examples.items()}
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(data_folder(__doc__))
