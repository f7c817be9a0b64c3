"""Files that hold one article: plain text, and a saved page."""

import re
from contextlib import suppress
from typing import Any

from storyjudge.formats.news.lines import WORD_PROCESSED, lines_of
from storyjudge.formats.news.markup import PAGES, page_markup, parse_page
from storyjudge.formats.news.several import documents_in_page, documents_in_text
from storyjudge.formats.readers import ArticleReader, InputFile, Rows
from storyjudge.model.dates import iso_time, no_order
from storyjudge.model.keywords import split_keywords
from storyjudge.model.paths import stem_of
from storyjudge.model.problems import MAX_ROW_CHARACTERS, Refusal, bad_line
from storyjudge.model.wording import tidy

_LONGEST_TITLE = 200
_KEYWORDS = (
    "//meta[translate(@name, 'KEYWORDS', 'keywords')='keywords' or @name='news_keywords' or @property='article:tag']"
    "/@content"
)
_CALLS_ITSELF_AN_ARTICLE = re.compile(r'article:published_time|"@type"\s*:\s*"(NewsArticle|LiveBlogPosting)"')


def _several(file: InputFile, count: int) -> Refusal:
    advice = "Save each in a file of its own, or as a row of a table"
    return bad_line(file.path, "", f"it seems to hold {count:,} documents, in a layout that is not known. {advice}")


def _unknown_export(file: InputFile) -> Rows:
    raise bad_line(file.path, "", "the only Word and RTF files that are read are those of Nexis, Factiva and ProQuest")


def _text_rows(file: InputFile) -> Rows:
    if not file.text.strip():
        raise bad_line(file.path, "", "it is empty")
    if all(line.startswith('{"') and line.endswith("}") for line in lines_of(file)):
        raise bad_line(file.path, "", "it holds JSON records, so its name must end in .jsonl")
    if (count := documents_in_text(lines_of(file))) > 1:
        raise _several(file, count)
    first, _, rest = file.text.strip().partition("\n")
    title = first.lstrip("# ") if rest and len(first) <= _LONGEST_TITLE else ""
    # The text stays whole, headline and all, so that offsets from other tools still fit it.
    yield 1, {"id": stem_of(file.path), "title": title, "text": file.text}


def _headline(page: Any) -> str:
    """The heading that the page's title repeats. Metadata often has another, written for social media."""
    title = tidy(page.findtext(".//title") or "")
    return max(
        (
            text
            for h1 in page.iter("h1")
            if (text := tidy(h1.text_content())) in title and " " in text and 2 * len(text) > len(title)
        ),
        key=len,
        default="",
    )


def _stated_time(page: Any, markup: str) -> str:
    """With its time of day and offset, which trafilatura drops."""
    stated = page.xpath("//meta[@property='article:published_time' or @itemprop='datePublished']/@content")
    for written in (*stated, *re.findall(r'"datePublished"\s*:\s*"([^"]+)"', markup)[:1]):
        with suppress(ValueError):
            return iso_time(written.strip(), no_order)
    return ""


def _page_rows(file: InputFile) -> Rows:
    markup = page_markup(file)
    if len(markup) > MAX_ROW_CHARACTERS:
        raise bad_line(file.path, "", f"a page may have at most {MAX_ROW_CHARACTERS:,} characters")
    import trafilatura

    page = parse_page(file)
    # Not the wider search for a date, which would settle for the year of the copyright.
    dates = {"original_date": True, "extensive_search": False}
    found = trafilatura.bare_extraction(
        markup, with_metadata=True, include_comments=False, date_extraction_params=dates
    )
    if found is None or isinstance(found, dict):
        raise bad_line(file.path, "", "no article was found in the page")
    text = found.text or ""
    count = max(documents_in_page(page, text), documents_in_text(text.splitlines()))
    if count > 1 and not _CALLS_ITSELF_AN_ARTICLE.search(markup):
        raise _several(file, count)
    if count > 1:
        file.note(f"taken as the one article that it says it is, though it has {count:,} parts, as a live blog would")
    row = {
        "id": found.url,
        "title": _headline(page) or found.title,
        "text": text.replace("\n", "\n\n"),
        "url": found.url,
        "published": _stated_time(page, markup) or found.date,
        "source": found.sitename or found.hostname,
        "lang": page.get("lang"),
        "author": found.author or "",
        "keywords": "; ".join(split_keywords(page.xpath(_KEYWORDS))),
    }
    yield "", row


TEXT = ArticleReader((".txt", ".md"), _text_rows)
WORD = ArticleReader(WORD_PROCESSED, _unknown_export)
PAGE = ArticleReader(PAGES, _page_rows)
