"""Measures the story detector's accuracy as B-cubed F1.

    OMP_NUM_THREADS=1 python tests/benchmarks/stories_accuracy.py DATA [--only PART]...

DATA is the folder of corpora that docs/training.md describes, with a folder for each of SETS too.
"""

from collections import Counter
from copy import copy
from functools import cache

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.detector import detect
from storyjudge_engine.detectors.stories.learned.examples import joined
from storyjudge_engine.detectors.stories.learned.rule import shipped_rule
from storyjudge_engine.detectors.stories.settings import StorySettings
from storyjudge_engine.detectors.stories.updating import story_numbers
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate
from training import story_corpora
from training.corpora import data_and_parts
from training.fit_stories import collect_decisions, fit_rule, prepare, rough_rule
from training.story_corpora import FULL_TEXTS, HEADLINES, read_corpus, unzip

SETS = ("aggregator-dense", "aggregator-thin", *FULL_TEXTS)
FIRST_UNSEEN_DAY = "2014-04-12"  # The two small headline sets end before it.
BLOCKS = 8
NETWORKS = 2  # Fewer than the shipped rule has, to save time.
THRESHOLDS = np.geomspace(0.01, 0.6, 12)
METHODS = (
    {"method": "single-pass"},
    {"method": "complete"},
    {"method": "average"},
    *(
        {"method": "average", "distance": name}
        for name in ("euclidean", "manhattan", "jaccard", "dice", "jensen-shannon")
    ),
    *({"method": "average", "weighting": name} for name in ("count", "binary", "pmi", "t-test")),
    {"method": "average", "title_weight": 1},
    *({"method": "average", name: True} for name in ("drop_hapax", "stemming", "one_day", "one_per_source")),
    {"method": "sliding-window"},
)


class Corpus:
    def __init__(self, data, name):
        self.name = name
        self.articles, self.gold = unzip(read_corpus(data / name))
        self.family = name if name in FULL_TEXTS else HEADLINES
        # The aggregator's groups never cross midnight, so there both sides are cut by day.
        self.days = [article.published if self.family == HEADLINES else None for article in self.articles]

    def detect(self, rule=None, context=None, **settings):
        return detect(self.articles, StorySettings(**settings), context or Context(), rule)

    def shares(self, found):
        """Each article's precision and recall."""
        labels = story_numbers(self.articles, found).tolist()
        gold, found = (list(zip(side, self.days, strict=True)) for side in (self.gold.tolist(), labels))
        cells = list(zip(gold, found, strict=True))
        both, in_found, in_gold = Counter(cells), Counter(found), Counter(gold)
        return np.array([(both[cell] / in_found[cell[1]], both[cell] / in_gold[cell[0]]) for cell in cells])

    def score(self, found):
        return f1(self.shares(found))

    def squeezed(self, days):
        twin, labelled = copy(self), list(zip(self.articles, self.gold.tolist(), strict=True))
        twin.articles, twin.gold = unzip(story_corpora.busy(labelled, days, np.random.default_rng(1)))
        twin.folds = self.folds
        return twin

    def folds(self):
        """For each story, 0 or 1, alternating between equal blocks of stories in the order they began."""
        starts = np.unique(self.gold, return_index=True)[1]
        return starts.argsort().argsort() * BLOCKS // len(starts) % 2


def f1(shares):
    precision, recall = shares.mean(axis=0)
    return 2 * precision * recall / (precision + recall)


def show(label, figures):
    print(f"| {label} |", " | ".join(f if isinstance(f, str) else f"{f:.3f}" for f in figures), "|", flush=True)


@cache
def training_data(data, busy=False):
    """With one rough rule for all experiments. It picks which decisions are studied, not their answers."""
    training_sets = prepare(data, FIRST_UNSEEN_DAY, busy=busy)
    return training_sets, rough_rule(training_sets)


@cache
def examples_of(data, family, busy=False):
    training_sets, rough = training_data(data, busy)
    return collect_decisions([training_set for training_set in training_sets if training_set.corpus == family], rough)


@cache
def rule_without(data, left_out):
    families = [family for family in (HEADLINES, *FULL_TEXTS) if family != left_out]
    return fit_rule(joined([part for family in families for part in examples_of(data, family)]), NETWORKS)


def shipped(data, corpora):
    contexts = [Context() for _ in corpora]
    for breadth in (0, -1, -0.5, 0.5, 1):
        runs = [
            corpus.detect(context=context, breadth=breadth) for corpus, context in zip(corpora, contexts, strict=True)
        ]
        show(f"In sample, breadth={breadth}", map(Corpus.score, corpora, runs))


