"""Finds the stretches of a passage that are in the gazetteer. Most are not yet known to mean places."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from storyjudge_engine.places.cues import Cues
from storyjudge_engine.places.lexicon import Lexicon, Name, Writing
from storyjudge_engine.places.passages import SplitText

_MOST_WORDS = 6
_DATELINE_END = re.compile(
    r"\.?(?:,[^\n,–—(]{1,25})?\s*(?:\([^)\n]{1,40}\)|[–—―]|--|-\s)|, \d\d? [A-Z][a-zA-Z]{2,8}\b|, [A-Z][a-z]{2,8}\.? \d"
)
_KICKER_END = re.compile(r"\s*[:,]")
_DATELINE_WITHIN = 400  # Characters, as bylines and captions may come first.


@dataclass(slots=True, eq=False)
class Mention:
    name: Name
    first: int  # Words of the passage.
    last: int
    start: int  # Characters.
    end: int
    before: str  # The classes of the cues on either side, or "".
    after: str
    in_title: bool = False
    prefixed: bool = False
    in_dateline: bool = False
    in_list: bool = False
    among_large: bool = False  # Listed next to a country or a region.
    is_address: bool = False  # So plainly in its container that nothing else counts.
    misplaced: bool = False  # Said to be in a state that has no place of its name.
    container: Name | None = None  # Texas, for the Paris of "Paris, Texas".
    contained: Name | None = None  # Paris, for the Texas.
    evidence: dict[str, float] = field(default_factory=dict)
    odds: float = 0.0  # Log odds, from that evidence alone, that it means a place.


def find_mentions(passage: SplitText, lexicon: Lexicon, cues: Cues, in_title: bool) -> list[Mention]:
    mentions: list[Mention] = []
    for at in passage.could_be_names:
        if mentions and at <= mentions[-1].last:
            continue
        key = passage.keys[at]
        mention = _longest(passage, at, key, lexicon, cues) if lexicon.begins_a_name(key) else None
        if cues.adjective_endings and not (mention and mention.last > at):
            mention = _adjective(passage, at, lexicon, cues) or mention
        if cues.prefixes and not mention:
            mention = _prefixed(passage, at, lexicon, cues)
        if mention:
            mention.in_title = in_title
            mentions.append(mention)
    _link_neighbours(mentions, passage, lexicon, cues)
    _mark_dateline(mentions, passage)
    unlisted = {mention.name for mention in mentions if mention.misplaced}
    return [mention for mention in mentions if mention.container or mention.name not in unlisted]


def _longest(passage: SplitText, first: int, key: str, lexicon: Lexicon, cues: Cues) -> Mention | None:
    keys = [key]
    while len(keys) < _MOST_WORDS and lexicon.continues(keys[-1]) and passage.follows_closely(first + len(keys)):
        keys.append(f"{keys[-1]} {passage.keys[first + len(keys)]}")
    for last in reversed(range(first, first + len(keys))):
        key = keys[last - first]
        if not lexicon.usable(key):
            continue
        is_word = cues.is_never_a_name(key, passage.words[first])
        name = lexicon.name(key, _writing(passage, first, last, is_word))
        if name is None or (is_word and not name.is_abbreviation) or passage.gaps[last + 1].startswith("$"):
            continue
        if last > first and not name.is_well_known and _is_article_and_country(passage, first, last, lexicon, cues):
            continue
        has_generic = cues.after.get(passage.keys[last]) == "division" or (last > first and name.traits["area"])
        ends_in_lower_case = passage.lacks_capital(last) and not has_generic
        # People who post leave out capitals, but too many words are some small town's name to try them all.
        if (ends_in_lower_case or passage.lacks_capital(first)) and not (passage.is_post and name.is_well_known):
            continue
        dotted = name.is_abbreviation and passage.gaps[last + 1].startswith(".")
        dotted = dotted and (last > first or not passage.words[last].isupper())
        before = cues.before.get(passage.keys[first - 1], "") if passage.follows_closely(first) else ""
        if before == "article" and cues.sees_through_articles and passage.follows_closely(first - 1):
            before = "locative" if cues.before.get(passage.keys[first - 2]) == "locative" else before
        if before not in ("town", "division") and _is_common(key, passage.words[first], cues):
            continue
        after = cues.after.get(passage.keys[last + 1], "") if passage.follows_closely(last + 1) else ""
        end = passage.end(last) + 1 if dotted else passage.end(last)
        return Mention(name, first, last, passage.starts[first], end, before, after)
    return None


def _is_article_and_country(passage: SplitText, first: int, last: int, lexicon: Lexicon, cues: Cues) -> bool:
    """As "La Francia" is, although Argentina has a town of that name."""
    if cues.before.get(passage.keys[first]) != "article":
        return False
    rest = lexicon.name(" ".join(passage.keys[first + 1 : last + 1]), Writing.PLAIN)
    return bool(rest and rest.traits["country"])


def _is_common(key: str, word: str, cues: Cues) -> bool:
    # A key drops the hamza that tells a short Arabic noun from a name: فأس, an axe, from فاس, Fez.
    return key in cues.common or (len(key) == 3 and word[-2:-1] == "أ")


def _adjective(passage: SplitText, at: int, lexicon: Lexicon, cues: Cues) -> Mention | None:
    """Russian names a district by an adjective made from its town's name, which then stands in for it."""
    if not passage.follows_closely(at + 1) or cues.after.get(passage.keys[at + 1]) != "division":
        return None
    key = passage.keys[at]
    for ending in cues.adjective_endings:
        if key.endswith(ending) and (mention := _longest(passage, at, key.removesuffix(ending), lexicon, cues)):
            mention.last, mention.end = at + 1, passage.end(at + 1)
            return mention
    return None


