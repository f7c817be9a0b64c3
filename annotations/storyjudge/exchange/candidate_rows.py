"""The rows of a run or a gold, made ready for their kind: with articles found, dates read and gaps emptied."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from storyjudge.exchange.candidate_columns import BY_TEXT, Match, article_column
from storyjudge.exchange.options import CandidateOptions
from storyjudge.exchange.texts import TextIndex, text_key
from storyjudge.formats.columns import Row
from storyjudge.formats.readers import Rows
from storyjudge.formats.rows import JSON, read_rows
from storyjudge.kinds.base import ABOUT_THE_ARTICLE, NOT_LABELLED, Kind
from storyjudge.model.coverage import Coverage
from storyjudge.model.dates import AmbiguousDates, DateOrder, iso_time, order_of
from storyjudge.model.fields import Date
from storyjudge.model.imports import ColumnRoles, ImportReport
from storyjudge.model.labels import label_key
from storyjudge.model.missing import missing_keys
from storyjudge.model.paths import suffix_of
from storyjudge.model.problems import Refusal, bad_line
from storyjudge.model.wording import counted
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.records import Article, Candidate

_NOT_ANSWERS = {"decided", "explanation", "evidence", "gold_covers", "article_id", *ABOUT_THE_ARTICLE}
_TOTALS = ("Total", "TOTAL", "Totals", "Grand Total")
_MOST_REMARKS = 20
_MOST_SPACES = 40  # Around a marker of a missing value.
_NO_LABEL = {"na", "n/a", "#n/a", "nan", "<na>"}  # None and - are often a class of their own.


class CandidateFile(NamedTuple):
    kind: Kind
    candidates: Sequence[Candidate]
    coverage: Coverage
    unused_columns: Sequence[str] = ()
    new_articles: Sequence[Article] = ()


@dataclass
class CandidateReport(ImportReport[ColumnRoles]):
    candidates: int = 0

    @property
    def good(self) -> int:
        return self.candidates

    @property
    def summary(self) -> str:
        return f"Skipped {counted(self.refused, 'bad row')}." if self.refused else ""

    def remarks(self) -> list[str]:
        """For the record of where the run or the gold came from."""
        return list(filter(None, [*self.details()[:_MOST_REMARKS], self.summary]))


def read_candidates(
    path: Path, match: Match, options: CandidateOptions, articles: ArticleStore, report: CandidateReport
) -> CandidateFile:
    kind, theirs, covered = match.kind, dict[str, str](), {}

    def on_header(own: Sequence[str]) -> None:
        theirs.update((ours, name.strip()) for ours, name in zip(match.columns.rename(own), own, strict=True) if ours)

    def read_again() -> Rows:
        return read_rows(path, match.columns, options.encoding, lambda _: None)

    def rows() -> Rows:
        columns, about = replace(match.columns, on_header=on_header), article_column(kind)
        for line, row in read_rows(path, columns, options.encoding, report.refuse_or_note):
            if "gold_covers" in row and isinstance(found := row.pop("gold_covers"), dict):
                covered.update(found)
            if about and row.get(about, row.get(BY_TEXT)) in _TOTALS:
                report.refuse_or_note(Refusal(path.name, line, "left out, as it is a total", harmless=True))
            else:
                yield line, row

    ready, new = with_dates(path, kind, without_gaps(path, kind, rows(), options, report), options, read_again), {}
    by_text = BY_TEXT in match.columns.names and BY_TEXT not in kind.known_columns()
    if by_text:
        texts = Counter(text_key(str(row.get(BY_TEXT) or "")) for _, row in read_again())
        index = TextIndex(articles, texts)
        ready, new = _with_articles(path, kind, ready, index, texts, report), index.new
    candidates = kind.read(path, ready, report.refuse)
    known = kind.known_columns() | ({BY_TEXT} if by_text else set())
    report.note_columns(ColumnRoles(path.name, {name: ours for ours, name in theirs.items() if ours in known}))
    unused = [name for ours, name in theirs.items() if ours not in known and ours not in _NOT_ANSWERS]
    return CandidateFile(kind, candidates, Coverage.from_json(covered), unused, list(new.values()))


def without_gaps(
    path: Path,
    kind: Kind,
    rows: Rows,
    options: CandidateOptions,
    report: CandidateReport,
    more_columns: Sequence[str] = (),
) -> Rows:
    """NA and its like are empty cells. JSON has null for that, so its words are taken as they are."""
    declared = {label_key(str(marker)) for marker in options.missing}
    is_json = suffix_of(path) in JSON.suffixes
    missing = dict.fromkeys(("score", *more_columns), missing_keys(declared))
    for field in kind.fields:
        if field.name not in kind.signature:
            is_meant = is_json and field.level in ("nominal", "sets") and field.type != "degrees"
            markers = frozenset(declared) if is_meant else missing_keys(declared, [*field.options, NOT_LABELLED])
            missing |= dict.fromkeys(field.columns, markers)
    longest = max(map(len, missing_keys(declared))) + _MOST_SPACES
    no_label, unlabelled = declared if is_json else declared | _NO_LABEL, 0
    for line, row in rows:
        for name in missing.keys() & row.keys():
            cell = row[name]
            if isinstance(cell, str | int) and len(str(cell)) <= longest and label_key(str(cell)) in missing[name]:
                row[name] = ""
        if kind.is_label and label_key(str(row.get("label"))) in no_label:
            unlabelled += 1
        elif is_json or any(cell != "" for cell in row.values()):  # Else it is as good as a blank row.
            yield line, row
    if unlabelled:
        report.note(path.name, f"left out {counted(unlabelled, 'row')} whose label is missing")


def with_dates(
    path: Path,
    kind: Kind,
    rows: Rows,
    options: CandidateOptions,
    read_again: Callable[[], Rows],
    more_columns: Sequence[str] = (),
) -> Rows:
    """As for articles, day or month first is decided once, by all the dates."""
    names = [*(field.name for field in kind.fields if isinstance(field, Date)), *more_columns]

    @cache
    def order() -> DateOrder:
        dates = (str(row.get(name)).strip() for _, row in read_again() for name in names)
        if found := options.date_order or order_of(dates):
            return found
        raise AmbiguousDates(
            f"The dates in {path.name}, such as {written}, do not show whether the day or the month comes first. "
            "Say which (--date-order day-first, month-first or year-first)."
        )

    as_iso = lru_cache(maxsize=20_000)(partial(iso_time, order=order))
    for line, row in rows:
        for name in names:
            if isinstance(written := row.get(name), str) and written.strip():
                with suppress(ValueError):  # The field will say what is wrong.
                    row[name] = as_iso(written.strip())
        yield line, row


def _with_articles(
    path: Path, kind: Kind, rows: Rows, index: TextIndex, times: Counter[str], report: CandidateReport
) -> Iterator[tuple[int | str, Row]]:
    column, seen = article_column(kind), Counter[str]()
    for line, row in rows:
        text = str(row.pop(BY_TEXT, None) or "")
        key, known = text_key(text), index.matches(text)
        if not key:
            report.refuse(bad_line(path, line, "it has neither an article's id nor its title or text"))
        elif len(known) > 1 and (len(known) > times[key] or not kind.has_one_row_for_each_article):
            ids = ", ".join(article.id for article in known[:5])
            report.refuse(
                bad_line(path, line, f"{len(known)} articles have this title or text ({ids}), so give its id")
            )
        else:
            id_ = index.article(text, seen[key] if kind.has_one_row_for_each_article else 0).id
            seen[key] += 1
            yield line, row | {column: [id_] if column == "article_ids" else id_}
