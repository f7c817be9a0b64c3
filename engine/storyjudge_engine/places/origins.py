"""What an article's outlet, address and language say about the places that it is likely to name."""

import re
from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.lexicon import CITY
from storyjudge_engine.places.scanning import ScannedArticle
from storyjudge_engine.places.schema import NONE, Form, Level, Table
from storyjudge_engine.places.weights import Evidence
from storyjudge_engine.records import Article

_LETTERS = re.compile("[a-z]+")
_LONGEST_SECTION = 4  # Words. A longer part of an address only repeats the headline.
_MOST_WORDS = 3
_MOST_REFERENTS = 8


def origin_evidence(
    scanned_articles: Sequence[ScannedArticle], scanned: Table, place: Table, gazetteer: Gazetteer
) -> Evidence:
    """For rows that each pair an article with a place."""
    country = gazetteer.places["country"][place]
    by_domain = {str(row["domain"]): row["place"] for row in gazetteer.countries if row["domain"]}
    domains = [by_domain.get(_top_domain(one.article), NONE) if one.mentions else NONE for one in scanned_articles]
    langs = np.array([one.lang for one in scanned_articles])
    spoken = np.zeros(len(country), bool)
    for lang in set(langs.tolist()):
        spoken |= (langs == lang)[scanned] & np.isin(country, gazetteer.countries_speaking(lang))
    divisions_in, width = cache(partial(_divisions_in, gazetteer)), len(gazetteer.places) + 1
    filed_under = [
        number * width + division
        for number, one in enumerate(scanned_articles)
        if one.mentions and one.article.url
        for section in _sections(one.article.url)
        for division in divisions_in(section)
    ]
    pairs = scanned.astype(np.int64) * width
    return {
        "outlet's domain": (np.array(domains)[scanned] == country) & (country != NONE),
        "language is spoken": spoken,
        "address: region": np.isin(pairs + gazetteer.places["region"][place], filed_under),
        "address: country": np.isin(pairs + country, filed_under),
    }


def _top_domain(article: Article) -> str:
    """A source may be a name, such as "La Repubblica"."""
    source = article.source or ""
    host = source if "." in source else (article.url or "").rpartition("://")[2].partition("/")[0]
    return host.rpartition(".")[2].lower()


def _sections(url: str) -> list[str]:
    """The host's first label and the parts of the path: "milano" or "uk-england-leeds-"."""
    host, *path = url.rpartition("://")[2].partition("?")[0].lower().split("/")
    return [
        part.rstrip("0123456789") for part in (host.partition(".")[0], *path) if part.count("-") <= _LONGEST_SECTION
    ]


def _divisions_in(gazetteer: Gazetteer, section: str) -> set[int]:
    """The regions and countries that it names, and the regions of its cities."""
    words, found = _LETTERS.findall(section), set()
    for first in range(len(words)):
        for last in range(first, min(first + _MOST_WORDS, len(words))):
            for row, form, _ in gazetteer.referents(" ".join(words[first : last + 1]))[:_MOST_REFERENTS].tolist():
                place = gazetteer.places[row]
                if form in (Form.NAME, Form.BARE, Form.INITIALS) and place["population"] >= CITY:
                    found.add(row if place["level"] >= Level.REGION else int(place["region"]))
    return found - {NONE}
