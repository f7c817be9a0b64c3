"""Saved searches."""

from dataclasses import asdict, astuple

import orjson

from storyjudge.model.results import Row, Table
from storyjudge.model.selection import EVERYTHING, Selection
from storyjudge.model.wording import choices, tidy
from storyjudge.store.database import Store, to_json
from storyjudge_engine.errors import StoryjudgeError


class Searches:
    """Selections of articles, by name. They also find articles that are added later."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> dict[str, Selection]:
        rows = self._store.rows("select name, selection from searches order by name collate nocase")
        return {name: Selection(**orjson.loads(selection)) for name, selection in rows}

    def table(self) -> Table:
        rows = [Row([name, *astuple(selection)]) for name, selection in self.all().items()]
        return Table("searches", "Saved searches", ["Name", "Search", "Since", "Until", "Source", "Lang"], rows)

    def get(self, name: str, changes: Selection = EVERYTHING) -> Selection:
        """Whatever is set in `changes` takes the place of that part of the saved search."""
        known = self.all()
        if tidy(name) not in known:
            raise StoryjudgeError(f"No saved search is called {name!r}. {choices(known)}")
        changed = {part: value for part, value in asdict(changes).items() if value}
        return Selection(**asdict(known[tidy(name)]) | changed)

    def save(self, name: str, selection: Selection) -> None:
        """It replaces any of the same name."""
        if not tidy(name):
            raise StoryjudgeError("Give the search a name.")
        if not selection.query() and selection == EVERYTHING:
            raise StoryjudgeError("There is nothing to save: give some words, days, a source or a language.")
        with self._store.writing():
            self._store.rows("insert or replace into searches values (?, ?)", tidy(name), to_json(selection))

    def remove(self, name: str) -> None:
        self.get(name)
        with self._store.writing():
            self._store.rows("delete from searches where name = ?", tidy(name))