def _prefixed(passage: SplitText, at: int, lexicon: Lexicon, cues: Cues) -> Mention | None:
    """Arabic writes "in", "to" and "and" as the first letters of the name."""
    key = passage.keys[at]
    for prefix, cue in cues.prefixes.items():
        if not key.startswith(prefix) or key in cues.never:
            continue
        rest = key.removeprefix(prefix)
        if prefix.endswith("ل") and rest.startswith("ل") and not lexicon.begins_a_name(rest):
            rest = f"ا{rest}"  # After "to", the article loses its first letter.
        mention = _longest(passage, at, rest, lexicon, cues)
        if mention and len(mention.name.key) > 2:
            mention.start, mention.before, mention.prefixed = mention.start + len(prefix), cue, True
            return mention
    return None


def _writing(passage: SplitText, first: int, last: int, is_word: bool) -> Writing:
    word = passage.words[last]
    if len(word) > 5:
        return Writing.PLAIN
    dotted, capitals = passage.gaps[last + 1].startswith("."), word.isupper()
    if capitals and passage.caseless and first == last and passage.text[:200].isupper():
        # Where all is in capitals, only the article tells "THE US" from "TOLD US".
        return Writing.PLAIN if is_word and passage.keys[first - 1] != "the" else Writing.CAPITALS
    if passage.follows_name_and_comma(first) and (dotted or capitals or not passage.follows_closely(last + 1)):
        return Writing.ADDRESS
    if capitals:
        return Writing.CODE if passage.is_terse and first == last and not is_word else Writing.CAPITALS
    return Writing.CLIPPED if dotted else Writing.PLAIN


def _link_neighbours(mentions: list[Mention], passage: SplitText, lexicon: Lexicon, cues: Cues) -> None:
    for one, other in pairwise(mentions):
        between = passage.keys[one.last + 1 : other.first]
        if len(between) > 2 or "\n" in (gap := passage.text[one.end : other.start]):
            continue
        classes = [cues.before.get(key) for key in between]
        if classes in (["joiner"], ["joiner", "locative"]) or (gap == ", " and one.among_large):
            _list_together(one, other)
        elif set(classes) <= {"locative", "of", "division", "town"} and "." not in gap:
            divisions = other.name.places if other.after == "division" else other.name.divisions
            if len(divisions) and lexicon.gazetteer.contains(divisions, one.name.places).any():
                if one.name.is_mostly_large and other.after == "joiner" and not other.name.is_abbreviation:
                    _list_together(one, other)  # "Wyoming, Michigan and Ohio".
                else:
                    one.container, other.contained = other.name, one.name
                    # Not "In Baghdad, U.S. troops...", although the U.S. has a Baghdad.
                    closed = not passage.follows_closely(other.last + 1)
                    one.is_address = gap == ", " and closed and not one.name.is_mostly_large
            elif gap == ", " and not other.name.is_abbreviation:
                _list_together(one, other)
            elif gap == ", " and not (one.name.is_large or other.name.traits["country"]):
                one.misplaced = True


def _list_together(one: Mention, other: Mention) -> None:
    one.in_list = other.in_list = True
    if one.name.is_large and other.name.is_large:
        one.among_large = other.among_large = True


def _mark_dateline(mentions: list[Mention], passage: SplitText) -> None:
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        if mention.start > _DATELINE_WITHIN:
            return
        shouted = not passage.caseless and passage.text[mention.start : mention.end].isupper()
        if mention.in_title:
            # "Lyon : ..." or "Faenza, ...". A speaker's name stands there too, so villages don't count.
            known = mention.name.is_large or mention.name.traits["home size"] > 0
            shaped = known and mention.first == 0 and bool(_KICKER_END.match(passage.text, mention.end))
        else:
            shaped = bool(_DATELINE_END.match(passage.text, mention.end)) or (shouted and len(mention.name.key) > 4)
        if shaped and passage.opens_sentence(mention.first) and not mention.name.is_abbreviation:
            mention.in_dateline = True
            if following and mention.container:
                following.in_dateline = True
