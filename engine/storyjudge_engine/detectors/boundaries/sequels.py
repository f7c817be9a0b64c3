"""Makes long stories. A detected story ends where its event does, so each is joined to the one that it follows."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.boundaries.wording import Wording
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.records import Article
from storyjudge_engine.text.dates import DAY

_LEAST_COSINE = 0.2  # Between the names of two stories.
_LONGEST_PAUSE = 3 * DAY
_REACH = 3000  # The earlier stories that each is compared with.
_BATCH = 200


def long_stories(articles: Sequence[Article], wording: Wording, context: Context) -> list[tuple[str, ...]]:
    """Every article has a time."""
    times = {article.id: article.time or 0 for article in articles}
    found = STORIES.detect(articles, context=context.inner())
    stories = sorted((story.article_ids for story in found), key=lambda ids: times[ids[0]])
    starts, ends = (np.array([times[ids[place]] for ids in stories]) for place in (0, -1))
    names, origins = wording.names(stories, context.progress), list(range(len(stories)))
    for first in range(0, len(stories), _BATCH):
        context.progress("Joining sequels", first, len(stories))
        last = min(first + _BATCH, len(stories))
        later, earlier = np.arange(first, last), np.arange(max(first - _REACH, 0), last)
        follows = (earlier < later[:, None]) & (starts[later, None] - ends[earlier] <= _LONGEST_PAUSE)
        for story, cosines in zip(later, (names[later] @ names[earlier].T).toarray() * follows, strict=True):
            if cosines.max() >= _LEAST_COSINE:
                origins[story] = origins[earlier[cosines.argmax()]]
    joined: defaultdict[int, list[str]] = defaultdict(list)
    for origin, ids in zip(origins, stories, strict=True):
        joined[origin] += ids
    return list(map(tuple, joined.values()))
