"""Articles from any file, and as rows of one."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from storyjudge.formats.columns import Columns, Row, text_of
from storyjudge.formats.news.services import unwrap
from storyjudge.formats.opening import files_in, read_lines
from storyjudge.formats.readers import ArticleReader, InputFile, Rows, TableReader, find_reader, suffixes_of
from storyjudge.formats.rows import JSON, LINES_ABOVE_HEADER, NoHeader, find_header, read_rows
from storyjudge.model import problems
from storyjudge.model.dates import AmbiguousDates, DateOrder, iso_time, order_of, seconds
from storyjudge.model.paths import suffix_of
from storyjudge.model.problems import Refusal, Refuse, Where, WrongEncoding, stop_unless_harmless
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.language.identify import language_code
from storyjudge_engine.records import Article

COLUMNS = Columns(
    "a title or a text. Name its column if it has another name (--column title=NAME)",
    lambda names: len(names.intersection(Article._fields)) if "title" in names or "text" in names else 0,
    {
        "id": ("article id", "stories id", "doc id", "guid", "tweet id"),
        "title": ("headline", "heading", "head", "titolo", "titre", "titel", "título"),
        "text": (
            "body",
            "content",
            "full text",
            "article",
            "article text",
            "testo",
            "texte",
            "texto",
            "description",
            "summary",
        ),
        "published": (
            *(
                "published at",
                "publish date",
                "published date",
                "publication date",
                "date published",
                "pub date",
                "date",
            ),
            *("seendate", "created at", "datetime", "timestamp", "datum", "fecha"),
        ),
        "source": ("outlet", "publisher", "publication", "media name", "source name", "newspaper", "domain", "site"),
        "url": ("link", "web url", "uri"),
        "lang": ("language",),
    },
    unwrap=unwrap,
)
_PREVIEW_ROWS = 5
_NO_DATE = {"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n"}  # As R, pandas, Excel and SQL write it.
_ROUNDED_ID = re.compile(r"\d[.,]\d+[eE]\+?\d\d")


@dataclass(frozen=True)
class Reading:
    """What a file cannot say for itself."""

    encoding: str | None = None
    date_order: DateOrder | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # The file's column for one of ours, or "" for none.

    def __post_init__(self) -> None:
        if unknown := self.columns.keys() - COLUMNS.names.keys():
            raise StoryjudgeError(f"An article has no {min(unknown)!r}. {choices(COLUMNS.names)}")


def has_columns(path: Path, reading: Reading) -> bool:
    """A .txt file has them if it is Excel's "Unicode text", with tabs between the names in its header."""
    if suffix_of(path) != ".txt":
        file = InputFile(path, reading.encoding)
        return suffix_of(path) in suffixes_of(TableReader) and not find_reader(ArticleReader, file)
    top = [line for line in islice(read_lines(path, reading.encoding), LINES_ABOVE_HEADER) if "\t" in line.strip()]
    return bool(find_header(top, replace(COLUMNS, chosen=reading.columns), "\t"))


def _rows(path: Path, reading: Reading, refuse: Refuse) -> Rows:
    if has_columns(path, reading):
        return read_rows(path, replace(COLUMNS, chosen=reading.columns), reading.encoding, refuse)
    file = InputFile(path, reading.encoding, refuse)
    if not (reader := find_reader(ArticleReader, file)):
        raise Refusal(path.name, "", "no reader recognises what it holds")
    return reader.read(file)


