"""Measures the story detector's accuracy as B-cubed F1.

    OMP_NUM_THREADS=1 python tests/benchmarks/stories_accuracy.py DATA [--only PART]...

DATA is the folder of corpora that docs/training.md describes, with a folder for each set of story_golds.py too.
"""

from functools import cache

import numpy as np
from story_golds import Stories, model_labelled_sets, public_sets, story_set

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.detector import detect
from storyjudge_engine.detectors.stories.learned.examples import joined
from storyjudge_engine.detectors.stories.settings import StorySettings
from storyjudge_engine.detectors.stories.updating import story_numbers
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate
from training.corpora import data_and_parts
from training.fit_stories import decisions_by_corpus, fit_rule
from training.story_corpora import read_corpus
from training.story_variations import squeezed, unspaced

NETWORKS = 2  # Fewer than the shipped rule has, to save time.
BREADTHS = np.linspace(-1, 1, 9)
THRESHOLDS = np.geomspace(0.01, 0.6, 12)
FIRST_SETS = 5  # The slower parts use only so many.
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


decisions = cache(decisions_by_corpus)


@cache
def rule_without(data, left_out):
    """The two corpora from AllSides are left out together."""
    kin = {"allsides-stories", "allsides-stream"} if left_out.startswith("allsides") else {left_out}
    return fit_rule(joined([found for corpus, found in decisions(data).items() if corpus not in kin]), NETWORKS)


def made_up_sets(data):
    """What no labelled corpus has: a busy day of full texts, and a script without spaces."""
    random = np.random.default_rng(1)
    for name in ("gun-violence", "allsides-stories"):
        yield story_set(f"{name}, on one date", name, squeezed(read_corpus(data / name), 0, random))
    yield story_set("ecob-en, unspaced", "ecob-en", unspaced(read_corpus(data / "ecob-en"), random))


def labels(one, rule=None, context=None, **settings):
    return story_numbers(one.articles, detect(one.articles, StorySettings(**settings), context or Context(), rule))


def show(label, figures):
    print(f"| {label} |", " | ".join(f if isinstance(f, str) else f"{f:.3f}" for f in figures), "|", flush=True)


def unseen_corpus(data, sets):
    show("Set", ["Corpus left out", "Left out, best breadth", "Shipped rule"])
    for one in (*sets, *model_labelled_sets(data), *made_up_sets(data)):
        rule, context = rule_without(data, one.corpus), Context()
        scores = {breadth: one.gold.score(labels(one, rule, context, breadth=breadth)) for breadth in BREADTHS}
        best = max(scores, key=scores.get)
        show(one.name, [scores[0], f"{scores[best]:.3f} at {best:g}", one.gold.score(labels(one))])


def learning(data, sets):
    """Learn from whole stories drawn from the earlier half, and score the later half."""
    for size in (0, 40, 400):
        figures = [_learn(one, rule_without(data, one.corpus), size) for one in sets[:FIRST_SETS]]
        show(f"Corpus left out, gold of about {size}", figures)


def _learn(one, rule, size):
    stories = one.gold.stories
    early = np.unique(stories, return_index=True)[1] < len(stories) // 2
    gold = []
    for story in np.random.default_rng(0).permutation(np.flatnonzero(early)):
        if sum(len(known.article_ids) for known in gold) < size:
            gold.append(Candidate(tuple(one.articles[row].id for row in np.flatnonzero(stories == story))))
    found = labels(one, rule, Context(named={"learn_from": gold}), learn_from="gold" if size else "")
    later = np.flatnonzero(~early[stories])
    daily = bool(one.gold.days.any())
    return Stories([one.articles[row] for row in later], stories[later], daily).score(found[later])


def updates(data, sets):
    for one in (*sets[:FIRST_SETS], next(model_labelled_sets(data))):
        found = []
        for end in np.linspace(0, len(one.articles), 11, dtype=int)[1:]:
            found = detect(one.articles[:end], StorySettings(extends="run"), Context(named={"extends": found}))
        show(f"{one.name}, in ten updates", [one.gold.score(story_numbers(one.articles, found))])


def methods(data, sets):
    """Each published method at the threshold that suits each set best, which flatters it."""
    contexts = [(one, Context()) for one in sets[:FIRST_SETS]]
    for settings in METHODS:
        label = ", ".join(f"{name}={value}" for name, value in settings.items())
        show(label, [_best(one, context, settings) for one, context in contexts])


def _best(one, context, settings):
    # The sliding window starts afresh for each threshold, which takes too long to sweep.
    thresholds = [StorySettings().threshold] if settings["method"] == "sliding-window" else THRESHOLDS
    try:
        scores = [one.gold.score(labels(one, context=context, threshold=t, **settings)) for t in thresholds]
    except StoryjudgeError:  # The set lacks a stemmer or some sources.
        return "refused"
    return f"{max(scores):.3f} ({thresholds[scores.index(max(scores))]:.2f})"


PARTS = {part.__name__: part for part in (unseen_corpus, updates, learning, methods)}


if __name__ == "__main__":
    folder, chosen = data_and_parts(__doc__, PARTS)
    public = list(public_sets(folder))
    for name in chosen:
        PARTS[name](folder, public)
