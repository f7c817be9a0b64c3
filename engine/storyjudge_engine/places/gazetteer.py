"""The world's towns, districts, regions and countries, by name."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

import numpy as np
from platformdirs import user_cache_path

from storyjudge_engine.places.added_files import added, index_folder
from storyjudge_engine.places.merging import merge_tables
from storyjudge_engine.places.schema import KEY_BYTES, NONE, Form, Level, Table
from storyjudge_engine.places.sources import fingerprint, shipped_fingerprint
from storyjudge_engine.places.spelling import name_key
from storyjudge_engine.progress import Progress, silent
from storyjudge_resources import BUNDLED

PARENTS = ("district", "region", "country")

_TABLES = ("places", "countries", "codes", "keys", "referents")
_SHIPPED, _WITH_ADDED = "shipped", "with added files"
_opened: dict[str, tuple[str, "Gazetteer"]] = {}  # Each with its version.
_opening = Lock()


@dataclass(frozen=True)
class Place:
    names: tuple[str, ...]  # Its own, then those of its district, region and country, without repeats.
    level: str  # town, district, region, country or area.
    lat: float
    lon: float
    population: int  # For a district or region, that of its listed towns.

    @property
    def label(self) -> str:
        return ", ".join(self.names)


class Gazetteer:
    def __init__(self, folder: Path, shipped: int | None = None) -> None:
        self.places, self.countries, self.codes, self._keys, self._referents = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _TABLES
        )
        self.shipped = shipped or len(self.places)  # The rows from this one on are of added GeoNames files.

    def tables(self) -> dict[str, Table]:
        return dict(zip(_TABLES, (self.places, self.countries, self.codes, self._keys, self._referents), strict=True))

    def place(self, row: int) -> Place:
        found = self.places[row]
        rows = [row, *(found[column] for column in PARENTS if found[column] != NONE)]
        return Place(
            tuple(dict.fromkeys(self.places["name"][one].decode(errors="ignore") for one in rows)),
            Level(found["level"]).name.lower(),
            round(float(found["lat"]), 4),
            round(float(found["lon"]), 4),
            int(found["population"]),
        )

    def referents(self, key: str) -> Table:
        """The places that have a name with this key, largest first."""
        return self._referents[self._between(key, b"", b"\x01")]

    def begins_a_name(self, key: str) -> bool:
        """Whether these words are a name, or the first of one."""
        found = self._between(key, b"", b"!")
        return bool(found.stop > found.start)

    def continues(self, key: str) -> bool:
        """Whether a longer name begins with these words."""
        found = self._between(key, b" ", b"!")
        return bool(found.stop > found.start)

    def search(self, text: str, limit: int = 10) -> list[Place]:
        """The best places whose names begin with `text`. What follows a comma, as in "Paris, Texas", contains them."""
        name, *containers = [key for key in map(name_key, text.split(",")) if key] or [""]
        rows = self._search(name, containers) if name else []
        words = name.split()
        for cut in reversed(range(1, len(words))):  # The comma may have been left out.
            rows = rows or self._search(" ".join(words[:cut]), [" ".join(words[cut:]), *containers])
        return [self.place(row) for row in rows[:limit]]

    def nearest(self, lat: float, lon: float) -> Place:
        """Of several at one point, the largest."""
        north = self.places["lat"] - lat
        east = ((self.places["lon"] - lon + 180) % 360 - 180) * np.cos(np.radians(lat))
        apart = north**2 + east**2
        closest = np.flatnonzero(apart == np.nanmin(apart))
        return self.place(int(closest[self.places["population"][closest].argmax()]))

    def largest_towns(self, count: int) -> list[Place]:
        towns = np.flatnonzero(self.places["level"] == Level.TOWN)
        order = np.argsort(-self.places["population"][towns].astype(int), kind="stable")
        return [self.place(row) for row in towns[order[:count]].tolist()]

    def countries_speaking(self, lang: str) -> list[int]:
        return [place for place, _, languages in self.countries.tolist() if lang in languages.split()]

    def parents(self, rows: Table) -> Table:
        """The district, region and country of each row, as three lines."""
        return np.array([self.places[column][rows] for column in PARENTS])

    def contains(self, outer: Table, inner: Table) -> Table:
        """For each of the rows `inner`, whether it lies within one of the rows `outer`."""
        parents = self.parents(inner)
        return np.asarray((np.isin(parents, outer) & (parents != inner)).any(axis=0))

    def _search(self, prefix: str, containers: list[str]) -> list[int]:
        span = self._between(prefix, b"", b"\xff")
        rows, forms = self._referents["place"][span], self._referents["form"][span]
        whole = self._keys[span] == prefix.encode()
        # A whole name counts as much as a hundred times the people, and a variant as a thousandth of them.
        variant = (forms >= Form.VARIANT) | (self._referents["lang"][span] != b"")
        merit = np.log10(self.places["population"][rows] + 100.0) + 2 * whole - 3 * variant
        merit += 3 * (whole & (forms == Form.INITIALS)) - 0.7 * (self.places["level"][rows] != Level.TOWN)
        rows = rows[np.argsort(-merit, kind="stable")]
        for container in containers:
            exact = rows[self.contains(self.referents(container)["place"], rows)]
            begun = self._referents["place"][self._between(container, b"", b"\xff")]
            rows = exact if len(exact) else rows[self.contains(begun, rows)]
        return list(dict.fromkeys(rows.tolist()))

    def _between(self, key: str, low: bytes, high: bytes) -> slice:
        encoded = key.encode()
        if len(encoded) >= KEY_BYTES:
            return slice(0, 0)
        # With any other dtype numpy would convert all the keys, for each look-up.
        return slice(*self._keys.searchsorted(np.array([encoded + low, encoded + high], self._keys.dtype)).tolist())


def open_gazetteer(progress: Progress = silent) -> Gazetteer:
    """With the GeoNames files that the user has added."""
    shipped, files = shipped_gazetteer(progress), added()
    if not files:
        _opened.pop(_WITH_ADDED, None)
        return shipped
    name, merge = fingerprint(), partial(merge_tables, shipped.tables(), files, progress)
    return _open_once(_WITH_ADDED, name, lambda: _cached(index_folder() / name, merge, shipped.shipped), progress)


def shipped_gazetteer(progress: Progress = silent) -> Gazetteer:
    """Outside the bundled app, the first call on a machine takes seconds to compile it."""

    def load() -> Gazetteer:
        bundled, cache = BUNDLED / "gazetteer", user_cache_path("storyjudge", appauthor=False) / "gazetteer"
        return Gazetteer(bundled) if bundled.is_dir() else load_index(cache, progress)

    return _open_once(_SHIPPED, "", load, progress)


def _open_once(which: str, version: str, load: Callable[[], Gazetteer], progress: Progress) -> Gazetteer:
    while not _opening.acquire(timeout=0.2):
        progress("Waiting for the gazetteer")
    try:
        if which not in _opened or _opened[which][0] != version:
            _opened[which] = version, load()
        return _opened[which][1]
    finally:
        _opening.release()


def load_index(cache: Path, progress: Progress = silent) -> Gazetteer:
    """Compile the shipped index into `cache`, unless a sound one is there."""

    def compiled() -> dict[str, Table]:
        from storyjudge_engine.places.compiling import compile_tables

        return compile_tables(progress)

    return _cached(cache / shipped_fingerprint(), compiled)


def _cached(folder: Path, make_tables: Callable[[], dict[str, Table]], shipped: int | None = None) -> Gazetteer:
    """Any other index beside it is outdated, and is deleted."""
    try:
        return Gazetteer(folder, shipped)
    except (OSError, ValueError, EOFError):
        if folder.exists():
            shutil.rmtree(folder, ignore_errors=True)
    tables, cache = make_tables(), folder.parent
    cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".building-", dir=cache) as scratch:
        built = Path(scratch) / "index"
        built.mkdir()
        for name in _TABLES:
            np.save(built / f"{name}.npy", tables[name], allow_pickle=False)
        try:
            built.rename(folder)
        except OSError:
            if not folder.exists():  # Otherwise another process finished first.
                raise
    for outdated in set(cache.glob("[!.]*")) - {folder}:
        shutil.rmtree(outdated, ignore_errors=True)
    return Gazetteer(folder, shipped)
