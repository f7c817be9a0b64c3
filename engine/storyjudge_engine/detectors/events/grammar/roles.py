"""The second level of the cascade: gives groups their roles."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from storyjudge_engine.detectors.events.grammar.pack import RELIABILITY, Pack
from storyjudge_engine.detectors.events.grammar.patterns import Match
from storyjudge_engine.detectors.events.grammar.units import Unit

_REACH = 3  # How many units before a trigger can deny it.
_CLAUSE_EDGE = frozenset(["comma", "colon", "dash", "people", "relative", "start"])


class Filled(NamedTuple):
    role: str
    group: Unit
    span: tuple[int, int]  # The trigger with all the groups that it gives this role, in code points.
    reliability: float
    is_denied: bool  # "was not hurt"
    is_past: bool  # After a word that turns to an earlier event.
    is_relative: bool  # In a relative clause.
    is_natural: bool  # The trigger does not tell violence from illness or sport, as "died" does not.
    is_own: bool  # The pattern is from the project's lexicon.
    is_toll: bool  # "The toll rises to 9" holds all other victims.
    trigger: int  # Its place among the units. A perpetrator shares it with the victims.


def fill_roles(units: Sequence[Unit], pack: Pack) -> Iterator[Filled]:
    """Each trigger serves victims once and the other roles once: for the first pattern listed, at its tightest."""
    used: set[tuple[int, str]] = set()
    for match in sorted(pack.roles.matches(units), key=lambda one: (one.rank, len(one.elements), one.start)):
        focus = match.focus()
        slots = [(role, units[match.start + at]) for at, e in enumerate(match.elements) for role in e.roles]
        if match.pattern.label == "ignore":
            used.update((place, kind) for place in focus for kind in ("victim", "perpetrator", "target", "weapon"))
            continue
        wanted = {(place, _kind(role)) for place in focus for role, _ in slots}
        free = {kind for _, kind in wanted} - {kind for _, kind in wanted & used}
        if "victim" not in free and any(kind == "victim" for _, kind in wanted):
            continue
        used |= wanted
        before = _just_before(units, focus[0]) | _within(units, match)
        if "unreal" in before:
            continue
        # What stands between a subject and its verb is an aside, and says nothing of when the verb happened.
        subjects = [match.start + at for at, element in enumerate(match.elements) if element.roles]
        earlier = frozenset().union(*(unit.classes for unit in units[: min(focus[0], *subjects)]))
        for role, group in slots:
            if _kind(role) in free:
                clause = [units[focus[0]], units[focus[-1]], *(unit for other, unit in slots if other == role)]
                yield Filled(
                    role,
                    group,
                    (min(unit.start for unit in clause), max(unit.end for unit in clause)),
                    RELIABILITY[match.pattern.label] + 0.1 * (len(slots) > 1),
                    "negation" in before,
                    "past" in earlier,
                    "relative" in earlier or "relative" in before,
                    all("natural" in units[place].classes for place in focus),
                    match.pattern.text in pack.own_patterns,
                    any("toll" in unit.classes for unit in units[match.start : match.start + len(match.elements)]),
                    focus[0],
                )


def _kind(role: str) -> str:
    return role if role in ("perpetrator", "target", "weapon") else "victim"


def _just_before(units: Sequence[Unit], place: int) -> set[str]:
    classes: set[str] = set()
    for unit in reversed(units[max(place - _REACH, 0) : place]):
        if not unit.classes.isdisjoint(_CLAUSE_EDGE):
            break
        classes |= unit.classes
    return classes


def _within(units: Sequence[Unit], match: Match) -> set[str]:
    """The classes between a trigger and its object, as in "sustained no injuries", and just before its subject."""
    last = max(at for at, element in enumerate(match.elements) if element.roles or element.in_focus)
    inside = units[match.focus()[0] : match.start + last + 1]
    opening = units[match.start - 1].classes & {"unreal"} if match.start else frozenset()
    return {*opening, *(name for unit in inside if not unit.parts and unit.value is None for name in unit.classes)}
