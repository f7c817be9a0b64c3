"""Reads a file from GeoNames' dump: a country's, or allCountries."""

import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.places.schema import KEY_BYTES, Form, Level, Table
from storyjudge_engine.places.spelling import bare_key, name_key, variant_keys
from storyjudge_engine.progress import Progress

# `code` is "country.region.district". `is_coded` marks the district that has this code, and is not merely inside it.
ENTRY = np.dtype(
    [
        ("geonames_id", "u4"),
        ("name", "S64"),
        ("level", "u1"),
        ("lat", "f4"),
        ("lon", "f4"),
        ("population", "u4"),
        ("fame", "u2"),
        ("code", "S32"),
        ("is_coded", "?"),
    ]
)
NAME = np.dtype([("key", f"S{KEY_BYTES}"), ("entry", "i4"), ("form", "u1")])

_COLUMNS, _POSTAL_COLUMNS = 19, 12
_LINES_AT_ONCE = 10_000
_GONE = ("PPLH", "PPLQ", "PPLW", "PPLCH")  # Historical, abandoned and destroyed places.
_LEVELS = {"ADM2": Level.DISTRICT, "ADM3": Level.DISTRICT, "CMPRF": Level.TOWN}  # The last is a refugee camp.
_ADVICE = "Use a file such as NG.zip from GeoNames' folder export/dump, as it was downloaded."


class GeoNames(NamedTuple):
    entries: Table
    names: Table
    left_out: int
    digest: str


def read_geonames(path: Path, progress: Progress) -> GeoNames:
    rows = _rows(path, progress)
    entries, names, count, left_out, digest = [], [], 0, 0, blake2b(digest_size=4)
    while some := list(islice(rows, _LINES_AT_ONCE)):  # As Python's objects, allCountries would not fit in memory.
        kept = [row for row in some if row]
        entries.append(np.array([entry for entry, _ in kept], ENTRY))
        named = [(key, at, form) for at, (_, keys) in enumerate(kept, count) for key, form in keys]
        names.append(np.array(named, NAME))
        digest.update(entries[-1].tobytes() + names[-1].tobytes())
        count, left_out = count + len(kept), left_out + len(some) - len(kept)
    if not entries:
        raise StoryjudgeError(f"{path.name} is empty. {_ADVICE}")
    return GeoNames(np.concatenate(entries), np.concatenate(names), left_out, digest.hexdigest())


def _rows(path: Path, progress: Progress) -> Iterator[tuple[tuple[Any, ...], list[tuple[bytes, Form]]] | None]:
    """For each place its entry and its keys, or None if it is not of a sort that is kept."""
    for number, line in enumerate(_lines(path, progress), 1):
        try:
            cells = line.decode("utf-8-sig" if number == 1 else "utf-8").rstrip("\r\n").split("\t")
            if any(map(str.strip, cells)) and cells[0].lower() != "geonameid" and not cells[0].startswith("#"):
                yield _place(cells)
        except ValueError as error:
            cause = "it is not text in UTF-8" if isinstance(error, UnicodeDecodeError) else error
            raise StoryjudgeError(f"{path.name} cannot be read at line {number}: {cause}. {_ADVICE}") from None


def _lines(path: Path, progress: Progress) -> Iterator[bytes]:
    try:
        with ExitStack() as stack:
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(ZipFile(path))
                member = max(archive.infolist(), key=lambda one: one.file_size * _is_table(one.filename), default=None)
                if member is None or not _is_table(member.filename):
                    raise StoryjudgeError(f"{path.name} holds no .txt file of places. {_ADVICE}")
                file, size = stack.enter_context(archive.open(member)), member.file_size
            else:
                file, size = stack.enter_context(path.open("rb")), path.stat().st_size
            for number, line in enumerate(file):
                if number % _LINES_AT_ONCE == 0:
                    progress(f"Reading {path.name}", file.tell() // 1000, size // 1000)
                yield line
    except (BadZipFile, zlib.error, EOFError):
        raise StoryjudgeError(f"{path.name} is not a whole zip file. Download it again.") from None
    except OSError as error:
        raise StoryjudgeError(f"{path} cannot be read: {error.strerror}.") from None


def _is_table(name: str) -> bool:
    return name.lower().endswith(".txt") and not name.lower().endswith("readme.txt")


def _place(cells: list[str]) -> tuple[tuple[Any, ...], list[tuple[bytes, Form]]] | None:
    if len(cells) == _POSTAL_COLUMNS and cells[0].isalpha():
        raise ValueError("it lists postal codes, not places")
    if len(cells) < _COLUMNS or any(cells[_COLUMNS:]):
        raise ValueError(f"it should have {_COLUMNS} columns with tabs between them, and has {len(cells)}")
    id_, name, _, alternatives, lat, lon, sort, feature, country, _, region, district, _, _, population, *_ = cells
    geonames_id = int(_number("id", id_, 1, 2**32 - 1))
    level = Level.TOWN if sort == "P" and feature not in _GONE else _LEVELS.get(feature)
    if level is None:
        return None
    if not name.strip():
        raise ValueError("it has no name")
    others = alternatives.split(",") if alternatives else []
    entry = (
        geonames_id,
        name.encode(),
        level,
        _number("latitude", lat, -90, 90),
        _number("longitude", lon, -180, 180),
        max(0, int(_number("population", population or "0", -(2**31), 2**32 - 1))),
        len(others),
        f"{country}.{region}.{district}".encode(),
        feature == "ADM2",
    )
    key = name_key(name)
    forms = dict.fromkeys(sorted(variant_keys(key, others)), Form.VARIANT)
    forms |= {bare_key(key): Form.BARE, key: Form.NAME} if level == Level.DISTRICT else {key: Form.NAME}
    keys = [(one.encode(), form) for one, form in forms.items()]
    return entry, [(one, form) for one, form in keys if 1 < len(one) < KEY_BYTES]


def _number(what: str, cell: str, least: float, most: float) -> float:
    try:
        if least <= (value := float(cell)) <= most:
            return value
    except ValueError:
        pass
    raise ValueError(f"{cell!r} is no {what}")
