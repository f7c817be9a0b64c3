"""The first level of the cascade: joins words into people, weapons and targets, and says what a group means."""

from functools import cache
from typing import NamedTuple

from storyjudge_engine.detectors.events.grammar.lexicon import Classes
from storyjudge_engine.detectors.events.grammar.pack import Pack
from storyjudge_engine.detectors.events.grammar.patterns import Match
from storyjudge_engine.detectors.events.grammar.units import Unit

_NOUNS = {"people": "person", "weapons": "weapon", "targets": "target"}


class Member(NamedTuple):
    """One noun phrase of a group: "two soldiers and a guide" has two."""

    unit: Unit
    number: int | None
    concept: str
    is_further: bool  # As in "three others", who are never among those already counted.
    aliases: tuple[Unit, ...] = ()
    extent: Unit | None = None  # The phrase with its complement: "members of the militia".


def build_groups(units: list[Unit], pack: Pack) -> list[Unit]:
    """Run the stages in turn. In each, the leftmost match wins, then the longest, then the first listed."""
    for stage in pack.stages:
        found = [(match.focus(), match) for match in stage.matches(units) if not _joins_a_tally(match, units)]
        if not found:
            continue
        built, done = [], 0
        for focus, match in sorted(found, key=lambda one: (one[0][0], -one[0][-1], one[1].rank)):
            if focus[0] >= done and focus[0] > 0 and focus[-1] < len(units) - 1:
                built += units[done : focus[0]]
                done = focus[-1] + 1
                if match.pattern.label != "filler":
                    built.append(_group(tuple(units[focus[0] : done]), match.pattern.label, pack))
        units = built + units[done:]
    return units


def _joins_a_tally(match: Match, units: list[Unit]) -> bool:
    """A count that names its own role, as in "one death and 150 cases", adds up with nothing."""
    return match.pattern.label == "joined" and any("tally" in units[place].classes for place in match.focus())


def _group(parts: tuple[Unit, ...], label: str, pack: Pack) -> Unit:
    group = Unit(parts[0].start, parts[-1].end, _labelled(label), parts=parts)
    if inner := next((part for part in parts if "people" in part.classes), None):
        group.classes |= inner.classes - {"described", "joined"}
    elif "people" in group.classes:
        # The noun's classes stay visible, so that a pattern can ask for "{killed:@fatality}".
        if noun := head(group, pack):
            group.classes |= noun.classes - {"number"}
        if any(part.value is not None for part in parts):
            group.classes |= {"counted"}
    # "Taliban members" and "members of the militia" can do what the Taliban and the militia can.
    if "concept=person" in group.classes and any("armed_group" in leaf.classes for leaf in group.leaves()):
        group.classes |= {"affiliated"}
    return group


@cache
def _labelled(label: str) -> Classes:
    names = frozenset(label.split())
    return names | {"people"} if names & {"described", "joined", "bare", "guess"} else names


def head(group: Unit, pack: Pack) -> Unit | None:
    """The noun that says what the group is."""
    wanted = next((noun for name, noun in _NOUNS.items() if name in group.classes), "")
    nouns = [part for part in group.parts if wanted in part.classes]
    return nouns[0 if pack.head_first else -1] if nouns else None


def members(group: Unit, pack: Pack) -> list[Member]:
    inner = [part for part in group.parts if "people" in part.classes]
    if inner and "joined" in group.classes:
        first, *others = [member for part in inner for member in members(part, pack)]
        # In "two guards, Ann Lee and Bo Ray", the names are those of the two.
        is_roll_call = (first.number or 0) >= max(len(others), 2) and all(is_name(other.unit) for other in others)
        # So are the parts in "four people, two men and two women".
        counts = [other.number or 0 for other in others]
        is_breakdown = first.concept == "person" and len(counts) > 1 and first.number == sum(counts)
        return [first] if is_roll_call or is_breakdown else [first, *others]
    if inner:
        first, *others = members(inner[0], pack)
        names = tuple(member.unit for part in inner[1:] for member in members(part, pack) if is_name(member.unit))
        count = first.number
        if count is None and len(names) > 1 and "organisation" not in first.unit.classes:
            count = len(names)
        if len(group.parts) > 1 and group.parts[1].classes & {"of", "preposition"}:
            return [first._replace(extent=group), *others]
        return [first._replace(number=count, aliases=first.aliases + names), *others]
    noun = head(group, pack)
    is_further = any("other" in part.classes for part in group.parts)
    return [Member(group, _count(group, noun), (noun and noun.tagged("concept=")) or "person", is_further)]


def armed_groups(group: Unit) -> list[Member]:
    """The organisations that a phrase names, as "Taliban gunmen" does."""
    return [Member(leaf, None, "armed group", False) for leaf in group.leaves() if "faction" in leaf.classes]


def is_name(group: Unit) -> bool:
    return bool(group.parts) and "name" in group.parts[-1].classes and "counted" not in group.classes


def _count(group: Unit, noun: Unit | None) -> int | None:
    if any("several" in part.classes for part in group.parts):
        return None
    numbers = [part for part in group.parts if part.value is not None]
    if len(numbers) > 1 and numbers[0] is group.parts[0] and "of" in group.parts[1].classes:
        return int(numbers[0].value or 0)  # "One of the two", where "one" may be the article too.
    # In "a family of five" and "a crew of ten", the article is not the count.
    for part in sorted(numbers, key=lambda part: "determiner" in part.classes):
        is_stray_article = "determiner" in part.classes and len(group.parts) == 1
        return None if is_stray_article or (part.value or 0) % 1 else int(part.value or 0)
    if noun is None:
        return 1
    return 1 if "one" in noun.classes and "many" not in noun.classes else None
