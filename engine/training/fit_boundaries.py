"""Fits the weights of `boundaries`: those of each method on one half of the joined stories, then those for a wire."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from sklearn.linear_model import LogisticRegression

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.measuring import measure
from storyjudge_engine.detectors.boundaries.settings import Method
from storyjudge_engine.learning.linear import BIAS, LinearModel
from training import fit_sequels
from training.joined_stories import CORPORA as JOINED_CORPORA
from training.joined_stories import joined_stories

CORPORA = (*JOINED_CORPORA, *fit_sequels.CORPORA)

Example = tuple[dict[str, float], bool]


def fit(examples: Sequence[Example]) -> LinearModel:
    rows, labels = [list(features.values()) for features, _ in examples], [is_turn for _, is_turn in examples]
    model = LogisticRegression(max_iter=2000).fit(rows, labels)
    return LinearModel.rounded([BIAS, *examples[0][0]], [*model.intercept_, *model.coef_[0]])


def train(data: Path) -> dict[str, LinearModel]:
    examples: dict[Method, list[Example]] = {method: [] for method in get_args(Method)}
    for corpus in JOINED_CORPORA:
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
    methods: dict[str, LinearModel] = {method: fit(found) for method, found in examples.items()}
    return methods | fit_sequels.train(data, methods["both"])
