"""Pairs of articles in different languages, which share too few words for the other views to find or weigh."""

from collections.abc import Sequence

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.languages.links import Links, find_links, worth_encoding
from storyjudge_engine.detectors.stories.languages.versions import find_versions
from storyjudge_engine.language.mixing import checked_languages
from storyjudge_engine.language.models import MULTILINGUAL
from storyjudge_engine.records import Article
from storyjudge_engine.text.terms import factorize

_HOPELESS = 0.01


def links_across_languages(articles: Sequence[Article], context: Context) -> Links:
    """As `stories` finds them, with each article as a story of its own."""
    languages = factorize(checked_languages(articles, context.progress))[0]
    versions = find_versions(articles, np.arange(len(articles)), languages, context.progress)
    links = find_links(versions, worth_encoding(versions, MULTILINGUAL.is_installed, context.progress), context)
    return links.only(links.chances > _HOPELESS)