def unseen_stories(data, corpora, busy=False):
    """Two rules, each fitted without one fold's labels and scored on them. Neither saw the headline sets' days."""
    folds = {corpus.name: corpus.folds() for corpus in corpora if corpus.name in FULL_TEXTS}

    training_sets, rough = training_data(data, busy)
    rules = []
    for fold in (0, 1):
        halves = [
            training_set._replace(
                stories=np.where(folds[training_set.corpus][training_set.stories] == fold, -1, training_set.stories)
            )
            for training_set in training_sets
            if training_set.corpus in folds
        ]
        rules.append(fit_rule(joined(examples_of(data, HEADLINES, busy) + collect_decisions(halves, rough)), NETWORKS))
    figures = []
    for corpus in corpora:
        zero, one = (corpus.shares(corpus.detect(rule)) for rule in rules)
        if corpus.name in folds:
            figures.append(f1(np.where(folds[corpus.name][corpus.gold, None], one, zero)))
        else:
            figures.append((f1(zero) + f1(one)) / 2)
    show("Unseen stories", figures)


def busy_days(data, corpora):
    """Local news and politics, each with all its articles on one date, and then at random times of one day."""
    squeezed = [corpus.squeezed(days) for corpus in corpora[2:4] for days in (0, 1)]
    show("", ["local, one date", "local, one day", "politics, one date", "politics, one day"])
    for label, rule in (("The usual rule", shipped_rule()), ("The busy rule", None)):
        show(f"{label}, in sample", [corpus.score(corpus.detect(rule)) for corpus in squeezed])
    unseen_stories(data, squeezed, busy=True)


def unseen_corpus(data, corpora):
    show("Unseen corpus", [corpus.score(corpus.detect(rule_without(data, corpus.family))) for corpus in corpora])


def learning(data, corpora):
    """Learn from whole stories drawn from the earlier half, and score the later half."""
    for label, rule_for in (
        ("unseen corpus", lambda c: rule_without(data, c.family)),
        ("shipped rule", lambda _: None),
    ):
        for size in (0, 40, 400):
            show(f"Later half, {label}, gold of about {size}", [_learn(c, rule_for(c), size) for c in corpora])


def _learn(corpus, rule, size):
    starts = np.unique(corpus.gold, return_index=True)[1]
    early = starts < len(corpus.gold) // 2
    gold = []
    for story in np.random.default_rng(0).permutation(np.flatnonzero(early)):
        if sum(len(known.article_ids) for known in gold) < size:
            gold.append(Candidate(tuple(corpus.articles[row].id for row in np.flatnonzero(corpus.gold == story))))
    found = corpus.detect(rule, Context(named={"learn_from": gold}), learn_from="gold" if size else "")
    return f1(corpus.shares(found)[~early[corpus.gold]])


def updates(data, corpora):
    figures = []
    for corpus in corpora:
        found = []
        for end in np.linspace(0, len(corpus.articles), 11, dtype=int)[1:]:
            found = detect(corpus.articles[:end], StorySettings(extends="run"), Context(named={"extends": found}))
        figures.append(corpus.score(found))
    show("In sample, in ten updates", figures)


def methods(data, corpora):
    """Each published method at the threshold that suits each set best, which flatters it."""
    contexts = [Context() for _ in corpora]
    for settings in METHODS:
        label = ", ".join(f"{name}={value}" for name, value in settings.items())
        show(label, [_best(corpus, context, settings) for corpus, context in zip(corpora, contexts, strict=True)])


def _best(corpus, context, settings):
    # The sliding window starts afresh for each threshold, which takes too long to sweep.
    thresholds = [StorySettings().threshold] if settings["method"] == "sliding-window" else THRESHOLDS
    try:
        scores = [corpus.score(corpus.detect(context=context, threshold=t, **settings)) for t in thresholds]
    except StoryjudgeError:  # The set lacks a stemmer or some sources.
        return "refused"
    return f"{max(scores):.3f} ({thresholds[scores.index(max(scores))]:.2f})"


PARTS = {
    part.__name__: part for part in (shipped, updates, unseen_stories, unseen_corpus, busy_days, learning, methods)
}


if __name__ == "__main__":
    folder, chosen = data_and_parts(__doc__, PARTS)
    sets = [Corpus(folder, name) for name in SETS]
    show("", SETS)
    for name in chosen:
        PARTS[name](folder, sets)
