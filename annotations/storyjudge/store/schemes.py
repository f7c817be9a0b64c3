"""Every version of the project's schemes, and the kinds that it therefore knows."""

from functools import lru_cache

import orjson

from storyjudge.kinds import KINDS
from storyjudge.kinds.base import Kind
from storyjudge.kinds.scheme import SchemeKind, scheme_kind
from storyjudge.model.schemes import Scheme
from storyjudge.model.wording import choices, tidy
from storyjudge.store.database import Store, to_json
from storyjudge_engine.errors import StoryjudgeError

ADD_SCHEME = "insert or ignore into schemes values (?, ?, ?)"


def scheme_row(scheme: Scheme) -> tuple[str, int, str]:
    return scheme.name, scheme.version, to_json(scheme.to_data())


@lru_cache(maxsize=256)
def stored_kind(definition: str) -> SchemeKind:
    return scheme_kind(Scheme.from_data(orjson.loads(definition)))


class SchemeStore:
    def __init__(self, store: Store) -> None:
        self._store = store

    def _kinds(self) -> list[SchemeKind]:
        return [
            stored_kind(text) for (text,) in self._store.rows("select definition from schemes order by name, version")
        ]

    def all(self) -> list[Scheme]:
        """Each at its latest version."""
        return list({kind.name: kind.scheme for kind in self._kinds()}.values())

    def versions(self, name: str) -> list[Scheme]:
        return [kind.scheme for kind in self._kinds() if kind.name == name]

    def get(self, name: str) -> Scheme:
        """A name gives the latest version, and NAME@2 the second."""
        for kind in reversed(self._kinds()):
            if tidy(name) in (kind.name, f"{kind.name}@{kind.scheme.version}"):
                return kind.scheme
        raise StoryjudgeError(f"No scheme is called {name!r}. {choices(scheme.name for scheme in self.all())}")

    def kinds(self) -> dict[str, Kind]:
        """Ours, and then those of the schemes. If a later release has a kind of a scheme's name, the scheme wins."""
        return KINDS | {kind.name: kind for kind in self._kinds()}

    def kind(self, name: str) -> Kind:
        known = self.kinds()
        if name not in known:
            raise StoryjudgeError(f"No kind or scheme is called {name!r}. {choices(known)}")
        return known[name]
