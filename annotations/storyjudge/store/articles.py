"""The project's articles: adding, finding and reading them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Literal

import orjson

from storyjudge.model.article_imports import ImportedArticles
from storyjudge.model.dates import seconds
from storyjudge.model.keywords import keywords_in
from storyjudge.model.selection import EVERYTHING, Order, Selection
from storyjudge.store.bulk import VISIBLE, bulk_write
from storyjudge.store.database import Store
from storyjudge.store.intake import ADD_ARTICLE, Extras, Intake
from storyjudge.store.search import MATCHING, NOT_MATCHING, as_indexed, conditions, index_new_articles, time_conditions
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article

_FIELDS = ", ".join(f"a.{name}" for name in Article._fields)
_MOST_NAMED = 3
_QUICKLY_SORTED = 20_000


def _ordering(order: Order, descending: bool) -> str:
    column = {"title": "iif(title = '', text, title) collate nocase"}.get(order, order)
    direction = "desc" if descending else "asc"
    return f"order by {column} {direction}, key {direction}"


class ArticleStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, articles: Iterable[Article]) -> ImportedArticles:
        """Add articles made in Python. Their `time` is worked out from `published`."""
        timed = (a._replace(time=seconds(a.published) if a.published else None) for a in articles)
        return self.add_with_extras((article, {}) for article in timed)

    def add_with_extras(self, articles: Iterable[tuple[Article, Extras]]) -> ImportedArticles:
        with Intake(self._store, counts := ImportedArticles()) as intake:
            intake.take(articles)
            intake.save()
        return counts

    def fill(self, articles: Sequence[Article]) -> None:
        """Copy another project's articles into a new draft. They were checked when they were imported."""
        with self._store.writing():
            rows = ((key, *article, None) for key, article in enumerate(articles, 1))
            self._store.connection.executemany(ADD_ARTICLE, rows)
            self._store.rows("update bulk set last_article = ?1, articles = ?1", len(articles))

    def remove_at(self, keys: Sequence[int], progress: Progress = silent) -> None:
        """Some at a time, so a crash may leave the rest. No key is ever used again."""
        indexed = "key <= (select cast(value as integer) from meta where name = 'indexed')"
        statements = [
            "insert into articles_search (articles_search, rowid, title, text) "
            f"select 'delete', key, :title, :text from articles where key = :key and {indexed}",
            "update bulk set articles = articles - (select count(*) from articles where key = :key)",
            "delete from articles where key = :key",
        ]
        with bulk_write(self._store, progress) as bulk:
            bulk.run(statements, as_indexed(self._store, keys))

    def _where(self, selection: Selection, progress: Progress = silent) -> tuple[str, list[str]]:
        found = conditions(selection)
        if selection.search:
            index_new_articles(self._store, progress)
        return found

    def count(self, selection: Selection = EVERYTHING) -> int:
        where, values = self._where(selection)
        if not values:
            return int(self._store.value("select articles from bulk"))
        if where in (MATCHING, NOT_MATCHING):
            found = int(self._store.value("select count(*) from articles_search(?)", *values))
            return found if where == MATCHING else self.count() - found
        return int(self._store.value(f"select count(*) from articles where {where} and {VISIBLE}", *values))

    def unindexed(self) -> int:
        """About how many articles the next search must first index."""
        return self.last_key() - int(self._store.meta("indexed") or 0)

    def last_key(self) -> int:
        """Keys only ever rise, so those above this one are of later articles."""
        return int(self._store.value("select last_article from bulk"))

    def identity(self) -> tuple[object, ...]:
        """The same for two connections only if they see the same articles."""
        return self._store.path, self._store.meta("project_id"), self.last_key(), self.count()

    def select(self, selection: Selection = EVERYTHING, *, limit: int = -1) -> list[Article]:
        """Whole articles, in the order of import."""
        where, values = self._where(selection)
        if limit < 0:
            return self.at(self.keys(selection))
        return self.at(self._keys(f"articles where {where} and {VISIBLE} order by key limit {limit}", values))

    def ids(self, selection: Selection = EVERYTHING) -> list[str]:
        return self.ids_at(self.keys(selection))

    def ids_at(self, keys: Sequence[int]) -> list[str]:
        return [id_ for (id_,) in self._look_up("a.id", "key", keys)]

    def keys(
        self,
        selection: Selection = EVERYTHING,
        order: Order = "key",
        *,
        descending: bool = False,
        progress: Progress = silent,
    ) -> Sequence[int]:
        """Row numbers, by which the articles can be read some at a time."""
        where, values = self._where(selection, progress)
        if not values and order == "key" and not descending and (last := self.last_key()) == self.count():
            return range(1, last + 1)
        return self._keys(f"articles where {where} and {VISIBLE} {_ordering(order, descending)}", values, progress)

    def first_keys(
        self, selection: Selection, order: Order, descending: bool, limit: int, progress: Progress = silent
    ) -> tuple[list[int], int]:
        """The start of `keys`, which is far quicker to find, and the number of them all."""
        (where, values), source, count = self._where(selection, progress), "articles", self.count(selection)
        if order not in ("key", "title") and count > _QUICKLY_SORTED:
            # SQLite would sort all that match. With so many, it is quicker to go through the articles in order.
            source, where = (
                f"articles indexed by articles_{order}",
                where + time_conditions(selection) * (order == "time"),
            )
        first = f"{source} where {where} and {VISIBLE} {_ordering(order, descending)} limit {limit}"
        return self._keys(first, values, progress), count

    def _keys(self, source: str, values: Sequence[str], progress: Progress = silent) -> list[int]:
        with self._store.watched("Sorting", progress):
            return self._store.column(f"select key as value from {source}", *values)

    def get(self, ids: Sequence[str]) -> list[Article]:
        """The articles with these ids, in this order. Unknown ids are passed over."""
        return list(map(Article._make, self._look_up(_FIELDS, "id", ids)))

    def headlines(self, ids: Sequence[str]) -> dict[str, str]:
        """Without the cost of the texts."""
        return dict(self._look_up("a.id, iif(title = '', substr(text, 1, 200), title)", "id", ids))

    def in_words(self, ids: Sequence[str]) -> str:
        """The first few headlines."""
        named = "; ".join(f"“{article.headline}”" for article in self.get(ids[:_MOST_NAMED]))
        return f"{named} and {len(ids) - _MOST_NAMED:,} more" if len(ids) > _MOST_NAMED else named

    def at(self, keys: Sequence[int]) -> list[Article]:
        return list(map(Article._make, self._look_up(_FIELDS, "key", keys)))

    def keys_of(self, ids: Sequence[str]) -> list[int]:
        return [key for (key,) in self._look_up("a.key", "id", ids)]

    def with_extras(self, keys: Sequence[int]) -> Iterator[tuple[Article, Extras]]:
        """Each article with the other columns of its file."""
        for *fields, extra in self._look_up(f"{_FIELDS}, extra", "key", keys):
            yield Article(*fields), orjson.loads(extra or "{}")

    def keywords(self, ids: Sequence[str]) -> dict[str, list[str]]:
        """Those of each article that has any, from its other columns."""
        rows = self._look_up("a.id, iif(extra like '%keywords%', extra, null)", "id", ids)
        return {id_: found for id_, extra in rows if extra and (found := keywords_in(orjson.loads(extra)))}

    def _look_up(self, columns: str, by: str, wanted: Sequence[object]) -> Iterator[Any]:
        joined = f"json_each(?) wanted cross join articles a on a.{by} = wanted.value"
        return self._store.look_up(f"select {columns} from {joined} where {VISIBLE.replace('key', 'a.key')}", wanted)

    def origins(self, ids: Sequence[str]) -> list[tuple[str | None, str | None, float | None]]:
        """Each article's source, publication date and time, without the cost of its text."""
        return list(self._look_up("source, published, time", "id", ids))

    def origins_by_id(self, ids: Sequence[str]) -> dict[str, tuple[str | None, str | None]]:
        """Each article's source and publication date."""
        return {id_: (source, day) for id_, source, day in self._look_up("a.id, source, published", "id", ids)}

    def ids_of_texts(self, texts: Collection[str]) -> dict[str, str]:
        """An article for each of these texts that the project has word for word."""
        wanted = set(texts) - {""}
        stored = self._look_up("text, a.id", "key", self.keys() if wanted else [])
        return {text: id_ for text, id_ in stored if text in wanted}

    def unknown(self, ids: Iterable[str]) -> set[str]:
        wanted = set(ids)
        return wanted.difference(id_ for (id_,) in self._look_up("a.id", "id", sorted(wanted)))

    def values(self, column: Literal["source", "lang"]) -> list[str]:
        """The sources or languages that occur."""
        sql = f"select distinct {column} from articles where {column} is not null and {VISIBLE}"
        return sorted((value for (value,) in self._store.rows(sql)), key=str.casefold)

    def days(self) -> dict[str, int]:
        """How many articles each day has."""
        # From day to day through the index, which is far quicker than grouping its every entry.
        sql = f"""
            with recursive dates (day) as (
                select substr(min(published), 1, 10) from articles
                union all
                select (
                    select substr(min(published), 1, 10) from articles
                    where published > day || iif(length(day) = 10, '~', '')
                ) from dates where day is not null
            )
            select day, (select count(*) from articles where published between day and day || '~' and {VISIBLE})
            from dates where length(day) = 10
        """
        return {day: count for day, count in self._store.rows(sql) if count}

    def count_by_day(self, selection: Selection, progress: Progress = silent) -> dict[str, int]:
        """As `days`, for some of the articles."""
        where, values = self._where(selection, progress)
        sql = f"select substr(published, 1, 10) as day, count(*) from articles where {where} and {VISIBLE} group by day"
        return {day: count for day, count in self._store.rows(sql, *values) if day and len(day) == len("2024-03-31")}

    def sample(self, size: int) -> list[Article]:
        """Articles from all through the project, the same each time."""
        keys = self.keys()
        return self.at(keys[:: max(1, len(keys) // size)])
