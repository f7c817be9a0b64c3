"""The words beside a name that say what it names, for each language."""

import tomllib
from functools import cache
from typing import NamedTuple

from storyjudge_engine.places.sources import PLACES_FOLDER
from storyjudge_engine.places.spelling import word_key

_BEFORE = ("locative", "near", "origin", "of", "article", "title", "division", "town", "joiner")
_AFTER = ("speech", "street", "body", "police", "division", "town", "joiner")


class Cues(NamedTuple):
    before: dict[str, str]  # A word's class, by its key.
    after: dict[str, str]
    never: frozenset[str]
    prefixes: dict[str, str]


@cache
def cues_for(lang: str) -> Cues:
    """Empty for a language without a list."""
    lists = tomllib.loads((PLACES_FOLDER / "cues.toml").read_text(encoding="utf-8")).get(lang, {})

    def classes(*names: str) -> dict[str, str]:
        return {word_key(word): name for name in names for word in lists.get(name, "").split()}

    never = frozenset(classes("never", "speech", *(name for name in _BEFORE if name != "title")))
    return Cues(classes(*_BEFORE), classes(*_AFTER), never, lists.get("prefixes", {}))
