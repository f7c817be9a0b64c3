"""Reading a table of events that cites no articles."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from storyjudge.exchange.candidate_columns import Match
from storyjudge.exchange.candidate_rows import CandidateFile, CandidateReport, with_dates, without_gaps
from storyjudge.exchange.options import CandidateOptions
from storyjudge.exchange.reference_columns import (
    DATE_PARTS,
    OWN,
    WIDER_PLACES,
    follows_a_codebook,
    is_ucdps,
    reference_roles,
)
from storyjudge.formats.columns import Row, text_of
from storyjudge.formats.readers import Rows
from storyjudge.formats.rows import read_rows
from storyjudge.kinds.base import ARTICLE_IDS, NOT_LABELLED, Kind, read_score
from storyjudge.kinds.reference.days import days_of
from storyjudge.kinds.reference.types import UCDP_TYPES
from storyjudge.model.coverage import Coverage
from storyjudge.model.fields import Date, Value, is_blank
from storyjudge.model.imports import ColumnRoles
from storyjudge.model.packed import Packed, pack
from storyjudge.model.problems import Refusal, bad_line
from storyjudge.model.provenance import Role
from storyjudge.model.wording import counted
from storyjudge_engine.records import Candidate

# Of ACLED's and UCDP's other columns, these are kept. The rest are mostly codes, and would double the project's size.
KEPT_COLUMNS = (
    *("actor1", "actor2", "civilian_targeting", "source", "tags"),
    *("side_a", "side_b", "code_status", "source_office", "where_description", "deaths_civilians", "low", "high"),
)
_LAST_DAY = Date("date_end", "")
_UCDP_CODES = {str(code): name for code, name in enumerate(UCDP_TYPES, 1)}
_MIDNIGHT = re.compile(r"T00:00(:00(\.0+)?)?(Z|\+00:?00)?$")
_BARE_TIME = re.compile(r"\d\d:\d\d\.\d")


class RowReader:
    """Makes an event of a row whose columns have our names."""

    def __init__(self, kind: Kind) -> None:
        assert kind.event_form
        self._kind, self._form = kind, kind.event_form
        self._roles = [name for name in reference_roles(kind) if name not in (*DATE_PARTS, *WIDER_PLACES[:-1])]

    def event(self, row: Row, *, is_ucdp: bool) -> Candidate:
        form, row = self._form, dict(row)
        row[form.date.name] = _date(row[form.date.name] if form.date.name in row else _from_parts(row))
        row["date_end"] = _LAST_DAY.parse(_date(row.get("date_end")))
        row.setdefault(form.place.name, "")
        for column in ("type", "event_type") if is_ucdp else ():
            if column in row:
                row[column] = _UCDP_CODES.get(_code(row, column), row[column])
        if form.type and form.type.options and not self._is_our_type(row.get(form.type.name)):
            row["event_type"] = row.pop(form.type.name)
        if any(is_blank(row.get(column, 0)) for column in form.point_columns):  # Half a point is none.
            row |= dict.fromkeys(form.point_columns, "")
        given = (field for field in self._kind.fields if row.get(field.name, NOT_LABELLED) != NOT_LABELLED)
        record = {field.name: field.from_cells(row) for field in given}
        wider = [name for column in WIDER_PLACES if (name := text_of(row, column))]
        record[form.place.name] = form.within(record.get(form.place.name) or form.place.parse(None), wider)
        for field in self._kind.fields:
            if (own := OWN + field.name) in row and (field.name not in record or not is_blank(row[own])):
                record[field.name] = field.parse(row[own])
        if row["date_end"] and days_of(row["date_end"])[1] < days_of(record.get(form.date.name) or "")[0]:
            raise ValueError(f"it ends on {row['date_end']}, before it begins")
        details = {name: text for name in self._roles if (text := _code(row, name))}
        return Candidate((), self._kind.checked(record), read_score(row), details)

    def _is_our_type(self, label: Value) -> bool:
        """A label that is none of a scheme's is kept as the reference's own."""
        assert self._form.type
        try:
            self._form.type.parse(label)
        except ValueError:
            return False
        return True


def _code(row: Row, name: str) -> str:
    """A program that has read a column with gaps as numbers writes 3 as 3.0."""
    text = text_of(row, name)
    return text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text


def _date(written: Value) -> Value:
    """A table that has only days may write them with midnight."""
    if not isinstance(written, str):
        return written
    if _BARE_TIME.fullmatch(written):
        raise ValueError(f"its date is {written}: a spreadsheet has dropped the day. Import the file as downloaded")
    return _MIDNIGHT.sub("", written)


def _from_parts(row: Row) -> str:
    """A month or a day of 0 is unknown."""
    parts = []
    for name in DATE_PARTS:
        if (part := _code(row, name)) in ("", "0"):
            break
        parts.append(part.zfill(2))
    return "-".join(parts) if "".join(parts).isdigit() else " ".join(reversed(parts))


@lru_cache(maxsize=1000)
def _as_kept(column: str) -> str:
    return column.lower().replace(" ", "_")


def _candidate(packed: Sequence[Any]) -> Candidate:
    return Candidate(tuple(packed[0]), *packed[1:])


def read_reference(
    path: Path, match: Match, options: CandidateOptions, role: Role, report: CandidateReport
) -> CandidateFile:
    (kind, columns), header = match, dict[str, str]()
    codebook = is_ucdp = False

    def on_header(own: Sequence[str]) -> None:
        nonlocal codebook, is_ucdp
        codebook, is_ucdp = follows_a_codebook(own), is_ucdps(own)
        header.update((ours, name.strip()) for ours, name in zip(columns.rename(own), own, strict=True) if ours)

    def read_again() -> Rows:
        return read_rows(path, columns, options.encoding, lambda _: None)

    rows = read_rows(path, replace(columns, on_header=on_header), options.encoding, report.refuse_or_note)
    rows = without_gaps(path, kind, rows, options, report, reference_roles(kind))
    assert kind.event_form
    when_and_where = kind.event_form.date.name, kind.event_form.place.name
    reader, packs, count = RowReader(kind), dict[object, bytes](), 0
    for line, row in with_dates(path, kind, rows, options, read_again, ["date_end"]):
        if all(str(cell).startswith("#") for cell in row.values() if cell):
            continue  # The row of HXL tags that humanitarian sites put under the header.
        try:
            event = reader.event(row, is_ucdp=is_ucdp)
        except ValueError as error:
            report.refuse(bad_line(path, line, error))
            continue
        if not any(map(event.fields.get, when_and_where)) and f"{OWN}article_ids" not in row:
            reason = "left out, as it has neither a date nor the name of a place"  # A total, as a rule.
            report.refuse_or_note(Refusal(path.name, line, reason, harmless=True))
            continue
        others = (
            (_as_kept(name) if codebook else name, cell) for name, cell in row.items() if name not in columns.names
        )
        kept = {name: cell for name, cell in others if not is_blank(cell) and (not codebook or name in KEPT_COLUMNS)}
        articles = ARTICLE_IDS.parse(row.get(f"{OWN}article_ids")) if role == "run" else []
        # Their ids are unique, so a second row with one is a later download's.
        key = event.details.get("reference_id", count) if codebook else count
        packs[key] = pack((articles, event.fields, event.score, kept | dict(event.details)))
        count += 1
    if count > len(packs):
        report.note(path.name, f"{counted(count - len(packs), 'row')} had the id of an earlier one, and replaced it")
    roles = {
        name: ours if ours in columns.names else "details" if not codebook or _as_kept(ours) in KEPT_COLUMNS else ""
        for ours, name in header.items()
    }
    remark = "It cites no articles, so its events are aligned by place, time and type." if role == "gold" else ""
    report.note_columns(ColumnRoles(path.name, roles, remark))
    return CandidateFile(kind, Packed(list(packs.values()), _candidate), Coverage())
