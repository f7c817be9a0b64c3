"""A headline and key terms for any candidate, made from its claim and its articles, whoever found it."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from storyjudge.kinds import Kind
from storyjudge.model.items import Description
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.wording import stop_words
from storyjudge_engine.text.words import words

_BACKGROUND_ARTICLES = 1000
_ARTICLES_READ = 16
_LEAD_CHARACTERS = 700
_TERMS = 6

_backgrounds: dict[object, tuple[Counter[str], int]] = {}


def _vocabulary(article: Article) -> set[str]:
    return set(words(f"{article.title} {article.text[:_LEAD_CHARACTERS]}"))


def background(articles: ArticleStore) -> tuple[Counter[str], int]:
    """How many of a sample of the articles have each word, and its size. The latest is kept for all threads."""
    identity = articles.identity()
    if (found := _backgrounds.get(identity)) is None:
        sample = articles.sample(_BACKGROUND_ARTICLES)
        _backgrounds.clear()
        found = _backgrounds[identity] = Counter(word for one in sample for word in _vocabulary(one)), len(sample)
    return found


class Describer:
    def __init__(self, articles: ArticleStore) -> None:
        self._articles = articles

    @cached_property
    def _background(self) -> tuple[Counter[str], int]:
        return background(self._articles)

    def describe(self, kind: Kind, candidate: Candidate) -> Description:
        return kind.describe(candidate, self.story_of(candidate.article_ids))

    def story_of(self, ids: Sequence[str]) -> Description:
        return self.story(self._articles.get(sorted(ids)[:: max(1, len(ids) // _ARTICLES_READ)]))

    def shared_terms(self, one: Article, other: Article) -> list[str]:
        frequency, total = self._background
        shared = (
            word
            for word in _vocabulary(one) & _vocabulary(other)
            if frequency[word] <= max(2, total // 12) and len(word) > 1
        )
        return sorted(shared, key=lambda word: (frequency[word], word))[: 2 * _TERMS]

    def story(self, articles: Sequence[Article]) -> Description:
        """The most typical headline, and the words that the articles share but other articles lack."""
        if not articles:
            return Description("(no articles)", [])
        frequency, total = self._background
        mentions = Counter(chain.from_iterable(map(_vocabulary, articles)))
        titles = [set(words(article.headline)) for article in articles]
        in_titles = Counter(chain.from_iterable(titles))
        rarity = {word: math.log((total + 1) / (frequency.get(word, 0) + 0.5)) for word in {*mentions, *in_titles}}
        # The grammar of a language that few articles are in would pass for rare words.
        telling = set(mentions).difference(*(stop_words(lang) for lang in {one.lang for one in articles} if lang))
        weights = {
            word: (mentions[word] - 0.5 + in_titles.get(word, 0) / 2) * rarity[word]
            for word in telling
            if (len(word) > 2 or not word.isascii()) and not word.isdigit()
        }
        best = sorted(weights, key=lambda word: (-weights[word], word))
        # The cosine of each headline with what the others say. Any real headline beats the start of a post.
        typical = [
            (
                bool(article.title),
                math.fsum((mentions[w] + in_titles[w] - 2) * rarity[w] ** 2 for w in title)
                / math.hypot(3, *map(rarity.__getitem__, sorted(title))),
            )
            for article, title in zip(articles, titles, strict=True)
        ]
        return Description(articles[typical.index(max(typical))].headline, best[:_TERMS])
