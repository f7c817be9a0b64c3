"""From the tree of the first stage to one whose stories cross languages."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.languages import joining
from storyjudge_engine.detectors.stories.languages.links import Links, find_links, worth_encoding
from storyjudge_engine.detectors.stories.languages.versions import find_versions
from storyjudge_engine.detectors.stories.learned.merging import least_chance
from storyjudge_engine.detectors.stories.settings import AcrossLanguages
from storyjudge_engine.detectors.stories.tree import MergeTree
from storyjudge_engine.language.identify import UNKNOWN
from storyjudge_engine.language.mixing import checked_languages
from storyjudge_engine.language.models import MULTILINGUAL
from storyjudge_engine.learning.arrays import Bools
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import factorize

_LANGUAGES_NAMED = 5


def across_languages(
    articles: Sequence[Article], tree: MergeTree, closed: Bools, way: AcrossLanguages, context: Context, key: Hashable
) -> MergeTree:
    """`closed` articles are an earlier run's, whose stories stay apart. `key` is what `tree` was memoized by."""
    uses_model = way == "model" or (way == "auto" and MULTILINGUAL.is_installed)
    joined, note = context.memoize(
        "languages", (key, uses_model), lambda: _join(articles, tree, closed, uses_model, context)
    )
    if way == "auto" and not uses_model:
        note += " The multilingual model would join more. Install it with: storyjudge models install multilingual"
    context.findings |= {"across_languages": MULTILINGUAL.name if uses_model else "names", "notes": [note]}
    return joined


def _join(
    articles: Sequence[Article], tree: MergeTree, closed: Bools, uses_model: bool, context: Context
) -> tuple[MergeTree, str]:
    codes, stories = checked_languages(articles, context.progress), tree.cut(least_chance(0))
    versions = find_versions(articles, stories, factorize(codes)[0], context.progress)
    encoded = worth_encoding(versions, uses_model, context.progress)
    links = find_links(versions, encoded, context)
    context.progress("Joining stories across languages")
    joins = joining.choose_joins(links, stories[versions.middles], np.bincount(versions.of_articles, closed) > 0)
    chances = (joining.BROADEST, joining.USUAL, joining.NARROWEST, 1)
    strengths = np.interp(joins.chances, chances, [*map(least_chance, (1, 0, -1)), 1]).astype(tree.strengths.dtype)
    merges = Links(versions.middles[joins.first], versions.middles[joins.second], strengths)
    return joining.with_merges(tree, merges, closed), _note(codes, float(encoded.mean()))


def _note(codes: Sequence[str], encoded_share: float) -> str:
    names = [code for code, _ in Counter(codes).most_common() if code != UNKNOWN]
    listed = ", ".join(names[:_LANGUAGES_NAMED]) + (" and others" if len(names) > _LANGUAGES_NAMED else "")
    if not encoded_share:
        means = "by names, places and numbers"
    elif encoded_share < 1:
        means = f"with the multilingual model, which read the likeliest {max(encoded_share, 0.01):.0%} of them"
    else:
        means = "with the multilingual model"
    return f"Stories were matched across languages ({listed}) {means}."
