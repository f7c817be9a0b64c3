"""Joins the longer and shorter names of one event, and parts the editions of a series."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from storyjudge_engine.named_events.names import Name, distinct, terms
from storyjudge_engine.named_events.timing import Calendar
from storyjudge_engine.progress import Progress

_ALIKE = 0.7  # The cosine of two names' coverage over time.
_EDITION = 5  # Headlines.


def join_variants(
    accepted: Sequence[Name], rejected: Sequence[Name], calendar: Calendar, progress: Progress
) -> list[Name]:
    """Two names are one event's if one has all the other's words, and they are in the news at the same times."""
    events: list[Name] = []
    words: list[frozenset[str]] = []
    holders: dict[str, list[int]] = defaultdict(list)
    for done, name in enumerate(sorted(accepted, key=lambda name: -len(name.mentions))):
        if done % 100 == 0:
            progress("Joining variants", done, len(accepted))
        own = frozenset(terms(name.phrase))
        near = sorted({at for word in own for at in holders[word] if own <= words[at] or words[at] <= own})
        if (event := next((events[at] for at in near if _coincide(name, events[at], calendar)), None)) is None:
            for word in own:
                holders[word].append(len(events))
            events.append(replace(name, variants=[]))
            words.append(own)
        else:
            event.variants += name.numbers
            event.mentions = distinct([event.mentions, name.mentions])
    _return_mentions(events, rejected, progress)
    return events


def _coincide(one: Name, other: Name, calendar: Calendar) -> bool:
    years = [_usual_year(name) for name in (one, other)]
    if all(years) and years[0] != years[1]:
        return False
    first, second = (calendar.profile(name.mentions["day"].astype(np.int64)) for name in (one, other))
    return bool(first @ second >= _ALIKE)


def _usual_year(name: Name) -> int:
    years, counts = np.unique(name.mentions["year"], return_counts=True)
    return int(years[counts.argmax()])


def _return_mentions(events: Sequence[Name], rejected: Sequence[Name], progress: Progress) -> None:
    """Messi World Cup is no name, but its headlines do mention the World Cup."""
    by_keys = {event.phrase.keys: at for at, event in enumerate(events) if not event.phrase.needs_year}
    returned = defaultdict(list)
    for done, name in enumerate(rejected):
        if done % 2000 == 0:
            progress("Joining variants", done, len(rejected))
        keys = name.phrase.keys
        parts = (keys[at : at + size] for size in range(len(keys) - 1, 0, -1) for at in range(len(keys) - size + 1))
        if (owner := next((by_keys[part] for part in parts if part in by_keys), None)) is not None:
            returned[owner].append(name.mentions)
    for owner, mentions in returned.items():
        progress("Joining variants")
        events[owner].mentions = distinct([events[owner].mentions, *mentions])


def editions(event: Name) -> Iterator[Name]:
    """The event itself or, if several of its years are much discussed, each of those and the series."""
    mentions = event.mentions
    years, counts = np.unique(mentions["year"], return_counts=True)
    large = years[(years > 0) & (counts >= _EDITION)]
    if len(large) < 2 or event.phrase.pattern in ("day", "feast"):
        yield event
        return
    yield from (replace(event, mentions=mentions[mentions["year"] == year]) for year in large)
    if not event.phrase.needs_year and np.count_nonzero(mentions["year"] == 0) >= _EDITION:
        yield replace(event, mentions=mentions[~np.isin(mentions["year"], large)])
