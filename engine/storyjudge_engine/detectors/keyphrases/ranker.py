"""The fitted ranker, which gives each candidate its chance of being chosen as a key-phrase."""

from functools import cache
from typing import NamedTuple

import numpy as np

from storyjudge_engine.detectors.keyphrases.candidates import find_candidates
from storyjudge_engine.detectors.keyphrases.features import Features, describe
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, Use
from storyjudge_engine.detectors.keyphrases.tagging.reader import TaggedArticle
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import INFOBOX_FOLDER
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.learning.network import Network, relu

RANKER_FILE = INFOBOX_FOLDER / "ranker.npz"

_MOST_DEVIATIONS = 4


class Ranker(NamedTuple):
    means: Floats
    scales: Floats
    network: Network

    def chances(self, table: Floats) -> Floats:
        return self.network.chances(standardised(table, self.means, self.scales), relu)

    def score(self, tagged: TaggedArticle) -> tuple[dict[Key, list[Use]], Floats]:
        found = find_candidates(tagged)
        if not found.phrases:
            return {}, np.zeros(0)
        return found.phrases, self.chances(as_table(describe(tagged, found)))


def as_table(features: Features) -> Floats:
    return np.array(list(features.values()), np.float32).T


def standardised(table: Floats, means: Floats, scales: Floats) -> Floats:
    return ((table - means) / scales).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


@cache
def shipped_ranker() -> Ranker:
    with np.load(RANKER_FILE) as saved:
        return Ranker(saved["means"], saved["scales"], Network.of(saved))
