"""Text as search compares it: without case or accents, and with spaces between the things that can be found.

Projects index what this gives, so a change here needs a migration that empties their index.
"""

import re
import unicodedata

from storyjudge_engine.text.words import beyond_ascii

# Accents of Latin, Greek and Cyrillic; vowel marks of Hebrew and Arabic; the variants and skin tones of emoji.
# Vowel signs in the scripts of India and South-East Asia are not here, since they tell words apart.
_IGNORED = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed"
    "\u20e3\ufe00-\ufe0f\U0001f3fb-\U0001f3ff]"
)
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, and Korean joins particles to its words.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff]"
)
# Letters that people type for one another, but that Unicode does not decompose.
_PLAIN_LETTERS = str.maketrans(
    {"đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ł": "l", "ø": "o", "æ": "ae", "œ": "oe", "ʼ": " "}
    | {"ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك", "ة": "ه"}
)
_FIRST_PICTURE = "\u2190"  # Symbols before it, such as ° and ™, count as punctuation.
_ZERO_WIDTH_SPACE = "\u200b"
_MOST_REPLACEMENTS = 60  # Beyond so many, one pass of `translate` is quicker than a `replace` for each.
_WORD = re.compile(r"[a-z0-9\x80-\U0010ffff]+")


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if character.isascii():
        return character
    if _IGNORED.match(character) or (category == "Cf" and character != _ZERO_WIDTH_SPACE):
        return ""
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category == "So" and character >= _FIRST_PICTURE:
        return f" {character} "
    if category[0] not in "LM" and category != "Cn":  # Cn may be an emoji that is newer than this Python.
        return " "
    if category == "Cn" or _UNSPACED.match(character):
        return f" {unicodedata.normalize('NFKC', character)} "  # A word is then found as a phrase of characters.
    if character in "йЙ":  # A letter of its own, not и with an accent.
        return "й"
    return _IGNORED.sub("", unicodedata.normalize("NFKD", character).casefold()).translate(_PLAIN_LETTERS)


class _FoldedCharacters(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __missing__(self, code: int) -> str:
        self[code] = _fold_character(chr(code))
        return self[code]


_FOLDED = _FoldedCharacters()


def fold(text: str) -> str:
    """ASCII stays as it is, for speed: SQLite's `ascii` tokenizer deals with its case and punctuation."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text)
    changing = sorted(character for character in beyond_ascii(text) if _FOLDED[ord(character)] != character)
    if len(changing) > _MOST_REPLACEMENTS:
        return text.translate(_FOLDED)
    for character in changing:
        text = text.replace(character, _FOLDED[ord(character)])
    return text


def folded_words(text: str) -> list[str]:
    """As the index has them."""
    return _WORD.findall(fold(text).lower())
