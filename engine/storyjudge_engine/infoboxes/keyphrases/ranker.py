"""The fitted ranker, which gives each candidate its chance of being chosen as a key-phrase."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from storyjudge_engine.infoboxes.keyphrases.candidates import find_candidates
from storyjudge_engine.infoboxes.keyphrases.features import Features, describe
from storyjudge_engine.infoboxes.keyphrases.phrases import Key, Use
from storyjudge_engine.infoboxes.reading.reader import Reading
from storyjudge_engine.infoboxes.reading.vocabulary import INFOBOX_FOLDER
from storyjudge_engine.text.arrays import Floats

RANKER_FILE = INFOBOX_FOLDER / "ranker.npz"

_MOST_DEVIATIONS = 4


class Ranked(NamedTuple):
    key: Key
    uses: list[Use]
    score: float


class Ranker(NamedTuple):
    """Several small networks, whose hidden layers stand side by side."""

    rarities: Mapping[str, float]  # Each word's inverse document frequency in English news.
    means: Floats
    scales: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def chances(self, table: Floats) -> Floats:
        hidden = np.maximum(standardised(table, self.means, self.scales) @ self.hidden + self.hidden_bias, 0)
        return np.asarray(expit(hidden @ self.output + self.output_bias))

    def rank(self, reading: Reading, most: int) -> list[Ranked]:
        found = find_candidates(reading)
        if not found.phrases:
            return []
        return choose(found.phrases, self.chances(as_table(describe(reading, found, self.rarities))), most)


def as_table(features: Features) -> Floats:
    return np.array(list(features.values()), np.float32).T


def standardised(table: Floats, means: Floats, scales: Floats) -> Floats:
    return ((table - means) / scales).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


def choose(phrases: Mapping[Key, list[Use]], chances: Floats, most: int, repeat: float = 0.6) -> list[Ranked]:
    """The likeliest phrases. One that holds a chosen phrase, or is held by one, keeps only part of its chance."""
    keys = list(phrases)
    left = {keys[at]: float(chances[at]) for at in np.argsort(-chances, kind="stable")[: 4 * most]}
    chosen: list[Ranked] = []
    while left and len(chosen) < most:
        best = max(left, key=left.__getitem__)
        chosen.append(Ranked(best, phrases[best], left.pop(best)))
        words = set(best)
        for key in left:
            if words.issuperset(key) or words.issubset(key):
                left[key] *= repeat
    return chosen


@cache
def shipped_ranker() -> Ranker:
    with np.load(RANKER_FILE) as saved:
        rarities = dict(zip(saved["words"].tobytes().decode().split("\n"), saved["rarities"].tolist(), strict=True))
        return Ranker(rarities, *(saved[name] for name in Ranker._fields[1:]))
