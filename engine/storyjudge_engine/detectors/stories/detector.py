"""Groups articles into stories: read them, grow a tree of merges, and cut it."""

from collections.abc import Hashable, Sequence

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.copies import copy_families
from storyjudge_engine.detectors.stories.learned.merging import least_chance
from storyjudge_engine.detectors.stories.learned.method import learned_tree, rule_for_gold
from storyjudge_engine.detectors.stories.learned.profiles import make_profiles
from storyjudge_engine.detectors.stories.learned.rule import MergeRule, shipped_rule
from storyjudge_engine.detectors.stories.settings import StorySettings
from storyjudge_engine.detectors.stories.tree import MergeTree
from storyjudge_engine.detectors.stories.updating import keep_unchanged, plan_update
from storyjudge_engine.detectors.stories.word_table import read_words
from storyjudge_engine.learning.arrays import Ints
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.windows import in_time_order


def detect(
    articles: Sequence[Article], settings: StorySettings, context: Context, rule: MergeRule | None = None
) -> list[Candidate]:
    """Every article in exactly one story, largest first. `rule` stands in for the shipped one in experiments."""
    if not articles:
        return []
    context.progress("Reading articles")
    ordered = context.memoize("order", None, lambda: in_time_order(articles))
    if settings.method == "learned":
        stories = _learned_stories(ordered, settings, context, rule or shipped_rule())
    else:
        stories = _published_stories(ordered, settings, context)
    return sorted(stories, key=lambda story: (-len(story.article_ids), -(story.score or 0)))


def _learned_stories(
    everything: list[Article], settings: StorySettings, context: Context, rule: MergeRule
) -> list[Candidate]:
    progress = context.progress
    gold_key, earlier_key = _content(context, "learn_from", settings), _content(context, "extends", settings)
    if settings.learn_from:
        gold, usual = context.named["learn_from"], rule
        rule = context.memoize("rule", gold_key, lambda: rule_for_gold(usual, everything, gold, progress))
    earlier = context.named["extends"] if settings.extends else ()
    articles, stories, untouched = context.memoize("update", earlier_key, lambda: plan_update(everything, earlier))
    if not articles:
        return untouched
    word_table = context.memoize("reading", earlier_key, lambda: read_words(articles, progress))
    profiles = context.memoize("profiles", earlier_key, lambda: make_profiles(articles, word_table, progress))
    inputs = (earlier_key, gold_key)
    tree = context.memoize("tree", inputs, lambda: learned_tree(articles, profiles, rule, stories, progress))
    progress("Listing stories")
    context.memory["last cut"] = (None, (articles, tree))
    return keep_unchanged(_cut(articles, tree, least_chance(settings.breadth), profiles.families), earlier) + untouched


def merge_tree(
    articles: Sequence[Article], settings: StorySettings, context: Context
) -> tuple[list[Article], MergeTree]:
    """The tree that the learned method cuts for these settings, after the articles in the order of its rows."""
    detect(articles, settings, context)
    ordered, tree = context.memory["last cut"][1]
    return ordered, tree


def _published_stories(articles: list[Article], settings: StorySettings, context: Context) -> list[Candidate]:
    # Imported here because SciPy's clustering would slow the default's start.
    from storyjudge_engine.detectors.stories.published.method import check_needs, published_tree

    check_needs(articles, settings)
    word_table = context.memoize("reading", None, lambda: read_words(articles, context.progress))
    families = context.memoize("copies", None, lambda: copy_families(word_table, context.progress))
    return _cut(articles, *published_tree(articles, word_table, families, settings, context), families)


def _content(context: Context, setting: str, settings: StorySettings) -> Hashable:
    """What the run or gold that a setting names holds, as a key for the cache."""
    return tuple(story.article_ids for story in context.named[setting]) if getattr(settings, setting) else None


def _cut(articles: Sequence[Article], tree: MergeTree, least: float, families: Ints) -> list[Candidate]:
    """The articles are in order of time, so each story's are too, and the first of its copies is the original."""
    labels = tree.cut(least)
    scores = tree.confidences(least, labels).round(3).tolist()
    members: list[list[str]] = [[] for _ in scores]
    copies: dict[int, dict[str, str]] = {}
    originals: dict[tuple[int, int], str] = {}
    for article, story, family in zip(articles, labels.tolist(), families.tolist(), strict=True):
        members[story].append(article.id)
        if (original := originals.setdefault((story, family), article.id)) != article.id:
            copies.setdefault(story, {})[article.id] = original
    return [
        Candidate(tuple(ids), score=score, details={"copies": copies[story]} if story in copies else {})
        for story, (ids, score) in enumerate(zip(members, scores, strict=True))
    ]
