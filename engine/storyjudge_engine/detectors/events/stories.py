"""The stories that `events` starts from."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.settings import PER_ARTICLE, EventSettings
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.records import Article


class Stories(NamedTuple):
    articles: list[list[Article]]  # Each story's, in order of time. An article that is in none gives no event.
    are_settled: bool  # Whether each is known to be about one thing, and no other about the same.


def stories_of(articles: Sequence[Article], settings: EventSettings, context: Context) -> Stories:
    """A detector's stories have scores, and are only evidence. Those of a gold have none, and are settled."""
    if settings.stories == PER_ARTICLE:
        return Stories([[article] for article in articles], True)
    if settings.stories:
        found = context.named["stories"]
    else:
        found = context.memoize("stories", None, lambda: STORIES.detect(articles, context=context.inner()))
    by_id = {article.id: article for article in articles}
    turns = {mark.fields["boundary"] for mark in context.named["boundaries"]} if settings.boundaries else set()
    stories = ([by_id[key] for key in story.article_ids if key in by_id] for story in found)
    ordered = (sorted(story, key=lambda article: (article.time or 0, article.id)) for story in stories if story)
    return Stories([part for story in ordered for part in _cut(story, turns)], all(one.score is None for one in found))


def _cut(story: list[Article], turns: Collection[str]) -> Iterator[list[Article]]:
    starts = [place for place, article in enumerate(story) if not place or article.id in turns]
    return (story[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))
