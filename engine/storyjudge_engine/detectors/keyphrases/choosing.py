"""Scores an article's phrases by the chosen method, and picks the best."""

from collections.abc import Mapping

import numpy as np

from storyjudge_engine.detectors.keyphrases.candidates import find_candidates
from storyjudge_engine.detectors.keyphrases.extractors import thesis_phrases
from storyjudge_engine.detectors.keyphrases.features import describe
from storyjudge_engine.detectors.keyphrases.keywords import used_keywords
from storyjudge_engine.detectors.keyphrases.settings import Method
from storyjudge_engine.detectors.keyphrases.tagging.phrases import Key, Use, by_key
from storyjudge_engine.detectors.keyphrases.tagging.reader import TaggedArticle
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.learning.network import shipped_network

_REPEAT = 0.6  # What a phrase keeps of its chance when it holds a chosen phrase, or is held by one.
_KEYWORD = 0.25  # The chance that a keyword of the page is a key-phrase, whatever the ranker says.


def score_phrases(tagged: TaggedArticle, method: Method) -> tuple[dict[Key, list[Use]], Floats]:
    """Each phrase's uses, and its chance or, by the thesis's methods, its frequency."""
    if method != "learned":
        phrases = by_key(thesis_phrases(tagged, method))
        return phrases, np.array([len(uses) for uses in phrases.values()], float)
    found, ranker = find_candidates(tagged), shipped_network("keyphrases")
    chances = ranker.probabilities(ranker.table_of_columns(describe(tagged, found))) if found.phrases else np.zeros(0)
    if not (keywords := used_keywords(tagged)):
        return found.phrases, chances
    phrases = found.phrases | keywords
    chances = np.pad(chances, (0, len(phrases) - len(chances)))
    return phrases, chances + _KEYWORD * (1 - chances) * np.array([key in keywords for key in phrases])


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
