"""Articles from any file, and as rows of one."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

from storyjudge.formats.columns import Columns, Row, text_of
from storyjudge.formats.inferring import SAMPLE_ROWS, date_columns, text_columns
from storyjudge.formats.nesting import flattened
from storyjudge.formats.news.services import unwrap
from storyjudge.formats.opening import files_in, read_lines
from storyjudge.formats.readers import ArticleReader, InputFile, Rows, TableReader, find_reader, suffixes_of
from storyjudge.formats.rows import JSON, LINES_ABOVE_HEADER, NoHeader, find_header, read_rows
from storyjudge.model import problems
from storyjudge.model.article_imports import ColumnUse, Preview
from storyjudge.model.dates import NO_DATE, AmbiguousDates, DateOrder, iso_time, order_of, seconds
from storyjudge.model.paths import suffix_of
from storyjudge.model.problems import Refusal, Refuse, Where, WrongEncoding, stop_unless_harmless
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.language.identify import language_code
from storyjudge_engine.records import Article

COLUMNS = Columns(
    "a title or a text. Name its column if it has another name (--column title=NAME), or number it if there is no "
    "header (--no-header --column title=2)",
    lambda names: len(names.intersection(Article._fields)) if "title" in names or "text" in names else 0,
    {
        "id": ("article id", "stories id", "doc id", "guid", "tweet id"),
        "title": ("headline", "heading", "head", "titolo", "titre", "titel", "título", "web title"),
        "text": (
            "body",
            "content",
            "full text",
            "article",
            "article text",
            "testo",
            "texte",
            "texto",
            "body text",
            "main text",
            "selftext",
            "content text",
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
            *(
                "seendate",
                "created at",
                "datetime",
                "created utc",
                "web publication date",
                "timestamp",
                "datum",
                "fecha",
            ),
        ),
        "source": ("outlet", "publisher", "publication", "media name", "source name", "newspaper", "domain", "site"),
        "url": ("link", "web url", "uri"),
        "lang": ("language",),
    },
    unwrap=unwrap,
)
_PREVIEW_ROWS = 5
_ROUNDED_ID = re.compile(r"\d[.,]\d+[eE]\+?\d\d")


class AmbiguousColumns(StoryjudgeError):
    """The reader must be told which column is the text, or the date."""


@dataclass(frozen=True)
class Reading:
    """What a file cannot say for itself."""

    encoding: str | None = None
    date_order: DateOrder | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # The file's column for one of ours, or "" for none.
    header: bool = True  # Without one, columns are called 1, 2, 3 and so on.
    on_note: Callable[[str, str], None] = lambda file, remark: None
    on_columns: Callable[[ColumnUse], None] = lambda use: None  # Is told how each table was understood.

    def __post_init__(self) -> None:
        if unknown := self.columns.keys() - COLUMNS.names.keys():
            raise StoryjudgeError(f"An article has no {min(unknown)!r}. {choices(COLUMNS.names)}")


def has_columns(path: Path, reading: Reading) -> bool:
    """A .txt file has them if it starts with a header, as Excel's "Unicode text" does."""
    if suffix_of(path) != ".txt":
        file = InputFile(path, reading.encoding)
        return suffix_of(path) in suffixes_of(TableReader) and not find_reader(ArticleReader, file)
    if not reading.header:
        return True
    top = list(islice(read_lines(path, reading.encoding), LINES_ABOVE_HEADER))
    columns = replace(COLUMNS, chosen=reading.columns)
    if find_header([line for line in top if "\t" in line.strip()], columns, "\t"):
        return True
    # A line of prose has commas too, so with those one known name is not enough.
    names = re.split("[,;|]", top[0][:1000]) if top else []
    return len(names) > 1 and columns.enough(set(columns.rename(names))) > 1


def _candidates(sample: Sequence[Row], used: Container[str], unused: Sequence[str]) -> dict[str, list[str]]:
    """For the text and the date, if no name shows their column, those that could be it."""
    dates = date_columns(sample, unused) if "published" not in used or "text" not in used else []
    texts = text_columns(sample, [name for name in unused if name not in dates]) if "text" not in used else []
    return {"text": texts, "published": [] if "published" in used else dates}


def _table_rows(file: InputFile, reading: Reading, use: ColumnUse) -> Rows:
    """It fills in `use` as it goes."""
    columns = replace(COLUMNS, chosen=reading.columns, has_header=reading.header)
    unused: dict[str, None] = {}

    def on_header(own: Sequence[str]) -> None:
        for ours, theirs in zip(columns.rename(own), map(str.strip, own), strict=True):
            if ours in COLUMNS.names:
                use.used.setdefault(ours, theirs)
            elif theirs:
                unused[theirs] = None

    rows = read_rows(file.path, replace(columns, on_header=on_header), file.encoding, file.refuse)
    sample = list(islice(rows, 1))
    if unused and not {"text", "published"} <= {*use.used, *reading.columns}:
        sample += islice(rows, SAMPLE_ROWS - 1)
    for ours, found in _candidates([row for _, row in sample], {*use.used, *reading.columns}, list(unused)).items():
        if len(found) > 1:
            options = " or ".join(f'--column "{ours}={name}"' for name in found)
            raise AmbiguousColumns(
                f"In {file.path.name}, {' and '.join(map(repr, found))} could each be the column for {ours}. "
                f"Say which ({options}), or that none is (--column {ours}=)."
            )
        if found:
            use.used[ours] = found[0]
            use.inferred.append(ours)
    for where, row in chain(sample, rows):
        for ours in use.inferred:
            row.setdefault(ours, row.pop(use.used[ours], None))
        yield where, row
    use.unused = [name for name in unused if name not in use.used.values()]


