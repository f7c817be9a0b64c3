"""Files that are not tables: which sort each is, and the plain sorts."""

import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

import lxml.html
from lxml import etree

from storyjudge.formats.news import factiva, nexis
from storyjudge.formats.news.markup import paragraphs
from storyjudge.formats.opening import read_bytes, read_text, read_xml
from storyjudge.formats.rows import Rows
from storyjudge.model.dates import iso_time, no_order
from storyjudge.model.paths import stem_of, suffix_of
from storyjudge.model.problems import MAX_ROW_CHARACTERS, Refuse, bad_line
from storyjudge.model.wording import tidy

_LONGEST_TITLE = 200


def document_rows(path: Path, encoding: str | None, refuse: Refuse) -> Rows:
    match suffix_of(path):
        case ".txt" | ".md":
            return _text_rows(path, read_text(path, encoding))
        case ".docx":
            return nexis.word_rows(path)
        case ".html" | ".htm":
            return _page_rows(path, read_text(path, encoding) if encoding else read_bytes(path))
    data = read_xml(read_bytes(path), path.name)
    if b"<ppsarticle" in data:
        try:
            return factiva.xml_rows(etree.fromstring(data))
        except etree.XMLSyntaxError as error:
            raise bad_line(path, error.lineno or "", f"its XML is broken ({error.msg})") from None
    from storyjudge.formats.news.feeds import feed_rows

    return feed_rows(data, path.name, refuse)


def _text_rows(path: Path, text: str) -> Rows:
    blocks = list(filter(None, map(tidy, re.split(r"\r?\n\s*\n", text))))
    if nexis.is_classic(blocks):
        yield from nexis.classic_rows(blocks)
    elif not blocks:
        raise bad_line(path, "", "it is empty")
    else:
        first, _, rest = text.strip().partition("\n")
        # The text stays whole, headline and all, so that offsets from other tools still fit it.
        yield (
            1,
            {
                "id": stem_of(path),
                "title": first.lstrip("# ") if rest and len(first) <= _LONGEST_TITLE else "",
                "text": text,
            },
        )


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


def _page_rows(path: Path, data: bytes | str) -> Rows:
    with warnings.catch_warnings(action="ignore"):  # About proxies, for downloads that we never ask of it.
        import trafilatura
        from trafilatura.utils import decode_file

    markup = re.sub(r"^\s*<\?xml[^>]*>", "", decode_file(data))  # A page says its own encoding.
    try:
        page = lxml.html.document_fromstring(markup)
    except etree.ParserError:
        raise bad_line(path, "", "it is empty") from None
    if articles := factiva.articles_in(page):
        yield from factiva.page_rows(articles)
    elif nexis.CLASSIC_START.search(markup) and nexis.is_classic(blocks := paragraphs(page)):
        yield from nexis.classic_rows(blocks)
    elif len(markup) > MAX_ROW_CHARACTERS:
        raise bad_line(path, "", f"a page may have at most {MAX_ROW_CHARACTERS:,} characters")
    else:
        # Not the wider search for a date, which would settle for the year of the copyright.
        dates = {"original_date": True, "extensive_search": False}
        found = trafilatura.bare_extraction(
            markup, with_metadata=True, include_comments=False, date_extraction_params=dates
        )
        if found is None or isinstance(found, dict):
            raise bad_line(path, "", "no article was found in the page")
        row = {
            "id": found.url,
            "title": _headline(page) or found.title,
            "text": (found.text or "").replace("\n", "\n\n"),
            "url": found.url,
        }
        yield (
            "",
            row
            | {
                "published": _stated_time(page, markup) or found.date,
                "source": found.sitename or found.hostname,
                "lang": page.get("lang"),
                "author": found.author or "",
            },
        )
