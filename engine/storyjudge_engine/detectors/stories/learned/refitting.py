"""Bends the merge rule towards a newsroom's own gold."""

from dataclasses import replace

import numpy as np

from storyjudge_engine.detectors.stories.learned.examples import (
    Examples,
    collect_examples,
    gold_answers,
    joined,
    thinned,
    whole_story_answers,
)
from storyjudge_engine.detectors.stories.learned.merging import NARROWEST, grow_tree
from storyjudge_engine.detectors.stories.learned.profiles import Profiles
from storyjudge_engine.detectors.stories.learned.rule import MergeRule
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.arrays import Ints
from storyjudge_engine.learning.logistic import fit_logistic
from storyjudge_engine.progress import Progress, pinned

_STAGE = "Learning from the gold"
_PASSES = 2  # The refitted rule builds other groups, and has to learn from those too.
_MOST_EXAMPLES = 20_000
# How far a gold is expected to move the weight of one kind of evidence, and the bias. A small gold moves them less.
_WEIGHT_SPREAD, _BIAS_SPREAD = 0.1, 0.5
_WEIGHT_PER_STORY = 1.5  # The decisions within one story say much the same, however many there are.
_WHOLE = 0.75


def refit(rule: MergeRule, profiles: Profiles, gold: Ints, progress: Progress) -> MergeRule:
    """`gold` has each article's story, or -1 where it is not known."""
    whole = _has_whole_stories(rule, profiles, gold, progress)
    answers = whole_story_answers(gold) if whole else gold_answers(gold)
    weight = _WEIGHT_PER_STORY * len(np.unique(gold[gold >= 0]))
    seen: list[Examples] = []
    refitted = rule
    for done in range(_PASSES):
        report = pinned(progress, _STAGE, done, _PASSES)
        examples = collect_examples(profiles, refitted, answers, report)
        if examples is None:
            break
        seen.append(thinned(examples, _MOST_EXAMPLES, np.random.default_rng(done)))
        refitted = _corrected(rule, joined(seen), weight)
    if not seen:
        raise StoryjudgeError(
            "learn_from has nothing to learn: none of the gold's articles is enough like another to compare."
        )
    return refitted


def _has_whole_stories(rule: MergeRule, profiles: Profiles, gold: Ints, progress: Progress) -> bool:
    """Whether the gold holds whole stories rather than scattered articles, going by its articles' surest companions.

    Among a few whole stories nearly every comparison is a match. Without the links that lead out of them,
    the rule would learn to merge everything.
    """
    known = gold >= 0
    if known.all():
        return True
    cores = grow_tree(profiles, rule, progress=pinned(progress, _STAGE)).cut(NARROWEST)
    gold_cores = cores[known]
    companions = np.bincount(cores)[gold_cores] - 1
    in_gold = np.bincount(cores, known)[gold_cores] - 1
    return bool(np.sum(in_gold / np.maximum(companions, 1)) >= _WHOLE * np.count_nonzero(companions))


def _corrected(rule: MergeRule, examples: Examples, total_weight: float) -> MergeRule:
    """Ridge logistic regression on top of the rule's own log odds."""
    table = rule.standardised(examples.evidence)
    offsets, weights = rule.log_odds(table), examples.weights * total_weight / examples.weights.sum()
    centre = np.average(table, axis=0, weights=weights)
    design = np.column_stack([table - centre, np.ones(len(table))])
    spreads = np.append(np.full(table.shape[1], _WEIGHT_SPREAD), _BIAS_SPREAD)
    change = fit_logistic(
        design, examples.answers, np.zeros_like(spreads), spreads, offsets=offsets, sample_weights=weights
    )
    coefficients = (rule.coefficients + change[:-1]).astype(np.float32)
    return replace(rule, coefficients=coefficients, intercept=float(rule.intercept + change[-1] - centre @ change[:-1]))
