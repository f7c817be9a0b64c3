"""Collects the decisions that merging faces, with the answers that a gold gives."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.stories.learned.evidence import Evidence, Links
from storyjudge_engine.detectors.stories.learned.merging import grow_tree
from storyjudge_engine.detectors.stories.learned.profiles import Profiles
from storyjudge_engine.detectors.stories.learned.rule import MergeRule
from storyjudge_engine.detectors.stories.tree import best_pairs
from storyjudge_engine.learning.arrays import Floats, Ints, row_sums, tally
from storyjudge_engine.progress import Progress, silent

# Given each article's group and some links: the share of each link's pairs of articles that are in one story,
# and how many articles of either group have a label.
Answers = Callable[[Ints, Links], tuple[Floats, Floats, Floats]]

_RUNNER_UP_WEIGHT = 0.25
_REPEAT_WEIGHT = 0.5  # Later rounds judge many of the same links again.


class Examples(NamedTuple):
    evidence: Evidence
    answers: Floats
    weights: Floats


def shared_pairs(groups: Ints, links: Links, labels: Ints) -> Floats:
    """How many of each link's pairs of articles have the same label. A label of -1 is none."""
    known = labels >= 0
    table = tally(groups[known], labels[known], (int(groups.max()) + 1, int(labels.max(initial=0)) + 1))
    return row_sums(table[links.first].multiply(table[links.second]))


def gold_answers(gold: Ints) -> Answers:
    """`gold` has each article's story, or -1 where it is not known."""

    def answers(groups: Ints, links: Links) -> tuple[Floats, Floats, Floats]:
        known = np.bincount(groups, gold >= 0).astype(float)
        first, second = known[links.first], known[links.second]
        return shared_pairs(groups, links, gold) / np.maximum(first * second, 1), first, second

    return answers


def whole_story_answers(gold: Ints) -> Answers:
    """The same, where the gold's stories are complete, so that an article without a label is in none of them."""

    def answers(groups: Ints, links: Links) -> tuple[Floats, Floats, Floats]:
        sizes = np.bincount(groups)
        unknown = np.bincount(groups, gold < 0) / sizes
        first, second = sizes[links.first], sizes[links.second]
        pairs = first * second * (1 - unknown[links.first] * unknown[links.second])
        # A link that leaves the gold is seen from either story, and so twice as often as one inside a story.
        seen = 1 - (unknown[links.first] + unknown[links.second]) / 2
        return shared_pairs(groups, links, gold) / np.maximum(pairs, 1), first * seen, second * seen

    return answers


def collect_examples(
    profiles: Profiles, rule: MergeRule, answers: Answers, progress: Progress = silent
) -> Examples | None:
    """Merge by the rule and note its decisions, weighted by how doubtful they are and how many articles they move."""
    found: list[Examples] = []

    def note(groups: Ints, links: Links, evidence: Evidence) -> None:
        shares, first, second = answers(groups, links)
        count = int(groups.max()) + 1
        is_best = np.logical_or(*best_pairs(count, links.first, links.second, links.chances))
        weights = 2 * first * second / np.maximum(first + second, 1) * np.where(is_best, 1, _RUNNER_UP_WEIGHT)
        weights *= np.sqrt(0.1 + 4 * links.chances * (1 - links.chances))
        weights *= _REPEAT_WEIGHT if count < len(groups) else 1
        found.append(_only(Examples(evidence, shares, weights), np.flatnonzero(weights)))

    grow_tree(profiles, rule, progress=progress, watch=note)
    return joined(found) if any(len(part.answers) for part in found) else None


def joined(parts: list[Examples]) -> Examples:
    evidence, *columns = zip(*parts, strict=True)
    merged = {name: np.concatenate([part[name] for part in evidence], dtype=np.float32) for name in evidence[0]}
    return Examples(merged, *map(np.concatenate, columns))


def thinned(examples: Examples, most: int, random: np.random.Generator) -> Examples:
    """About `most` of the examples, favouring the weighty ones, and weighted to stand for all."""
    chances = np.minimum(1, most * examples.weights / examples.weights.sum())
    kept = np.flatnonzero(random.random(len(chances)) < chances)
    return _only(examples._replace(weights=examples.weights / chances), kept)


def _only(examples: Examples, kept: Ints) -> Examples:
    evidence = {name: values[kept] for name, values in examples.evidence.items()}
    return Examples(evidence, examples.answers[kept], examples.weights[kept])
