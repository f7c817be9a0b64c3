"""How often the 95% intervals hold the truth: python tests/benchmarks/interval_coverage.py [TRIALS].

The truth is each measure's value on one very large draw from the same seeded process.
"""

import sys
from collections import Counter

import numpy as np

from storyjudge import Candidate
from storyjudge.kinds.places import PLACES
from storyjudge.kinds.scoring.labels import score_labels
from storyjudge.kinds.scoring.stories import score_clusterings
from storyjudge.measures.coefficients import coefficients
from storyjudge.measures.ratings import Ratings
from storyjudge.measures.resampling import Resampler
from storyjudge.measures.tally import Contest
from storyjudge.model.coverage import Coverage


def rated(judges, level, shares):
    def draw(random, items, resampler):
        truth, guesses = (random.choice(len(shares), size=(items, width), p=shares) for width in (1, judges))
        table = np.where(random.random((items, judges)) < 0.8, truth, guesses)
        given = random.random((items, judges)) < (1 if judges == 2 else 0.8)
        answers = ((item, str(judge), table[item, judge]) for item, judge in zip(*given.nonzero(), strict=True))
        return coefficients(Ratings.of(answers, level, {value: value + 1 for value in range(len(shares))}), resampler)

    return draw


def figures(tally, resampler, names):
    estimates = resampler.estimate(tally.sums, tally.formulas)
    return {name: estimates.figure(name, "") for name in names}


def stories(random, count, resampler):
    """A tenth of the stories are merged with the one before, and a fifth are split."""
    gold, found = [], []
    for story, size in enumerate(random.geometric(0.3, count)):
        articles = tuple(f"{story}-{at}" for at in range(size))
        gold.append(Candidate(articles))
        fate = random.random()
        if fate < 0.1 and found:
            found[-1] += articles
        else:
            cut = random.integers(size) if fate > 0.8 else 0
            found += filter(None, (articles[:cut], articles[cut:]))
    names = [
        "bcubed.precision",
        "bcubed.recall",
        *(f"{family}.f1" for family in ("bcubed", "pairwise", "muc", "ceaf_e", "lea")),
        "purity",
    ]
    return figures(score_clusterings(Contest(list(map(Candidate, found)), gold, Coverage())), resampler, names)


def labels(random, count, resampler):
    truth = random.choice(3, count, p=(0.6, 0.3, 0.1))
    given = np.where(random.random(count) < 0.75, truth, random.integers(3, size=count))
    sides = (
        [Candidate((), {"item": str(n), "label": str(label)}) for n, label in enumerate(side)]
        for side in (given, truth)
    )
    return figures(score_labels(Contest(*sides, Coverage())), resampler, ["accuracy", "macro_f1", "weighted_f1"])


def spans(random, count, resampler):
    """Some articles are harder than others, so the spans of one article are not independent."""
    gold, found = [], []
    for article in range(count):
        ease = random.beta(4, 1.5)
        for at in range(random.integers(1, 8)):
            gold.append(Candidate((str(article),), {"start": 10 * at, "end": 10 * at + 3}))
            shift = 0 if random.random() < ease else 5
            found += [Candidate((str(article),), {"start": 10 * at + shift, "end": 10 * at + shift + 3})] * (
                random.random() < 0.9
            )
    return figures(
        PLACES.score(Contest(found, gold, Coverage())), resampler, ["detection.precision", "detection.recall"]
    )


SCENARIOS = {
    "two judges, yes or no": rated(2, "nominal", (0.7, 0.3)),
    "four judges, gaps, ordinal": rated(4, "ordinal", (0.1, 0.2, 0.4, 0.2, 0.1)),
    "stories": stories,
    "labels": labels,
    "spans": spans,
}


def main(trials):
    for name, draw in SCENARIOS.items():
        truth = draw(np.random.default_rng(0), 100_000, Resampler(0))
        for size in (50, 300):
            random, held = np.random.default_rng(size), Counter()
            for trial in range(trials):
                for measure, figure in draw(random, size, Resampler(1000, trial)).items():
                    if truth[measure].value is not None:
                        held[measure] += figure.low is not None and figure.low <= truth[measure].value <= figure.high
            print(
                f"{name}, n = {size}: "
                + ", ".join(f"{measure} {count / trials:.1%}" for measure, count in held.items()),
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
