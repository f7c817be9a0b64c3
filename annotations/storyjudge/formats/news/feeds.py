"""RSS and Atom."""

import time
from contextlib import suppress
from io import BytesIO
from typing import Any
from urllib.parse import urlsplit
from xml.sax import SAXException

from storyjudge.formats.news.markup import plain_text
from storyjudge.formats.opening import read_bytes, read_xml
from storyjudge.formats.readers import ArticleReader, Rows
from storyjudge.model.dates import iso_time, no_order
from storyjudge.model.problems import Refusal, Refuse
from storyjudge.model.wording import tidy


def feed_rows(data: bytes, name: str, refuse: Refuse, content_type: str = "application/xml") -> Rows:
    import feedparser

    # As a stream: given text, feedparser might take it for an address and fetch it.
    stream, headers = BytesIO(read_xml(data, name)), {"content-type": content_type}
    feed = feedparser.parse(stream, response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise Refusal(name, "", "it is not an RSS or Atom feed")
    if isinstance(feed.get("bozo_exception"), SAXException):
        refuse(Refusal(name, "", "its XML is broken or cut short, so some entries may be missing", harmless=True))
    source = _text(feed.feed.get("title_detail")) or urlsplit(feed.feed.get("link", "")).hostname
    for number, entry in enumerate(feed.entries, 1):
        texts = map(_text, [*entry.get("content", []), entry.get("summary_detail")])
        link, id_ = entry.get("link", ""), entry.get("id", "")
        row = {
            # An id such as 1234 is unique only within its feed.
            "id": id_ if ":" in id_ else link or (id_ and f"{source}:{id_}"),
            "title": tidy(_text(entry.get("title_detail"))),
            "text": max(texts, key=len),
            "published": _published(entry),
            "source": entry.get("source", {}).get("title") or source,
            "url": link,
            "lang": feed.feed.get("language"),
            "author": entry.get("author", ""),
            "category": "; ".join(tag["term"] for tag in entry.get("tags", []) if tag.get("term")),
        }
        yield f"entry {number}", row


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return str(detail["value"]).strip() if detail["type"] == "text/plain" else plain_text(detail["value"])


def _published(entry: Any) -> str:
    """As written, if we can read that, since feedparser drops the offset."""
    key = "published" if entry.get("published") else "updated"
    written, parsed = dict.get(entry, key, ""), dict.get(entry, f"{key}_parsed")
    with suppress(ValueError):
        return iso_time(written, no_order)
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", parsed) if parsed else str(written)


FEED = ArticleReader(
    (".xml", ".rss", ".atom", ".rdf"), lambda file: feed_rows(read_bytes(file.path), file.path.name, file.refuse)
)
