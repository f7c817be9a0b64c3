"""Sorts articles by their source and the categories in their URLs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from storyjudge_engine.detectors.sources.urls import tag_url
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article

_OPENING = 200  # Code points of a text that stand in for a missing title.


class Item(NamedTuple):
    time: float | None
    id: str
    headline: str = ""
    weight: int = 1  # In a sample, how many articles it stands for.


@dataclass
class Sections:
    """The articles by their source and their URL's categories."""

    items: dict[tuple[str, tuple[str, ...]], list[Item]] = field(default_factory=lambda: defaultdict(list))
    sites: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # Of each source.
    without_source: int = 0  # With neither a source nor a URL.
    without_url: int = 0  # Of the others.
    without_date: int = 0


def read_sections(articles: Sequence[Article], as_thesis: bool, progress: Progress) -> Sections:
    sections, seen = Sections(), set()
    for article in paced(articles, "Tagging URLs", progress, every=2000):
        sections.without_date += article.time is None
        url = tag_url(article.url)
        site = url.site if url else ""
        if not (source := (article.source or "").strip() or site):
            sections.without_source += 1
            continue
        categories: tuple[str, ...] = ()
        if url is None:
            sections.without_url += 1
        else:
            # A feed lists a live page again at each update. Where the name is a script, the query tells pages apart.
            page = hash((url, article.url if "." in url.article or len(url.article) < 12 else ""))
            if page in seen:
                continue
            seen.add(page)
            categories = url.paths() if as_thesis else url.categories()
        sections.sites[source][site] += 1
        headline = article.title or article.text[:_OPENING]
        sections.items[source, categories].append(Item(article.time, article.id, headline))
    return sections
