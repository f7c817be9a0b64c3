"""Turns raw posts into plain words."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from storyjudge_engine.detectors.posts.hashtags import HASHTAG, HashtagSplitter
from storyjudge_engine.detectors.posts.lexicon import english, slang
from storyjudge_engine.detectors.posts.spelling import corrections
from storyjudge_engine.language.identify import language_code
from storyjudge_engine.progress import Progress, paced, silent
from storyjudge_engine.records import Article
from storyjudge_engine.text.words import cased_words, lower, words

_MARKUP = re.compile(
    r"""
    (?i:https?://|\bwww\.|\bpic\.twitter\.com/)[!-~]*
    | \bh(?:t(?:t(?:ps?:?/?)?)?)?\s?(?:…|\.\.\.)\s*$  # A link that a length limit cut short.
    | \bRT\b | \b(?i:rt|mt|via|cc)(?=:?\s*@)
    | (?<![A-Za-z0-9])@[A-Za-z0-9_]+(?:[.@][A-Za-z0-9_-]+)*
    """,
    re.VERBOSE,
)
_REPEATS = re.compile(r"([^\W\d_]{1,3}?)\1{2,}")
_CUT_OFF = re.compile(r"\b(\w+) ?(?:…|\.\.\.)")
_DOUBLES = re.compile(r"(.)\1")
_ENGLISH_SHARE = 0.75  # Of its words, for a post of unknown language to count as English.
_STAGE = "Cleaning posts"


class Steps(NamedTuple):
    """Which cleaning steps to take. The names are those of the settings."""

    strip_markup: bool = True
    split_hashtags: bool = True
    squeeze_repeats: bool = True
    expand_slang: bool = True
    correct_spelling: bool = True


class Post(NamedTuple):
    words: list[str]  # With their capitals.
    hashtags: list[str]  # Whole, in lower case, without the sign.


def clean(articles: Sequence[Article], steps: Steps, progress: Progress = silent) -> list[Post]:
    texts = [_text(article, steps.strip_markup) for article in paced(articles, _STAGE, progress)]
    tags = [HASHTAG.findall(text) for text in paced(texts, _STAGE, progress)]
    if steps.split_hashtags:
        texts = _split_hashtags(texts, tags, progress)
    posts = [cased_words(text) for text in paced(texts, _STAGE, progress)]
    if steps.squeeze_repeats:
        posts = _squeeze_repeats(posts, progress)
    in_english = list(map(_is_english, paced(articles, _STAGE, progress), posts))
    if steps.expand_slang:
        both = zip(paced(posts, _STAGE, progress), in_english, strict=True)
        posts = [_expand_slang(post) if is_english else post for post, is_english in both]
    if steps.correct_spelling:
        # A word that a length limit cut short is no slip, and its nearest word is seldom the one meant.
        spared = {lower(word) for text in paced(texts, _STAGE, progress) for word in _CUT_OFF.findall(text)}
        spared.update(lower(tag) for found in tags for tag in found)
        posts = _correct_spelling(posts, in_english, spared, progress)
    return [Post(post, list(map(lower, own))) for post, own in zip(paced(posts, _STAGE, progress), tags, strict=True)]


def _text(article: Article, strip_markup: bool) -> str:
    # Feeds often make a post's title from the start of its text.
    title = "" if article.text.startswith(article.title.rstrip(".… ")) else article.title
    text = html.unescape(f"{title} {article.text}")
    return _MARKUP.sub(" ", text) if strip_markup else text


def _split_hashtags(texts: list[str], tags: list[list[str]], progress: Progress) -> list[str]:
    plain = Counter(word for text in paced(texts, _STAGE, progress) for word in words(HASHTAG.sub(" ", text)))
    splitter = HashtagSplitter((tag for found in tags for tag in found), plain)
    return [HASHTAG.sub(lambda tag: f" {splitter.split(tag[1])} ", text) for text in paced(texts, _STAGE, progress)]


def _squeeze_repeats(posts: list[list[str]], progress: Progress) -> list[list[str]]:
    counts = Counter(word for post in paced(posts, _STAGE, progress) for word in post)
    squeezed = {}
    for word in paced(counts, _STAGE, progress):
        # Short capitals are names, like AAA and VIII.
        if (twice := _REPEATS.sub(r"\1\1", word)) != word and not (word.isupper() and len(word) <= 4):
            # "goooood" keeps two letters and "heeeelp" one.
            options = (twice, _DOUBLES.sub(r"\1", twice))
            squeezed[word] = max(options, key=lambda option: (counts[option], lower(option) in english()))
    return [[squeezed.get(word, word) for word in post] for post in paced(posts, _STAGE, progress)]


def _is_english(article: Article, post: list[str]) -> bool:
    if code := language_code(article.lang):
        return code == "en"
    dictionary, shorthand = english(), slang()
    # Names say nothing of the language, and any language has very short words that English also has.
    telling = [word for word in post if word.islower() and len(word) > 2] or list(map(lower, post))
    return sum(word in dictionary or word in shorthand for word in telling) >= _ENGLISH_SHARE * len(telling)


def _expand_slang(post: list[str]) -> list[str]:
    meanings = slang()
    # A capital may make it a name, as in U.S., ATM or Lil Wayne.
    return [part for word in post for part in meanings.get(word, word).split()]


def _correct_spelling(
    posts: list[list[str]], in_english: list[bool], spared: set[str], progress: Progress
) -> list[list[str]]:
    counts: Counter[str] = Counter()
    protected = set(spared)
    for post, is_english in zip(paced(posts, _STAGE, progress), in_english, strict=True):
        counts.update(map(lower, post))
        protected.update(lower(word) for word in post if not (is_english and word.islower()))
    corrected = corrections(counts, protected, progress)
    return [[corrected.get(word, word) for word in post] for post in paced(posts, _STAGE, progress)]
