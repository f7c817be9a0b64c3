"""Which events a period has, which of them matter most, and what is said of each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import log1p
from typing import NamedTuple

from storyjudge.judging.describing import Describer
from storyjudge.kinds import Kind
from storyjudge.model.choice_fields import Choice
from storyjudge.model.fields import POINT, Count, Date, Field, Names, Place, is_blank
from storyjudge.reports.briefing.period import Period
from storyjudge.reports.briefing.sources import Source, latest_of_each_outlet, most_typical
from storyjudge.reports.briefing.static_map import Marker, place_level
from storyjudge.reports.briefing.tolls import Toll, detail, figures_reported, is_unsure, toll_of
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.records import Article, Candidate

_CHILDREN_IN_FULL = 5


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
    level: str  # Of the place: town, region or country. Empty if it has no point.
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

    @property
    def entries(self) -> list[Entry]:
        return [entry for root in (*self.main, *self.others) for entry in (root, *root.children)]


class _Standing(NamedTuple):
    """An event of the period."""

    event: Candidate
    weight: float


def _checked_by(event: Candidate) -> str:
    return str(event.details.get("checked_by") or "a person") if event.details.get("status") == "accepted" else ""


class EventLister:
    """Without a period, it takes every event."""

    def __init__(self, articles: ArticleStore, kind: Kind, period: Period | None, gazetteer: Gazetteer) -> None:
        self._articles, self._kind, self._period, self._gazetteer = articles, kind, period, gazetteer
        self._describer = Describer(articles)
        self._recent = set(articles.ids(period.selection)) if period else set()
        fields = [one for one in kind.fields if one not in POINT]
        self._type = next((one for one in fields if one.name == "type" or type(one) is Choice), None)
        self._date = next((one for one in fields if isinstance(one, Date)), None)
        self._place = next((one for one in fields if one.name == "place" or isinstance(one, Place)), None)
        self._counts = [one for one in fields if isinstance(one, Count)]
        self._others = [one for one in fields if one not in (self._type, self._date, self._place, *self._counts)]

    def listed(self, events: Iterable[Candidate], most: int, most_others: int) -> EventList:
        """`most` events are told in full. The rest get a line, if a person has checked them or there is room."""
        kept = [event for event in events if event.details.get("status") != "rejected"]
        current = [_Standing(event, self._weight(event)) for event in kept if self._is_current(event)]
        current.sort(key=lambda standing: -standing.weight)
        families = _families([standing.event for standing in current], kept)
        main = [self._family(family, str(number)) for number, family in enumerate(families[:most], 1)]
        others = [
            self._family(family, "")
            for rank, family in enumerate(families[most:])
            if rank < most_others or any(map(_checked_by, family))
        ]
        checkers: dict[str, int] = {}
        for name in filter(None, (_checked_by(standing.event) for standing in current)):
            checkers[name] = checkers.get(name, 0) + 1
        found = EventList(main, others, [], len(current), checkers, 0, sum(map(self._is_undated, kept)))
        numbers = {id(entry.event): entry.number for entry in found.entries}
        found.unlisted = sum(id(standing.event) not in numbers for standing in current)
        shown = {id(event): event for family in families for event in family}
        found.markers = [
            marker_of(self._kind, event, self._gazetteer, numbers.get(key, ""))
            for key, event in shown.items()
            if self._kind.location(event)
        ]
        return found

    def _day(self, event: Candidate) -> str:
        return str(event.fields.get(self._date.name) or "")[:10] if self._date else ""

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
        # A detector can take the victim for the attacker, so a name is printed only on a person's word.
        withheld = [one for one in stated if isinstance(one, Names) and not detail(event, "set_by", one.name)]
        return Entry(
            event,
            number,
            id=str(event.details.get("id", "")),
            checked_by=_checked_by(event),
            type=self._text(event, self._type).replace("_", " "),
            day=self._day(event),
            timing=self._timing(event),
            place=", ".join(self._place_names(event)),
            level=_level(self._kind, event, self._gazetteer),
            is_place_unsure=self._place is not None and is_unsure(event, self._place.name),
            tolls=[toll_of(event, one, articles) for one in self._counts if event.fields.get(one.name) is not None],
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
        return str(value.get("name", "")) if isinstance(one, Place) and value else one.show(value)

    def _timing(self, event: Candidate) -> str:
        if not self._period:
            return ""
        if not self._is_current(event):
            return "Listed for the events under it"
        began = self._day(event) or self._first_report(event)
        return "Began earlier, still reported" if began < self._period.since and not self._period.has(began) else ""

    def _place_names(self, event: Candidate) -> list[str]:
        """The place, its region and its country, without the district."""
        names = list(filter(None, self._text(event, self._place).split(", ")))
        return [names[0], *names[-2:]] if len(names) > 3 else names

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


def marker_of(kind: Kind, event: Candidate, gazetteer: Gazetteer, number: str = "") -> Marker:
    location = kind.location(event)
    assert location
    level = _level(kind, event, gazetteer)
    return Marker(location.lat, location.lon, number, level == "town", bool(_checked_by(event)))


def _level(kind: Kind, event: Candidate, gazetteer: Gazetteer) -> str:
    if not (location := kind.location(event)):
        return ""
    place = event.fields.get("place") or event.fields.get("surface") or ""
    if isinstance(place, dict) and place.get("precision"):
        return str(place["precision"]).replace("site", "town")
    name = place.get("name", "") if isinstance(place, dict) else place if isinstance(place, str) else place[0][0]
    return place_level(gazetteer, name.partition(",")[0], location.lat, location.lon)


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
