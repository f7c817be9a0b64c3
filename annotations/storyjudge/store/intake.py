"""Adding articles, and accounting for every one."""

import sqlite3
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import Any, Self

import orjson

from storyjudge.model.article_imports import ImportedArticles
from storyjudge.model.wording import counted
from storyjudge.store.bulk import VISIBLE, Pacer, bulk_write
from storyjudge.store.database import Store, insert_statement, now, to_json
from storyjudge.store.errors import explained
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article

_BATCH, _BATCH_CHARACTERS = 2000, 2_000_000
# Ids fall all over their index, so short transactions would write most of it again and again.
_UNJUDGED_STEP_SECONDS = 0.5
Extras = dict[str, Any]  # The other columns of an article's file.
_COLUMNS = ", ".join(Article._fields)
ADD_ARTICLE = insert_statement(f"articles (key, {_COLUMNS}, extra)", len(Article._fields) + 2)


def digest(article: Article) -> str:
    return blake2b(orjson.dumps(article[1:7]), digest_size=8).hexdigest()


# An article, its other columns as JSON, and whether it came earlier in this import.
_Known = tuple[Article, str | None, bool]


def _has_other_extras(known: _Known, extra: Extras) -> bool:
    """A table that has gained or lost a column since it was imported still has the same rows."""
    _, extra_json, is_new = known
    own = orjson.loads(extra_json or "{}")
    names = own.keys() | extra.keys() if is_new else own.keys() & extra.keys()
    return any(str(own.get(name)) != str(extra.get(name)) for name in names)


class Intake:
    """Articles wait in a private database until they are saved, so reading a long file leaves the project alone."""

    def __init__(self, store: Store, counts: ImportedArticles, progress: Progress = silent) -> None:
        self._store, self._counts, self._progress = store, counts, progress
        self._waiting = sqlite3.connect("")
        self._waiting.executescript(f"pragma cache_size = -16000; create table intake ({_COLUMNS}, extra, unique (id))")
        self._taken = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._waiting.close()

    def take(self, articles: Iterable[tuple[Article, Extras]]) -> None:
        batch, characters, counts = [], 0, self._counts
        for article, extra in articles:
            batch.append((article, extra))
            characters += len(article.text)
            if len(batch) % 50 == 1:
                self._progress(f"{counted(counts.added + counts.already_present + len(batch), 'article')} read")
            if len(batch) == _BATCH or characters > _BATCH_CHARACTERS:
                self._take_batch(batch)
                batch, characters = [], 0
        self._take_batch(batch)

    def save(self, files: Sequence[str] = ()) -> None:
        """With `files`, it goes on record as an import, which can be removed again."""
        if not self._taken:
            return
        with bulk_write(self._store, self._progress) as bulk, explained(self._store.path):
            rows = self._waiting.execute("select rowid + ?, * from intake order by rowid", [bulk.last_article])
            bulk.stream(ADD_ARTICLE, rows, self._taken, Pacer(self._store, _UNJUDGED_STEP_SECONDS))
            if files:
                keys = bulk.last_article + 1, bulk.last_article + self._taken
                bulk.at_end(insert_statement("imports", 4), *keys, now(), ", ".join(files))
            bulk.last_article += self._taken
            bulk.at_end("update bulk set articles = articles + ?", self._taken)

    def _known(self, ids: list[str]) -> dict[str, _Known]:
        sql = f"select {_COLUMNS}, extra from {{}} where id in (select value from json_each(?))"
        stored = self._store.look_up(f"{sql.format('articles')} and {VISIBLE}", ids)
        waiting = self._waiting.execute(sql.format("intake"), [to_json(ids)])
        return {
            row[0]: (Article._make(row[:-1]), row[-1], rows is waiting) for rows in (stored, waiting) for row in rows
        }

    def _take_batch(self, batch: list[tuple[Article, Extras]]) -> None:
        named = [article if article.id else article._replace(id=digest(article)) for article, _ in batch]
        known, rows, counts = self._known([article.id for article in named]), [], self._counts
        for article, (given, extra) in zip(named, batch, strict=True):
            ending, old = "", known.get(article.id)
            if old and old[0] != article:
                ending = digest(article)[:8]
            elif old and _has_other_extras(old, extra):
                if given.id:
                    counts.repeated += 1
                    continue
                # Without ids, only the other columns can show that two rows are not one.
                ending = blake2b(orjson.dumps(extra, option=orjson.OPT_SORT_KEYS), digest_size=4).hexdigest()
            if ending:
                article = article._replace(id=f"{article.id}~{ending}")
            if article.id in known or (ending and self._known([article.id])):
                counts.already_present += 1
                continue
            extra_json = to_json(extra) if extra else None
            known[article.id] = (article, extra_json, True)
            counts.added += 1
            counts.renamed += bool(ending and given.id)
            rows.append((*article, extra_json))
        with explained(self._store.path):
            self._waiting.executemany(insert_statement("intake", len(Article._fields) + 1), rows)
        self._taken += len(rows)
