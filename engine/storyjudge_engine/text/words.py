"""The words of a text in any script, spelt so that they can be compared. Light enough to import anywhere."""

import re
import unicodedata

from storyjudge_engine.text.tokens import WORD

_ACCENTS = dict.fromkeys(range(0x300, 0x370))
# Thai, Lao, Myanmar, Khmer, kana and Han, which put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_ASCII = bytes(range(128))
# For UTF-8: every ASCII byte that is no letter or digit becomes a space.
_WORD_BYTES = bytes(byte if byte > 127 or chr(byte).isalnum() else ord(" ") for byte in range(256))
_PUNCTUATION = frozenset("\u00a0\u2009\u200b\u202f‘’‚“”„«»‹›‐‑–—―…•·¡¿£€¥©®°§")
_LETTERS = frozenset(
    letter
    for letter in map(chr, (*range(0xC0, 0x250), *range(0x400, 0x460)))
    if letter.isalpha() and unicodedata.is_normalized("NFKC", letter)
)
# Most news in Latin or Cyrillic letters has no others. They are composed already, and combine with nothing.
_EVERYDAY = _PUNCTUATION | _LETTERS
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


def beyond_ascii(text: str) -> set[str]:
    """The characters of a text that are not ASCII."""
    return set(text.encode(errors="surrogatepass").translate(None, _ASCII).decode(errors="surrogatepass"))


def cased_words(text: str) -> list[str]:
    """The same words as `words` gives, with their capitals."""
    if not text.isascii():
        characters = beyond_ascii(text)
        if not characters <= _EVERYDAY:
            return _words_of_any_script(text)
        for mark in characters & _PUNCTUATION:
            text = text.replace(mark, " ")
    return text.encode().translate(_WORD_BYTES).decode().split()  # What `WORD` would find, but far sooner.


def _words_of_any_script(text: str) -> list[str]:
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
