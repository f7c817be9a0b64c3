"""Reads "on Monday" and "yesterday", in the 200 languages of dateparser's tables."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache

from dateparser.languages.loader import default_loader

from storyjudge_engine.detectors.patterns.sentences import Sentence
from storyjudge_engine.text.dates import written_day

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SHORTEST = 5  # Letters. "Sun" and "sat" are seldom days.


def days_in(sentence: Sentence) -> Iterator[tuple[range, str]]:
    """A weekday is the last such day up to that of the article."""
    if (published := written_day(sentence.article)) > "0002":  # A week before the calendar's start is no date.
        today = date.fromisoformat(published)
        for at, word in enumerate(sentence.words):
            if name := _day_words(sentence.lang).get(word):
                ago = (today.weekday() - _WEEKDAYS.index(name)) % 7 if name in _WEEKDAYS else int(name[0])
                yield range(at, at + 1), (today - timedelta(ago)).isoformat()


@cache
def _day_words(lang: str) -> dict[str, str]:
    try:
        table = default_loader.get_locale(lang).info
    except ValueError:
        return {}
    found = {word: name for name in _WEEKDAYS for word in table[name] if len(word) >= _SHORTEST}
    return found | {word: name for name in ("0 day ago", "1 day ago") for word in table["relative-type"].get(name, ())}
