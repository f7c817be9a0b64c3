"""The words of a text in any script, spelt so that they can be compared. Light enough to import anywhere."""

import re
import unicodedata

from storyjudge_engine.text.tokens import WORD

_ACCENTS = dict.fromkeys(range(0x300, 0x370))
# Thai, Lao, Myanmar, Khmer, kana and Han, which put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")  # What `WORD` finds in ASCII, but sooner.
# Soft hyphens, joiners, and the Arabic and Hebrew vowel marks that writers use or omit at will.
_OPTIONAL = re.compile("[\u00ad\u200c\u200d\u2060\u0640\u064b-\u0652\u0591-\u05bd\ufe00-\ufe0f]")


def words(text: str) -> list[str]:
    """The lower-case words of a text. Scripts without spaces give overlapping pairs of characters."""
    return cased_words(lower(text))


def lower(text: str) -> str:
    """Lower case, without the loose dot that Python leaves of a Turkish İ."""
    return text.replace("İ", "i").lower()


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFKD", text).translate(_ACCENTS)


def cased_words(text: str) -> list[str]:
    """The same words as `words` gives, with their capitals."""
    if text.isascii():
        return _ASCII_WORD.findall(text)
    text = _OPTIONAL.sub("", unicodedata.normalize("NFKC", text))
    found = WORD.findall(text)
    if not _UNSPACED_RUN.search(text):
        return found
    return [piece for word in found for piece in _split_unspaced(word)]


def _split_unspaced(word: str) -> list[str]:
    pieces = []
    for position, part in enumerate(_UNSPACED_RUN.split(word)):
        if position % 2 and len(part) > 2:
            pieces += [part[start : start + 2] for start in range(len(part) - 1)]
        elif part:
            pieces.append(part)
    return pieces
