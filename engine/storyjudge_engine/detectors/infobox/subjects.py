"""Decides what the infoboxes are about, and which articles each is made from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.infobox.searching import as_terms, matching, query_terms
from storyjudge_engine.detectors.infobox.settings import InfoboxSettings
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.sampling import evenly_spaced
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.windows import in_time_order
from storyjudge_engine.text.words import words


class Subject(NamedTuple):
    name: str
    articles: list[Article]
    weights: dict[str, float]  # By article: how far it is about the subject.

    def sample(self, most: int) -> list[Article]:
        """In order of time. Articles that mention the subject in passing are the first to be left out."""
        chosen: list[Article] = []
        for weight in sorted(set(self.weights.values()), reverse=True):
            equals = in_time_order([article for article in self.articles if self.weights[article.id] == weight])
            chosen += evenly_spaced(equals, most - len(chosen))
        return in_time_order(chosen)


def find_subjects(articles: Sequence[Article], settings: InfoboxSettings, context: Context) -> list[Subject]:
    if settings.query:
        return [_of_query(articles, settings.query, context)]
    if settings.named_events:
        found = _of_named_events(articles, context.named["named_events"], context)
    else:
        found = _of_stories(articles, settings, context)
    subjects = list(islice(found, settings.count))
    if not subjects:
        name = settings.named_events or settings.stories
        raise StoryjudgeError(f"Nothing in {name!r} is reported by these articles. Select others, or another run.")
    return list(_named_apart(subjects))


def _of_query(articles: Sequence[Article], query: str, context: Context) -> Subject:
    if not (terms := query_terms(query)):
        raise StoryjudgeError(f"The query {query!r} has no words. Type a name or a few words.")
    subject = Subject(" ".join(query.split()), *matching([terms], articles, context))
    if not subject.articles:
        raise StoryjudgeError(f"No article has all the words of {query!r}. Try fewer words.")
    return subject


def _of_named_events(articles: Sequence[Article], events: Sequence[Candidate], context: Context) -> Iterator[Subject]:
    for event in events:
        names = [event.fields["name"], *(event.fields.get("aliases") or ())]
        subject = Subject(names[0], *matching([[term] for term in as_terms(names)], articles, context))
        if subject.articles:
            yield subject


def _of_stories(articles: Sequence[Article], settings: InfoboxSettings, context: Context) -> Iterator[Subject]:
    known = {article.id: article for article in articles}
    if settings.article and settings.article not in known:
        raise StoryjudgeError(f"None of these articles has the id {settings.article!r}.")
    if settings.stories:
        stories = context.named["stories"]
    else:
        stories = context.memoize("stories", None, lambda: STORIES.detect(articles, context=context.inner()))
    groups = [[known[id_] for id_ in story.article_ids if id_ in known] for story in stories]
    if settings.article:
        wanted = known[settings.article]
        groups = [next((group for group in groups if wanted in group), [wanted])]
    for group in sorted(filter(None, groups), key=len, reverse=True):
        yield Subject(_typical_headline(group), group, {article.id: 1.0 for article in group})


def _typical_headline(story: list[Article]) -> str:
    titled = in_time_order([article for article in story if article.title.strip()] or story)
    worded = {article.headline: set(words(article.headline)) for article in titled}
    uses = Counter(word for found in worded.values() for word in found if len(word) > 3)
    return max(worded, key=lambda headline: sum(uses[word] for word in worded[headline]) / (len(worded[headline]) + 5))


def _named_apart(subjects: list[Subject]) -> Iterator[Subject]:
    """Entries are grouped by their subject's name, so two stories with one headline must differ."""
    seen: Counter[str] = Counter()
    for subject in subjects:
        seen[subject.name] += 1
        yield subject if seen[subject.name] == 1 else subject._replace(name=f"{subject.name} ({seen[subject.name]})")
