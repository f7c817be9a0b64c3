"""Feeds that the project follows. Nothing here goes online but `poll`."""

import logging
import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from storyjudge.formats.articles import to_article
from storyjudge.formats.opening import parse_xml, read_bytes
from storyjudge.model.article_imports import ImportedArticles
from storyjudge.model.dates import no_order
from storyjudge.model.paths import AnyPath
from storyjudge.model.problems import Refusal
from storyjudge.model.results import Row, Table
from storyjudge.model.wording import choices
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store, now
from storyjudge.store.intake import Intake
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article

if TYPE_CHECKING:
    from storyjudge.formats.fetching import Fetched

_AT_ONCE = 8
_NEVER = "never"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Feed:
    url: str
    etag: str | None
    modified: str | None
    polled: str | None
    outcome: str | None
    next_poll: str | None  # The earliest time that its server allows, or "never".

    def is_due(self) -> bool:
        return self.next_poll != _NEVER and (self.next_poll or "") <= now()


class Feeds:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Feed]:
        return [Feed(*row) for row in self._store.rows("select * from feeds order by rowid")]

    def table(self) -> Table:
        rows = [Row([feed.url, (feed.polled or "never")[:16].replace("T", " "), feed.outcome]) for feed in self.all()]
        return Table("feeds", "Feeds", ["Address", "Checked (UTC)", "Outcome"], rows)

    def add(self, *sources: AnyPath, skipped: Callable[[str], object] = _log.warning) -> int:
        """Follow addresses, or all those in OPML files. Returns how many are new.

        An address in an OPML file that cannot be followed does not stop the others: `skipped` is told of it.
        """
        urls = []
        for source in map(str, sources):
            is_address = "://" in source
            for written in [source] if is_address else _in_opml(Path(source)):
                problem = f"A feed's address starts with http:// or https://, and {written} does not."
                if url := _web_address(written):
                    urls.append(url)
                elif is_address:
                    raise StoryjudgeError(problem)
                else:
                    skipped(f"{problem} It was left out.")
        with self._store.writing():
            known = {feed.url for feed in self.all()}
            new = [url for url in dict.fromkeys(urls) if url not in known]
            for url in new:
                self._store.rows("insert into feeds (url) values (?)", url)
            for url in known.intersection(urls):
                self._store.rows("update feeds set next_poll = null where url = ? and next_poll = ?", url, _NEVER)
        return len(new)

    def remove(self, url: str) -> None:
        """Its articles stay."""
        known = [feed.url for feed in self.all()]
        if url not in known:
            raise StoryjudgeError(f"{url} is not followed. {choices(known)}")
        with self._store.writing():
            self._store.rows("delete from feeds where url = ?", url)

    def poll(self, progress: Progress = silent) -> ImportedArticles:
        """Fetch every feed. One that fails is among the refusals, and does not stop the others."""
        from storyjudge.formats.fetching import AskedToStop, fetch

        feeds, counts, stop = self.all(), ImportedArticles(), Event()
        if not feeds:
            raise StoryjudgeError("The project follows no feeds yet. Add one first.")
        resting = [feed for feed in feeds if not feed.is_due()]
        for feed in resting:
            counts.note(feed.url, feed.outcome or "")
        feeds = [feed for feed in feeds if feed not in resting]
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            answers = [pool.submit(fetch, feed.url, feed.etag, feed.modified, stop) for feed in feeds]
            while waiting := wait(answers, timeout=0.1).not_done:
                progress("Fetching", len(feeds) - len(waiting), len(feeds))
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)
        for feed, answer in zip(feeds, answers, strict=True):
            before, validators, next_poll = counts.added, (feed.etag, feed.modified), None
            try:
                if fetched := answer.result():
                    self._take(feed.url, fetched, counts)
                    validators = fetched.etag, fetched.modified
                outcome = f"{counts.added - before:,} new" if fetched else "unchanged"
            except Refusal as refusal:
                counts.refuse(refusal)
                outcome = refusal.reason
                if isinstance(refusal, AskedToStop):
                    next_poll = refusal.until.isoformat(timespec="seconds") if refusal.until else _NEVER
            sql = "update feeds set etag = ?, modified = ?, polled = ?, outcome = ?, next_poll = ? where url = ?"
            with self._store.writing():
                self._store.rows(sql, *validators, now(), outcome, next_poll, feed.url)
        return counts

    def _take(self, url: str, fetched: "Fetched", counts: ImportedArticles) -> None:
        from storyjudge.formats.news.feeds import feed_rows

        note = partial(counts.note, url)
        rows = feed_rows(fetched.body, url, counts.refuse, note, fetched.content_type, fetched.address)
        found = [read for where, row in rows if (read := to_article(row, no_order, url, where, counts.refuse))]
        uses = Counter(article.id for article, _ in found)
        known = {old.id: old for old in ArticleStore(self._store).get(list(uses))}
        # Some feeds give many entries one id, which then says nothing about which is which.
        fresh = [
            (article, extra)
            for article, extra in found
            if uses[article.id] > 1 or article.id not in known or not _same_entry(known[article.id], article)
        ]
        counts.already_present += len(found) - len(fresh)
        with Intake(self._store, counts) as intake:
            intake.take(fresh)
            intake.save()


def _same_entry(old: Article, new: Article) -> bool:
    """Feeds edit an entry from poll to poll. An id that returns with all of these changed has been used again."""
    return old.title == new.title or old.url == new.url or (bool(old.published) and old.published == new.published)


def _web_address(written: str) -> str | None:
    """Browsers and podcast apps write feed://host/… or feed:https://host/… for a feed on the web."""
    url = re.sub(r"^feed:(?=https?://)", "", written.strip(), flags=re.IGNORECASE)
    url = re.sub(r"^(feed|itpc|pcast)://", "http://", url, flags=re.IGNORECASE)
    try:
        return url if urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname else None
    except ValueError:
        return None


def _in_opml(path: Path) -> list[str]:
    if not path.exists():
        raise StoryjudgeError(f"{path} is neither a file nor an address that starts with http:// or https://.")
    root = parse_xml(read_bytes(path), path.name)
    urls = [
        str(url).strip()
        for outline in root.iter("outline")
        for name, url in outline.items()
        if str(name).lower() == "xmlurl"
    ]
    if not urls:
        raise Refusal(path.name, "", "it lists no feeds")
    return urls
