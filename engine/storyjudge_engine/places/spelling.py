"""Reduces a name to the key by which it is looked up."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from storyjudge_engine.text.tokens import WORD

_OPTIONAL = re.compile("[\u0300-\u036f\u064b-\u0655\u0640\u02b9-\u02bf]")
_LETTERS = str.maketrans("ıłøđðةىیک", "ilodd" + "هييك")
_CYRILLIC = re.compile("[а-я]")
# Snowball would cut Киев to "ки" but Киеве to "киев". Taking off every layer of endings treats all cases alike.
_RUSSIAN_ENDINGS = re.compile(r"(?<=\w{3})(?:ого|[оеыиа]м|[аяыи]х|[аеиоуыэюяь]){1,4}$")
# The words by which a division's name says what it is.
_GENERIC_BEFORE = re.compile(
    r"^(?:(?:provinc[ei]a?|departa?e?mento?|municipio|partido|canton|regione?|state|republic|county|city|district"
    r"|(?:royal |metropolitan |city and )?borough|citta metropolitana|provincia autonoma|landkreis|kreis|gemeente"
    r"|powiat|okres|республик|circunscricao|concelho|distrito|degmada|delegation|cercle|territoire|ville|ولايه|محافظه)"
    r"(?: (?:of|di|de|del|dell|du|des|do|da|d))? )"
)
_GENERIC_AFTER = re.compile(
    r"(?: (?:county|parish|borough|census area|planning region|district|province|region|department|governorate|oblast"
    r"|krai|kray|raion|rayon|republic|state|prefecture|division|municipality|kommune?|autonomous|okrug|shi|sheng"
    r"|cercle|zone|awraja|sub|regional|local government area))+$"
)


@lru_cache(maxsize=200_000)
def word_key(word: str) -> str:
    """Without case, accents or Russian endings."""
    if word.isascii():
        return word.lower()
    key = _OPTIONAL.sub("", unicodedata.normalize("NFKD", word)).casefold().translate(_LETTERS)
    return _RUSSIAN_ENDINGS.sub("", key) if _CYRILLIC.match(key) else key


def name_key(name: str) -> str:
    if name.isascii() and name.isalpha():
        return name.lower()
    return " ".join(map(word_key, WORD.findall(name)))


def variant_keys(key: str, names: Iterable[str]) -> set[str]:
    """Of the other names that GeoNames lists for a place whose main name has this key."""
    # Names in capitals are airport codes, and those in lower case are machine transliterations.
    variants = {name_key(name) for name in names if not (name.isupper() or name.islower())}
    return variants - {key, f"{key} city", f"{key} town", f"city of {key}"}


def bare_key(key: str) -> str:
    """Fars for Fars Province, and Foggia for Provincia di Foggia."""
    return _GENERIC_AFTER.sub("", _GENERIC_BEFORE.sub("", key))
