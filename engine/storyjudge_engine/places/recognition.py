"""The evidence that a mention means a place, and not a person, an organisation or a common word."""

import re
from collections import defaultdict
from collections.abc import Sequence

from storyjudge_engine.places.cues import Cues
from storyjudge_engine.places.habits import Habits
from storyjudge_engine.places.lexicon import Name
from storyjudge_engine.places.mentions import Mention
from storyjudge_engine.places.passages import SplitText

_AGE = re.compile(r", \d\d?[,.]")
_SCORE = re.compile(r"(?<![\d-])\d\d?[-:]\d\d?(?![\d-])")
_OPENING, _CLOSING = tuple('«"“'), tuple('»"”')
_SHORT = 40  # Words.
_COMMON, _SOMETIMES_COMMON = 0.5, 0.15
# What a name's other mentions in the article pass on to it.
_TELLING = ("before locative", "before title", "after speech", "first name before", "has container", "dateline", "age")
_PERSONAL = ("often leads", "often trails", "known first name before", "first name and surname")
_SHARED = {name: f"somewhere {name}" for name in _TELLING}


def describe(mentions: Sequence[Mention], passage: SplitText, habits: Habits, cues: Cues) -> None:
    # Only so short a passage is wholly about the match that it mentions.
    is_sport = len(passage.keys) < _SHORT and bool(cues.sport.intersection(passage.keys) or _SCORE.search(passage.text))
    for mention in mentions:
        _describe(mention, passage, habits, cues, is_sport)


def _describe(mention: Mention, passage: SplitText, habits: Habits, cues: Cues, is_sport: bool) -> None:
    first, last = mention.first, mention.last
    evidence = dict(mention.name.evidence)
    if not mention.name.is_abbreviation:
        if first == last:
            habit = habits[mention.name.key]
            unmarked = passage.caseless or passage.opens_sentence(first)
            evidence["common, capital says nothing" if unmarked else "common"] = habit.common
            if mention.name.only_variant and habit.common > _SOMETIMES_COMMON:
                evidence |= {"only a variant": 1, "town fame": 0}  # As Tour is of Tours.
            evidence["often locative"] = habit.locative**0.5
            evidence["often leads"], evidence["often trails"] = habit.leads, habit.trails
            evidence["familiar"], evidence["often called"] = habit.familiarity, habit.called**0.5
            evidence["familiar and small"] = habit.familiarity * (not mention.name.is_well_known)
            here = habits.here(mention.name.key)
            evidence["locative here"], evidence["trails here"] = here.locative**0.5, here.trails
        else:
            common = min(habits[key].common for key in passage.keys[first : last + 1])
            evidence["all common, capitals say nothing" if passage.caseless else "all common"] = common
    if mention.before:
        evidence[f"before {mention.before}"] = 1
    if mention.after:
        evidence[f"after {mention.after}"] = 1
    if mention.before in ("", "article", "team") and _is_part_of_name(passage, first - 1, first, habits, cues):
        habit = habits[passage.keys[first - 1]]
        evidence["name before"] = 1
        evidence["first name before"] = (1 - habit.common) * (1 - habit.locative**0.5)
        evidence["known first name before"] = (1 - habit.common) * habit.leads
    if mention.after in ("", "street", "body", "team") and _is_part_of_name(passage, last + 1, last + 1, habits, cues):
        habit = habits[passage.keys[last + 1]]
        evidence["name after"] = 1
        evidence["surname after"] = 1 - habit.common
        evidence["known surname after"] = (1 - habit.common) * habit.trails
        evidence["first name and surname"] = (1 - habit.common) * evidence.get("often leads", 0)
    if mention.name.is_large:  # "Jordan" and "Victoria" need more against them than "Smith" does.
        evidence |= {f"large, {name}": evidence[name] for name in _PERSONAL if name in evidence}
    flags = {
        "has container": mention.container,
        "is container": mention.contained,
        "ends an address": mention.name.is_abbreviation and passage.follows_name_and_comma(first),
        "dateline": mention.in_dateline,
        "in a list": mention.in_list,
        "age": _AGE.match(passage.text, mention.end),
        "number before": passage.follows_closely(first) and passage.words[first - 1].isdigit(),
        "hyphenated": "-" in (passage.gaps[first], passage.gaps[last + 1]),
        "caseless": passage.caseless,
        "in lower case": passage.lacks_capital(first),
        "prefixed": mention.prefixed,
        "hashtag": passage.gaps[first].endswith("#"),
        "in quotes": passage.gaps[first].endswith(_OPENING) and passage.gaps[last + 1].startswith(_CLOSING),
        "opens": first == 0,
        "colon after": passage.gaps[last + 1].lstrip().startswith(":"),
    }
    if not mention.name.traits["country"]:  # "La Roma" and "Leeds" in a match are teams. Countries stay countries.
        flags["article before a town"] = mention.before == "article" and "town" in evidence
        flags["in sport"] = mention.before != "locative" and is_sport
    mention.evidence = evidence | {name: 1 for name, holds in flags.items() if holds}


def _is_part_of_name(passage: SplitText, at: int, gap: int, habits: Habits, cues: Cues) -> bool:
    if not passage.follows_closely(gap) or passage.gaps[gap].endswith("#"):
        return False
    word, key = passage.words[at], passage.keys[at]
    is_clitic = len(word) == 1 and passage.gaps[gap] in ("'", "’")
    if is_clitic or key in cues.never or not (word[0].isupper() or passage.all_lower):
        return False
    return habits[key].common < _COMMON or not (passage.caseless or passage.opens_sentence(at))


def share_evidence(mentions: Sequence[Mention]) -> None:
    """Within an article, a name tends to keep its meaning: "Jackson said" follows "Mary Jackson"."""
    by_name: dict[Name, list[Mention]] = defaultdict(list)
    for mention in mentions:
        by_name[mention.name].append(mention)
    for same in by_name.values():
        shared: dict[str, float] = {}
        for one in same:
            for name, somewhere in _SHARED.items():
                if name in one.evidence and one.evidence[name] > shared.get(somewhere, 0):
                    shared[somewhere] = one.evidence[name]
        shared["never alone"] = all("name before" in one.evidence or "name after" in one.evidence for one in same)
        for mention in same:
            mention.evidence |= shared
