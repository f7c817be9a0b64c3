"""Saved settings."""

from collections.abc import Mapping
from typing import Any

import orjson

from storyjudge.model.wording import choices, tidy
from storyjudge.store.database import Store, to_json
from storyjudge_engine.errors import StoryjudgeError


class Presets:
    """Named settings of a detector."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self, detector: str) -> dict[str, dict[str, Any]]:
        rows = self._store.rows("select name, settings from presets where detector = ? order by name", detector)
        return {name: orjson.loads(settings) for name, settings in rows}

    def get(self, detector: str, name: str) -> dict[str, Any]:
        known = self.all(detector)
        if name not in known:
            raise StoryjudgeError(f"{detector} has no preset called {name!r}. {choices(known)}")
        return known[name]

    def save(self, detector: str, name: str, settings: Mapping[str, Any]) -> None:
        from storyjudge_engine.registry import find_detector

        if not tidy(name):
            raise StoryjudgeError("Give the preset a name.")
        checked = find_detector(detector).configure(settings).model_dump(exclude_defaults=True)
        with self._store.writing():
            self._store.rows("insert or replace into presets values (?, ?, ?)", detector, tidy(name), to_json(checked))
