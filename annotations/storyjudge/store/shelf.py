"""Costly results that detectors keep between runs."""

from collections.abc import Mapping, Sequence

from storyjudge.store.database import Store, to_json


class StoredShelf:
    def __init__(self, store: Store) -> None:
        self._store, self._asked = store, set[str]()

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        self._asked.update(keys)
        sql = "select shelf.key, shelf.value from json_each(?) wanted cross join shelf on shelf.key = wanted.value"
        return dict(self._store.rows(sql, to_json(keys)))

    def used(self) -> dict[str, bytes]:
        """What is now stored under the keys that were asked for."""
        return self.get(list(self._asked))

    def put(self, values: Mapping[str, bytes]) -> None:
        with self._store.writing(only_cache=True):
            self._store.connection.executemany("insert or replace into shelf values (?, ?)", values.items())
