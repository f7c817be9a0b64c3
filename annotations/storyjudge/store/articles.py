"""The project's articles: adding, finding and reading them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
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
from storyjudge.store.intake import ImportedArticles, Intake, RowsRefused
from storyjudge.store.search import EVERYTHING, MATCHING, Selection, index_new_articles
from storyjudge_engine.errors import Cancelled
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article

AnyPath = str | PathLike[str]
Order = Literal["key", "time", "title", "source", "lang"]

_FIELDS = ", ".join(Article._fields)
_QUICKLY_SORTED = 20_000


def oldest_first(articles: Iterable[Article]) -> list[Article]:
    return sorted(articles, key=lambda article: (article.time is None, article.time, article.id))


def _ordering(order: Order, descending: bool) -> str:
    column = {"title": "iif(title = '', text, title) collate nocase"}.get(order, order)
    direction = "desc" if descending else "asc"
    return f"order by {column} {direction}, key {direction}"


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

        found = (article for path in paths for article in read_articles(Path(path), reading, refuse))
        with Intake(self._store, counts, progress) as intake:
            intake.take(found)
            if spoilt:
                raise RowsRefused(counts)
        # The articles are in. If this is cut short, the next search finishes it.
        with suppress(Cancelled):
            index_new_articles(self._store, progress)
        return counts

    def add(self, articles: Iterable[Article]) -> ImportedArticles:
        """Add articles made in Python. Their `time` is worked out from `published`."""
        with Intake(self._store, counts := ImportedArticles()) as intake:
            intake.take((a._replace(time=seconds(a.published) if a.published else None), {}) for a in articles)
        return counts

    def _where(self, selection: Selection) -> tuple[str, list[str]]:
        if selection.search:
            index_new_articles(self._store)
        return selection.where()

    def export(self, path: AnyPath, selection: Selection = EVERYTHING) -> int:
        where, values = self._where(selection)

        def rows() -> Iterator[Row]:
            sql = f"select {_FIELDS}, extra from articles where {where} order by key"
            for *fields, extra in self._store.connection.execute(sql, values):
                yield article_row(Article(*fields), orjson.loads(extra or "{}"))

        return write_rows(Path(path), rows, list(COLUMNS.names))

    def count(self, selection: Selection = EVERYTHING) -> int:
        where, values = self._where(selection)
        if not values:
            return self.last_key()
        source = "articles_search(?)" if where == MATCHING else f"articles where {where}"
        return int(self._store.value(f"select count(*) from {source}", *values))

    def last_key(self) -> int:
        """Articles are only ever added, so this and a selection name an exact set."""
        return int(self._store.value("select max(key) from articles") or 0)

    def identity(self) -> tuple[object, ...]:
        """The same for two connections only if they see the same articles."""
        return self._store.path, self._store.meta("project_id"), self.last_key()

    def select(self, selection: Selection = EVERYTHING, *, limit: int = -1, up_to_key: int = 2**62) -> list[Article]:
        """Whole articles, in the order of import."""
        where, values = self._where(selection)
        sql = f"select {_FIELDS} from articles where {where} and +key <= ? order by key limit ?"
        return list(map(Article._make, self._store.rows(sql, *values, up_to_key, limit)))

    def ids(self, selection: Selection = EVERYTHING) -> list[str]:
        where, values = self._where(selection)
        return [id_ for (id_,) in self._store.rows(f"select id from articles where {where} order by key", *values)]

    def keys(
        self,
        selection: Selection = EVERYTHING,
        order: Order = "key",
        *,
        descending: bool = False,
        progress: Progress = silent,
    ) -> list[int]:
        """Row numbers for a table that reads its articles as they scroll into view."""
        where, values = self._where(selection)
        return self._keys(f"articles where {where} {_ordering(order, descending)}", values, progress)

    def first_keys(
        self, selection: Selection, order: Order, descending: bool, limit: int, progress: Progress = silent
    ) -> tuple[list[int], int]:
        """The start of `keys`, which is far quicker to find, and the number of them all."""
        (where, values), source, count = self._where(selection), "articles", self.count(selection)
        if order not in ("key", "title") and count > _QUICKLY_SORTED:
            # SQLite would sort all that match. With so many, it is quicker to go through the articles in order.
            source, where = f"articles indexed by articles_{order}", where + selection.times() * (order == "time")
        first = f"{source} where {where} {_ordering(order, descending)} limit {limit}"
        return self._keys(first, values, progress), count

    def _keys(self, source: str, values: Sequence[str], progress: Progress) -> list[int]:
        with self._store.watched("Sorting", progress):
            found = self._store.value(f"select json_group_array(key) from (select key from {source})", *values)
        keys: list[int] = orjson.loads(found)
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
        # From day to day through the index, which is far quicker than grouping its every entry.
        sql = """
            with recursive dates (day) as (
                select substr(min(published), 1, 10) from articles
                union all
                select (
                    select substr(min(published), 1, 10) from articles
                    where published > day || iif(length(day) = 10, '~', '')
                ) from dates where day is not null
            )
            select day, (select count(*) from articles where published between day and day || '~')
            from dates where length(day) = 10
        """
        return dict(self._store.rows(sql))

    def sample(self, size: int) -> list[Article]:
        """Articles from all through the project, the same each time."""
        last = self.last_key()
        return self.at(list(range(1, last + 1, max(1, last // size))))
