"""Adding articles, and accounting for every one."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import chain
from typing import Any, Self

import orjson

from storyjudge.model.problems import Refusal
from storyjudge.model.wording import counted
from storyjudge.store.bulk import VISIBLE, Pacer, bulk_write
from storyjudge.store.database import Store, insert_statement, to_json
from storyjudge.store.errors import explained
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article

_BATCH, _BATCH_CHARACTERS = 2000, 5_000_000
# Ids fall all over their index, so short transactions would write most of it again and again.
_UNJUDGED_STEP_SECONDS = 0.5
_MOST_REFUSALS = 10_000
Extras = dict[str, Any]  # The other columns of an article's file.
_COLUMNS = ", ".join(Article._fields)


@dataclass
class ImportedArticles:
    added: int = 0
    already_present: int = 0
    renamed: int = 0  # Added under a new id, because theirs was taken by a different article.
    refused: int = 0
    refusals: list[Refusal] = field(default_factory=list)

    def refuse(self, refusal: Refusal) -> None:
        self.refused += 1
        if len(self.refusals) < _MOST_REFUSALS:
            self.refusals.append(refusal)

    @property
    def summary(self) -> str:
        text = f"Added {counted(self.added, 'article')}; {self.already_present:,} already present; "
        text += f"{self.refused:,} refused."
        if self.renamed:
            text += f" {self.renamed:,} had the id of a different article: both are kept, and the new id has a ~ part."
        return text

    def __str__(self) -> str:
        unlisted = self.refused - len(self.refusals)
        return "\n".join([*map(str, self.refusals), *[f"And {unlisted:,} more."] * bool(unlisted), self.summary])


class RowsRefused(StoryjudgeError):
    """Some rows are bad, so nothing was imported. `counts` says what skipping them would give."""

    def __init__(self, counts: ImportedArticles) -> None:
        self.counts = counts
        advice = f" Mend them, or skip them (--skip-bad) to add the other {counts.added:,}." * bool(counts.added)
        super().__init__(f"{replace(counts, added=0, renamed=0)} Nothing was changed.{advice}")


def digest(article: Article) -> str:
    return blake2b(orjson.dumps(article[1:7]), digest_size=8).hexdigest()


class Intake:
    """Articles wait in a private database until they are saved, so reading a long file leaves the project alone."""

    def __init__(self, store: Store, counts: ImportedArticles, progress: Progress = silent) -> None:
        self._store, self._counts, self._progress = store, counts, progress
        self._waiting = sqlite3.connect("")
        self._waiting.executescript(f"pragma cache_size = -64000; create table intake ({_COLUMNS}, extra, unique (id))")
        self._taken = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._waiting.close()

    def take(self, articles: Iterable[tuple[Article, Extras]]) -> None:
        batch, characters, counts = [], 0, self._counts
        for article, extra in articles:
            batch.append((article if article.id else article._replace(id=digest(article)), extra))
            characters += len(article.text)
            if len(batch) % 50 == 1:
                self._progress(f"{counted(counts.added + counts.already_present + len(batch), 'article')} read")
            if len(batch) == _BATCH or characters > _BATCH_CHARACTERS:
                self._take_batch(batch)
                batch, characters = [], 0
        self._take_batch(batch)

    def save(self) -> None:
        if not self._taken:
            return
        with bulk_write(self._store, self._progress) as bulk, explained(self._store.path):
            rows = self._waiting.execute("select rowid + ?, * from intake order by rowid", [bulk.last_article])
            sql = insert_statement(f"articles (key, {_COLUMNS}, extra)", len(Article._fields) + 2)
            bulk.run([sql], rows, Pacer(self._store, _UNJUDGED_STEP_SECONDS))
            bulk.last_article += self._taken
            bulk.at_end("update bulk set articles = articles + ?", self._taken)

    def _known(self, ids: list[str]) -> dict[str, Article]:
        sql = f"select {_COLUMNS} from {{}} where id in (select value from json_each(?))"
        stored = self._store.look_up(f"{sql.format('articles')} and {VISIBLE}", ids)
        waiting = self._waiting.execute(sql.format("intake"), [to_json(ids)])
        return {row[0]: Article._make(row) for row in chain(stored, waiting)}

    def _take_batch(self, batch: list[tuple[Article, Extras]]) -> None:
        known, rows, counts = self._known([article.id for article, _ in batch]), [], self._counts
        for article, extra in batch:
            clash = known.get(article.id, article) != article
            if clash:
                article = article._replace(id=f"{article.id}~{digest(article)[:8]}")
            if article.id in known or (clash and self._known([article.id])):
                counts.already_present += 1
                continue
            known[article.id] = article
            counts.added += 1
            counts.renamed += clash
            rows.append((*article, to_json(extra) if extra else None))
        with explained(self._store.path):
            self._waiting.executemany(insert_statement("intake", len(Article._fields) + 1), rows)
        self._taken += len(rows)
