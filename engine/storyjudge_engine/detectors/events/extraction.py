"""Extracts the mentions, signals and days of one article with a language pack."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import dropwhile, islice
from typing import Any, NamedTuple

from storyjudge_engine.detectors.events.grammar.clauses import Fact, Link, clause_openers
from storyjudge_engine.detectors.events.grammar.days import NamedDay, named_days
from storyjudge_engine.detectors.events.grammar.groups import Member, armed_groups, build_groups, head, members
from storyjudge_engine.detectors.events.grammar.pack import HALVES, NO_TYPE, Pack
from storyjudge_engine.detectors.events.grammar.patterns import VICTIM_ROLES
from storyjudge_engine.detectors.events.grammar.roles import Filled, fill_roles
from storyjudge_engine.detectors.events.grammar.sentences import Sentence, classify, sentences
from storyjudge_engine.detectors.events.grammar.units import Unit
from storyjudge_engine.records import Article

TITLE = 0  # The title's number among the sentences.
LEAD = 3  # The sentences of the text that, with the title, say what an article is about.
_LONGEST_TITLE, _LONGEST_TEXT = 500, 6000
_NEAR = 50  # Code points: between the halves of a pair, and from a word for the future to its day.
_OUTLAWS = frozenset(["criminal", "militant", "armed_group", "affiliated"])
_VAGUE = ("determiner", "definite", "approx", "several", "of")  # What a spelling does not start with.
_SHORTEST = 6  # Tokens. Shorter sentences, such as bylines, share the next one's number.
OWN = "own"  # The mark of a phrase that a pattern of the project's lexicon has found.


class Mention(NamedTuple):
    """A noun phrase in a role."""

    sentence: int
    start: int  # Of the phrase together with its trigger.
    end: int
    role: str
    phrase: int  # Where the phrase starts, which tells one phrase in two roles from two phrases.
    number: int | None
    concept: str
    spellings: list[str]
    reliability: float
    # Any of: further, definite, bare, guess, nounless, named, denied, past, relative, natural, toll, dated, total,
    # and disputed, if its sentence has a denial. For a perpetrator also: response, if it stopped an attacker; self, if
    # it is its own victim; alone, if its sentence has no victim, target or weapon.
    marks: list[str]
    ordinal: int = 0  # As in "a third victim died".
    clause: int = 0  # Counted through the article. A sentence has one for each incident that it tells of.


class Signal(NamedTuple):
    """A word that points to a type, or a cue such as "funeral"."""

    sentence: int
    start: int
    end: int
    kind: str  # "type", "hint" or "cue".
    name: str  # The cue "recall" opens a clause about an earlier incident, as "two years after" does.
    clause: int = 0


class Day(NamedTuple):
    sentence: int
    start: int
    end: int
    day: str
    marks: list[str]  # Its form, and any of: said, daypart, past, event, arrest.
    clause: int = 0


class Extraction(NamedTuple):
    mentions: list[Mention]
    signals: list[Signal]
    days: list[Day]

    def as_lists(self) -> list[list[tuple[Any, ...]]]:
        return [list(map(tuple, rows)) for rows in (self.mentions, self.signals, self.days)]

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[Any]]) -> "Extraction":
        return cls(list(map(Mention._make, rows[0])), list(map(Signal._make, rows[1])), list(map(Day._make, rows[2])))


def publication_day(article: Article) -> date | None:
    """The day in the publisher's own time zone, which is the one that "Monday" counts from."""
    try:
        return date.fromisoformat((article.published or "")[:10])
    except ValueError:
        return None


def lead_length(article: Article) -> int:
    """Without a title, an article takes longer to say what it is about."""
    return LEAD if article.title else 2 * LEAD + 1


def has_trigger(article: Article, pack: Pack) -> bool:
    """Whether the title or lead has a word that makes the article worth reading. This costs little."""
    for _, _, sentence in _numbered(article, pack, lead_length(article)):
        if any(not pack.triggers.isdisjoint(classes) for _, _, classes in pack.words.scan(sentence.words)):
            return True
        if any(signal.kind in ("type", "pair") for signal in _signals(0, sentence, pack)):
            return True
    return False


