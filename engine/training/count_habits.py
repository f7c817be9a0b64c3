"""Counts how words are usually written."""

from pathlib import Path

from storyjudge_engine.places.cues import cues_for
from storyjudge_engine.places.habits import Tally
from storyjudge_engine.places.passages import SplitText
from training.corpora import read_articles

CORPORA = {
    "en": ("allsides-stream", "allsides-stories", "duc2001", "headlines-rss", "headlines-reuters", "headlines-india"),
    "it": ("headlines-it", "italian-stream"),
    "fr": ("headlines-fr",),
    "pt": ("headlines-pt",),
    "ru": ("headlines-ru",),
    "ar": ("headlines-ar",),
}
FEWEST_USES = {"en": 5}


def count(data: Path, lang: str) -> dict[str, list[int]]:
    tally = Tally(cues_for(lang))
    for corpus in CORPORA[lang]:
        for article in read_articles(data / corpus):
            tally.add(SplitText(article.text or article.title))
    counts = {word: list(map(round, tally.counts(word))) for word in tally.words() if word.isalpha()}
    return {word: _trimmed(uses) for word, uses in counts.items() if uses[0] + uses[1] >= FEWEST_USES.get(lang, 2)}


def _trimmed(uses: list[int]) -> list[int]:
    return uses[: max(at for at, count in enumerate(uses) if count) + 1]


def train(data: Path) -> dict[str, dict[str, list[int]]]:
    return {lang: count(data, lang) for lang in CORPORA}
