"""Reads articles with the chosen tagger, or with stop words in a language that has none."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.keyphrases.settings import Tagging
from storyjudge_engine.detectors.keyphrases.tagging.passages import Passage, split
from storyjudge_engine.detectors.keyphrases.tagging.spacy_tags import copy_tags
from storyjudge_engine.detectors.keyphrases.tagging.tagger import shipped_tagger
from storyjudge_engine.language.analysis import analyse
from storyjudge_engine.language.identify import UNKNOWN, languages_of
from storyjudge_engine.language.models import installed
from storyjudge_engine.language.pipelines import blank_pipeline
from storyjudge_engine.learning.arrays import Ints, batches
from storyjudge_engine.records import Article
from storyjudge_engine.text.titles import bare_titles

_LONGEST_TEXT = 30_000  # Characters read of each article.
_BATCH_CHARACTERS = 150_000


class TaggedArticle(NamedTuple):
    article: Article
    title: Passage
    text: Passage
    keywords: Sequence[str] = ()  # As its page gives them.

    @property
    def passages(self) -> tuple[Passage, Passage]:
        return self.title, self.text


def tag_articles(articles: Sequence[Article], tagging: Tagging, context: Context) -> Iterator[TaggedArticle]:
    """Each article's tagged words, in order."""
    return tag_as_given(without_outlets(articles), tagging, context)


def tag_as_given(articles: Sequence[Article], tagging: Tagging, context: Context) -> Iterator[TaggedArticle]:
    if not articles:
        return
    langs = languages_of(articles, context.progress)
    trained = parsed_languages(langs, tagging)
    wanted = [article for article, lang in zip(articles, langs, strict=True) if lang in trained]
    parses = analyse(wanted, context, "parse", limit=_LONGEST_TEXT, require_model=tagging == "spacy")
    context.progress("Reading phrases", 0, len(articles))
    for batch in batches(sizes(articles), _BATCH_CHARACTERS):
        tagged_articles = [_split(articles[at], langs[at]) for at in batch.tolist()]
        for tagged in tagged_articles:
            if tagged.text.lang in trained and (parse := next(parses)).depth == "parse":
                copy_tags(parse.title, tagged.title)
                copy_tags(parse.text, tagged.text)
        untagged = [passage for tagged in tagged_articles for passage in tagged.passages if not passage.tags]
        shipped_tagger().tag(untagged)
        for passage in untagged:
            if passage.lang not in ("en", UNKNOWN):
                _tag_by_stop_words(passage)
        for at, tagged in zip(batch.tolist(), tagged_articles, strict=True):
            context.progress("Reading phrases", at, len(articles))  # The caller's work on each is the slow part.
            yield tagged._replace(keywords=context.keywords.get(tagged.article.id, ()))


def sizes(articles: Sequence[Article]) -> Ints:
    """About how many characters' work each is."""
    return np.array([len(article.title) + min(len(article.text), _LONGEST_TEXT) + 50 for article in articles])


def parsed_languages(langs: Sequence[str], tagging: Tagging) -> set[str]:
    return set(langs) - {UNKNOWN} if tagging == "spacy" else set(langs) & set(spacy_languages(tagging))


def spacy_languages(tagging: Tagging) -> list[str]:
    """Those in which an installed model does the tagging."""
    left_out = (UNKNOWN, "en") if tagging == "auto" else (UNKNOWN,)
    return [] if tagging == "built-in" else [model.lang for model in installed() if model.lang not in left_out]


def without_outlets(articles: Sequence[Article]) -> list[Article]:
    """Only an ending is cut from a title, so that offsets still hold."""
    pairs = zip(articles, bare_titles(articles), strict=True)
    return [article._replace(title=bare) if article.title.startswith(bare) else article for article, bare in pairs]


def _split(article: Article, lang: str) -> TaggedArticle:
    return TaggedArticle(
        article, split("title", article.title, lang), split("text", article.text[:_LONGEST_TEXT], lang)
    )


def _tag_by_stop_words(passage: Passage) -> None:
    """Any other word counts as a noun. Names keep the kinds that the English tagger guessed."""
    stop_words = blank_pipeline(passage.lang).Defaults.stop_words
    openings = set(passage.openings)
    names = {word for at, word in enumerate(passage.words) if word[0].isupper() and at not in openings}
    tags = []
    for word in passage.words:
        if not word[0].isalnum():
            tags.append(".")
        elif word.lower().replace("’", "'") in stop_words or len(word) < 2 or word[-1] in "'’":
            tags.append("O")
        else:
            tags.append("D" if word[0].isdigit() else "P" if word in names else "N")
    passage.tags, passage.is_tagged = "".join(tags), False
    guesses = zip(tags, passage.kinds, strict=True)
    passage.kinds = "".join("-" if tag != "P" else kind if kind in "plo" else "n" for tag, kind in guesses)
