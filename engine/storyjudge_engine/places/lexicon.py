"""The gazetteer's names as one language uses them."""

from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache, cached_property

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


def size(population: Table) -> Table:
    """0 for 10,000 people, and 1 more for each factor of ten."""
    return np.asarray(np.log10(population + 300.0) - 4)


class Lexicon:
    def __init__(self, gazetteer: Gazetteer, lang: str, with_added: bool = False) -> None:
        self.gazetteer, self._lang = gazetteer, lang
        self._rows = len(gazetteer.places) if with_added else gazetteer.shipped
        self._home = set(gazetteer.countries_speaking(lang))
        self.continues = cache(gazetteer.continues)
        self.begins_a_name = cache(self._begins_a_name)
        self.name = cache(self._name)
        self._names: dict[tuple[str, bytes], Name] = {}

    def _begins_a_name(self, key: str) -> bool:
        return self.continues(key) or len(self.gazetteer.referents(key)) > 0

    def _name(self, key: str, writing: Writing) -> Name | None:
        referents = self.gazetteer.referents(key)
        referents = referents[referents["place"] < self._rows] if self._rows < len(self.gazetteer.places) else referents
        usable = [(place, form) for place, form, lang in referents.tolist() if lang.decode() in ("", self._lang)]
        chosen = [pair for pair in usable if pair[1] in _ABBREVIATIONS[writing]]
        chosen = chosen or [pair for pair in usable if pair[1] < Form.INITIALS]
        if not chosen:
            return None
        forms: dict[int, int] = {}
        for place, form in chosen:
            forms.setdefault(place, form)
        return self._named(key, np.array(list(forms)), np.array(list(forms.values())))

    def narrowed(self, name: Name, kept: Table) -> Name:
        """The name with only some of its referents."""
        return self._named(name.key, name.places[kept], name.forms[kept])

    def _named(self, key: str, places: Table, forms: Table) -> Name:
        identity = (key, places.tobytes())  # "PARIS" and "Paris" are one name.
        if identity not in self._names:
            self._names[identity] = self._described(key, places, forms)
        return self._names[identity]

    def _described(self, key: str, places: Table, forms: Table) -> Name:
        rows = self.gazetteer.places[places]
        at_home = np.array([country in self._home for country in rows["country"].tolist()])
        # GeoNames' main names are English or local, so in other languages a variant is often the usual name.
        usual = (self._lang != "en") & (at_home | (rows["population"] >= CITY))
        translated = bool((forms == Form.VARIANT).all())
        forms = np.where((forms == Form.VARIANT) & usual, Form.NAME, forms)
        levels, proper = rows["level"], forms != Form.VARIANT
        towns, sizes = proper & (levels == Level.TOWN), size(rows["population"])
        traits = {
            "town": towns.any(),
            "town size": sizes[towns].max(initial=-1.5),
            "town fame": np.log1p(rows["fame"][towns].max(initial=0)) / 3,
            "home size": sizes[proper & at_home & (levels < Level.COUNTRY)].max(initial=-1.5),
            "district": ((levels == Level.DISTRICT) & (forms == Form.NAME) & (" " in key)).any(),
            "region size": (sizes[levels == Level.REGION].max(initial=1) - 1),
            "country": (levels >= Level.COUNTRY).any(),
            "area": (levels == Level.AREA).any(),
            "only a variant": not proper.any(),
            "demonym": (forms == Form.DEMONYM).any(),
            "abbreviation": (forms >= Form.INITIALS).any(),
            "postal code": (forms == Form.POSTAL).all(),
            "several words": " " in key,
            "short": len(key) <= 3 and (forms < Form.INITIALS).all(),
            "referents": np.log(len(places)) / 2,
        }
        full = (levels > Level.DISTRICT) | ((levels == Level.DISTRICT) & ~towns.any())
        mostly_large = bool((levels >= Level.REGION).any() and rows["population"][towns].max(initial=0) < CITY)
        divisions = places[full & (forms != Form.DEMONYM)]
        evidence = {name: float(value) for name, value in traits.items()}
        return Name(key, places, forms, divisions, translated, mostly_large, evidence)
