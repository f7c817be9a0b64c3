"""The figures of a comparison with reference data."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from storyjudge.kinds.base import Kind, ReadArticles
from storyjudge.kinds.reference.days import Days
from storyjudge.kinds.reference.event_table import Entry, EventTable, count_range
from storyjudge.kinds.reference.listing import Difference, Outcome, findings, mistakes, wrong
from storyjudge.kinds.reference.pairing import days_apart, distances_km, pair_events
from storyjudge.kinds.reference.places import Locator
from storyjudge.kinds.reference.scope import (
    UNDECIDED,
    beyond_news,
    beyond_reference,
    reference_countries,
    reference_days,
    sort_out,
)
from storyjudge.kinds.reference.types import Types
from storyjudge.kinds.scoring.detection import FALSE_ALARMS, MISSES
from storyjudge.measures.scoresheet import Scoresheet
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import Count, Field
from storyjudge.model.imports import listed
from storyjudge.model.tolerances import Tolerances
from storyjudge.model.wording import counted
from storyjudge_engine.places.schema import NONE, Level
from storyjudge_engine.records import Candidate


class Reference:
    """A gold of events without articles. It is read once, and scores any number of runs."""

    def __init__(self, kind: Kind, rows: Iterable[Candidate], tolerances: Tolerances, read: ReadArticles) -> None:
        self._tolerances, self._read, self._locator = tolerances, read, Locator()
        self._theirs = EventTable(kind, rows, self._locator)
        self._days, self._countries = reference_days(self._theirs), reference_countries(self._theirs)

    def score(self, kind: Kind, contest: Contest, news_days: Mapping[str, int]) -> Tally:
        """`news_days` has the number of articles that were read from each day."""
        ours, theirs = EventTable(kind, contest.found, self._locator), self._theirs
        news = Days.of_news(news_days) if news_days else reference_days(ours)
        types = Types(ours.form, ours.labels, theirs.labels, self._tolerances)
        agreement = np.array([[types.agreement(one, other) for other in theirs.labels] for one in ours.labels])
        pairs = pair_events(ours, theirs, agreement.reshape(-1, len(theirs.labels)), self._tolerances)
        our_reasons = beyond_reference(ours, theirs, types, self._days, self._countries)
        outcome = Outcome(
            *(ours, theirs, pairs.ours, pairs.theirs, np.maximum(pairs.rivals[pairs.ours] - 1, 0)),
            *sort_out(len(ours), pairs.ours, our_reasons | {UNDECIDED: pairs.our_undecided}),
            *sort_out(len(theirs), pairs.theirs, beyond_news(theirs, types, news) | {UNDECIDED: pairs.their_undecided}),
            differences=[],
        )
        sheet = Scoresheet(contest)
        _count_events(sheet, outcome)
        _score_pairs(sheet, outcome)
        tally = sheet.tally(
            "days in a country",
            "detection.f1",
            judged=(len(pairs.ours) + len(outcome.only_ours), len(ours)),
            notes=self._notes(types, news),
            findings=partial(findings, outcome, self._read, self._locator.country_name),
        )
        return replace(tally, mistakes=partial(mistakes, outcome))

    def _notes(self, types: Types, news: Days) -> list[str]:
        names = sorted(self._locator.country_name(row) for row in self._countries if row != NONE)
        countries = ", ".join(names) if 0 < len(names) <= 3 else counted(len(names), "known country", "known countries")
        notes = [
            f"The reference covers {self._days} in {countries}, and the news {news}.",
            f"Events are aligned one to one {self._tolerances}; a rough place or date gets more room. "
            "Values are compared only where both sides give one.",
        ]
        if unknown := types.unknown():
            notes.append(
                f"These types of the reference are unknown to us, and agree with any: {listed(unknown)}. "
                "Say what they are (--map-type THEIRS=OURS)."
            )
        return notes


def _count_events(sheet: Scoresheet, outcome: Outcome) -> None:
    ours, theirs = outcome.ours, outcome.theirs
    for table, rows, parts in (
        (theirs, outcome.their_matched, (1, 1, 1)),
        (ours, outcome.only_ours, (0, 1, 0)),
        (theirs, outcome.only_theirs, (0, 0, 1)),
    ):
        for unit, count in Counter(_units(table, rows)).items():
            sheet.count(unit, "detection", *(count * part for part in parts))
    sheet.family("detection", "Events found", MISSES, FALSE_ALARMS)


def _units(table: EventTable, rows: Any) -> list[tuple[int, int]]:
    """The events of one country on one day share their sources, so they are resampled together."""
    return list(table.events[["country", "first"]][rows].tolist())


def _score_pairs(sheet: Scoresheet, outcome: Outcome) -> None:
    ours, theirs = outcome.ours, outcome.theirs
    units = _units(theirs, outcome.their_matched)
    found, answers = ours.events[outcome.our_matched], theirs.events[outcome.their_matched]
    entries = [(ours.entries[one], theirs.entries[other]) for one, other in outcome.pairs()]
    our_types = {field.name: field.type for field in ours.kind.fields}
    for field in theirs.kind.fields:
        if field.name in theirs.given and our_types.get(field.name) == field.type:
            outcome.differences.extend(_score_field(sheet, field, units, entries))
    in_towns = (found["level"] == Level.TOWN) & (answers["level"] == Level.TOWN)
    on_days = (found["first"] == found["last"]) & (answers["first"] == answers["last"])
    for key, label, values, is_exact in (
        ("place_km", "Place: mean distance in km, where both name a town", distances_km(found, answers), in_towns),
        ("date_error", "Date: mean difference in days, where both give a day", days_apart(found, answers), on_days),
    ):
        for at in np.flatnonzero(is_exact & np.isfinite(values)).tolist():
            sheet.observe(units[at], key, float(values[at]))
        sheet.mean(key, label)


def _score_field(
    sheet: Scoresheet, field: Field, units: Sequence[tuple[int, int]], entries: Sequence[tuple[Entry, Entry]]
) -> list[Difference]:
    name, differences = field.name, []
    for at, (unit, (found, answer)) in enumerate(zip(units, entries, strict=True)):
        ours, theirs = found.values.get(name), answer.values.get(name)
        if theirs:  # So that leaving values out cannot pass for getting them right.
            sheet.observe(unit, f"{name}_given", ours is not None)
        if ours is None or theirs is None:
            continue
        gap = float(not field.matches(ours, theirs))
        if isinstance(field, Count):
            (least, most), (their_least, their_most) = count_range(ours), count_range(theirs)
            gap = max(0, least - their_most, their_least - most)
            sheet.observe(unit, f"{name}_error", gap)
        sheet.observe(unit, f"{name}_exact", not gap)
        if gap:
            differences.append(Difference(at, field, gap))
    sheet.mean(f"{name}_given", f"{field.label}: given, where the reference has any")
    sheet.mean(f"{name}_exact", f"{field.label}: the same, where both give it", wrong(field))
    if isinstance(field, Count):
        sheet.mean(f"{name}_error", f"{field.label}: mean absolute difference, where both give it", wrong(field))
    return differences