def extract(article: Article, pack: Pack, depth: int) -> Extraction:
    """What the title and the first `depth` sentences say."""
    extraction, published = Extraction([], [], []), publication_day(article)
    clause = 0
    for number, text, sentence in _numbered(article, pack, depth):
        signals = _signals(number, sentence, pack)
        units = classify(sentence, text, pack)
        present = frozenset().union(*(unit.classes for unit in units))
        days = list(_past_days(named_days(units, text, published, pack), units, signals))
        mentions: list[Mention] = []
        if not present.isdisjoint(pack.triggers):
            years = [unit.value for unit in units if "year" in unit.classes and unit.value]
            is_dated = published is not None and (
                any(year < published.year for year in years) or any((published - one.day).days > 7 for one in days)
            )
            marks = _names_of({"dated": is_dated, "total": "total" in present, "disputed": "denial" in present})
            mentions = _in_roles(number, text, build_groups(units, pack), marks, extraction.mentions, pack)
        roles = {mention.role for mention in mentions}
        # "Car hits" may be about sales, unless there are victims.
        paired = "hint" if roles.isdisjoint(("killed", "injured", "hit")) else "type"
        signals = [one._replace(kind=paired) if one.kind == "pair" else one for one in signals]
        openers = _openers(sentence, mentions, signals, pack)
        signals += [Signal(number, *one[:2], "cue", "recall" if one.kind == "recall" else "turn") for one in openers]
        cuts = [opener.start for opener in openers]
        for day, form, first, last in days:
            around = {name for unit in units[max(first - 2, 0) : last + 3] for name in unit.classes}
            found = {
                form: True,
                "said": "said" in around,
                "daypart": "daypart" in around,
                "past": "past" in present,
                "event": bool(roles - {"arrested"}) or any(signal.kind == "type" for signal in signals),
                "arrest": "arrested" in roles,
            }
            marks = _names_of(found)
            start, end = units[first].start, units[last].end
            extraction.days.append(Day(number, start, end, day.isoformat(), marks, clause + bisect_right(cuts, start)))
        extraction.mentions.extend(one._replace(clause=clause + bisect_right(cuts, one.phrase)) for one in mentions)
        extraction.signals.extend(one._replace(clause=clause + bisect_right(cuts, one.start)) for one in signals)
        clause += len(cuts) + 1
    return extraction


def _past_days(days: Iterable[NamedDay], units: Sequence[Unit], signals: Sequence[Signal]) -> Iterator[NamedDay]:
    """Without the day in "flights will resume on Friday", but with that in "will be tried for the attack on Friday"."""
    telling = [one for one in signals if one.kind != "cue" or one.name in ("future", "death", "injury")]
    previous = 0
    for day in days:
        start = units[day.first].start
        before = [one for one in telling if max(start - _NEAR, previous) < one.end <= start]
        if not before or before[-1].name != "future":
            yield day
        previous = start


def _in_roles(
    number: int, text: str, groups: Sequence[Unit], marks: list[str], earlier: Sequence[Mention], pack: Pack
) -> list[Mention]:
    """One sentence's mentions. All get the `marks`."""
    mentions: list[Mention] = []
    slots = list(fill_roles(groups, pack))
    for filled in slots:
        own = _marks_of_perpetrator(filled, slots) if filled.role == "perpetrator" else []
        own += [OWN] if filled.is_own else []
        found = list(_mentions(number, text, filled, marks + own, pack))
        if filled.role in VICTIM_ROLES and _refers_back(filled.group):
            found = [_resolved(one, [*earlier, *mentions]) for one in found]
        mentions += found
    return mentions


def _marks_of_perpetrator(doer: Filled, slots: Sequence[Filled]) -> list[str]:
    victims = [one.group for one in slots if one.trigger == doer.trigger and one.role in VICTIM_ROLES]
    is_response = _OUTLAWS.isdisjoint(doer.group.classes) and any(_OUTLAWS & one.classes for one in victims)
    is_self = any("reflexive" in one.classes for one in victims)
    is_alone = all(one.role == "perpetrator" for one in slots)
    return _names_of({"response": is_response, "self": is_self, "alone": is_alone})


def _openers(sentence: Sentence, mentions: Sequence[Mention], signals: Sequence[Signal], pack: Pack) -> list[Link]:
    facts = [Fact(one.start, one.end, "type") for one in signals if one.kind != "cue"]
    facts += [Fact(one.start, one.end, one.role) for one in mentions if one.role in VICTIM_ROLES]
    if not facts:
        return []
    links = [
        Link(sentence.spans[first][0], sentence.spans[last - 1][1], min(kinds))
        for first, last, kinds in pack.links.scan(sentence.words)
        if kinds
    ]
    return clause_openers(links, facts)


