"""The classes of people and the types of event, which all languages share."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass

from storyjudge_resources import FOLDER

EVENTS_FOLDER = FOLDER / "events"


@dataclass(frozen=True)
class Taxonomy:
    parents: Mapping[str, str]

    def __contains__(self, name: str) -> bool:
        return name in self.parents or name in self.parents.values()

    def ancestors(self, name: str) -> list[str]:
        """The nearest first."""
        return [parent, *self.ancestors(parent)] if (parent := self.parents.get(name)) else []

    def is_a(self, name: str, other: str) -> bool:
        return name == other or other in self.ancestors(name)

    def root(self, name: str) -> str:
        return [name, *self.ancestors(name)][-1]


def _load(name: str) -> Taxonomy:
    children = tomllib.loads((EVENTS_FOLDER / name).read_text(encoding="utf-8"))
    return Taxonomy({child: parent for parent, names in children.items() for child in names})


PEOPLE = _load("people.toml")
TYPES = _load("types.toml")
