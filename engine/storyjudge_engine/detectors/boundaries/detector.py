"""Finds the turns of long stories: pick the stories, measure each gap, and mark the likeliest."""

from collections.abc import Sequence

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.marking import (
    given_story_scores,
    joined_story_scores,
    marks_of,
    shipped_weights,
)
from storyjudge_engine.detectors.boundaries.measuring import measure
from storyjudge_engine.detectors.boundaries.sequels import long_stories
from storyjudge_engine.detectors.boundaries.settings import BoundarySettings
from storyjudge_engine.detectors.boundaries.subjects import Subjects
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.windows import in_time_order


def detect(articles: Sequence[Article], settings: BoundarySettings, context: Context) -> list[Candidate]:
    """A candidate for each mark, the surest first."""
    if not articles:
        return []
    context.progress("Reading articles")
    dated = {article.id: article for article in articles if article.time is not None}
    if not dated:
        raise StoryjudgeError(f"Boundaries need dates, and none of the {len(articles):,} articles has one.")
    notes = []
    if undated := len(articles) - len(dated):
        notes.append(f"Articles without a date were left out: {undated:,}.")
    if settings.stories:
        found = [story.article_ids for story in context.named["stories"]]
    else:
        subjects = context.memoize("subjects", None, lambda: Subjects(list(dated.values()), context.progress))
        found = context.memoize("stories", None, lambda: _find_long_stories(subjects, context))
    members = (tuple(key for key in ids if key in dated) for ids in found)
    long = tuple(ids for ids in members if len(ids) >= settings.min_articles)
    stories, method = [in_time_order([dated[key] for key in ids]) for ids in long], settings.method
    storylines = context.memoize("storylines", (long, method), lambda: measure(stories, articles, method, context))
    if not long:
        notes.append(f"No story has {settings.min_articles:,} articles or more, so none was divided.")
    elif whole := len(long) - len(storylines):
        notes.append(
            f"Long stories left whole, for want of two comparable articles on each side of any date: {whole:,}."
        )
    context.findings["notes"] = notes
    if settings.stories:
        scores = [given_story_scores(one, method) for one in paced(storylines, "Marking turns", context.progress, 10)]
    else:
        scores = context.memoize(
            "scores", (long, method), lambda: joined_story_scores(storylines, method, subjects, context.progress)
        )
    marks = []
    for storyline, its_scores in zip(storylines, scores, strict=True):
        marks += marks_of(storyline, its_scores, settings.threshold)
    return sorted(marks, key=lambda mark: -(mark.score or 0))


def _find_long_stories(subjects: Subjects, context: Context) -> list[tuple[str, ...]]:
    stories = STORIES.detect(subjects.articles, context=context.inner())
    return long_stories(stories, subjects, shipped_weights()["link"], context.progress)
