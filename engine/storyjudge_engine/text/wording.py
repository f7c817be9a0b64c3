"""The openings of articles: which of their words carry meaning, and where a phrase stands in them."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from runpy import run_path
from typing import Any, NamedTuple

import Stemmer

from storyjudge_engine.language.identify import language_of
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.titles import bare_titles
from storyjudge_engine.text.words import cased_words, lower, words
from storyjudge_resources import FOLDER

_LINK = re.compile(r"https?://\S+|(?<!\w)@\w+|^RT\b|&\w+;")
_BREAK = re.compile(r"[.!?:;,|()\[\]\"“”«»…\n]|\s[-–—'‘]|['’]\s")
_LAST_WORD = re.compile(r"\s\S{0,40}\Z")
_LONGEST_SIGNATURE = 50
_NEWS_WORDS = FOLDER / "bursts" / "news-words.toml"


class Opening(NamedTuple):
    title: str
    text: str
    lang: str


def read_openings(articles: Sequence[Article], characters: int, progress: Progress) -> list[Opening]:
    """Each title without its outlet's name, and the start of the text, without links or that name."""
    progress("Reading articles")
    openings = []
    for article, title in zip(paced(articles, "Reading articles", progress), bare_titles(articles), strict=True):
        openings.append(Opening(title, own_text(article, title, characters), language_of(article)))
    return openings


def own_text(article: Article, title: str, characters: int) -> str:
    """The start of the text, without links, the outlet's name or a mere repeat of the title."""
    text = article.text if len(article.text) <= characters else _LAST_WORD.sub("", article.text[: characters + 1])
    if not characters or (title and text.startswith(title) and len(text) < len(title) + _LONGEST_SIGNATURE):
        return ""  # Some feeds give the title again as the text, signed with the outlet's name.
    if article.source and article.source.strip() and article.source in text:
        text = _pattern(article.source).sub(";", text)
    return _LINK.sub(";", text)


def clauses(text: str) -> Iterator[list[str]]:
    """The runs of words that no punctuation divides."""
    return map(cased_words, _BREAK.split(text))


@cache
def stop_words(lang: str) -> frozenset[str]:
    """spaCy's list and the words of all news. Entries of several words are left out, as their parts carry meaning."""
    # Importing spaCy takes seconds, so run only the file that holds the list.
    package = find_spec("spacy")
    path = Path(package.origin or "" if package else "").parent / "lang" / lang / "stop_words.py"
    listed = [*run_path(str(path))["STOP_WORDS"]] if lang.isalpha() and path.exists() else []
    listed += tomllib.loads(_NEWS_WORDS.read_text("utf-8")).get(lang, "").split()
    return frozenset(word for entry in listed if " " not in entry and "_" not in entry for word in words(entry))


def is_content(word: str, lang: str) -> bool:
    """Whether a word in lower case says something about a subject."""
    return len(word) > 1 and not word.isdigit() and word not in stop_words(lang)


@lru_cache(maxsize=200_000)
def content_stem(word: str, lang: str) -> str:
    """Empty for a word that says nothing about a subject."""
    if not is_content(word := lower(word), lang):
        return ""
    try:
        return str(Stemmer.Stemmer(lang, 0).stemWord(word))  # Threads must not share a stemmer.
    except KeyError:  # Snowball lacks the language.
        return word


def spans_of(phrases: Iterable[str], article: Article, characters: int) -> list[dict[str, Any]]:
    """Evidence: the first use of each phrase in the title or, failing that, at the start of the text."""
    spans = []
    for phrase in phrases:
        for field, text in (("title", article.title), ("text", article.text)):
            match = _pattern(phrase).search(text)
            if match and (field == "title" or match.start() < characters):
                spans.append({"article_id": article.id, "field": field, "start": match.start(), "end": match.end()})
                break
    return spans


@lru_cache(maxsize=4096)
def _pattern(phrase: str) -> re.Pattern[str]:
    return re.compile(r"(?<![^\W_])" + r"\W+".join(map(re.escape, phrase.split())) + r"(?![^\W_])", re.IGNORECASE)
