"""Compiles the gazetteer's sources into tables that can be memory-mapped."""

import gettext
import json
import lzma
import re
import tomllib
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any

import numpy as np
import pycountry

from storyjudge_engine.places.schema import CODE, COUNTRY, KEY_BYTES, NONE, PLACE, REFERENT, Form, Level, Table
from storyjudge_engine.places.sources import DIVISIONS_FILE, LANGUAGES, NAMES_FILE, geonames_text
from storyjudge_engine.places.spelling import bare_key, name_key, variant_keys
from storyjudge_engine.progress import Progress

_STAGE = "Building the gazetteer, which is done only once"
_ABOUT_TOWNS = 240_000
_SHORT = {"saint": "st", "sainte": "ste", "fort": "ft", "mount": "mt", "county": "co", "township": "twp"}
_SWAPS = _SHORT | {"st": "saint", "purba": "east", "purbi": "east", "pashchim": "west", "paschim": "west"}
_SWAPS |= {f"{side}ern": side for side in ("north", "south", "east", "west")}
# "City of Norfolk" and "Dublin City" are said of any town with the name, not only of those that GeoNames calls so.
_CITY = re.compile(r"^(?:city|town) of | (?:city|town)$")
_SWAPPABLE = re.compile(rf"\b(?:{'|'.join(_SWAPS)})\b")


def compile_tables(progress: Progress) -> dict[str, Table]:
    progress(_STAGE)
    divisions = json.loads(lzma.decompress(DIVISIONS_FILE.read_bytes()))
    extras = tomllib.loads(NAMES_FILE.read_text(encoding="utf-8"))
    index = _Index(progress)
    countries = _add_countries(index, divisions["territories"])
    _add_regions(index, divisions["regions"])
    _add_towns(index, _add_districts(index, divisions["districts"]), extras)
    _add_extras(index, extras, divisions["territories"])
    places = np.array(index.places, PLACE)
    _measure_divisions(places, progress)
    for code, point in extras["points"].items():
        places["lat"][index.rows[code]], places["lon"][index.rows[code]] = point
    # The middle of its region is the best guess for a district none of whose towns is listed.
    unplaced = np.isnan(places["lat"]) & (places["region"] != NONE)
    for axis in ("lat", "lon"):
        places[axis][unplaced] = places[axis][places["region"][unplaced]]
    codes = np.array(list(index.rows.items()), CODE)
    return {"places": places, "countries": countries, "codes": codes, **index.name_tables(places)}


class _Index:
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.places: list[tuple[Any, ...]] = []
        self.rows: dict[str, int] = {}  # By GeoNames code.
        self._keys: list[bytes] = []
        self._referents: list[tuple[int, int, str]] = []

    def add(
        self,
        code: str,
        name: str,
        level: Level,
        point: Iterable[float] = (np.nan, np.nan),
        population: int = 0,
        fame: int = 0,
        within: str = "",
        geonames_id: int = 0,
    ) -> int:
        """`code` or `within` is "country.region.district", as far as it goes."""
        row = len(self.places)
        if row % 2000 == 0:
            self.progress(_STAGE, row, _ABOUT_TOWNS + len(self.rows))
        if code:
            self.rows[code] = row
        parts = (within or code).split(".")
        parents = (self.rows.get(".".join(parts[:depth]), NONE) if len(parts) >= depth else NONE for depth in (3, 2, 1))
        self.places.append((name.encode(), level, *point, population, fame, *parents, geonames_id))
        return row

    def call(self, row: int, keys: Iterable[str], form: Form = Form.NAME, lang: str = "") -> None:
        referent = (row, int(form), lang)
        for key in keys:
            spellings = [key]
            if form == Form.NAME and " " in key and _SWAPPABLE.search(key):
                spellings.append(_SWAPPABLE.sub(lambda word: _SWAPS[word[0]], key))
            for spelling in spellings:
                if 1 < len(encoded := spelling.encode()) < KEY_BYTES:
                    self._keys.append(encoded)
                    self._referents.append(referent)

    def call_division(self, row: int, name: str, lang: str = "") -> None:
        key = name_key(re.split(r" [(\[]|,", name)[0])
        bare = bare_key(_CITY.sub("", key))
        if not _CITY.search(key):
            self.call(row, [key], Form.NAME, lang)
        self.call(row, {bare} - {key}, Form.BARE, lang)

    def name_tables(self, places: Table) -> dict[str, Table]:
        """Sorted by key, and then with the largest referent first."""
        self.progress(_STAGE)
        keys, referents = np.array(self._keys, f"S{KEY_BYTES}"), np.array(self._referents, REFERENT)
        self.progress(_STAGE)
        populations = places["population"][referents["place"]].astype(int)
        order = np.lexsort((referents["form"], referents["place"], -populations))
        # A few rounds of sorting, so that Cancel is heard between them.
        initials = keys.view("u1")[::KEY_BYTES][order]
        parts = []
        for initial in np.unique(initials):
            self.progress(_STAGE)
            part = order[initials == initial]
            parts.append(part[np.argsort(keys[part], kind="stable")])
        order = np.concatenate(parts)
        has_point = ~np.isnan(places["lat"])[referents["place"]]  # A region without towns has none.
        order = order[has_point[order]]
        return {"keys": keys[order], "referents": referents[order]}


