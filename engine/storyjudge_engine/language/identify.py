"""Which language an article is in."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_cache_path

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
_TABLES = ("nb_ptc", "nb_pc", "nb_classes", "tk_nextmove", "tk_output", "tk_row")


def language_of(article: Article) -> str:
    """A two-letter code: the article's own if it gives one, or else detected. "xx" if it has no words."""
    return language_code(article.lang) or detect_language(f"{article.title} {article.text[:_SAMPLE]}")


def languages_of(articles: Collection[Article], progress: Progress) -> list[str]:
    return list(map(language_of, paced(articles, "Identifying languages", progress, every=50)))


def language_code(given: str | None) -> str | None:
    """Turns en-US, eng and English into en. None for what names no language that is known here."""
    first = re.split(r"[-_,;( ]", (given or "").strip().lower())[0]
    return first if re.fullmatch("[a-z]{2}", first) and first != UNKNOWN else _CODES.get(first)


def detect_language(text: str, expected: str | None = None, benefit: float = 0.0) -> str:
    """The `expected` language stands unless another's log likelihood is higher by more than `benefit`."""
    sample = _NOISE.sub(" ", text).lower()
    if not any(map(str.isalpha, sample)):
        return UNKNOWN
    scores: dict[str, float] = dict(_identifier().rank(sample))
    if expected in scores and scores[expected] + benefit >= max(scores.values()):
        return expected
    for code, head_start in _HEAD_START.items():
        scores[code] += head_start
    return max(scores, key=scores.__getitem__)


@cache
def _identifier() -> Any:
    """py3langid needs half a second to unpack its tables, so they are kept unpacked in the user's cache."""
    import numpy as np
    import py3langid
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    cache_folder = user_cache_path("storyjudge", appauthor=False)
    folder = cache_folder / f"py3langid-{py3langid.__version__}"
    with suppress(OSError, ValueError, EOFError):
        likelihoods, priors, codes, moves, outputs, rows = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _TABLES
        )
        return LanguageIdentifier(likelihoods, priors, codes.tolist(), moves.data, outputs.data, tk_row=rows.data)
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    with suppress(OSError):  # The cache may be read-only, or another process may have filled it first.
        cache_folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".building-", dir=cache_folder) as scratch:
            for name in _TABLES:
                np.save(Path(scratch, name), np.ascontiguousarray(getattr(identifier, name)))
            Path(scratch).rename(folder)
    return identifier
