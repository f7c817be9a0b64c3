"""Decides what an update has to look at, and what it can leave as it was."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from storyjudge_engine.learning.arrays import Ints
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.windows import near_in_time, publication_days


class Update(NamedTuple):
    articles: list[Article]  # The new ones, and the whole of each earlier story near them in time.
    stories: Ints  # For each of those, the number of its earlier story, or -1.
    untouched: list[Candidate]


def plan_update(articles: Sequence[Article], earlier: Sequence[Candidate]) -> Update:
    stories = story_numbers(articles, earlier)
    near = near_in_time(publication_days(articles), stories < 0)
    wanted = (stories < 0) | np.isin(stories, stories[near])
    members: dict[int, set[str]] = {}
    for row in np.flatnonzero(~wanted).tolist():
        members.setdefault(int(stories[row]), set()).add(articles[row].id)
    untouched = [_cut_down(earlier[story], ids) for story, ids in members.items()]
    return Update([articles[row] for row in np.flatnonzero(wanted).tolist()], stories[wanted], untouched)


def keep_unchanged(found: Sequence[Candidate], earlier: Sequence[Candidate]) -> list[Candidate]:
    """Stories that gained nothing are the earlier candidates, with their order, score and copies."""
    known = {frozenset(story.article_ids): story for story in earlier}
    return [known.get(frozenset(story.article_ids), story) for story in found]


def story_numbers(articles: Sequence[Article], stories: Sequence[Candidate]) -> Ints:
    """The position of the first story that holds each article, or -1."""
    numbers = {id_: number for number, story in reversed(list(enumerate(stories))) for id_ in story.article_ids}
    return np.array([numbers.get(article.id, -1) for article in articles], int)


def _cut_down(story: Candidate, ids: set[str]) -> Candidate:
    """The earlier run may have had articles that this one's selection leaves out."""
    if len(ids) == len(story.article_ids):
        return story
    copies = {copy: original for copy, original in story.details.get("copies", {}).items() if {copy, original} <= ids}
    kept = tuple(id_ for id_ in story.article_ids if id_ in ids)
    return replace(story, article_ids=kept, details={"copies": copies} if copies else {})
