"""How words are used in English news at large."""

import json
import lzma
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import INFOBOX_FOLDER

FREQUENCIES_FILE = INFOBOX_FOLDER / "frequencies.json.xz"
UNSEEN_RARITY = 8.0


class Frequencies(NamedTuple):
    """Both know words in the singular and in lower case."""

    rarities: Mapping[str, float]  # Inverse document frequency.
    common: frozenset[str]  # Seldom written with a capital inside a sentence.


@cache
def frequencies() -> Frequencies:
    saved = json.loads(lzma.decompress(FREQUENCIES_FILE.read_bytes()))
    return Frequencies(saved["rarities"], frozenset(saved["common"]))
