"""The JSON of news services and social networks, as plain rows."""

import re
from collections.abc import Iterable
from typing import Any

from storyjudge.formats.columns import NoRow, Row
from storyjudge.formats.news.markup import plain_text

_ENVELOPES = ("articles", "stories", "statuses", "data", "results", "items")
_ONLY_IN_TWEETS = {
    *("id_str", "extended_tweet", "retweeted_status", "note_tweet", "referenced_tweets", "edit_history_tweet_ids"),
    *("public_metrics", "possibly_sensitive", "retweet_count"),
}
_PLAIN_TWEET = {"id", "text", "created_at", "lang", "author_id", "conversation_id", "entities", "geo", "attachments"}
_TWITTER_LANGUAGES = {"in": "id", "iw": "he"} | dict.fromkeys(("und", "zxx", "art", "qam", "qct", "qht", "qme", "qst"))


def unwrap(record: Row) -> Iterable[Any]:
    """An answer of a service holds a list of articles. Anything else is one article."""
    if "text" not in record and "title" not in record and "body" not in record and "headline" not in record:
        for name in _ENVELOPES:
            inner = record.get(name)
            if name == "data" and isinstance(inner, dict) and _is_tweet(inner, in_answer=True):
                inner = [inner]
            if isinstance(inner, list) and "columns" not in record and any(isinstance(one, dict) for one in inner):
                return _in_answer(inner, record.get("includes"), in_data=name == "data")
            if inner == [] and not any(isinstance(value, str) and len(value) > 40 for value in record.values()):
                return []
        if _at(record, "meta", "result_count") == 0:
            return []  # The last page of a Twitter search.
    return [_tweet(record, {}) if "created_at" in record and _is_tweet(record) else _flat(record)]


def _at(value: Any, *names: str) -> Any:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _objects(value: Any) -> list[Row]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def _in_answer(records: list[Any], includes: Any, *, in_data: bool) -> Iterable[Any]:
    """Twitter's v2 lists authors and retweeted tweets once, beside the tweets."""
    included = {
        (sort, str(one.get("id"))): one for sort in ("users", "tweets") for one in _objects(_at(includes, sort))
    }
    for record in records:
        if not isinstance(record, dict):
            yield record
        else:
            yield _tweet(record, included) if _is_tweet(record, in_answer=in_data) else _flat(record)


def _flat(record: Row) -> Row | NoRow:
    if isinstance(record.get("source"), dict):
        return _from_news_api(record)
    post = record.get("post") if "post" in record else record if "uri" in record else None
    if isinstance(post, dict) and isinstance(post.get("record"), dict) and str(post.get("uri")).startswith("at://"):
        return _from_bluesky(post)
    if "account" in record and isinstance(user := _at(record, "account", "acct"), str):  # Mastodon.
        return record | {
            "content": plain_text(str(_at(record, "reblog", "content") or record.get("content") or "")),
            "source": f"@{user}",
        }
    return record


def _from_news_api(record: Row) -> Row | NoRow:
    row = record | {"source": record["source"].get("name") or record["source"].get("title")}
    if "publishedAt" not in record:
        return row
    if record.get("title") == "[Removed]":
        return NoRow("NewsAPI has removed this article")
    # It cuts the content short and says by how much, or gives only a description.
    content = re.sub(r" ?\[\+?\d+ chars]$", "", str(record.get("content") or record.get("description") or ""))
    return row | {"content": plain_text(content) if re.search(r"</?[a-z]+[ >]|&\w+;", content) else content}


def _from_bluesky(post: Row) -> Row:
    user, languages = _at(post, "author", "handle"), post["record"].get("langs")
    return {name: value for name, value in post.items() if name != "uri"} | {
        "id": post["uri"],
        "text": post["record"].get("text"),
        "published": post["record"].get("createdAt"),
        "source": f"@{user}" if user else "bluesky",
        "lang": languages[0] if isinstance(languages, list) and languages else None,
    }


def _is_tweet(record: Row, *, in_answer: bool = False) -> bool:
    """`text` and `created_at` are not enough: any table may have them."""
    if "title" in record or "headline" in record or not ("text" in record or "full_text" in record):
        return False
    if not _ONLY_IN_TWEETS.isdisjoint(record) or _at(record, "user", "screen_name"):
        return True
    has_its_id = isinstance(id_ := record.get("id"), str) and id_.isdigit()
    return in_answer and has_its_id and ("author_id" in record or record.keys() <= _PLAIN_TWEET)


def _whole_text(tweet: Any) -> str:
    longer = _at(tweet, "extended_tweet", "full_text") or _at(tweet, "note_tweet", "text") or _at(tweet, "full_text")
    return str(longer or _at(tweet, "text") or "")


def _tweet(tweet: Row, included: dict[tuple[str, str], Row]) -> Row:
    text, original = _whole_text(tweet), tweet.get("retweeted_status")
    for other in _objects(tweet.get("referenced_tweets")):
        if other.get("type") == "retweeted":
            original = included.get(("tweets", str(other.get("id"))), other)
    if _whole_text(original) and (credit := re.match(r"RT @\w+: ", text)):
        text = credit[0] + _whole_text(original)  # A retweet's own text is cut short.
    author = tweet.get("author") or included.get(("users", str(tweet.get("author_id"))))
    user = _at(tweet, "user", "screen_name") or _at(author, "username")
    # Twitter's own `source` is the app that sent the tweet.
    rest = {
        "app" if name == "source" else name: value
        for name, value in tweet.items()
        if name not in ("id_str", "full_text")
    }
    return rest | {
        "id": tweet.get("id_str") or tweet.get("id"),
        "text": text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"),  # All that Twitter escapes.
        "source": f"@{user}" if user else "twitter",
        "lang": _TWITTER_LANGUAGES.get(str(tweet.get("lang")), tweet.get("lang")),
    }
