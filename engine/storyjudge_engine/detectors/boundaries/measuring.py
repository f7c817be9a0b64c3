"""Gathers what speaks for a turn at each gap of each long story."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.cuts import curve_of, cuts_features
from storyjudge_engine.detectors.boundaries.overlap import agreements, events_of, overlap_features
from storyjudge_engine.detectors.boundaries.settings import Method
from storyjudge_engine.detectors.boundaries.steps import Gap, Step, gaps_of, steps_of
from storyjudge_engine.detectors.boundaries.wording import wording_of
from storyjudge_engine.detectors.events.grammar.pack import pack_languages
from storyjudge_engine.language.identify import UNKNOWN, language_of
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.progress import Progress, paced, pinned
from storyjudge_engine.records import Article
from storyjudge_engine.text.words import words

_SHORT = 300  # Code points. Such a text, like a post, says little more than a headline.


class Storyline(NamedTuple):
    """How a story runs."""

    story: Sequence[Article]
    steps: list[Step]
    curve: Floats
    gaps: list[Gap]
    features: list[dict[str, float]]  # For each gap.


def measure(
    stories: Sequence[Sequence[Article]], articles: Sequence[Article], method: Method, context: Context
) -> list[Storyline]:
    """Each story is in order of time. Those with no place for a turn are left out."""
    divided = []
    for story in stories:
        lang, compared = _comparable(story, context.progress)
        steps = steps_of(compared)
        if gaps := gaps_of(steps):
            divided.append((story, lang, steps, gaps))
    if not divided:
        return []
    wording = wording_of(articles, context)
    # With OVERLAP alone, `events` is left to say that it has no pack for the language.
    readable = [
        step for _, lang, steps, _ in divided if method == "overlap" or lang in pack_languages() for step in steps
    ]
    events = events_of(readable, context) if method != "cuts" else {}
    storylines = []
    for done, (story, _, steps, gaps) in enumerate(divided):
        report = pinned(context.progress, "Following stories", done, len(divided))
        similarities = wording.compare(steps, report)
        curve = curve_of(similarities["words"])
        agreement = agreements([events.get(step[0].id) for step in steps])
        bare = fmean(len(article.text) < _SHORT for step in steps for article in step)
        features = [
            (cuts_features(gap, curve, similarities, bare) if method != "overlap" else {})
            | (overlap_features(gap, agreement) if method != "cuts" else {})
            for gap in gaps
        ]
        storylines.append(Storyline(story, steps, curve, gaps, features))
    return storylines


def _comparable(story: Sequence[Article], progress: Progress) -> tuple[str, list[Article]]:
    """The main language, and its articles or posts, whichever are more. A change of either would look like a turn."""
    written = []
    for article in paced(story, "Identifying languages", progress):
        if (article.title or article.text.strip()) and words(article.headline):
            written.append((article, (language_of(article), bool(article.title))))
    counts = Counter(sort for _, sort in written)
    main = max(counts, key=counts.__getitem__, default=(UNKNOWN, False))
    return main[0], [article for article, sort in written if sort == main]