def _translate(index: _Index, row: int, names: Mapping[str, list[str]]) -> None:
    for lang, spellings in names.items():
        for name in spellings:
            # English names turn up in every language.
            index.call(row, [name_key(name)], _form_of(name), "" if lang == "en" else lang)


def _form_of(name: str) -> Form:
    return Form.INITIALS if name.isupper() else Form.NAME


def _add_countries(index: _Index, territories: Mapping[str, Any]) -> Table:
    rows = []
    for code, country in json.loads(geonames_text("countries")).items():
        name = country["name"].strip()
        row = index.add(code, name, Level.COUNTRY, population=country["population"])
        index.call(row, [name_key(name.removeprefix("The "))])
        _translate(index, row, territories.get(code, {}))
        languages = [tag.partition("-")[0] for tag in country["languages"].split(",")[:3]]
        rows.append((row, country["tld"].lstrip("."), " ".join(languages)))
    return np.array(rows, COUNTRY)


def _add_regions(index: _Index, regions: Mapping[str, list[str]]) -> None:
    native = {division.code: division.name for division in pycountry.subdivisions}
    catalogues = {
        lang: gettext.translation("iso3166-2", pycountry.LOCALES_DIR, [lang], fallback=True) for lang in LANGUAGES[1:]
    }
    for code, (name, english, iso_code) in regions.items():
        row = index.add(code, name, Level.REGION)
        index.call_division(row, name)
        if code.startswith("US."):
            index.call(row, [code[3:].lower()], Form.POSTAL, "en")
        if own_name := native.get(iso_code):
            index.call_division(row, own_name)
            index.call_division(row, english)
            for lang, catalogue in catalogues.items():
                if (translated := catalogue.gettext(own_name)) != own_name:
                    index.call_division(row, translated, lang)


def _add_districts(index: _Index, districts: Mapping[str, Any]) -> dict[object, str]:
    """Returns each town's district, by the town's id, or else by its region and the key of the name that both bear."""
    district_of: dict[object, str] = {}
    for code, district in districts.items():
        row = index.add(code, district["name"], Level.DISTRICT, district.get("point", (np.nan, np.nan)))
        index.call_division(row, district["name"])
        district_of |= dict.fromkeys(accumulate(district["towns"]), code)
        district_of[code.rpartition(".")[0], bare_key(name_key(district["name"]))] = code
    return district_of


def _add_towns(index: _Index, district_of: Mapping[object, str], extras: Mapping[str, Any]) -> None:
    wanted = set(extras["names"]).union(extras["abbreviations"], *extras["names_in"].values())

    def add(town: dict[str, Any]) -> None:
        if "geonameid" not in town:
            return  # The object that holds the towns.
        code, others = str(town["geonameid"]), town["alternatenames"]
        key, region = name_key(town["name"]), f"{town['countrycode']}.{town['admin1code']}"
        row = index.add(
            code if code in wanted else "",
            town["name"],
            Level.TOWN,
            (town["latitude"], town["longitude"]),
            town["population"],
            len(others),
            district_of.get(town["geonameid"]) or district_of.get((region, key), region),
            town["geonameid"],
        )
        index.call(row, [key])
        index.call(row, variant_keys(key, others), Form.VARIANT)

    json.loads(geonames_text("cities500"), object_hook=add)


def _add_extras(index: _Index, extras: Mapping[str, Any], territories: Mapping[str, Any]) -> None:
    names, demonyms = dict(extras["names"]), dict(extras["demonyms"])
    for code, area in extras["areas"].items():
        row = index.add(code, area["names"][0], Level.AREA, area["point"], within=area.get("country", "-"))
        _translate(index, row, territories.get(code, {}))
        names[code], demonyms[code] = area["names"], area.get("demonyms", [])
    for code, spellings in names.items():
        _translate(index, index.rows[code], {"": spellings})
    for lang, translated in extras["names_in"].items():
        for code, spellings in translated.items():
            _translate(index, index.rows[code], {lang: spellings})
    for code, spellings in demonyms.items():
        keys = [name_key(name) + plural for name in spellings for plural in ("", "s")]
        index.call(index.rows[code], keys, Form.DEMONYM, "en")
    for code, spellings in extras["abbreviations"].items():
        for name in spellings:
            index.call(index.rows[code], [name_key(name)], Form.INITIALS if name.isupper() else Form.CLIPPED)


def _measure_divisions(places: Table, progress: Progress) -> None:
    """Give each division the people of its towns and, unless it has a point, their middle."""
    towns = places[places["level"] == Level.TOWN]
    lat, lon = np.radians(towns["lat"]), np.radians(towns["lon"])
    # Averaged as vectors, because longitudes wrap around in Fiji and Chukotka.
    vectors = (np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat))
    for column in ("district", "region", "country"):
        progress(_STAGE)
        inside = towns[column] != NONE
        x, y, z, people = (
            np.bincount(towns[column][inside], values[inside], len(places))
            for values in (*vectors, towns["population"])
        )
        unplaced = np.isnan(places["lat"]) & (np.abs(x) + np.abs(y) + np.abs(z) > 0)
        places["lat"][unplaced] = np.degrees(np.arctan2(z, np.hypot(x, y)))[unplaced]
        places["lon"][unplaced] = np.degrees(np.arctan2(y, x))[unplaced]
        places["population"] = np.where(places["population"] > 0, places["population"], people)
