"""Makes an infobox for a query, or for each of the top stories or named events."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from hashlib import blake2b

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.detectors.infobox.settings import INFOBOX, InfoboxSettings
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.language.models import installed
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate


def detect(articles: Sequence[Article], settings: InfoboxSettings, context: Context) -> list[Candidate]:
    """The entries, grouped by subject and best first within it. They are cached, so that they open again at once."""
    if not articles:
        return []
    context.progress("Looking for an earlier infobox")
    key = _cache_key(articles, settings, context)
    if (stored := context.cache.get([key]).get(key)) is None:
        # Imported here because SciPy and the tokenizer take longer to load than a cached infobox does.
        from storyjudge_engine.detectors.infobox.making import make_infoboxes

        entries, findings = make_infoboxes(articles, settings, context)
        stored = json.dumps([[asdict(entry) for entry in entries], findings]).encode()
        context.cache.put({key: stored})
    rows, findings = json.loads(stored)
    context.findings.update(findings)
    return [Candidate(**row | {"article_ids": tuple(row["article_ids"])}) for row in rows]


def _cache_key(articles: Sequence[Article], settings: InfoboxSettings, context: Context) -> str:
    def digest_articles() -> str:
        digest = blake2b(digest_size=16)
        for article in paced(articles, "Looking for an earlier infobox", context.progress, every=1000):
            about = f"{article.id}\0{article.title}\0{article.time}\0{article.source}\0{article.lang}\0{article.text}\0"
            digest.update(about.encode(errors="replace"))
        return digest.hexdigest()

    named = [[(one.article_ids, dict(one.fields)) for one in found] for _, found in sorted(context.named.items())]
    inputs = [context.memoize("digest", None, digest_articles), settings.model_dump(), named, context.keywords]
    versions = [INFOBOX.version, STORIES.version, EVENTS.version, [model.name for model in installed()]]
    return f"infobox/{blake2b(json.dumps([inputs, versions]).encode(), digest_size=16).hexdigest()}"
