"""The project's articles: adding, finding and reading them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from hashlib import blake2b
from os import PathLike
from pathlib import Path
from typing import Literal

import orjson

from storyjudge.formats.articles import COLUMNS, Reading, article_row, read_articles
from storyjudge.formats.columns import Row
from storyjudge.formats.dates import DateOrder, seconds
from storyjudge.formats.problems import Refusal
from storyjudge.formats.writing import write_rows
from storyjudge.store.database import Store, to_json
from storyjudge.wording import counted
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article

AnyPath = str | PathLike[str]
Order = Literal["key", "time", "title", "source", "lang"]

_FIELDS = ", ".join(Article._fields)
_BATCH, _BATCH_CHARACTERS = 2000, 5_000_000
_MOST_REFUSALS = 10_000
# Chinese, Japanese and Thai have no spaces, so the index holds whole phrases and cannot find a word in one.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True)
class Selection:
    """Which articles to take. Days are inclusive, and are the days that the sources wrote."""

    search: str = ""
    since: str = ""
    until: str = ""
    source: str = ""
    lang: str = ""

    def __post_init__(self) -> None:
        for day in filter(None, (self.since, self.until)):
            try:
                valid = date.fromisoformat(day).isoformat() == day
            except ValueError:
                valid = False
            if not valid:
                raise StoryjudgeError(f"{day!r} is not a day. Write it like 2024-03-31.")

    def terms(self) -> list[str]:
        """The words and quoted phrases of the search."""
        found = (phrase or word for phrase, word in re.findall(r'"([^"]*)"|([^\s"]+)', self.search.replace("\0", " ")))
        return [term for term in found if re.search(r"\w", term)]

    def where(self) -> tuple[str, list[str]]:
        # Quoted terms are text to FTS5, whatever they hold. A final * asks for a prefix.
        indexed = [f'"{term}"{"*" * term.endswith("*")}' for term in self.terms() if not _UNSPACED.search(term)]
        tests = [
            ("key in (select rowid from articles_search where articles_search match ?)", " ".join(indexed)),
            *(("instr(title || ' ' || text, ?)", term) for term in self.terms() if _UNSPACED.search(term)),
            ("published >= ?", self.since),
            ("published <= ?", self.until and f"{self.until}~"),
            ("source = ?", self.source),
            ("lang = ?", self.lang),
        ]
        return " and ".join(test for test, value in tests if value) or "1", [value for _, value in tests if value]


EVERYTHING = Selection()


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


def oldest_first(articles: Iterable[Article]) -> list[Article]:
    return sorted(articles, key=lambda article: (article.time is None, article.time, article.id))


def digest(article: Article) -> str:
    return blake2b(orjson.dumps(article[1:7]), digest_size=8).hexdigest()


class Articles:
    def __init__(self, store: Store) -> None:
        self._store = store

    def import_files(
        self,
        *paths: AnyPath,
        encoding: str | None = None,
        date_order: DateOrder | None = None,
        columns: Mapping[str, str] | None = None,
        skip_bad: bool = False,
        progress: Progress = silent,
    ) -> ImportedArticles:
        """Add the articles of files, folders and archives. Unless `skip_bad`, one bad row means that none is added."""
        counts, reading, spoilt = ImportedArticles(), Reading(encoding, date_order, columns or {}), False

        def refuse(refusal: Refusal) -> None:
            nonlocal spoilt
            progress("Importing")
            counts.refuse(refusal)
            spoilt |= not (refusal.harmless or skip_bad)

        with self._store.writing():
            self.insert(
                (found for path in paths for found in read_articles(Path(path), reading, refuse)), counts, progress
            )
            if spoilt:
                raise RowsRefused(counts)
        return counts

    def add(self, articles: Iterable[Article]) -> ImportedArticles:
        """Add articles made in Python. Their `time` is worked out from `published`."""
        counts = ImportedArticles()
        self.insert(((a._replace(time=seconds(a.published) if a.published else None), {}) for a in articles), counts)
        return counts

    def insert(
        self, articles: Iterable[tuple[Article, Row]], counts: ImportedArticles, progress: Progress = silent
    ) -> None:
        batch, characters = [], 0
        with self._store.writing():
            for found in articles:
                batch.append(found)
                characters += len(found[0].text)
                if len(batch) % 20 == 1:
                    progress(f"{counted(counts.added + counts.already_present + len(batch), 'article')} read")
                if len(batch) == _BATCH or characters > _BATCH_CHARACTERS:
                    self._insert_batch(batch, counts)
                    batch, characters = [], 0
            self._insert_batch(batch, counts)

    def _insert_batch(self, batch: list[tuple[Article, Row]], counts: ImportedArticles) -> None:
        batch = [(article if article.id else article._replace(id=digest(article)), extra) for article, extra in batch]
        known = {article.id: article for article in self.get([article.id for article, _ in batch])}
        last, rows = self.last_key(), []
        for article, extra in batch:
            clash = known.get(article.id, article) != article
            if clash:
                article = article._replace(id=f"{article.id}~{digest(article)[:8]}")
            if article.id in known or (clash and self.get([article.id])):
                counts.already_present += 1
                continue
            known[article.id] = article
            counts.added += 1
            counts.renamed += clash
            id_, title, text, published, source, url, lang, time = article
            rows.append((None, id_, published, time, source, lang, url, title, to_json(extra) if extra else None, text))
        self._store.insert("articles", rows)
        self._store.rows(
            "insert into articles_search (rowid, title, text) select key, title, text from articles where key > ?", last
        )

    def export(self, path: AnyPath, selection: Selection = EVERYTHING) -> int:
        where, values = selection.where()

        def rows() -> Iterator[Row]:
            sql = f"select {_FIELDS}, extra from articles where {where} order by key"
            for *fields, extra in self._store.connection.execute(sql, values):
                yield article_row(Article(*fields), orjson.loads(extra or "{}"))

        return write_rows(Path(path), rows, list(COLUMNS.names))

    def count(self, selection: Selection = EVERYTHING) -> int:
        where, values = selection.where()
        return int(self._store.value(f"select count(*) from articles where {where}", *values))

    def last_key(self) -> int:
        """Articles are only ever added, so this and a selection name an exact set."""
        return int(self._store.value("select max(key) from articles") or 0)

    def select(self, selection: Selection = EVERYTHING, *, limit: int = -1, up_to_key: int = 2**62) -> list[Article]:
        """Whole articles, in the order of import."""
        where, values = selection.where()
        sql = f"select {_FIELDS} from articles where {where} and +key <= ? order by key limit ?"
        return list(map(Article._make, self._store.rows(sql, *values, up_to_key, limit)))

    def ids(self, selection: Selection = EVERYTHING) -> list[str]:
        where, values = selection.where()
        return [id_ for (id_,) in self._store.rows(f"select id from articles where {where} order by key", *values)]

    def keys(self, selection: Selection = EVERYTHING, order: Order = "key", *, descending: bool = False) -> list[int]:
        """Row numbers for a table that reads its articles as they scroll into view."""
        where, values = selection.where()
        column = {"title": "iif(title = '', text, title) collate nocase"}.get(order, order)
        sql = f"select key from articles where {where} order by {column} {'desc' if descending else 'asc'}"
        keys: list[int] = orjson.loads(self._store.value(f"select json_group_array(key) from ({sql})", *values))
        return keys

    def get(self, ids: Sequence[str]) -> list[Article]:
        """The articles with these ids, in this order. Unknown ids are passed over."""
        return self._look_up("id", ids)

    def at(self, keys: Sequence[int]) -> list[Article]:
        return self._look_up("key", keys)

    def _look_up(self, column: str, values: Sequence[object]) -> list[Article]:
        fields = ", ".join(f"a.{name}" for name in Article._fields)
        sql = f"select {fields} from json_each(?) wanted cross join articles a on a.{column} = wanted.value"
        return list(map(Article._make, self._store.rows(sql, to_json(values))))

    def origins(self, ids: Sequence[str]) -> list[tuple[str | None, str | None, float | None]]:
        """Each article's source, publication date and time, without the cost of its text."""
        sql = "select source, published, time from json_each(?) wanted cross join articles a on a.id = wanted.value"
        return self._store.rows(sql, to_json(ids))

    def ids_of_texts(self, texts: Collection[str]) -> dict[str, str]:
        """An article for each of these texts that the project has word for word."""
        sql = "select text, id from articles where text != '' and text in (select value from json_each(?))"
        return dict(self._store.rows(sql, to_json(list(texts)))) if texts else {}

    def unknown(self, ids: Iterable[str]) -> set[str]:
        sql = "select value from json_each(?) where not exists (select 1 from articles where articles.id = value)"
        return {found for (found,) in self._store.rows(sql, to_json(list(ids)))}

    def values(self, column: Literal["source", "lang"]) -> list[str]:
        """The sources or languages that occur."""
        sql = f"select distinct {column} from articles where {column} is not null"
        return sorted((value for (value,) in self._store.rows(sql)), key=str.casefold)

    def days(self) -> dict[str, int]:
        """How many articles each day has."""
        sql = "select substr(published, 1, 10), count(*) from articles where length(published) >= 10 group by published"
        counts: Counter[str] = Counter()
        for day, count in self._store.rows(sql):
            counts[day] += count
        return dict(counts)

    def sample(self, size: int) -> list[Article]:
        """Articles from all through the project, the same each time."""
        last = self.last_key()
        return self.at(list(range(1, last + 1, max(1, last // size))))
