"""How each word is usually written, which tells common words and people's names from places."""

import json
import lzma
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import log1p
from operator import add
from typing import NamedTuple

from storyjudge_engine.places.cues import Cues
from storyjudge_engine.places.passages import SplitText
from storyjudge_engine.places.sources import PLACES_FOLDER

HABITS_FILE = PLACES_FOLDER / "habits.json.xz"

LOWER_CASE_FILE = PLACES_FOLDER / "lower_case.json.xz"  # For languages of which we have no news to count.

_UNSEEN = (0, 0, 0, 0, 0, 0)
_BORROWED_USES = 5  # What a word's habits in English, or in a list, count for beside those that were counted.
_PLACES_LOCATIVE = 0.12  # Nearly every place's name is locative in this share of its uses.


class Habit(NamedTuple):
    common: float  # The share of its uses that are in lower case.
    locative: float  # Of the others, the share after "in" or "near",
    leads: float  # before another capital, as a first name is,
    trails: float  # and after one, as a surname is.
    called: float  # The share after "town" or "province".
    familiarity: float  # Grows with the uses behind these four.


class Tally:
    """Counts the uses of words. Each counts once in a passage, so that one long article cannot set a habit."""

    def __init__(self, cues: Cues) -> None:
        self._cues = cues
        self._lower: Counter[str] = Counter()
        self._named: dict[str, list[float]] = defaultdict(lambda: [0.0] * 5)

    def add(self, passage: SplitText) -> None:
        words, keys = passage.words, passage.keys
        if passage.caseless and all(map(has_case, filter(str.isalpha, keys[:5]))):
            return
        self._lower.update({key for word, key in zip(words, keys, strict=True) if word[0].islower()})
        uses = [at for at in passage.could_be_names if not (words[at][0].islower() or passage.opens_sentence(at))]
        repeats = Counter(keys[at] for at in uses)
        for at in uses:
            counts, weight, joined = self._named[keys[at]], 1 / repeats[keys[at]], passage.follows_closely(at)
            counts[0] += weight
            cue = self._cues.before.get(keys[at - 1]) if joined else None
            if cue in ("town", "division"):
                counts[4] += weight
            if cue == "locative":
                counts[1] += weight
            elif joined and words[at - 1][0].isupper():
                counts[3] += weight
            if self._cues.prefixes.get(keys[at][:1]) == "locative":
                counts = self._named[keys[at][1:]]
                counts[0] += weight
                counts[1] += weight
            elif passage.follows_closely(at + 1) and words[at + 1][0].isupper():
                counts[2] += weight

    def counts(self, key: str) -> list[float]:
        """Its uses in lower case, its other uses, and of those the locative, leading, trailing and called ones."""
        return [self._lower[key], *self._named.get(key, _UNSEEN[1:])]

    def words(self) -> list[str]:
        return sorted(self._lower.keys() | self._named.keys())


class Habits(dict[str, Habit]):
    """The habits that ship for a language, together with those of the articles at hand."""

    def __init__(self, lang: str, tally: Tally) -> None:
        self._shipped, self._tally = _shipped().get(lang, {}), tally
        self._here: dict[str, Habit] = {}
        self._english = {} if lang == "en" else _shipped()["en"]
        self._lower_case = {} if self._shipped else _lower_case().get(lang, {})

    def __missing__(self, key: str) -> Habit:
        lower, *named = map(add, _padded(self._shipped.get(key, ())), self._tally.counts(key))
        habit = _habit(key, lower, *named)
        common = habit.common
        if key in self._lower_case:
            common = (lower + _BORROWED_USES * self._lower_case[key]) / (lower + named[0] + _BORROWED_USES)
        if key in self._english:  # People keep their names in every language.
            _, *abroad = _padded(self._english[key])
            weight = _BORROWED_USES / max(abroad[0], _BORROWED_USES)
            habit = _habit(key, lower, *(own + weight * more for own, more in zip(named, abroad, strict=True)))
        habit = self[key] = habit._replace(common=common)
        return habit

    def here(self, key: str) -> Habit:
        """In the articles at hand alone, whose Ferguson may be a town although most news has it as a surname."""
        if key not in self._here:
            self._here[key] = _habit(key, *self._tally.counts(key))
        return self._here[key]


def shipped_habit(lang: str, key: str) -> Habit:
    return _habit(key, *_padded(_shipped().get(lang, {}).get(key, ())))


def _padded(counts: Sequence[int]) -> tuple[int, ...]:
    """The file leaves out zeros at the end, and so loads faster."""
    return (*counts, *_UNSEEN[len(counts) :])


def _habit(key: str, lower: float, named: float, locative: float, leads: float, trails: float, called: float) -> Habit:
    uses = named + 2  # A word seen once or twice has hardly shown a habit.
    common = lower / (lower + named + 1)
    if not has_case(key):  # All that can be said is that places often follow "in".
        common = named / uses * max(0, 1 - (locative + called) / uses / _PLACES_LOCATIVE)
    return Habit(common, locative / uses, leads / uses, trails / uses, called / uses, log1p(named) / 5)


def has_case(key: str) -> bool:
    return key != key.upper()


@cache
def _shipped() -> Mapping[str, Mapping[str, Sequence[int]]]:
    habits: Mapping[str, Mapping[str, Sequence[int]]] = json.loads(lzma.decompress(HABITS_FILE.read_bytes()))
    return habits


@cache
def _lower_case() -> Mapping[str, Mapping[str, float]]:
    shares: Mapping[str, Mapping[str, float]] = json.loads(lzma.decompress(LOWER_CASE_FILE.read_bytes()))
    return shares