def _rows(file: InputFile, reading: Reading, use: ColumnUse) -> Rows:
    if has_columns(file.path, reading):
        return _table_rows(file, reading, use)
    if not (reader := find_reader(ArticleReader, file)):
        raise Refusal(file.path.name, "", "no reader recognises what it holds")
    return reader.read(file)


def read_articles(path: Path, reading: Reading, refuse: Refuse = stop_unless_harmless) -> Iterator[tuple[Article, Row]]:
    """Each article of a file, folder or archive, with its other columns. The id is empty where none is given."""
    suffixes = suffixes_of(TableReader, ArticleReader)
    for file, name in files_in(path):

        def refuse_as(refusal: Refusal, name: str = name) -> None:
            refuse(Refusal(name, refusal.where, refusal.reason, harmless=refusal.harmless))

        try:
            if suffix_of(file) in suffixes:
                yield from _read_file(
                    InputFile(file, reading.encoding, refuse_as, partial(reading.on_note, name)), reading
                )
            elif not file.exists():
                raise StoryjudgeError(f"There is no file or folder at {path}.")
            else:
                reason = f"it is not a sort of file that is read; those end in {', '.join(suffixes)} or .zip"
                refuse(Refusal(name, "", reason, harmless=file != path))
        except Refusal as refusal:
            refuse_as(refusal)
        except (WrongEncoding, AmbiguousDates, AmbiguousColumns):
            raise
        except StoryjudgeError as error:
            if file == path:
                raise
            refuse(Refusal(name, "", str(error).removeprefix(f"{file} ").removeprefix(f"{file.name} ")))


def _read_file(file: InputFile, reading: Reading) -> Iterator[tuple[Article, Row]]:
    path, use = file.path, ColumnUse(file.path.name)

    @cache
    def order() -> DateOrder:
        if reading.date_order:
            return reading.date_order
        rows = _rows(InputFile(path, file.encoding, lambda _: None), reading, ColumnUse(""))
        if found := order_of(str(row.get("published")).strip() for _, row in rows):
            return found
        raise AmbiguousDates(
            f"The dates in {path.name}, such as {example}, do not show whether the day or the month comes first. "
            "Say which (--date-order day-first, month-first or year-first)."
        )

    missing = {ours for ours, theirs in reading.columns.items() if theirs and has_columns(path, reading)}
    for where, row in _rows(file, reading, use):
        example = row.get("published")
        missing -= row.keys()
        if found := to_article(row, order, path.name, where, file.refuse):
            yield found
    if missing:
        raise NoHeader(f"{path.name} has no column called {reading.columns[min(missing)]!r}.")
    if use.used:
        reading.on_columns(use)


@cache
def _language(given: str) -> str | None:
    """ "English" and "en-GB" are both en, so that one filter finds them."""
    return language_code(given) or given.lower() or None


def to_article(
    row: Row, order: Callable[[], DateOrder], file: str, where: Where, refuse: Refuse
) -> tuple[Article, Row] | None:
    try:
        id_, published, text = text_of(row, "id"), text_of(row, "published"), row.get("text")
        published = "" if published.lower() in NO_DATE else iso_time(published, order)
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
    if row.keys() <= COLUMNS.names.keys():
        return article, {}
    return article, {name: value for name, value in row.items() if name not in COLUMNS.names and value != ""}


def preview(path: Path, reading: Reading) -> Preview:
    """For a file with columns, even if none of their names is known."""

    def first_rows(enough: Callable[[set[str]], int]) -> list[Row]:
        columns = Columns("names", enough, unwrap=unwrap, has_header=reading.header)
        rows = read_rows(path, columns, reading.encoding, lambda _: None)
        return [row for _, row in islice(rows, SAMPLE_ROWS)]

    rows = []
    with suppress(NoHeader):
        rows = first_rows(lambda names: COLUMNS.enough(set(COLUMNS.rename(names))))
    is_json = suffix_of(path) in JSON.suffixes
    rows = rows or first_rows(lambda names: len(names) if is_json else len(names - {""}) > 1)
    plain = {name for row in rows for name in row}
    rows = list(map(flattened, rows))
    names = list(dict.fromkeys(name for row in rows for name in row))
    mapping = {ours: theirs for ours, theirs in zip(COLUMNS.rename(names), names, strict=True) if ours in COLUMNS.names}
    # An import infers only from plain columns, and only beside a title or a text that it knows.
    others = [name for name in names if name not in mapping.values()] if COLUMNS.enough(set(mapping)) else []
    candidates = {ours: found for ours, found in _candidates(rows, mapping, others).items() if found}
    mapping |= {ours: found[0] for ours, found in candidates.items()}
    doubtful = tuple(ours for ours, name in mapping.items() if name not in plain or len(candidates.get(ours, ())) > 1)
    return Preview(rows[:_PREVIEW_ROWS], mapping, doubtful)


def article_row(article: Article, extra: Row) -> Row:
    return {name: getattr(article, name) for name in COLUMNS.names} | extra
