"""Cuts an article into mentions: its main incident, and each other one that a clause tells of."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from math import log1p
from typing import NamedTuple

from storyjudge_engine.detectors.events.extraction import TITLE, Day, Extraction, Mention, Signal, publication_day
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.arithmetic import total
from storyjudge_engine.detectors.events.grammar.pack import Pack
from storyjudge_engine.detectors.events.incident_mention import HARMS, IncidentMention
from storyjudge_engine.detectors.events.taxonomy import PEOPLE, TYPES
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.scenes import Toponym
from storyjudge_engine.records import Article
from storyjudge_engine.text.tokens import sentence_spans

CURRENT_DAYS = 7
_OPENERS = ("recall", "turn")
_MANY = 9
_SURE = 0.5  # That a name means the place which it was resolved to.


class Clause(NamedTuple):
    in_title: bool
    start: int
    end: int
    extraction: Extraction
    toponyms: list[Toponym]

    @property
    def cues(self) -> set[str]:
        return {signal.name for signal in self.extraction.signals if signal.kind == "cue"}

    @property
    def victims(self) -> list[Mention]:
        return [one for one in self.extraction.mentions if one.role in HARMS]

    @property
    def types(self) -> set[str]:
        return {signal.name for signal in self.extraction.signals if signal.kind == "type"}

    @property
    def tells_of_incident(self) -> bool:
        return bool(self.victims or self.types)


def split_mentions(
    report: Report, toponyms: Sequence[Toponym], pack: Pack, gazetteer: Gazetteer, model: LinearModel
) -> list[IncidentMention]:
    """The main one first. It keeps all that no other one takes."""
    report = _without_past_deeds(report)
    article, extraction = report
    asides = [
        clause
        for clause, features in later_clauses(report, toponyms, pack, gazetteer, model)
        if model.log_odds(features) > 0
    ]
    if not asides:
        return [IncidentMention(report, toponyms)]
    numbers = {item.clause for clause in asides for items in clause.extraction for item in items}
    rest = Extraction(
        [one for one in extraction.mentions if one.clause not in numbers],
        [one for one in extraction.signals if one.clause not in numbers],
        [one for one in extraction.days if one.clause not in numbers],
    )
    taken = [toponym for clause in asides for toponym in clause.toponyms]
    main = IncidentMention(Report(article, rest), [toponym for toponym in toponyms if toponym not in taken])
    return [main, *(aside_of(article, clause) for clause in asides)]


def _without_past_deeds(report: Report) -> Report:
    """In "Man who killed 15 is killed in prison", the fifteen only say who the victim is."""
    phrases = report.extraction.mentions
    for deed in (one for one in phrases if one.role == "killed" and "relative" in one.marks and one.start < one.phrase):
        near = [one for one in phrases if one.sentence == deed.sentence]
        doers = [one for one in near if one.role == "perpetrator"]
        killer = next((one for one in doers if one.start < deed.start <= one.end), None)
        death = next(
            (one for one in near if one.role == "killed" and one.start <= deed.phrase and one.end > deed.end), None
        )
        # Police who shoot a killer mostly end the same incident.
        if killer and death and not any(PEOPLE.is_a(one.concept, "forces") for one in doers):
            victim = killer._replace(role="killed", end=death.end)
            kept = [victim, *(one for one in phrases if one not in (deed, killer, death))]
            return Report(report.article, report.extraction._replace(mentions=kept))
    return report


def aside_of(article: Article, clause: Clause) -> IncidentMention:
    text = (article.title if clause.in_title else article.text)[clause.start : clause.end]
    return IncidentMention(Report(article, clause.extraction), clause.toponyms, text)


def later_clauses(
    report: Report, toponyms: Sequence[Toponym], pack: Pack, gazetteer: Gazetteer, model: LinearModel
) -> Iterator[tuple[Clause, dict[str, float]]]:
    """Each clause that could tell of another incident than the article's first, with the evidence that it does."""
    if len({one.clause for one in report.extraction.mentions} | {one.clause for one in report.extraction.signals}) < 2:
        return
    clauses = list(_clauses(report, toponyms, pack))
    telling = [clause for clause in clauses if clause.tells_of_incident]
    if len(telling) < 2:
        return
    # In "A year after the flood, a fire kills three", the news comes second.
    is_second = "recall" in telling[0].cues and "recall" not in telling[1].cues and telling[0].end == telling[1].start
    first = telling[1] if is_second else telling[0]
    known = _Facts(publication_day(report.article), gazetteer)
    known.add(first)
    known.add_places([one for one in toponyms if one.in_title or (not first.in_title and one.start < first.start)])
    was_aside = False
    for clause in clauses:
        if clause is first:
            continue
        if clause.tells_of_incident:
            features = known.contrast(clause) | {"after an aside": was_aside}
            yield clause, features
            was_aside = model.log_odds(features) > 0
            if not was_aside:
                known.add(clause)


def _clauses(report: Report, toponyms: Sequence[Toponym], pack: Pack) -> Iterator[Clause]:
    extraction = report.extraction
    parts: defaultdict[int, Extraction] = defaultdict(lambda: Extraction([], [], []))
    for mention in extraction.mentions:
        parts[mention.clause].mentions.append(mention)
    for signal in extraction.signals:
        parts[signal.clause].signals.append(signal)
    for day in extraction.days:
        parts[day.clause].days.append(day)
    cuts = {in_title: _cuts(report, in_title, pack) for in_title in (True, False)}
    for _, part in sorted(parts.items()):
        items: list[Mention | Signal | Day] = [*part.mentions, *part.signals, *part.days]
        in_title = items[0].sentence == TITLE
        at = bisect_right(
            cuts[in_title], max(item.phrase if isinstance(item, Mention) else item.start for item in items)
        )
        start, end = cuts[in_title][at - 1 : at + 1]
        inside = [one for one in toponyms if one.in_title == in_title and start <= one.start < end]
        yield Clause(in_title, start, end, part, inside)


