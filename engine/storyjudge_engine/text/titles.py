"""Takes off the endings that an outlet adds to its titles, which would make all its articles look alike."""

import re
from collections import Counter
from collections.abc import Sequence

from storyjudge_engine.records import Article

_SEPARATOR = re.compile(r" [-–—|·»] ")
_DIGITS = re.compile(r"\d+")
_FEWEST_USES = 3
_LEAST_SHARE = 0.01  # Of the outlet's articles.


def bare_titles(articles: Sequence[Article]) -> list[str]:
    """Each title without such endings as "| The Courier" or "- 3 May 2026"."""
    titles = [article.title for article in articles]
    pieces = {row: _SEPARATOR.split(title) for row, title in enumerate(titles) if _SEPARATOR.search(title)}
    distinct = {(articles[row].source, titles[row]): parts for row, parts in pieces.items()}
    uses = Counter((source, _form(part)) for (source, _), parts in distinct.items() for part in parts[1:])
    output = Counter(article.source for article in articles)
    for row, parts in pieces.items():
        source = articles[row].source
        usual = max(_FEWEST_USES, _LEAST_SHARE * output[source])
        titles[row] = " - ".join([parts[0], *(part for part in parts[1:] if uses[source, _form(part)] < usual)])
    return titles


def _form(ending: str) -> str:
    return _DIGITS.sub("0", ending.strip())
