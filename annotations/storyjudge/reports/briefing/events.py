"""Which events a period has, which of them matter most, and what is said of each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import log1p
from typing import NamedTuple

from storyjudge.judging.describing import Describer
from storyjudge.kinds import Kind
from storyjudge.model.fields import POINT, Field, Names, Place, is_blank
from storyjudge.model.items import NamedPlace
from storyjudge.reports.briefing.period import Period
from storyjudge.reports.briefing.sources import Source, latest_of_each_outlet, most_typical
from storyjudge.reports.briefing.static_map import Marker
from storyjudge.reports.briefing.tolls import Toll, detail, figures_reported, toll_of
from storyjudge.reports.exploring import Explorer
from storyjudge.reports.maps.places import level_of
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.records import Article, Candidate

_CHILDREN_IN_FULL = 5
_SURE_PLACE = 0.6


class Fact(NamedTuple):
    label: str
    text: str
    set_by: str


@dataclass
class Entry:
    """An event as the page tells it."""

    event: Candidate
    number: str  # That of its marker. Empty if it only has a line in a table.
    id: str
    checked_by: str
    type: str
    day: str
    timing: str  # Why it is listed, if its day is not in the period.
    place: str
    marker: Marker | None
    is_place_unsure: bool
    tolls: list[Toll]
    facts: list[Fact]
    withheld: list[str]  # The labels of names that no person has confirmed.
    lead: Source | None
    outlets: list[Source]
    reports: int
    children: list["Entry"] = field(default_factory=list)


@dataclass
class EventList:
    main: list[Entry]
    others: list[Entry]
    markers: list[Marker]
    count: int  # Of the events in the period, children included.
    checkers: dict[str, int]  # How many of them each person accepted.
    unlisted: int
    undated: int  # Events that no period has.

    @property
    def checked(self) -> int:
        return sum(self.checkers.values())


def _checked_by(event: Candidate) -> str:
    return str(event.details.get("checked_by") or "a person") if event.details.get("status") == "accepted" else ""


class EventLister:
    """Without a period, it takes every event."""

    def __init__(self, articles: ArticleStore, kind: Kind, period: Period | None) -> None:
        self._articles, self._kind, self._period = articles, kind, period
        self._describer, self._explorer = Describer(articles), Explorer(articles, kind)
        self._recent = set(articles.ids(period.selection)) if period else set()
        self._place = next((one for one in kind.fields if one.name == "place" or isinstance(one, Place)), None)
        self._counts = kind.toll_fields
        in_heading = (kind.type_field, kind.date_field, self._place, *POINT, *self._counts)
        self._others = [one for one in kind.fields if one not in in_heading]

    def listed(self, events: Iterable[Candidate], most: int, most_others: int) -> EventList:
        """`most` events are told in full. The rest get a line, if a person has checked them or there is room."""
        kept = [event for event in events if event.details.get("status") != "rejected"]
        current = sorted(filter(self._is_current, kept), key=self._weight, reverse=True)
        families = _families(current, kept)
        main = [self._family(family, str(number)) for number, family in enumerate(families[:most], 1)]
        others = [
            self._family(family, "")
            for rank, family in enumerate(families[most:])
            if rank < most_others or any(map(_checked_by, family))
        ]
        numbers = {id(entry.event): entry.number for root in (*main, *others) for entry in (root, *root.children)}
        shown = {id(event): event for family in families for event in family}
        markers = (marker_of(self._kind, event, numbers.get(key, "")) for key, event in shown.items())
        return EventList(
            main,
            others,
            markers=list(filter(None, markers)),
            count=len(current),
            checkers=Counter(filter(None, map(_checked_by, current))),
            unlisted=sum(id(event) not in numbers for event in current),
            undated=sum(map(self._is_undated, kept)),
        )

    def _day(self, event: Candidate) -> str:
        days = self._kind.period(event)
        return days[0][:10] if days else ""

    def _recent_ids(self, event: Candidate) -> Sequence[str]:
        return [id_ for id_ in event.article_ids if id_ in self._recent] if self._period else event.article_ids

    def _is_current(self, event: Candidate) -> bool:
        """It happened in the period, or earlier and is still reported."""
        day = self._day(event)
        if not self._period:
            return True
        if not self._recent.isdisjoint(event.article_ids):
            return day <= self._period.until
        # Of one that is dated only to a month or a year, the reports tell the week.
        return self._period.has(day) and (len(day) == len(self._period.since) or not self._first_report(event))

    def _first_report(self, event: Candidate) -> str:
        return min(
            (published[:10] for _, published, _ in self._articles.origins(event.article_ids) if published), default=""
        )

    def _is_undated(self, event: Candidate) -> bool:
        return bool(self._period) and not self._day(event) and not self._first_report(event)

    def _weight(self, event: Candidate) -> float:
        """Many outlets, or a high toll, make a main event. An old toll is no longer news, and counts for less."""
        sources = [source for source, _, _ in self._articles.origins(self._recent_ids(event))]
        outlets = len(set(sources) - {None}) + sources.count(None)
        counts = [one.position(value) if (value := event.fields.get(one.name)) else 0 for one in self._counts]
        # The first count is the dead, in the crisis form. The others, like the displaced, may be in the thousands.
        toll = max(log1p(count or 0) / (3 if at else 1) for at, count in enumerate(counts or [0]))
        if self._counts and not _checked_by(event) and (figures := figures_reported(event, self._counts[0])):
            toll *= min(1, (len(figures) + 1) / 4)  # A high figure that only one report gives is often misread.
        is_old = self._period is not None and "" < self._day(event) < self._period.since
        weight = log1p(outlets) + log1p(len(sources)) / 2 + toll / (3 if is_old else 1)
        if _checked_by(event):
            return weight + 1
        return weight * (1 if event.score is None else min(max(event.score, 0), 1)) ** 0.5

    def _family(self, family: Sequence[Candidate], number: str) -> Entry:
        parent, *children = family
        entry = self._entry(parent, number)
        for at, child in enumerate(children):
            entry.children.append(self._entry(child, number + "abcde"[at] if number and at < _CHILDREN_IN_FULL else ""))
        return entry

    def _entry(self, event: Candidate, number: str) -> Entry:
        articles = self._articles.get(event.article_ids)
        recent = set(self._recent_ids(event))
        cited = [article for article in articles if article.id in recent] or articles
        stated = [one for one in self._others if not is_blank(event.fields.get(one.name))]
        # A name is printed only on a person's word.
        withheld = [one for one in stated if isinstance(one, Names) and not detail(event, "set_by", one.name)]
        doubts, chance = self._explorer.doubts(event), self._place and detail(event, "confidence", self._place.name)
        counts = [one for one in self._counts if event.fields.get(one.name) is not None]
        return Entry(
            event,
            number,
            id=str(event.details.get("id", "")),
            checked_by=_checked_by(event),
            type=self._text(event, self._kind.type_field).replace("_", " "),
            day=self._day(event),
            timing=self._timing(event),
            place=_place_in_words(self._kind.named_place(event)),
            marker=marker_of(self._kind, event, number),
            is_place_unsure=isinstance(chance, int | float) and chance < _SURE_PLACE,
            tolls=[toll_of(event, one, articles, doubts.get(one.name, "")) for one in counts],
            facts=[
                Fact(one.label, self._text(event, one), detail(event, "set_by", one.name) or "")
                for one in stated
                if one not in withheld
            ],
            withheld=[one.label.lower() for one in withheld if "perpetrator" in one.name.lower()],
            lead=self._lead(event, cited) if cited else None,
            outlets=latest_of_each_outlet(cited),
            reports=len(cited),
        )

    def _text(self, event: Candidate, one: Field | None) -> str:
        value = event.fields.get(one.name) if one else None
        if one is None or is_blank(value):
            return ""
        if isinstance(one, Names):
            return ", ".join(spellings[0] for spellings in one.parse(value))
        return self._kind.in_brief(one, value)

    def _timing(self, event: Candidate) -> str:
        if not self._period:
            return ""
        if not self._is_current(event):
            return "Listed for the events under it"
        began = self._day(event) or self._first_report(event)
        return "Began earlier, still reported" if began < self._period.since and not self._period.has(began) else ""

    def _lead(self, event: Candidate, articles: Sequence[Article]) -> Source:
        """A headline should tell the event itself, and not contradict the toll beside it."""
        follow_ups = self._kind.tags(event)
        articles = [one for one in articles if one.id not in follow_ups] or articles
        for count in self._counts:
            figures, toll = figures_reported(event, count), event.fields.get(count.name)
            agreeing = [one for one in articles if one.id in figures and figures[one.id] == toll]
            if figures:
                articles = agreeing or [one for one in articles if one.id not in figures] or articles
                break
        return most_typical(self._describer, articles)


def marker_of(kind: Kind, event: Candidate, number: str = "") -> Marker | None:
    place = kind.named_place(event)
    if place is None or place.lat is None or place.lon is None:
        return None
    return Marker(place.lat, place.lon, number, level_of(place) == "town", bool(_checked_by(event)))


def _place_in_words(place: NamedPlace | None) -> str:
    """The place, its region and its country, without the district."""
    names = place.names if place else ()
    return ", ".join((names[0], *names[-2:]) if len(names) > 3 else names)


def _families(current: Sequence[Candidate], everything: Sequence[Candidate]) -> list[list[Candidate]]:
    """Each topmost parent, and then its descendants among `current`. A family ranks as its first member does."""
    by_id = {event.details["id"]: event for event in everything if "id" in event.details}
    families: dict[int, list[Candidate]] = {}
    for event in current:
        line = [event]
        while (parent := by_id.get(line[-1].details.get("parent"))) and parent not in line:
            line.append(parent)
        # Two people's links may form a circle, whose members then stand alone.
        top = event if parent else line[-1]
        family = families.setdefault(id(top), [top])
        if event is not top:
            family.append(event)
    return list(families.values())
