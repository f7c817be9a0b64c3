"""Telegram: what its desktop app exports, as pages or JSON, and a channel's saved page on t.me."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timezone
from typing import Any

from storyjudge.formats.columns import Row
from storyjudge.formats.news.markup import PAGES, paragraphs, parse_page, text_in
from storyjudge.formats.opening import read_start
from storyjudge.formats.readers import ArticleReader, InputFile, Rows
from storyjudge.formats.rows import json_records
from storyjudge.model.problems import bad_line
from storyjudge.model.wording import counted

_ONE_CHAT = (
    re.compile(r'"messages"\s*:\s*\['),
    re.compile(r'"type"\s*:\s*"(message|service|\w+_(channel|chat|group|supergroup))"'),
    re.compile('"date"'),
)
_WHOLE_ACCOUNT = re.compile(r'\s*\{\s*"about":\s*"[^"]*Telegram')


def _with_text(file: InputFile, messages: Iterable[Row]) -> Rows:
    others = 0
    for number, message in enumerate(messages, 1):
        if message["text"].strip():
            yield f"message {number}", message
        else:
            others += 1
    if others:
        file.note(f"left out {counted(others, 'message')} with no text, such as pictures and notices")


def _exported(page: Any) -> list[Any]:
    return [
        message
        for history in page.find_class("history")
        for message in history.find_class("message")
        if message.get("id", "").startswith("message")
    ]


def _exported_rows(page: Any) -> Iterator[Row]:
    header = page.find_class("page_header")
    chat, sender = text_in(header[0], "text") if header else "", ""
    for message in _exported(page):
        if "service" in message.classes:  # A day's heading, or someone joining.
            continue
        # A message that follows one by the same sender has no name. One that was forwarded has the first writer's too.
        names = message.xpath("div[@class='body']/div[@class='from_name']")
        sender = " ".join(paragraphs(names[0])) if names else sender
        forwarded = message.xpath(".//div[contains(@class, 'forwarded body')]/div[@class='from_name']/text()")
        times = [found.get("title", "") for found in message.find_class("date")]
        yield {
            "id": f"{chat or sender}/{message.get('id').removeprefix('message')}",
            "text": text_in(message, "text", between="\n"),
            "published": re.sub(r"^(\d\d)\.(\d\d)\.(\d{4})", r"\3-\2-\1", times[0]) if times else "",
            "source": chat or sender,
            "author": sender,
            "forwarded from": forwarded[0].strip() if forwarded else "",
        }


def _channel_rows(page: Any) -> Iterator[Row]:
    for message in page.find_class("tgme_widget_message"):
        post, times = message.get("data-post", ""), message.xpath(".//time/@datetime")
        # A reply starts by quoting the message that it answers.
        texts = [
            found
            for found in message.find_class("tgme_widget_message_text")
            if "js-message_reply_text" not in found.classes
        ]
        yield {
            "id": post,
            "text": "\n".join(paragraphs(texts[0])) if texts else "",
            "published": str(times[-1]) if times else "",
            "source": text_in(message, "tgme_widget_message_owner_name") or post.partition("/")[0],
            "url": post and f"https://t.me/{post}",
        }


def _page_rows(file: InputFile) -> Rows:
    page = parse_page(file)
    return _with_text(file, _exported_rows(page) if _exported(page) else _channel_rows(page))


def _is_page(file: InputFile) -> bool:
    page = parse_page(file)
    return bool(_exported(page) or page.find_class("tgme_widget_message"))


def _time(message: Row) -> str:
    """`date` is on the clock of whoever exported it. The Unix time, where there is one, shows that clock's offset."""
    if "date_unixtime" not in message:
        return str(message["date"])
    clock = datetime.fromisoformat(message["date"])
    utc = datetime.fromtimestamp(int(message["date_unixtime"]), UTC).replace(tzinfo=None)
    return clock.replace(tzinfo=timezone(clock - utc)).isoformat()


def _json_messages(export: Row) -> Iterator[Row]:
    chats = [chat for name in ("chats", "left_chats") for chat in export.get(name, {}).get("list", [])] or [export]
    for chat in chats:
        for message in chat["messages"]:
            text = message.get("text", "")  # With links or bold words, it is a list of pieces.
            pieces = [text] if isinstance(text, str) else text
            yield {
                "id": f"{chat.get('name') or chat['id']}/{message['id']}",
                "text": "".join(piece if isinstance(piece, str) else piece["text"] for piece in pieces),
                "published": _time(message),
                "source": chat.get("name"),
                "author": message.get("from") or "",
                "forwarded from": message.get("forwarded_from") or "",
            }


def _json_rows(file: InputFile) -> Rows:
    for where, export in json_records(file.path, file.encoding, file.refuse):
        try:
            yield from _with_text(file, _json_messages(export))
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise bad_line(file.path, where, f"it is not as Telegram writes it ({error!r})") from None


def _is_json(file: InputFile) -> bool:
    start = read_start(file.path, file.encoding)
    return all(sign.search(start) for sign in _ONE_CHAT) or bool(_WHOLE_ACCOUNT.match(start))


PAGE = ArticleReader(PAGES, _page_rows, _is_page)
JSON = ArticleReader((".json",), _json_rows, _is_json)
