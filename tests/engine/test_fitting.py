import numpy as np
import pytest

from storyjudge_engine.detectors.stories.fitting import BreadthModel
from storyjudge_engine.detectors.stories.learned.merging import least_chance
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.detectors.stories.tree import MergeTree

NARROWEST, BROADEST = STORIES.bounds("breadth")


def tree_of(size, merges):
    """Each merge is two articles, and the breadth from which it is made."""
    first, second, breadths = map(np.array, zip(*merges, strict=True))
    return MergeTree(size, first, second, np.array([least_chance(one) for one in breadths]), np.ones(len(merges)))


def sit(model, same):
    answers = {}
    while len(answers) < 20 and (pair := model.next_pair(answers)):
        answers[pair] = same(pair, len(answers))
    return answers


@pytest.mark.parametrize("wanted", [-0.7, 0, 0.6])
@pytest.mark.parametrize("slip", [None, 0, 7, 19])
def test_twenty_answers_find_the_breadth_despite_a_slip(wanted, slip):
    breadths = np.linspace(NARROWEST, BROADEST, 500)
    model = BreadthModel(tree_of(1000, [(at, at + 500, breadth) for at, breadth in enumerate(breadths)]))
    answers = sit(model, lambda pair, number: bool(breadths[pair.first % 500] <= wanted) != (number == slip))
    assert model.breadth(answers) == pytest.approx(wanted, abs=0.2)


def test_a_merge_that_moves_many_articles_is_asked_about_first():
    sides = [(row, row // 50 * 50, NARROWEST) for row in range(100)]
    tree = tree_of(120, [*sides, (0, 50, 0.02), *((row, row + 10, 0.02) for row in range(100, 110))])
    assert sum(BreadthModel(tree, seed).next_pair({}).first < 100 for seed in range(30)) > 20


def test_each_merge_is_asked_once_by_an_article_from_each_side():
    tree = tree_of(5, [(0, 1, NARROWEST), (2, 3, NARROWEST), (0, 2, -0.3), (0, 4, 0.4)])
    seen = set()
    for seed in range(30):
        earlier, later = sorted(sit(BreadthModel(tree, seed), lambda *_: None), key=lambda pair: pair.step)
        assert 4 in later[:2]
        seen.add(tuple(sorted(earlier[:2])))
    assert seen == {(0, 2), (0, 3), (1, 2), (1, 3)}
