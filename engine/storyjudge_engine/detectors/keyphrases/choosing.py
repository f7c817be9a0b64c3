"""Scores an article's phrases by the chosen method, and picks the best."""

from collections.abc import Mapping

import numpy as np

from storyjudge_engine.detectors.keyphrases.candidates import find_candidates
from storyjudge_engine.detectors.keyphrases.extractors import thesis_phrases
from storyjudge_engine.detectors.keyphrases.features import describe
from storyjudge_engine.detectors.keyphrases.settings import Method
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, Use, by_key
from storyjudge_engine.detectors.keyphrases.tagging.reader import TaggedArticle
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.learning.network import shipped_network

_REPEAT = 0.6  # What a phrase keeps of its chance when it holds a chosen phrase, or is held by one.


def score_phrases(tagged: TaggedArticle, method: Method) -> tuple[dict[Key, list[Use]], Floats]:
    """Each phrase's uses, and its chance or, by the thesis's methods, its frequency."""
    if method != "learned":
        phrases = by_key(thesis_phrases(tagged, method))
        return phrases, np.array([len(uses) for uses in phrases.values()], float)
    found, ranker = find_candidates(tagged), shipped_network("keyphrases")
    if not found.phrases:
        return {}, np.zeros(0)
    return found.phrases, ranker.probabilities(ranker.table_of_columns(describe(tagged, found)))


def choose(phrases: Mapping[Key, list[Use]], chances: Floats, most: int) -> list[Key]:
    """The likeliest phrases, without fragments of each other and with few repeats."""
    keys = list(phrases)
    left = {keys[at]: float(chances[at]) for at in np.argsort(-chances, kind="stable")[: max(100, 8 * most)]}
    chosen: list[Key] = []
    while left and len(chosen) < most:
        best = max(left, key=left.__getitem__)
        chosen.append(best)
        for key in [key for key in left if set(best).issuperset(key) or set(best).issubset(key)]:
            left[key] *= _REPEAT
            if len(key) <= len(best) and len(phrases[key]) <= len(phrases[best]):
                del left[key]  # It is never used outside the chosen phrase.
    return chosen


def best_phrases(tagged: TaggedArticle, method: Method, most: int) -> list[list[Use]]:
    """The uses of each phrase, best first."""
    phrases, scores = score_phrases(tagged, method)
    if method == "learned":
        return [phrases[key] for key in choose(phrases, scores, most)]
    return sorted(phrases.values(), key=len, reverse=True)[:most]
