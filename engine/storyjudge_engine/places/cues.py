"""The words beside a name that say what it names, for each language."""

import tomllib
from functools import cache
from typing import NamedTuple

from storyjudge_engine.places.sources import PLACES_FOLDER
from storyjudge_engine.places.spelling import name_key

_BEFORE = ("locative", "near", "origin", "of", "article", "division", "town", "joiner")
_AFTER = ("speech", "street", "body", "police", "division", "town", "joiner")
# These may be names too, as King, Real and Hit are.
_OPEN = ("title", "team", "reaches")


class Cues(NamedTuple):
    before: dict[str, str]  # A word's class, by its key.
    after: dict[str, str]
    never: frozenset[str]
    prefixes: dict[str, str]
    sees_through_articles: bool  # As in "dans le Var". In English, "in the" is seldom followed by a place.
    adjective_endings: list[str]
    sport: frozenset[str]
    common: frozenset[str]
    spellings: frozenset[str]  # Of the words in `never`, with their accents.

    def is_never_a_name(self, key: str, word: str) -> bool:
        """Pará is not the "para" that has its key."""
        return key in self.never and (word.isascii() or not key.isascii() or word.lower() in self.spellings)


@cache
def cues_for(lang: str) -> Cues:
    """Empty for a language without a list."""
    lists = tomllib.loads((PLACES_FOLDER / "cues.toml").read_text(encoding="utf-8")).get(lang, {})

    def classes(*names: str) -> dict[str, str]:
        return {name_key(word): name for name in names for word in lists.get(name, "").split()}

    closed = ("never", "speech", *_BEFORE)
    return Cues(
        before=classes(*_OPEN, *_BEFORE),
        after=classes("incident", "team", *_AFTER),
        never=frozenset(classes(*closed)),
        prefixes=lists.get("prefixes", {}),
        sees_through_articles=lists.get("sees_through_articles", False),
        adjective_endings=lists.get("adjective_endings", []),
        sport=frozenset(classes("sport")),
        common=frozenset(classes("common")),
        spellings=frozenset(word for name in closed for word in lists.get(name, "").split()),
    )
