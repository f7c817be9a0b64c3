"""Decides what the infoboxes are about, and which articles each is made from."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.infoboxes.settings import InfoboxSettings
from storyjudge_engine.language.identify import language_of
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.stories.settings import STORIES
from storyjudge_engine.text.words import lower, words

_TERM = re.compile(r'["“”]([^"“”]+)["“”]|(\S+)')
_APOSTROPHES = re.compile("['’](?=[sS]\\b)")
_PARAGRAPH = re.compile(r".{300,}?[a-z]{3}[.!?] |.+\n*|\n+")  # A long one is cut at the end of a sentence.
_LEAD = 70  # Words.
_IN_PASSING = 0.4  # The weight of an article that has the words only further down.


class Subject(NamedTuple):
    name: str
    articles: list[Article]
    weights: dict[str, float]  # By article: how far it is about the subject.

    def sample(self, most: int) -> list[Article]:
        """In order of time. Articles that mention the subject in passing are the first to be left out."""
        chosen: list[Article] = []
        for weight in sorted(set(self.weights.values()), reverse=True):
            equals = _in_order([article for article in self.articles if self.weights[article.id] == weight])
            room = min(most - len(chosen), len(equals))
            chosen += [equals[step * len(equals) // room] for step in range(room)]
        return _in_order(chosen)


def find_subjects(articles: Sequence[Article], settings: InfoboxSettings, context: Context) -> list[Subject]:
    if settings.query:
        return [_of_query(articles, settings.query, context)]
    if settings.named_events:
        found = _of_named_events(articles, context.named["named_events"], context)
    else:
        found = _of_stories(articles, settings, context)
    subjects = [subject for _, subject in zip(range(settings.count), found, strict=False)]
    if not subjects:
        name = settings.named_events or settings.stories
        raise StoryjudgeError(f"Nothing in {name!r} is reported by these articles. Select others, or another run.")
    return list(_named_apart(subjects))


def _of_query(articles: Sequence[Article], query: str, context: Context) -> Subject:
    terms = [term for quoted, bare in _TERM.findall(query) if (term := _term(quoted or bare)).strip()]
    if not terms:
        raise StoryjudgeError(f"The query {query!r} has no words. Type a name or a few words.")
    subject = _matching(" ".join(query.split()), [terms], articles, context)
    if not subject.articles:
        raise StoryjudgeError(f"No article has all the words of {query!r}. Try fewer words.")
    return subject


def _of_named_events(articles: Sequence[Article], events: Sequence[Candidate], context: Context) -> Iterator[Subject]:
    for event in events:
        names = [event.fields["name"], *(event.fields.get("aliases") or ())]
        subject = _matching(names[0], [[term] for term in map(_term, names) if term.strip()], articles, context)
        if subject.articles:
            yield subject


def _term(typed: str) -> str:
    """As it would stand in a `_searchable` text. A final * lets the word go on."""
    return _searchable(typed).rstrip() if typed.endswith("*") else _searchable(typed)


def _searchable(text: str) -> str:
    """Without the s of plurals and possessives, so that "Mothers Day" finds "Mother's Day"."""
    return f" {' '.join(words(_APOSTROPHES.sub('', text)))} ".replace("s ", " ")


def _matching(name: str, choices: list[list[str]], articles: Sequence[Article], context: Context) -> Subject:
    """The articles that have every term of any one choice."""

    def matches(text: str) -> bool:
        searchable = _searchable(text)
        return any(all(term in searchable for term in terms) for terms in choices)

    def lowered() -> list[str]:
        return [lower(f"{article.title}\n{article.text}") for article in _searched(articles, context)]

    # Splitting a text into words is slow, and one that lacks these letters cannot match.
    clues = [[word for term in terms for word in term.split() if word.isascii()] for terms in choices]
    found, weights = [], {}
    for article, text in zip(_searched(articles, context), context.cached("lowered", None, lowered), strict=True):
        if not any(all(word in text for word in clue) for clue in clues):
            continue
        if matches(" ".join([article.title, *article.text.split(maxsplit=_LEAD)[:_LEAD]])):
            found.append(article)
            weights[article.id] = 1.0
        elif matches(text):
            found.append(_excerpt(article, choices))
            weights[article.id] = _IN_PASSING
    return Subject(name, found, weights)


def _excerpt(article: Article, choices: list[list[str]]) -> Article:
    """Blanks all but the paragraphs that have the most terms. The rest of the article is about something else."""
    paragraphs = _PARAGRAPH.findall(article.text)
    counts = [
        max(sum(term in searchable for term in terms) for terms in choices)
        for searchable in map(_searchable, paragraphs)
    ]
    most = max(counts, default=0)
    kept = (text if count == most else "\n" * len(text) for text, count in zip(paragraphs, counts, strict=True))
    return article._replace(title="", text="".join(kept), lang=language_of(article))


def _searched(articles: Sequence[Article], context: Context) -> Iterator[Article]:
    return paced(articles, "Searching articles", context.progress, every=200)


def _of_stories(articles: Sequence[Article], settings: InfoboxSettings, context: Context) -> Iterator[Subject]:
    known = {article.id: article for article in articles}
    if settings.article and settings.article not in known:
        raise StoryjudgeError(f"None of these articles has the id {settings.article!r}.")
    if settings.stories:
        stories = context.named["stories"]
    else:
        stories = context.cached("stories", None, lambda: STORIES.detect(articles, context=Context(context.progress)))
    groups = [[known[id_] for id_ in story.article_ids if id_ in known] for story in stories]
    if settings.article:
        wanted = known[settings.article]
        groups = [next((group for group in groups if wanted in group), [wanted])]
    for group in sorted(filter(None, groups), key=len, reverse=True):
        yield Subject(_typical_headline(group), group, {article.id: 1.0 for article in group})


def _typical_headline(story: list[Article]) -> str:
    titled = _in_order([article for article in story if article.title.strip()] or story)
    worded = {article.headline: set(words(article.headline)) for article in titled}
    uses = Counter(word for found in worded.values() for word in found if len(word) > 3)
    return max(worded, key=lambda headline: sum(uses[word] for word in worded[headline]) / (len(worded[headline]) + 5))


def _named_apart(subjects: list[Subject]) -> Iterator[Subject]:
    """Entries are grouped by their subject's name, so two stories with one headline must differ."""
    seen: Counter[str] = Counter()
    for subject in subjects:
        seen[subject.name] += 1
        yield subject if seen[subject.name] == 1 else subject._replace(name=f"{subject.name} ({seen[subject.name]})")


def _in_order(articles: list[Article]) -> list[Article]:
    return sorted(articles, key=lambda article: (article.time is None, article.time or 0, article.id))
