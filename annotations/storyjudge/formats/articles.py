"""Articles as rows of a file."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from storyjudge.formats.dates import AmbiguousDates, DateOrder, iso_time, order_of, seconds
from storyjudge.formats.rows import Columns, Row, bad_line, read_rows, text_of
from storyjudge_engine.records import Article

COLUMNS = Columns(
    "a title or a text",
    lambda names: "title" in names or "text" in names,
    {
        "id": ("article_id",),
        "title": ("headline",),
        "text": ("body", "content", "full_text"),
        "published": ("published_at", "publishedat", "publish_date", "publication_date", "pubdate", "date"),
        "source": ("outlet", "publisher"),
        "url": ("link",),
        "lang": ("language",),
    },
)


def read_articles(
    path: Path, encoding: str | None = None, date_order: DateOrder | None = None
) -> Iterator[tuple[Article, Row]]:
    """Each article with its other columns. The id is empty where the file gives none."""

    @cache
    def order() -> DateOrder:
        column = (str(row.get("published")).strip() for _, row in read_rows(path, COLUMNS, encoding))
        if found := date_order or order_of(column):
            return found
        raise AmbiguousDates(
            f"{path.name}, line {line}: the dates, such as {row['published']}, do not show whether the day or the "
            "month comes first. Say which (--date-order day-first or month-first)."
        )

    for line, row in read_rows(path, COLUMNS, encoding):
        try:
            article = _article(row, order)
        except ValueError as error:
            raise bad_line(path, line, error) from None
        yield article, {name: row[name] for name in row if name not in COLUMNS.names and row[name] != ""}


def _article(row: Row, order: Callable[[], DateOrder]) -> Article:
    published = text_of(row, "published")
    published = published and iso_time(published, order)
    text = row.get("text")
    return Article(
        text_of(row, "id"),
        text_of(row, "title"),
        text if isinstance(text, str) else text_of(row, "text"),  # Not trimmed: spans count from its start.
        published or None,
        text_of(row, "source") or None,
        text_of(row, "url") or None,
        text_of(row, "lang").lower() or None,
        seconds(published) if published else None,
    )


def article_row(article: Article, extra: Row) -> Row:
    return {name: getattr(article, name) for name in COLUMNS.names} | extra