def _cuts(report: Report, in_title: bool, pack: Pack) -> list[int]:
    """Where the sentences and clauses of the title or of the text start, as far as they were read, and their end."""
    text = report.article.title if in_title else report.article.text
    items = [item for items in report.extraction for item in items if (item.sentence == TITLE) == in_title]
    last = max((item.start for item in items), default=0)
    cuts = {0, len(text), *(item.start for item in items if isinstance(item, Signal) and item.name in _OPENERS)}
    for _, end in sentence_spans(text, pack.abbreviations, pack.spelling.normal):
        cuts.add(end)
        if end > last:
            break
    return sorted(cuts)


class _Facts:
    """What the clauses so far have said about an article's main incident."""

    def __init__(self, published: date | None, gazetteer: Gazetteer) -> None:
        self._published, self._gazetteer = published, gazetteer
        self._types: set[str] = set()
        self._counts: defaultdict[str, set[int]] = defaultdict(set)
        self._days: set[date] = set()
        self._places: defaultdict[str, set[int]] = defaultdict(set)
        self._is_old = self._has_victims = False
        self._clauses = 0

    def add(self, clause: Clause) -> None:
        self._types |= clause.types
        for role, count in _counts(clause).items():
            self._counts[role].add(count)
        self._has_victims |= bool(_counts(clause).keys() - {"hit"})
        self._days |= _days(clause)
        self.add_places(clause.toponyms)
        self._is_old |= self._clauses < 2 and (self._looks_old(clause) or "court" in clause.cues)
        self._clauses += 1

    def add_places(self, toponyms: Sequence[Toponym]) -> None:
        for level, rows in self._zones(toponyms).items():
            self._places[level] |= rows

    def contrast(self, clause: Clause) -> dict[str, float]:
        marks = {mark for victim in clause.victims for mark in victim.marks}
        counts, days = _counts(clause), _days(clause)
        compared = {role: count for role, count in counts.items() if self._counts[role]}
        # The lead that first tells what a bare title is about may well be of an old incident.
        is_lead = self._clauses == 1 and not (clause.in_title or self._has_victims or self._days)
        is_lead = is_lead and all(one.sentence == TITLE + 1 for one in clause.victims) and bool(clause.victims)
        features: dict[str, float] = {
            **{f"cue {cue}": 1 for cue in clause.cues & {*_OPENERS, "separate", "addition", "court"}},
            **{f"mark {mark}": 1 for mark in marks & {"past", "relative", "definite", "named", "further", "denied"}},
            **{f"{cue} with a type": bool(clause.types) for cue in clause.cues & {*_OPENERS}},
            "type and toll": bool(clause.types) and max(counts.values(), default=0) > 1,
            "unnamed victim": bool(clause.victims) and not any(victim.spellings for victim in clause.victims),
            "in title": clause.in_title,
            "depth": log1p(self._clauses),
            "no victims": not clause.victims,
            "old": self._looks_old(clause) and not (self._is_old or is_lead),
            "both old": self._looks_old(clause) and self._is_old,
            "same count": any(count in self._counts[role] and count > 1 for role, count in counts.items()),
            "other count": any(count not in self._counts[role] for role, count in compared.items()),
            "far larger count": any(count > 2 * max(self._counts[role]) + 2 for role, count in compared.items()),
            # Had so many died in this incident, its title and lead would have said so, and not counted the injured.
            "toll unlike the lead": counts.get("killed", 0) > _MANY
            and not self._counts["killed"]
            and self._has_victims,
            "same day": bool(days & self._days),
            "other day": bool(days and self._days) and all(abs((a - b).days) > 1 for a in days for b in self._days),
        }
        if clause.types and self._types:
            pairs = [(one, other) for one in clause.types for other in self._types]
            is_related = any(TYPES.is_a(one, other) or TYPES.is_a(other, one) for one, other in pairs)
            is_kin = any(TYPES.root(one) == TYPES.root(other) for one, other in pairs)
            features["same type" if is_related else "other type" if is_kin else "other family"] = 1
        located = [one for one in clause.toponyms if one.before in ("locative", "near", "town", "division", "article")]
        for level, rows in self._zones(located).items():
            if rows and self._places[level]:
                features[f"{'same' if rows & self._places[level] else 'other'} {level}"] = 1
        return features

    def _looks_old(self, clause: Clause) -> bool:
        ages = [(self._published - day).days for day in _days(clause)] if self._published else []
        return any(age > CURRENT_DAYS for age in ages) or any("dated" in victim.marks for victim in clause.victims)

    def _zones(self, toponyms: Sequence[Toponym]) -> dict[str, set[int]]:
        rows = [one.place for one in toponyms if one.confidence > _SURE and "demonym" not in one.marks]
        zones = (
            {level: set(self._gazetteer.places[level][rows].tolist()) - {-1} for level in ("region", "country")}
            if rows
            else {}
        )
        return {"place": set(rows), **zones}


def _counts(clause: Clause) -> dict[str, int]:
    roles = {victim.role for victim in clause.victims if victim.number}
    return {role: total([victim for victim in clause.victims if victim.role == role]) for role in roles}


def _days(clause: Clause) -> set[date]:
    return {date.fromisoformat(day.day) for day in clause.extraction.days if "said" not in day.marks}
