"""Weighs the evidence that a name is an event's. engine/training/fit_named_events.py fits the weights."""

from collections.abc import Sequence
from functools import cache
from math import exp, log

import numpy as np

from storyjudge_engine.detectors.named_events.mentions import SIGNS, Corpus
from storyjudge_engine.detectors.named_events.names import Name
from storyjudge_engine.detectors.named_events.timing import Calendar
from storyjudge_engine.learning.linear import LinearModel
from storyjudge_engine.learning.weights import load_weights, weights_file

_FAMILIES = {"year": "numbered", "number": "numbered", "incident": "happening", "loose": "happening"}


class Evidence:
    def __init__(self, names: Sequence[Name], corpus: Corpus, calendar: Calendar) -> None:
        self._corpus, self._calendar = corpus, calendar
        self._support = {corpus.phrases[number].keys: len(name.mentions) for name in names for number in name.numbers}

    def confidence(self, name: Name) -> float:
        # Nothing else here needs SciPy, whose `expit` would add a fifth of a second to the start.
        return 1 / (1 + exp(-_weights().log_odds(self.features(name))))

    def features(self, name: Name) -> dict[str, float]:
        general = {**self._wording(name), **self._context(name), **self._spread(name)}
        # A sign may count differently for Windows 10 and for Delhi riots.
        family = _FAMILIES.get(name.phrase.pattern, "occasion")
        special = {f"{sign} if {family}": value for sign, value in general.items()}
        return {f"pattern {name.phrase.pattern}": 1, **general, **special}

    def _wording(self, name: Name) -> dict[str, float]:
        keys, pattern, lexicon, needs_year, rarity = name.phrase
        modifiers = [key for key in keys if key not in lexicon.heads and key not in lexicon.openers and key.isalpha()]
        commonness = [lexicon.commonness(key) for key in modifiers if key not in lexicon.links] or [0.0]
        inner = [keys[start:end] for end in range(len(keys) + 1) for start in range(end - 1) if end - start < len(keys)]
        parent = max((self._support.get(part, 0) for part in inner), default=0)
        [((spelt, _year), _count)] = self._corpus.spellings[name.numbers[0]].most_common(1)
        return {
            "everyday words": min(commonness),
            "nationality": keys[0].endswith(lexicon.nationality_endings),
            "possessive": pattern != "day" and ("'s " in spelt or "’s " in spelt),
            "extends a name": parent / (parent + len(name.mentions)),
            "two words": len(keys) == 2,
            "needs a year": needs_year,
            "words of its own": rarity**0.5,
        }

    def _context(self, name: Name) -> dict[str, float]:
        mentions = name.mentions
        bits = mentions["signs"][:, None] >> np.arange(len(SIGNS)) & 1  # A row for each mention.
        counts = dict(zip(SIGNS, bits.sum(axis=0).tolist(), strict=True))
        counts["year"] = int(np.count_nonzero(mentions["year"]))
        cased, capital, continued = counts.pop("cased"), counts.pop("capital"), counts.pop("continued")
        # Roots, because a few mentions with a sign say much more than none.
        shares = {sign: (count / (len(mentions) + 1)) ** 0.5 for sign, count in counts.items() if sign != "trailing"}
        return {**shares, "capital": (capital + 0.7) / (cased + 1), "continued": continued / (cased + 1)}

    def _spread(self, name: Name) -> dict[str, float]:
        mentions = name.mentions
        leading = np.unique(mentions["source"], return_counts=True)[1].max() / len(mentions)
        return {
            "support": min(log(len(mentions)), 5) / 3,
            "burstiness": self._calendar.burstiness(mentions["day"]),
            # Among few sources, one may well have most of the headlines.
            "one source": float(leading) if self._corpus.sources >= 5 else 0.4,
        }


@cache
def _weights() -> LinearModel:
    return LinearModel(**load_weights(weights_file("named-events")))
