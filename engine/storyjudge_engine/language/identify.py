"""Which language an article is in."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article

UNKNOWN = "xx"

_SAMPLE = 300  # Characters. More cost time, and seldom change the answer.
_NOISE = re.compile(r"https?://\S+|[@#]\w+|[\ud800-\udfff]")
_SPELLINGS = {
    "ar": "ara arabic العربية",
    "de": "deu ger german deutsch",
    "en": "eng english",
    "es": "spa spanish español espanol castellano",
    "fr": "fra fre french français francais",
    "hi": "hin hindi",
    "hr": "hrv croatian hrvatski",
    "it": "ita italian italiano",
    "ja": "jpn japanese",
    "ko": "kor korean",
    "nl": "nld dut dutch nederlands",
    "pl": "pol polish polski",
    "pt": "por portuguese português portugues",
    "ru": "rus russian русский",
    "tr": "tur turkish türkçe",
    "uk": "ukr ukrainian українська",
    "vi": "vie vietnamese",
    "zh": "zho chi chinese 中文",
}
_CODES = {spelling: code for code, spellings in _SPELLINGS.items() for spelling in spellings.split()}
# A headline is too short to tell a language from its rare neighbours, so the common ones start ahead.
_HEAD_START = {"en": 12.0} | dict.fromkeys(("ar", "de", "es", "fr", "hr", "it", "pt", "ru"), 6.0)


def language_of(article: Article) -> str:
    """A two-letter code: the article's own if it gives one, or else detected. "xx" if it has no words."""
    return language_code(article.lang) or detect_language(f"{article.title} {article.text[:_SAMPLE]}")


def languages_of(articles: Collection[Article], progress: Progress) -> list[str]:
    return list(map(language_of, paced(articles, "Identifying languages", progress, every=50)))


def language_code(given: str | None) -> str | None:
    """Turns en-US, eng and English into en. None for what names no language that is known here."""
    first = re.split(r"[-_,;( ]", (given or "").strip().lower())[0]
    return first if re.fullmatch("[a-z]{2}", first) and first != UNKNOWN else _CODES.get(first)


def detect_language(text: str) -> str:
    sample = _NOISE.sub(" ", text).lower()
    if not any(map(str.isalpha, sample)):
        return UNKNOWN
    ranked: list[tuple[str, float]] = _identifier().rank(sample)
    return max(ranked, key=lambda pair: pair[1] + _HEAD_START.get(pair[0], 0))[0]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
