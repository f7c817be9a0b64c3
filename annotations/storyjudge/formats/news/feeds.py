"""RSS and Atom."""

from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import Any
from urllib.parse import urljoin, urlsplit
from xml.sax import SAXException

from storyjudge.formats.news.markup import plain_text
from storyjudge.formats.opening import read_bytes, read_xml
from storyjudge.formats.readers import ArticleReader, InputFile, Rows
from storyjudge.model.dates import DateOrder, iso_time, no_order, order_of
from storyjudge.model.problems import Refusal, Refuse
from storyjudge.model.wording import counted, tidy


def feed_rows(
    data: bytes,
    name: str,
    refuse: Refuse,
    note: Callable[[str], None],
    content_type: str = "application/xml",
    address: str = "",
) -> Rows:
    """Links are relative to the feed's `address` or, for a saved feed, to the site that it names."""
    import feedparser

    # As a stream: given text, feedparser might take it for an address and fetch it.
    stream, headers = BytesIO(read_xml(data, name)), {"content-type": content_type}
    feed = feedparser.parse(stream, response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise Refusal(name, "", "it is not an RSS or Atom feed")
    if isinstance(feed.get("bozo_exception"), SAXException):
        refuse(Refusal(name, "", "its XML is broken or cut short, so some entries may be missing", harmless=True))
    site = _absolute(feed.feed.get("link", ""), address)
    source = _text(feed.feed.get("title_detail")) or _host(site or address)
    dates = [_written_date(entry) for entry in feed.entries]
    order, unreadable = order_of(dates), []
    for number, (entry, written) in enumerate(zip(feed.entries, dates, strict=True), 1):
        texts = map(_text, [*entry.get("content", []), entry.get("summary_detail")])
        link, id_ = entry.get("link", ""), entry.get("id", "")
        # feedparser takes a guid for the link, even one such as 1234.
        link = "" if link == id_ and "/" not in link else _absolute(link, address or site)
        row = {
            # An id such as 1234 is unique only within its feed.
            "id": id_ if ":" in id_ else link or (id_ and f"{source}:{id_}"),
            "title": tidy(_text(entry.get("title_detail"))),
            "text": max(texts, key=len),
            "published": _published(written, order),
            "source": entry.get("source", {}).get("title") or source,
            "url": link,
            "lang": feed.feed.get("language"),
            "author": entry.get("author", ""),
            "category": "; ".join(tag["term"] for tag in entry.get("tags", []) if tag.get("term")),
        }
        if written and not row["published"]:
            row["date as written"] = written
            unreadable.append(written)
        yield f"entry {number}", row
    if unreadable:
        entries = counted(len(unreadable), "entry", "entries")
        note(f"{entries} kept without a date, since dates such as {unreadable[0]!r} cannot be read")


def _absolute(link: str, base: str) -> str:
    with suppress(ValueError):
        return urljoin(base, link) if link and "://" not in link else link
    return link


def _host(address: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(address).hostname
    return None


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return str(detail["value"]).strip() if detail["type"] == "text/plain" else plain_text(detail["value"])


def _written_date(entry: Any) -> str:
    """Not feedparser's reading of it, which drops the offset and takes an unknown zone for UTC."""
    return str(dict.get(entry, "published") or dict.get(entry, "updated") or "").strip()


def _published(written: str, order: DateOrder | None) -> str:
    with suppress(ValueError):
        return iso_time(written, lambda: order or no_order())
    return ""


def _file_rows(file: InputFile) -> Rows:
    return feed_rows(read_bytes(file.path), file.path.name, file.refuse, file.note)


FEED = ArticleReader((".xml", ".rss", ".atom", ".rdf"), _file_rows)
