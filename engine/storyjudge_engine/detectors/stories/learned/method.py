"""From articles to the learned method's merge tree."""

from collections.abc import Sequence

import numpy as np

from storyjudge_engine.detectors.stories.learned.merging import grow_tree
from storyjudge_engine.detectors.stories.learned.profiles import Profiles, make_profiles
from storyjudge_engine.detectors.stories.learned.refitting import refit
from storyjudge_engine.detectors.stories.learned.rule import MergeRule
from storyjudge_engine.detectors.stories.tree import MergeTree, components
from storyjudge_engine.detectors.stories.updating import story_numbers
from storyjudge_engine.detectors.stories.word_table import read_words
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.arrays import Ints
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.dates import DAY
from storyjudge_engine.text.windows import near_in_time, publication_days

_REPEAT_SECONDS = 2 * DAY  # A standing headline such as "Market report" is a new story when it comes round again.


def learned_tree(
    articles: Sequence[Article], profiles: Profiles, rule: MergeRule, earlier: Ints | None, progress: Progress
) -> MergeTree:
    """`articles` are in order of time. `earlier` has the story that an earlier run gave each, or -1."""
    stories = np.full(len(articles), -1) if earlier is None else earlier
    old = np.flatnonzero(stories >= 0)
    _, starts, which = np.unique(stories[old], return_index=True, return_inverse=True)
    repeats, originals = _repeats(articles, stories)
    first_of_story = old[starts]
    given = components(len(articles), np.r_[old, repeats], np.r_[first_of_story[which], originals])
    return grow_tree(profiles, rule, given, stories >= 0, progress)


def rule_for_gold(
    rule: MergeRule, articles: Sequence[Article], gold: Sequence[Candidate], progress: Progress
) -> MergeRule:
    """Refit on the gold's articles, among the others of their time."""
    stories = story_numbers(articles, gold)
    if (covered := np.count_nonzero(stories >= 0)) < 2:
        raise StoryjudgeError(f"learn_from needs a gold with at least 2 of these articles, but this one has {covered}.")
    near = np.flatnonzero(near_in_time(publication_days(articles), stories >= 0))
    studied = [articles[row] for row in near.tolist()]
    return refit(rule, make_profiles(studied, read_words(studied, progress), progress), stories[near], progress)


def _repeats(articles: Sequence[Article], stories: Ints) -> tuple[Ints, Ints]:
    """New articles that repeat a recent one word for word, which needs no judging, and the articles they repeat."""
    latest: dict[tuple[str, str], int] = {}
    pairs = []
    for row, article in enumerate(articles):
        content = (article.title.strip(), article.text.strip())
        if not any(content):
            continue
        original = latest.setdefault(content, row)
        if (article.time or 0) - (articles[original].time or 0) > _REPEAT_SECONDS:
            latest[content] = row
        elif original != row and stories[row] < 0:
            pairs.append((row, original))
    repeats, originals = np.array(pairs, int).reshape(-1, 2).T
    return repeats, originals
