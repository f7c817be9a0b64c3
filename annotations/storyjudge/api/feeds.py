"""Feeds that the project follows. Nothing here goes online but `poll`."""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from urllib.parse import urlsplit

from storyjudge.formats.articles import to_article
from storyjudge.formats.opening import read_bytes, read_xml
from storyjudge.model.dates import no_order
from storyjudge.model.paths import AnyPath
from storyjudge.model.problems import Refusal
from storyjudge.model.results import Row, Table
from storyjudge.model.wording import choices
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store, now
from storyjudge.store.intake import ImportedArticles, Intake
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent

_AT_ONCE = 8


@dataclass(frozen=True)
class Feed:
    url: str
    etag: str | None
    modified: str | None
    polled: str | None
    outcome: str | None


class Feeds:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Feed]:
        return [Feed(*row) for row in self._store.rows("select * from feeds order by rowid")]

    def table(self) -> Table:
        rows = [Row([feed.url, (feed.polled or "never")[:16].replace("T", " "), feed.outcome]) for feed in self.all()]
        return Table("feeds", "Feeds", ["Address", "Polled (UTC)", "Outcome"], rows)

    def add(self, *sources: AnyPath) -> int:
        """Follow addresses, or all those in OPML files. Returns how many are new."""
        urls = [
            url
            for source in map(str, sources)
            for url in ([source.strip()] if "://" in source else _in_opml(Path(source)))
        ]
        for url in urls:
            try:
                valid = urlsplit(url).scheme in ("http", "https") and urlsplit(url).hostname
            except ValueError:
                valid = False
            if not valid:
                raise StoryjudgeError(f"A feed's address starts with http:// or https://, and {url} does not.")
        with self._store.writing():
            known = {feed.url for feed in self.all()}
            new = [(url, None, None, None, None) for url in dict.fromkeys(urls) if url not in known]
            self._store.insert("feeds", new)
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
        from storyjudge.formats.fetching import fetch

        feeds, counts, stop = self.all(), ImportedArticles(), Event()
        if not feeds:
            raise StoryjudgeError("The project follows no feeds yet. Add one first.")
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            answers = [pool.submit(fetch, feed.url, feed.etag, feed.modified, stop) for feed in feeds]
            while waiting := wait(answers, timeout=0.1).not_done:
                progress("Fetching", len(feeds) - len(waiting), len(feeds))
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)
        for feed, answer in zip(feeds, answers, strict=True):
            before, validators = counts.added, (feed.etag, feed.modified)
            try:
                if fetched := answer.result():
                    self._take(feed.url, fetched.body, fetched.content_type, counts)
                    validators = fetched.etag, fetched.modified
                outcome = f"{counts.added - before:,} new" if fetched else "unchanged"
            except Refusal as refusal:
                counts.refuse(refusal)
                outcome = refusal.reason
            sql = "update feeds set etag = ?, modified = ?, polled = ?, outcome = ? where url = ?"
            with self._store.writing():
                self._store.rows(sql, *validators, now(), outcome, feed.url)
        return counts

    def _take(self, url: str, body: bytes, content_type: str, counts: ImportedArticles) -> None:
        from storyjudge.formats.news.feeds import feed_rows

        articles, rows = ArticleStore(self._store), feed_rows(body, url, counts.refuse, content_type)
        found = [read for where, row in rows if (read := to_article(row, no_order, url, where, counts.refuse))]
        # Feeds touch up an entry's date or summary from poll to poll. Only a new headline makes it a new article.
        known = {(old.id, old.title) for old in articles.get([article.id for article, _ in found])}
        fresh = [read for read in found if (read[0].id, read[0].title) not in known]
        counts.already_present += len(found) - len(fresh)
        with Intake(self._store, counts) as intake:
            intake.take(fresh)
            intake.save()


def _in_opml(path: Path) -> list[str]:
    from lxml import etree

    if not path.exists():
        raise StoryjudgeError(f"{path} is neither a file nor an address that starts with http:// or https://.")
    try:
        root = etree.fromstring(read_xml(read_bytes(path), path.name))
    except etree.XMLSyntaxError as error:
        raise Refusal(path.name, error.lineno or "", f"it is not OPML ({error.msg})") from None
    urls = [
        str(url).strip()
        for outline in root.iter("outline")
        for name, url in outline.items()
        if str(name).lower() == "xmlurl"
    ]
    if not urls:
        raise Refusal(path.name, "", "it lists no feeds")
    return urls
