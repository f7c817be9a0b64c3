"""The fitted ranker, which gives each candidate its chance of being chosen as a key-phrase."""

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


class Ranker(NamedTuple):
    """Several small networks, whose hidden layers stand side by side."""

    means: Floats
    scales: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def chances(self, table: Floats) -> Floats:
        hidden = np.maximum(standardised(table, self.means, self.scales) @ self.hidden + self.hidden_bias, 0)
        return np.asarray(expit(hidden @ self.output + self.output_bias))

    def score(self, reading: Reading) -> tuple[dict[Key, list[Use]], Floats]:
        found = find_candidates(reading)
        if not found.phrases:
            return {}, np.zeros(0)
        return found.phrases, self.chances(as_table(describe(reading, found)))


def as_table(features: Features) -> Floats:
    return np.array(list(features.values()), np.float32).T


def standardised(table: Floats, means: Floats, scales: Floats) -> Floats:
    return ((table - means) / scales).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


@cache
def shipped_ranker() -> Ranker:
    with np.load(RANKER_FILE) as saved:
        return Ranker(*(saved[name] for name in Ranker._fields))
