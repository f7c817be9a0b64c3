"""The chance that two versions tell one story. engine/training/fit_languages.py fits the rules."""

from functools import cache
from typing import NamedTuple

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.languages.evidence import best_likeness, gather_evidence
from storyjudge_engine.detectors.stories.languages.versions import Versions
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, rank_within
from storyjudge_engine.learning.network import Network
from storyjudge_engine.learning.weights import load_weights, weights_file
from storyjudge_engine.progress import Progress

MOST_ENCODED = 15_000  # Headlines: about three minutes on one core.
_ENCODED_PER_FOREIGN, _ALWAYS_ENCODED = 6, 300  # A few foreign articles do not justify reading all the others.


class Links(NamedTuple):
    first: Ints
    second: Ints
    chances: Floats

    def only(self, chosen: Bools | Ints) -> "Links":
        return Links(self.first[chosen], self.second[chosen], self.chances[chosen])


def find_links(versions: Versions, encoded: Bools, context: Context) -> Links:
    """The model judges the pairs of `encoded` versions, and clues alone judge the rest."""
    found = []
    if encoded.any():
        found.append(_judge(versions, versions.meanings(encoded, context), context.progress))
    if not encoded.all():
        links = _judge(versions, None, context.progress)
        found.append(links.only(~(encoded[links.first] & encoded[links.second])))
    return Links(*map(np.concatenate, zip(*found, strict=True)))


def worth_encoding(versions: Versions, uses_model: bool, progress: Progress) -> Bools:
    """All, if that is affordable. Otherwise the languages take turns, each with its likeliest to have a match."""
    foreign = len(versions.headlines) - np.bincount(versions.languages[versions.owners]).max()
    budget = min(MOST_ENCODED, _ALWAYS_ENCODED + _ENCODED_PER_FOREIGN * foreign)
    chosen = np.full(len(versions.sizes), uses_model)
    if uses_model and len(versions.headlines) > budget:
        order, ranks = rank_within(versions.languages, best_likeness(versions, progress))
        order = order[np.argsort(ranks, kind="stable")]
        chosen[order] = np.cumsum(np.bincount(versions.owners)[order]) <= budget
    return chosen


def _judge(versions: Versions, meanings: Floats | None, progress: Progress) -> Links:
    first, second, columns = gather_evidence(versions, meanings, progress)
    rule = shipped_rules()["without_model" if meanings is None else "with_model"]
    return Links(first, second, rule.probabilities(rule.table_of_columns(columns)))


@cache
def shipped_rules() -> dict[str, Network]:
    return {name: Network(**fields) for name, fields in load_weights(weights_file("languages")).items()}
