"""Long stories with known turns, made by joining gold stories that are related and follow each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import count_terms, tfidf
from storyjudge_engine.text.words import words
from training.corpora import read_gold_events
from training.story_corpora import read_corpus

CORPORA = ("gun-violence", "allsides-stories", "aggregator-thin")
_LONG = 4  # The articles of a single story that stands as an example of no turn.
_LEAST_COSINE = 0.1
_SAME_EVENT = 0.4  # An aggregator starts a new group each day, so groups this alike may be one event.
_LATE = 0.3  # How often the last report of an event comes after the first of the next.

Story = list[Article]


class Joined(NamedTuple):
    articles: Story
    turns: list[int]  # The places of the articles that start a new event.


def joined_stories(folder: Path) -> tuple[list[Article], list[Joined], list[Joined]]:
    """All articles, the stories to fit on, and the stories to test on. No article is in two stories."""
    labelled, random = read_corpus(folder), Random(0)
    members = defaultdict(list)
    for article, story in labelled:
        if article.time is not None:
            members[story].append(article)
    stories = [story for story in members.values() if len(story) > 1]
    is_single = [len(story) >= _LONG and random.random() < 0.4 for story in stories]
    singles = [[story] for story, alone in zip(stories, is_single, strict=True) if alone]
    others = [story for story, alone in zip(stories, is_single, strict=True) if not alone]
    joined = [_join(chain, random) for chain in (*singles, *_chains(others, _towns(folder), random))]
    random.shuffle(joined)
    retimed = {article.id: article for story in joined for article in story.articles}
    return [retimed.get(article.id, article) for article, _ in labelled], joined[::2], joined[1::2]


def _towns(folder: Path) -> dict[str, str]:
    path = folder / "gold-events.jsonl"
    events = read_gold_events(path) if path.exists() else []
    return {key: str(event.fields.get("place")) for event in events for key in event.article_ids}


def _chains(stories: Sequence[Story], towns: dict[str, str], random: Random) -> Iterator[list[Story]]:
    """Each story is followed by the most alike that starts after its end, in the same town if towns are known."""
    texts = (" ".join(f"{article.title} {article.text[:500]}" for article in story) for story in stories)
    vectors = tfidf(count_terms(map(words, texts)).matrix)
    cosines = (vectors @ vectors.T).toarray()
    starts = np.array([story[0].time for story in stories])
    town = np.array([towns.get(story[0].id, "") for story in stories])
    free = np.ones(len(stories), bool)
    for first in range(len(stories)):
        if not free[first]:
            continue
        chain = [first]
        for _ in range(random.randint(1, 4)):
            last = chain[-1]
            related = town == town[last] if towns else (cosines[last] > _LEAST_COSINE) & (cosines[last] < _SAME_EVENT)
            if not (possible := free & related & (starts > stories[last][-1].time)).any():
                break
            chain.append(int(np.argmax(np.where(possible, cosines[last], -1))))
        if len(chain) > 1:
            free[chain] = False
            yield [stories[place] for place in chain]


def _join(chain: Sequence[Story], random: Random) -> Joined:
    articles: Story = []
    turns = []
    for place, story in enumerate(chain):
        late = [articles.pop()] if place and len(chain[place - 1]) > 2 and random.random() < _LATE else []
        turns.append(len(articles))
        articles += [story[0], *late, *story[1:]]
    # Every article gets a moment of its own, or else the dates alone would give the turns away.
    times = sorted(article.time or 0 for article in articles)
    return Joined([one._replace(time=times[place] + place) for place, one in enumerate(articles)], turns[1:])
