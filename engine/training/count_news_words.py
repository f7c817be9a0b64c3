"""Counts how rare each word is in English news, and whether it is a common word or a name."""

from collections import Counter
from math import log
from pathlib import Path

from storyjudge_engine.detectors.keyphrases.tagging.frequencies import UNSEEN_RARITY
from storyjudge_engine.detectors.keyphrases.tagging.passages import split
from storyjudge_engine.detectors.keyphrases.tagging.phrases import singular
from training.corpora import read_articles

# Articles taken from each set.
CORPORA = {"allsides-stream": 4000, "gun-violence": 300, "lgl": 274, "tr-news": 55, "satp": 200, "event-types": 526}


def train(data: Path) -> dict[str, object]:
    anywhere: Counter[str] = Counter()
    small: Counter[str] = Counter()
    capital: Counter[str] = Counter()
    total = 0
    for name, most in CORPORA.items():
        for article in read_articles(data / name)[:most]:
            passage = split("text", article.text, "en")
            openings = set(passage.openings)
            inside = {word for at, word in enumerate(passage.words) if at not in openings}
            anywhere.update({singular(word) for word in passage.words if word[0].isalnum()})
            small.update({singular(word) for word in inside if word[0].islower()})
            capital.update({singular(word) for word in inside if word[0].isupper()})
            total += 1
    rarities = {stem: round(log(total / count), 1) for stem, count in sorted(anywhere.items())}
    return {
        "rarities": {stem: rarity for stem, rarity in rarities.items() if rarity < UNSEEN_RARITY - 1},
        "common": sorted(stem for stem, count in small.items() if count > max(1, 1.5 * capital[stem])),
    }
