"""The alternative annotator test: could a model take the place of a person?

Calderon, Reichart and Dror (2025), "The Alternative Annotator Test for LLM-as-a-Judge", ACL 2025, pages 16051-16081.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy import stats

from storyjudge.measures.resampling import Floats

LEAST_ITEMS = 30  # For each person. With fewer, the t-test cannot be trusted.
FALSE_DISCOVERY_RATE = 0.05
_TIE = 1e-9

Answers = Mapping[Hashable, Hashable]  # One annotator's, by item.
Distance = Callable[[Hashable, Hashable], float]


class Comparison(NamedTuple):
    """The model against one person. An advantage is the share of items on which that side is at least as close."""

    person: str
    items: int
    model_advantage: float
    person_advantage: float
    p_value: float  # Corrected for the number of people.

    @property
    def model_wins(self) -> bool:
        return self.p_value <= FALSE_DISCOVERY_RATE


class AltTest(NamedTuple):
    comparisons: Sequence[Comparison]  # If it is empty, there is no result.
    untested: Mapping[str, int]  # The people with too few items, and how many each has.

    @property
    def winning_rate(self) -> float:
        return fmean(comparison.model_wins for comparison in self.comparisons)

    @property
    def advantage_probability(self) -> float:
        """The chance that the model's answer is as good as that of a random person, or better."""
        return fmean(comparison.model_advantage for comparison in self.comparisons)

    @property
    def passes(self) -> bool:
        return bool(self.comparisons) and self.winning_rate >= 0.5


def alternative_annotator_test(
    model: Answers, people: Mapping[str, Answers], distance: Distance, epsilon: float
) -> AltTest:
    """Leave each person out in turn, and see whether they or the model are closer to the other people.

    The model beats a person if the person's advantage less the model's is significantly below `epsilon`, by a one-sided
    t-test with Benjamini and Yekutieli's correction. It passes if it beats at least half of the people. A `distance` of
    0 or 1 gives the paper's accuracy score, and a squared difference its negative root mean squared error.
    """
    by_item: dict[Hashable, dict[str, Hashable]] = {}
    for person, answers in people.items():
        for item, answer in answers.items():
            by_item.setdefault(item, {})[person] = answer

    comparisons, untested = [], {}
    for person, answers in people.items():
        items = [item for item in answers if item in model and len(by_item[item]) > 1]
        if len(items) < LEAST_ITEMS:
            untested[person] = len(items)
            continue
        model_lead = np.zeros(len(items))
        for at, item in enumerate(items):
            others = [answer for other, answer in by_item[item].items() if other != person]
            model_lead[at] = fmean(distance(answers[item], other) - distance(model[item], other) for other in others)
        model_as_good, person_as_good = model_lead > -_TIE, model_lead < _TIE
        p_value = _p_mean_below(person_as_good.astype(float) - model_as_good, epsilon)
        advantages = float(model_as_good.mean()), float(person_as_good.mean())
        comparisons.append(Comparison(person, len(items), *advantages, p_value))
    if not comparisons:
        return AltTest([], untested)
    corrected = stats.false_discovery_control([comparison.p_value for comparison in comparisons], method="by")
    return AltTest([one._replace(p_value=float(p)) for one, p in zip(comparisons, corrected, strict=True)], untested)


def _p_mean_below(differences: Floats, epsilon: float) -> float:
    if np.ptp(differences) == 0:  # The t statistic would divide by zero.
        return float(differences[0] >= epsilon)
    return float(stats.ttest_1samp(differences, epsilon, alternative="less").pvalue)
