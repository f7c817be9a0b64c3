"""Bends the merge rule towards a newsroom's own gold."""

from dataclasses import replace

import numpy as np

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_engine.stories.learned.examples import Examples, collect_examples, gold_answers, joined, thinned
from storyjudge_engine.stories.learned.profiles import Profiles
from storyjudge_engine.stories.learned.rule import MergeRule, logistic
from storyjudge_engine.text.arrays import Ints

_STAGE = "Learning from the gold"
_PASSES = 2  # The refitted rule builds other groups, and has to learn from those too.
_MOST_EXAMPLES = 20_000
_NEWTON_STEPS = 12
# How far a gold is expected to move the weight of one kind of evidence, and the bias. A small gold moves them less.
_WEIGHT_SPREAD, _BIAS_SPREAD = 0.1, 0.5
_WEIGHT_PER_ARTICLE = 1.0


def refit(rule: MergeRule, profiles: Profiles, gold: Ints, progress: Progress) -> MergeRule:
    """`gold` has each article's story, or -1 where it is not known."""
    seen: list[Examples] = []
    refitted = rule
    for done in range(_PASSES):

        def report(*_: object, done: int = done) -> None:
            progress(_STAGE, done, _PASSES)

        examples = collect_examples(profiles, refitted, gold_answers(gold), report)
        if examples is None:
            break
        seen.append(thinned(examples, _MOST_EXAMPLES, np.random.default_rng(done)))
        refitted = _corrected(rule, joined(seen), _WEIGHT_PER_ARTICLE * np.count_nonzero(gold >= 0))
    if not seen:
        raise StoryjudgeError(
            "learn_from has nothing to learn: no two of the gold's articles are alike enough to compare."
        )
    return refitted


def _corrected(rule: MergeRule, examples: Examples, total_weight: float) -> MergeRule:
    """Ridge logistic regression on top of the rule's own log odds, an offset that scikit-learn cannot take."""
    table = rule.standardised(examples.evidence)
    offsets, weights = rule.log_odds(table), examples.weights * total_weight / examples.weights.sum()
    centre = np.average(table, axis=0, weights=weights)
    design = np.column_stack([table - centre, np.ones(len(table))])
    stiffness = np.append(np.full(table.shape[1], _WEIGHT_SPREAD), _BIAS_SPREAD) ** -2.0
    change = np.zeros(len(stiffness))
    for _ in range(_NEWTON_STEPS):
        chances = logistic(offsets + design @ change)
        slope = design.T @ (weights * (chances - examples.answers)) + stiffness * change
        # Newton's method overshoots where the rule is confidently wrong, unless the curvature has a floor.
        curvature = (design.T * (weights * np.maximum(chances * (1 - chances), 0.1))) @ design + np.diag(stiffness)
        change -= np.linalg.solve(curvature, slope)
    line = (rule.line + change[:-1]).astype(np.float32)
    return replace(rule, line=line, bias=float(rule.bias + change[-1] - centre @ change[:-1]))
