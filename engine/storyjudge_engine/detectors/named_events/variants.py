"""Joins the longer and shorter names of one event, and parts the editions of a series."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from storyjudge_engine.detectors.named_events.names import Name, distinct, terms
from storyjudge_engine.detectors.named_events.timing import Calendar
from storyjudge_engine.progress import Progress, paced

_ALIKE = 0.6  # The cosine of two names' coverage over time.
_STEM = 6  # Letters, so that Nigeria meets Nigerian.
_ALIAS_SHARE = 0.03  # A rarer variant is mostly a chance neighbour: Biden Super Bowl.
_EDITION = 5  # Headlines.


class _Wording:
    def __init__(self, name: Name) -> None:
        words, lexicon = terms(name.phrase), name.phrase.lexicon
        self.stems = {word[:_STEM] if word.isalpha() else word for word in words}
        self.joined = "".join(words)  # Russia-Ukraine is one word, and holds Ukraine.
        self.division = lexicon.divisions.intersection(words)
        # The Halloween stampede is not Halloween, though a murder trial is a trial.
        happenings = [word for word in words if lexicon.heads.get(word) in ("incident", "loose")]
        self.happening = happenings[-1:]
        # Thousands of names share a head, so they are looked up by their other words.
        others = [word for word in words if word not in lexicon.heads] or words
        self.handles = {part for word in others for part in (word[:_STEM], word[-_STEM:])}

    def nests(self, other: "_Wording") -> bool:
        short, long = sorted((self, other), key=lambda wording: len(wording.joined))
        within = short.stems <= long.stems or (len(short.stems) > 1 and long.joined.endswith(short.joined))
        return within and (self.division, self.happening) == (other.division, other.happening)


def join_variants(
    accepted: Sequence[Name], rejected: Sequence[Name], calendar: Calendar, progress: Progress
) -> list[Name]:
    """Two names are one event's if one has all the other's words, and they are in the news at the same times."""
    events: list[Name] = []
    wordings: list[_Wording] = []
    holders: dict[str, list[int]] = defaultdict(list)
    for name in paced(sorted(accepted, key=lambda name: -len(name.mentions)), "Joining variants", progress, every=50):
        own = _Wording(name)
        near = sorted({at for handle in own.handles for at in holders[handle] if own.nests(wordings[at])})
        if (event := next((events[at] for at in near if _coincide(name, events[at], calendar)), None)) is None:
            for handle in own.handles:
                holders[handle].append(len(events))
            events.append(replace(name, variants=[]))
            wordings.append(own)
        else:
            if len(name.mentions) >= _ALIAS_SHARE * len(event.mentions):
                event.variants += name.numbers
            event.mentions = distinct([event.mentions, name.mentions])
    _return_mentions(events, rejected, progress)
    return events


def _coincide(one: Name, other: Name, calendar: Calendar) -> bool:
    if not len(one.mentions):
        return False
    years = [_usual_year(name) for name in (one, other)]
    if all(years) and years[0] != years[1]:
        return False
    first, second = (calendar.profile(name.mentions["day"]) for name in (one, other))
    return bool(first @ second >= _ALIKE)


def _usual_year(name: Name) -> int:
    years, counts = np.unique(name.mentions["year"], return_counts=True)
    return int(years[counts.argmax()])


def _return_mentions(events: Sequence[Name], rejected: Sequence[Name], progress: Progress) -> None:
    """Messi World Cup is no name, but its headlines do mention the World Cup."""
    by_keys = {event.phrase.keys: at for at, event in enumerate(events) if not event.phrase.needs_year}
    returned = defaultdict(list)
    for name in paced(rejected, "Joining variants", progress, every=2000):
        keys = name.phrase.keys
        parts = (keys[at : at + size] for size in range(len(keys) - 1, 0, -1) for at in range(len(keys) - size + 1))
        if (owner := next((by_keys[part] for part in parts if part in by_keys), None)) is not None:
            returned[owner].append(name.mentions)
    for owner, mentions in paced(returned.items(), "Joining variants", progress, every=1):
        events[owner].mentions = distinct([events[owner].mentions, *mentions])


def editions(event: Name, calendar: Calendar) -> list[Name]:
    """The event itself or, if several of its years are much discussed, each of those and the series."""
    mentions = event.mentions
    years, counts = np.unique(mentions["year"], return_counts=True)
    # Without a mention by one of the event's own names, an edition could not be named.
    named = mentions["year"][np.isin(mentions["phrase"], event.own_numbers)]
    large = years[(years > 0) & (counts >= _EDITION) & np.isin(years, named)]
    if len(large) < 2 or event.phrase.pattern in ("day", "feast"):
        return [event]
    parts = [replace(event, mentions=mentions[mentions["year"] == year]) for year in large]
    bare = replace(event, mentions=mentions[mentions["year"] == 0])
    current = max(parts, key=lambda part: len(part.mentions))
    if _coincide(bare, current, calendar):  # While one is played, it is just "the World Cup".
        current.mentions = distinct([current.mentions, bare.mentions])
        return parts
    if calendar.timing(mentions["day"]).type == "recurrent":
        return [event]  # The collection has seen it come round, which only the series can show.
    return [*parts, bare] if len(bare.mentions) >= _EDITION and 0 in named else parts