def _names_of(flags: dict[str, bool]) -> list[str]:
    return [name for name, holds in flags.items() if holds]


def _numbered(article: Article, pack: Pack, depth: int) -> Iterator[tuple[int, str, Sentence]]:
    for sentence in sentences(article.title[:_LONGEST_TITLE], pack):
        yield TITLE, article.title, sentence
    number = TITLE + 1
    for sentence in islice(sentences(article.text[:_LONGEST_TEXT], pack), 5 * depth):
        yield number, article.text, sentence
        if len(sentence.words) > _SHORTEST:
            number += 1
        if number > depth:
            return


def _signals(number: int, sentence: Sentence, pack: Pack) -> list[Signal]:
    """In order. Of the two halves of a pair, the word for what happens stays, with the kind "pair"."""
    found = [
        Signal(number, sentence.spans[first][0], sentence.spans[last - 1][1], kind, name)
        for first, last, classes in pack.signals.scan(sentence.words)
        if classes
        for kind, _, name in (one.partition("=") for one in sorted(classes))
        if name != NO_TYPE
    ]
    things = [one for one in found if one.kind == "what"]
    signals = []
    for signal in found:
        if signal.kind not in HALVES:
            signals.append(signal)
        elif signal.kind == "happens" and any(
            thing.name == signal.name and 0 < abs(thing.start - signal.start) <= _NEAR for thing in things
        ):
            signals.append(signal._replace(kind="pair"))
    return signals


def _mentions(number: int, text: str, filled: Filled, shared: list[str], pack: Pack) -> Iterator[Mention]:
    group = filled.group
    start, end = filled.span
    named = members(group, pack) if "people" in group.classes else [Member(group, None, "", False)]
    if filled.role == "perpetrator":
        named = armed_groups(group)[:1] or named
    for member in named:
        inside = {name for leaf in member.unit.leaves() for name in leaf.classes}
        found = {
            "further": member.is_further,
            "definite": "definite" in inside,
            "bare": "bare" in member.unit.classes,
            "guess": "guess" in member.unit.classes,
            "nounless": "nounless" in member.unit.classes,
            "named": "name" in inside and "person" not in inside,
            "denied": filled.is_denied,
            "past": filled.is_past,
            "relative": filled.is_relative,
            "natural": filled.is_natural,
            "toll": filled.is_toll,
        }
        marks = shared + _names_of(found)
        count = 0 if filled.is_denied else member.number
        spellings = _spellings(member, text, pack)
        ordinal = max((int(leaf.tagged("ordinal=") or 0) for leaf in member.unit.leaves()), default=0)
        phrase, role, reliability = member.unit.start, filled.role, filled.reliability
        yield Mention(number, start, end, role, phrase, count, member.concept, spellings, reliability, marks, ordinal)


def _refers_back(group: Unit) -> bool:
    """As "them" and "the victims" do."""
    is_definite = "definite" in group.leaves()[0].classes and "concept=person" in group.classes
    return "anaphor" in group.classes or is_definite


def _resolved(pronoun: Mention, earlier: Sequence[Mention]) -> Mention:
    """ "Killed them" is about the last victims who were counted."""
    victims = (one for one in reversed(earlier) if one.role in VICTIM_ROLES and (one.number or 0) > 1)
    meant = next(victims, None)
    if meant is None or pronoun.sentence - meant.sentence > 2 or pronoun.number is not None:
        return pronoun
    return pronoun._replace(number=meant.number, concept=meant.concept, reliability=pronoun.reliability / 2)


def _spellings(member: Member, text: str, pack: Pack) -> list[str]:
    """The phrase without its article, then without its number, then its noun; before all, its name."""

    def shown(first: Unit, last: Unit) -> str:
        return " ".join(text[first.start : last.end].split())

    group = member.unit
    if not group.classes.isdisjoint(("bare", "personal", "tally")):
        return []
    parts = list(dropwhile(lambda part: not part.classes.isdisjoint(_VAGUE), group.parts)) or [group]
    words = [part for part in parts if part.value is None] or parts
    noun = head(group, pack)
    names = member.aliases if member.number == 1 else ()
    pairs = [
        *((name, name) for name in names[:1]),
        *([(parts[0], member.extent)] if member.extent and noun else []),
        (parts[0], parts[-1]),
        (words[0], words[-1]),
        *([(noun, noun)] if noun else []),
    ]
    return list(dict.fromkeys(shown(*pair) for pair in pairs))
