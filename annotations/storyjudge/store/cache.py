"""Costly results that detectors keep between runs."""

from collections.abc import Mapping, Sequence
from itertools import islice

from storyjudge.store.bulk import Pacer
from storyjudge.store.database import Store


class StoredCache:
    def __init__(self, store: Store) -> None:
        self._store, self._asked = store, set[str]()
        self._pacer = Pacer(store)

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        self._asked.update(keys)
        sql = "select shelf.key, shelf.value from json_each(?) wanted cross join shelf on shelf.key = wanted.value"
        return dict(self._store.look_up(sql, keys))

    def used(self) -> dict[str, bytes]:
        """What is now stored under the keys that were asked for."""
        return self.get(list(self._asked))

    def put(self, values: Mapping[str, bytes]) -> None:
        remaining = iter(values.items())
        while part := list(islice(remaining, self._pacer.size)):
            with self._pacer.step(len(part)):
                self._store.connection.executemany("insert or replace into shelf values (?, ?)", part)
