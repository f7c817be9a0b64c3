"""What each side lacks, where they differ and what was left out, as tables."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from storyjudge.kinds.base import ReadArticles
from storyjudge.kinds.reference.event_table import Entry, EventTable
from storyjudge.kinds.reference.pairing import days_apart, distances_km
from storyjudge.kinds.scoring.detection import FALSE_ALARMS, MISSES
from storyjudge.measures.tally import Mistake
from storyjudge.model.fields import Field
from storyjudge.model.packed import Packed
from storyjudge.model.results import Case, Cell, Result, Row, Table
from storyjudge.model.wording import counted
from storyjudge_engine.places.schema import Level

_EVENT = ["Id", "Date", "Place", "Type", "Killed"]
_MOST_CASES = 1000  # Behind a row of events that were left out.


class Difference(NamedTuple):
    pair: int  # Its position among the matches.
    field: Field
    size: float


class Outcome(NamedTuple):
    """Events are positions in their tables."""

    ours: EventTable
    theirs: EventTable
    our_matched: Any
    their_matched: Any
    rivals: Any  # For each match, how many other rows of the reference were within the tolerances.
    only_ours: Any
    our_left_out: Mapping[str, Any]
    only_theirs: Any
    their_left_out: Mapping[str, Any]
    differences: list[Difference]

    def pairs(self) -> Iterator[tuple[int, int]]:
        return zip(self.our_matched.tolist(), self.their_matched.tolist(), strict=True)

    def entries(self, pair: int) -> tuple[Entry, Entry]:
        return self.ours.entries[self.our_matched[pair]], self.theirs.entries[self.their_matched[pair]]


def wrong(field: Field) -> str:
    return f"{field.label} differs"


def _cells(entry: Entry) -> list[Cell]:
    return [entry.id, entry.date, entry.place, entry.type, entry.values.get("killed")]


def _in_words(entry: Entry) -> str:
    killed = f"{entry.values['killed']} killed" if "killed" in entry.values else ""
    return " · ".join(filter(None, (entry.type, entry.date, entry.place, killed)))


def _case(says: str, entry: Entry) -> Case:
    detail = "\n".join(filter(None, (says, f"{entry.id}: {_in_words(entry)}", entry.notes)))
    return Case("" if entry.article_ids else _in_words(entry), detail, {"": entry.article_ids})


def _pair_case(says: str, found: Entry, answer: Entry) -> Case:
    case = _case(says, found)
    detail = f"{case.detail}\nIn the reference, {answer.id}: {_in_words(answer)}\n{answer.notes}".strip()
    return Case(case.title, detail, case.articles)


def _worst_first(table: EventTable, rows: Any, build: Callable[[Any], Any]) -> Packed[Any]:
    events = table.events[["killed", "first"]][rows]
    order = np.lexsort((events["first"], -np.nan_to_num(events["killed"], nan=-1)))
    return Packed([table.entries.packs[at] for at in rows[order].tolist()], build)


def _mistake(says: str, entry: Sequence[Any]) -> Mistake:
    return Mistake(entry[0], _case(says, Entry(*entry)))


def _reference_row(values: Sequence[Any]) -> Row:
    entry = Entry(*values)
    return Row([*_cells(entry), entry.notes])


def _difference_case(outcome: Outcome, difference: Difference) -> Case:
    field, entries = difference.field, outcome.entries(difference.pair)
    ours, theirs = (field.show(entry.values[field.name]) for entry in entries)
    return _pair_case(f"We say {ours}; the reference says {theirs}", *entries)


def mistakes(outcome: Outcome) -> dict[str, Sequence[Mistake]]:
    differing: dict[str, list[Mistake]] = {}
    for difference in outcome.differences:
        unit = outcome.entries(difference.pair)[1].id
        differing.setdefault(wrong(difference.field), []).append(Mistake(unit, _difference_case(outcome, difference)))
    lacking = {
        FALSE_ALARMS: _worst_first(outcome.ours, outcome.only_ours, partial(_mistake, "Only we have this")),
        MISSES: _worst_first(outcome.theirs, outcome.only_theirs, partial(_mistake, "Only the reference has this")),
    }
    return {sort: found for sort, found in (*lacking.items(), *differing.items()) if found}


def findings(outcome: Outcome, read: ReadArticles, country_name: Callable[[int], str]) -> Result:
    firsts = {entry.article_ids[0] for entry in outcome.ours.entries if entry.article_ids}
    headlines = {article.id: article.headline for article in read(sorted(firsts))}

    def headline(entry: Entry) -> str:
        return headlines.get(next(iter(entry.article_ids), ""), entry.notes)

    only_ours = [
        Row([*_cells(entry), headline(entry)], partial(list, [_case("Only we have this", entry)]))
        for entry in _worst_first(outcome.ours, outcome.only_ours, Entry._make)
    ]
    only_theirs = _worst_first(outcome.theirs, outcome.only_theirs, _reference_row)
    tables = [
        Table("only_ours", "Only ours", [*_EVENT, "Headline"], only_ours),
        Table("only_theirs", "Only theirs", [*_EVENT, "Notes"], only_theirs),
        _differences(outcome, headline),
        _matches(outcome, headline),
        _left_out(outcome),
        _countries(outcome, country_name),
    ]
    counts = {
        "matched": len(outcome.our_matched),
        "only_ours": len(only_ours),
        "only_theirs": len(only_theirs),
        "ours_left_out": {reason: len(rows) for reason, rows in outcome.our_left_out.items()},
        "theirs_left_out": {reason: len(rows) for reason, rows in outcome.their_left_out.items()},
    }
    ours_out, theirs_out = (sum(map(len, out.values())) for out in (outcome.our_left_out, outcome.their_left_out))
    summary = (
        f"Both sides have {counted(len(outcome.our_matched), 'event')}; only we have {len(only_ours):,}, "
        f"and only the reference has {len(only_theirs):,}."
    )
    if ours_out or theirs_out:
        summary += f" Left out: {ours_out:,} of ours and {theirs_out:,} of theirs."
    notes = [
        f"Left out of {whose}: {'; '.join(f'{len(rows):,} for {reason}' for reason, rows in left_out.items())}."
        for whose, left_out in (("ours", outcome.our_left_out), ("theirs", outcome.their_left_out))
        if left_out
    ]
    if contested := np.count_nonzero(outcome.rivals):
        notes.append(f"For {contested:,} of the matches other rows fit too, and the likeliest was taken.")
    return Result("", summary, {"events": counts}, tables, notes=notes)


def _differences(outcome: Outcome, headline: Callable[[Entry], str]) -> Table:
    rows = []
    for difference in sorted(outcome.differences, key=lambda one: -one.size):
        field, (found, answer) = difference.field, outcome.entries(difference.pair)
        values = (field.to_cells(entry.values[field.name])[field.name] for entry in (found, answer))
        cells = [found.id, answer.id, answer.date, answer.place, field.label, *values, headline(found), answer.notes]
        rows.append(Row(cells, partial(list, [_difference_case(outcome, difference)])))
    columns = ["Our id", "Their id", "Date", "Place", "Field", "Ours", "Theirs", "Headline", "Notes"]
    return Table("tolls", "Tolls differ", columns, rows)


def _matches(outcome: Outcome, headline: Callable[[Entry], str]) -> Table:
    found, answers = outcome.ours.events[outcome.our_matched], outcome.theirs.events[outcome.their_matched]
    apart, days = distances_km(found, answers), days_apart(found, answers).tolist()
    has_distance = np.isfinite(apart) & (found["level"] != Level.COUNTRY) & (answers["level"] != Level.COUNTRY)
    rows = []
    for at in np.argsort(answers["first"], kind="stable").tolist():
        ours, theirs = outcome.entries(at)
        cells = [cell for both in zip(_cells(ours), _cells(theirs), strict=True) for cell in both]
        cells += [round(apart[at]) if has_distance[at] else None, days[at], int(outcome.rivals[at])]
        cells += [headline(ours), theirs.notes]
        rows.append(Row(cells, partial(list, [_pair_case("Both sides have this", ours, theirs)])))
    columns = [f"{whose} {name.lower()}" for name in _EVENT for whose in ("Our", "Their")]
    return Table(
        "matches", "Matches", [*columns, "Km apart", "Days apart", "Others that fit", "Headline", "Notes"], rows
    )


def _left_out(outcome: Outcome) -> Table:
    def cases(table: EventTable, rows: Any, reason: str) -> list[Case]:
        return [_case(f"Left out for {reason}", one) for one in _worst_first(table, rows, Entry._make)[:_MOST_CASES]]

    sides = (("Ours", outcome.ours, outcome.our_left_out), ("Theirs", outcome.theirs, outcome.their_left_out))
    lines = [
        Row([f"{whose}: {reason}", len(rows)], partial(cases, table, rows, reason))
        for whose, table, left_out in sides
        for reason, rows in left_out.items()
    ]
    return Table("left_out", "Left out", ["Reason", "Events"], lines, "These count neither as right nor as wrong.")


def _countries(outcome: Outcome, country_name: Callable[[int], str]) -> Table:
    ours, theirs = outcome.ours.events["country"], outcome.theirs.events["country"]
    groups = (theirs[outcome.their_matched], ours[outcome.only_ours], theirs[outcome.only_theirs])
    counts = [Counter(countries.tolist()) for countries in groups]
    rows = [
        Row([country_name(country) or "Unknown", *(count[country] for count in counts)])
        for country, _ in sum(counts, Counter[int]()).most_common()
    ]
    return Table("countries", "Countries", ["Country", "Both", "Only ours", "Only theirs"], rows)
