"""The JSON of GDELT, NewsAPI, Media Cloud and Twitter, as plain rows."""

import html
import re
from collections.abc import Iterable
from typing import Any

from storyjudge.formats.columns import Row

_ENVELOPES = ("articles", "stories", "statuses", "data", "results", "items")


def unwrap(record: Row) -> Iterable[Any]:
    """An answer of a service holds a list of articles. Anything else is one article."""
    if "text" not in record and "title" not in record:
        for name in _ENVELOPES:
            if isinstance(inner := record.get(name), list | dict):
                return [
                    _flat(one) if isinstance(one, dict) else one
                    for one in (inner if isinstance(inner, list) else [inner])
                ]
        if isinstance(meta := record.get("meta"), dict) and meta.get("result_count") == 0:
            return []  # The last page of a Twitter search.
    return [_flat(record)]


def _flat(record: Row) -> Row:
    if "created_at" in record and "title" not in record and ("text" in record or "full_text" in record):
        return _tweet(record)
    if isinstance(source := record.get("source"), dict):
        # NewsAPI cuts the content short and says by how much, or gives only a description.
        content = re.sub(r" ?\[\+\d+ chars]$", "", str(record.get("content") or record.get("description") or ""))
        return record | {"source": source.get("name") or source.get("title"), "content": content}
    return record


def _inner(tweet: Row, outer: str, name: str) -> Any:
    return found.get(name) if isinstance(found := tweet.get(outer), dict) else None


def _tweet(tweet: Row) -> Row:
    whole = (
        _inner(tweet, "extended_tweet", "full_text") or _inner(tweet, "note_tweet", "text") or tweet.get("full_text")
    )
    user = _inner(tweet, "user", "screen_name") or _inner(tweet, "author", "username")
    # Twitter's own `source` is the app that sent the tweet.
    rest = {
        "app" if name == "source" else name: value
        for name, value in tweet.items()
        if name not in ("id_str", "full_text")
    }
    text = html.unescape(str(whole or tweet.get("text") or ""))
    return rest | {
        "id": tweet.get("id_str") or tweet.get("id"),
        "text": text,
        "source": f"@{user}" if user else "twitter",
    }
