"""Counts how words are usually written, into places/habits.json.xz.

    python -m training.count_habits DATA

DATA needs each of CORPORA. None of them is used to measure the accuracy of places.
"""

import json
import lzma
from pathlib import Path

from storyjudge_engine.places.cues import cues_for
from storyjudge_engine.places.habits import HABITS_FILE, Tally
from storyjudge_engine.places.passages import SplitText
from training.corpora import (
    data_folder,
    raw_articles,
)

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
        for article in raw_articles(data / corpus):
            tally.add(SplitText(article.text or article.title))
    counts = {word: list(map(round, tally.counts(word))) for word in tally.words() if word.isalpha()}
    return {word: uses for word, uses in counts.items() if uses[0] + uses[1] >= FEWEST_USES.get(lang, 2)}


def main(data: Path) -> None:
    habits = {lang: count(data, lang) for lang in CORPORA}
    HABITS_FILE.write_bytes(lzma.compress(json.dumps(habits, ensure_ascii=False, separators=(",", ":")).encode()))
    print({lang: len(words) for lang, words in habits.items()})


if __name__ == "__main__":
    main(data_folder(__doc__))