def read_articles(path: Path, reading: Reading, refuse: Refuse = stop_unless_harmless) -> Iterator[tuple[Article, Row]]:
    """Each article of a file, folder or archive, with its other columns. The id is empty where none is given."""
    suffixes = suffixes_of(TableReader, ArticleReader)
    for file, name in files_in(path):

        def refuse_as(refusal: Refusal, name: str = name) -> None:
            refuse(Refusal(name, refusal.where, refusal.reason, harmless=refusal.harmless))

        try:
            if suffix_of(file) in suffixes:
                yield from _read_file(file, reading, refuse_as)
            elif not file.exists():
                raise StoryjudgeError(f"There is no file or folder at {path}.")
            else:
                reason = f"it is not a sort of file that is read; those end in {', '.join(suffixes)} or .zip"
                refuse(Refusal(name, "", reason, harmless=file != path))
        except Refusal as refusal:
            refuse_as(refusal)
        except (WrongEncoding, AmbiguousDates):
            raise
        except StoryjudgeError as error:
            if file == path:
                raise
            refuse(Refusal(name, "", str(error).removeprefix(f"{file} ").removeprefix(f"{file.name} ")))


def _read_file(path: Path, reading: Reading, refuse: Refuse) -> Iterator[tuple[Article, Row]]:
    @cache
    def order() -> DateOrder:
        column = (str(row.get("published")).strip() for _, row in _rows(path, reading, lambda _: None))
        if found := reading.date_order or order_of(column):
            return found
        raise AmbiguousDates(
            f"The dates in {path.name}, such as {example}, do not show whether the day or the month comes first. "
            "Say which (--date-order day-first, month-first or year-first)."
        )

    missing = {ours for ours, theirs in reading.columns.items() if theirs and has_columns(path, reading)}
    for where, row in _rows(path, reading, refuse):
        example = row.get("published")
        missing -= row.keys()
        if found := to_article(row, order, path.name, where, refuse):
            yield found
    if missing:
        raise NoHeader(f"{path.name} has no column called {reading.columns[min(missing)]!r}.")


@cache
def _language(given: str) -> str | None:
    """ "English" and "en-GB" are both en, so that one filter finds them."""
    return language_code(given) or given.lower() or None


def to_article(
    row: Row, order: Callable[[], DateOrder], file: str, where: Where, refuse: Refuse
) -> tuple[Article, Row] | None:
    try:
        id_, published, text = text_of(row, "id"), text_of(row, "published"), row.get("text")
        published = "" if published.lower() in _NO_DATE else iso_time(published, order)
        text = text if isinstance(text, str) else text_of(row, "text")  # Not trimmed: spans count from its start.
        if len(text) > problems.MAX_ROW_CHARACTERS:
            raise ValueError(f"an article may have at most {problems.MAX_ROW_CHARACTERS:,} characters")
        if "+" in id_ and _ROUNDED_ID.fullmatch(id_):
            raise ValueError(f"the id {id_} was rounded by a spreadsheet. Format that column as text, or ignore it")
        about = text_of(row, "source") or None, text_of(row, "url") or None, _language(text_of(row, "lang"))
        article = Article(
            id_, text_of(row, "title"), text, published or None, *about, seconds(published) if published else None
        )
    except ValueError as error:
        refuse(Refusal(file, where, error))
        return None
    return article, {name: value for name, value in row.items() if name not in COLUMNS.names and value != ""}


class Preview(NamedTuple):
    rows: list[Row]  # The first few, under the file's own names.
    mapping: dict[str, str]  # The column recognised for each of ours.


def preview(path: Path, reading: Reading) -> Preview:
    """For a file with columns, even if none of their names is known."""

    def first_rows(enough: Callable[[set[str]], int]) -> list[Row]:
        rows = read_rows(path, Columns("names", enough, unwrap=unwrap), reading.encoding, lambda _: None)
        return [row for _, row in islice(rows, _PREVIEW_ROWS)]

    try:
        rows = first_rows(lambda names: suffix_of(path) in JSON.suffixes or COLUMNS.enough(set(COLUMNS.rename(names))))
    except NoHeader:
        rows = first_rows(lambda names: len(names - {""}) > 1)
    names = list(dict.fromkeys(name for row in rows for name in row))
    return Preview(
        rows, {ours: theirs for ours, theirs in zip(COLUMNS.rename(names), names, strict=True) if ours in COLUMNS.names}
    )


def article_row(article: Article, extra: Row) -> Row:
    return {name: getattr(article, name) for name in COLUMNS.names} | extra
