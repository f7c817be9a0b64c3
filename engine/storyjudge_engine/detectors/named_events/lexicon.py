"""The word classes of each language."""

import tomllib
from functools import cache

from storyjudge_engine.places.habits import shipped_habit
from storyjudge_resources import FOLDER

DATA_FOLDER = FOLDER / "named_events"

_WORDS = tomllib.loads((DATA_FOLDER / "words.toml").read_text("utf-8"))
THESIS_SEEDS = frozenset(_WORDS.pop("thesis")["seeds"].split())


class Lexicon:
    """words.toml explains the classes. In a language that it lacks, all are empty."""

    def __init__(self, lang: str) -> None:
        given = _WORDS.get(lang, {})

        def listed(name: str) -> frozenset[str]:
            return frozenset(given.get(name, "").split())

        def classed(name: str) -> dict[str, str]:
            return {word: label for label, members in given.get(name, {}).items() for word in members.split()}

        self.known = bool(given)
        self.heads, self.openers, self.spellings = classed("heads"), classed("openers"), classed("spellings")
        self.links, self.articles, self.groups = listed("links"), listed("articles"), listed("groups")
        self.timing, self.prepositions = listed("timing"), listed("timing") | listed("leading")
        self.breaks = listed("breaks") | self.articles | self.prepositions
        self.weekdays, self.counters = listed("weekdays"), listed("counters")
        self.dates = listed("dates") | self.weekdays
        self.divisions = listed("divisions")
        self.disasters, self.classes = listed("disasters"), classed("classes")
        self.cues, self.wares = listed("cues"), listed("wares")
        self.verb_endings = tuple(listed("verb_endings"))
        self.nationality_endings = tuple(listed("nationality_endings"))
        self.triggers = frozenset((*self.heads, *self.openers, *self.weekdays))
        self._lang = lang

    def commonness(self, key: str) -> float:
        """The share of a word's uses in news that are in lower case. An unknown word is taken for a name."""
        return shipped_habit(self._lang, key).common


@cache
def lexicon_for(lang: str) -> Lexicon:
    return Lexicon(lang)
