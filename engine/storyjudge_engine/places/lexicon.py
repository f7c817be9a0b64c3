"""The gazetteer's names as one language uses them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache, cached_property
from math import log, log1p
from typing import NamedTuple

import numpy as np

from storyjudge_engine.places.gazetteer import Gazetteer
from storyjudge_engine.places.schema import Form, Level, Table

CITY = 100_000  # People. Such a town has its own names in other languages.


class Writing(IntEnum):
    """How a name is written, which decides whether it can be an abbreviation."""

    PLAIN = auto()
    CAPITALS = auto()  # "US"
    CODE = auto()  # "TX" in a headline or a post, where it needs no town before it.
    CLIPPED = auto()  # "Ill."
    ADDRESS = auto()  # After a town and a comma: "Ill" or "IL".


_ABBREVIATIONS = {
    Writing.PLAIN: (),
    Writing.CAPITALS: (Form.INITIALS,),
    Writing.CODE: (Form.INITIALS, Form.POSTAL),
    Writing.CLIPPED: (Form.CLIPPED,),
    Writing.ADDRESS: (Form.INITIALS, Form.CLIPPED, Form.POSTAL),
}


@dataclass(frozen=True, eq=False)
class Name:
    key: str
    places: Table  # Rows of the gazetteer, largest first.
    forms: Table
    divisions: Table  # Those of the places that can follow a town, as in "Paris, Texas".
    only_variant: bool  # No place's main name.
    is_mostly_large: bool  # A country or a region bears it, and no city does.
    traits: dict[str, float]  # Evidence that the name, wherever it stands, is a place's.

    @cached_property
    def evidence(self) -> dict[str, float]:
        """The traits that it has."""
        return {name: value for name, value in self.traits.items() if value}

    @property
    def is_abbreviation(self) -> bool:
        return bool(self.traits["abbreviation"])

    @property
    def is_large(self) -> bool:
        """Whether a country or a region bears it."""
        return bool(self.traits["country"] or self.traits["region size"])

    @property
    def is_well_known(self) -> bool:
        return self.is_large or self.traits["town size"] > 0

    @property
    def is_demonym(self) -> bool:
        return bool(self.traits["demonym"])


def size(population: Table | int) -> Table:
    """0 for 10,000 people, and 1 more for each factor of ten."""
    return np.asarray(np.log10(population + 300.0) - 4)


class _Referent(NamedTuple):
    row: int
    form: int
    level: int
    population: int
    fame: int
    at_home: bool  # In a country where the language is spoken.


class Lexicon:
    def __init__(self, gazetteer: Gazetteer, lang: str, with_added: bool = False) -> None:
        self.gazetteer, self._lang = gazetteer, lang
        self._rows = len(gazetteer.places) if with_added else gazetteer.shipped
        self._langs = (b"", lang.encode())
        self._columns = gazetteer.places[["level", "population", "fame", "country"]]
        self._home = set(gazetteer.countries_speaking(lang))
        self.continues = cache(gazetteer.continues)
        self.begins_a_name = cache(gazetteer.begins_a_name)
        self.usable = cache(self._usable)
        self.name = cache(self._name)
        self._names: dict[tuple[object, ...], Name] = {}

    def _usable(self, key: str) -> list[tuple[int, int]]:
        """Its referents in this language, each with its form."""
        referents = self.gazetteer.referents(key).tolist()
        return [(place, form) for place, form, lang in referents if lang in self._langs and place < self._rows]

    def _name(self, key: str, writing: Writing) -> Name | None:
        usable = self.usable(key)
        chosen = [pair for pair in usable if pair[1] in _ABBREVIATIONS[writing]]
        chosen = chosen or [pair for pair in usable if pair[1] < Form.INITIALS]
        forms: dict[int, int] = {}
        for place, form in chosen:
            forms.setdefault(place, form)
        return self._named(key, forms) if forms else None

    def narrowed(self, name: Name, kept: Table) -> Name:
        """The name with only some of its referents."""
        return self._named(name.key, dict(zip(name.places[kept].tolist(), name.forms[kept].tolist(), strict=True)))

    def _named(self, key: str, forms: dict[int, int]) -> Name:
        identity = (key, *forms)  # "PARIS" and "Paris" are one name.
        if identity not in self._names:
            self._names[identity] = self._described(key, forms)
        return self._names[identity]

    def _described(self, key: str, forms: dict[int, int]) -> Name:
        # Most names have a few referents, for which lists are several times quicker than arrays.
        places, referents = np.array(list(forms)), []
        rows = self._columns[places].tolist()
        for (row, form), (level, population, fame, country) in zip(forms.items(), rows, strict=True):
            at_home = country in self._home
            # GeoNames' main names are English or local, so in other languages a variant is often the usual name.
            is_usual = form == Form.VARIANT and self._lang != "en" and (at_home or population >= CITY)
            referents.append(_Referent(row, Form.NAME if is_usual else form, level, population, fame, at_home))
        proper = [one for one in referents if one.form != Form.VARIANT]
        towns = [one for one in proper if one.level == Level.TOWN]
        levels, used = {one.level for one in referents}, {one.form for one in referents}
        traits = {
            "town": bool(towns),
            "town size": _largest_size(towns, -1.5),
            "town fame": log1p(max((one.fame for one in towns), default=0)) / 3,
            "home size": _largest_size((one for one in proper if one.at_home and one.level < Level.COUNTRY), -1.5),
            "district": " " in key and any(one.level == Level.DISTRICT and one.form == Form.NAME for one in proper),
            "region size": _largest_size((one for one in referents if one.level == Level.REGION), 1) - 1,
            "country": max(levels) >= Level.COUNTRY,
            "area": Level.AREA in levels,
            "only a variant": not proper,
            "demonym": Form.DEMONYM in used,
            "abbreviation": max(used) >= Form.INITIALS,
            "postal code": used == {Form.POSTAL},
            "several words": " " in key,
            "short": len(key) <= 3 and max(used) < Form.INITIALS,
            "referents": log(len(referents)) / 2,
        }
        least_division = Level.REGION if towns else Level.DISTRICT
        divisions = [one.row for one in referents if one.level >= least_division and one.form != Form.DEMONYM]
        return Name(
            key,
            places,
            np.array([one.form for one in referents]),
            np.array(divisions, int),
            only_variant=set(forms.values()) == {Form.VARIANT},
            is_mostly_large=max(levels) >= Level.REGION and all(one.population < CITY for one in towns),
            traits={name: float(value) for name, value in traits.items()},
        )


def _largest_size(referents: Iterable[_Referent], least: float) -> float:
    return max(least, float(size(max((one.population for one in referents), default=0))))
