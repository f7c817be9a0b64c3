"""Makes one index of the shipped gazetteer and the GeoNames files that a user has added."""

from collections.abc import Sequence
from zipfile import BadZipFile

import numpy as np

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.places.added_files import AddedFile
from storyjudge_engine.places.schema import NONE, PLACE, REFERENT, Level, Table
from storyjudge_engine.progress import Progress

_STAGE = "Adding GeoNames files to the gazetteer"


def lacking(entries: Table, shipped: dict[str, Table]) -> Table:
    """Whether each is new to the shipped gazetteer."""
    known_district = entries["is_coded"] & np.isin(entries["code"], shipped["codes"]["code"])
    return np.asarray(~known_district & ~np.isin(entries["geonames_id"], shipped["places"]["geonames_id"]))


def merge_tables(shipped: dict[str, Table], files: Sequence[AddedFile], progress: Progress) -> dict[str, Table]:
    """Shipped places keep their rows, and come first among the referents of a name."""
    rows = dict(shipped["codes"].tolist())
    places, keys, referents = shipped["places"].copy(), shipped["keys"], shipped["referents"]
    for file in files:
        progress(_STAGE)
        entries, names = _stored(file)
        _correct_points(places, entries[entries["is_coded"]], rows)
        is_new = lacking(entries, shipped) & ~np.isin(entries["geonames_id"], places["geonames_id"])
        row_of = len(places) + np.cumsum(is_new) - 1
        places = np.concatenate([places, _as_places(entries[is_new], rows)])
        progress(_STAGE)
        names = names[is_new[names["entry"]]]
        names = names[np.argsort(-entries["population"][names["entry"]].astype(int), kind="stable")]
        names = names[np.argsort(names["key"], kind="stable")]
        progress(_STAGE)
        more = np.zeros(len(names), REFERENT)
        more["place"], more["form"] = row_of[names["entry"]], names["form"]
        at = keys.searchsorted(names["key"], "right")
        keys, referents = np.insert(keys, at, names["key"]), np.insert(referents, at, more)
    return shipped | {"places": places, "keys": keys, "referents": referents}


def _stored(file: AddedFile) -> tuple[Table, Table]:
    try:
        with file.tables.open("rb") as stream, np.load(stream) as stored:
            return stored["entries"], stored["names"]
    except (OSError, ValueError, EOFError, BadZipFile):
        raise StoryjudgeError(f"The GeoNames file {file.name} is damaged. Add it again, or remove it.") from None


def _correct_points(places: Table, districts: Table, rows: dict[bytes, int]) -> None:
    """A shipped district without towns has had only its region's middle."""
    for code, lat, lon in districts[["code", "lat", "lon"]].tolist():
        if code in rows and not places["population"][rows[code]]:
            places["lat"][rows[code]], places["lon"][rows[code]] = lat, lon


def _as_places(entries: Table, rows: dict[bytes, int]) -> Table:
    places = np.zeros(len(entries), PLACE)
    for column in ("geonames_id", "name", "level", "lat", "lon", "population", "fame"):
        places[column] = entries[column]
    codes, code_of = np.unique(entries["code"], return_inverse=True)
    for depth, level in enumerate((Level.COUNTRY, Level.REGION, Level.DISTRICT), 1):
        parents = [rows.get(b".".join(code.split(b".")[:depth]), NONE) for code in codes.tolist()]
        places[level.name.lower()] = np.array(parents, int)[code_of]
    return places
