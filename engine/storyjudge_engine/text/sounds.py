"""Spells words by their rough sound, so that a name or a borrowed word looks alike in every script."""

import re
from functools import lru_cache

from anyascii import anyascii

# Spellings that stand for about the same sound, in order of replacement.
_SPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("[^a-z]", ""),
        ("ph", "f"),
        ("d?zh|dj|t?s?ch|sh|[cs]z", "j"),
        ("(?<=[bdgkt])h", ""),
        ("c(?=[eiy])|t[sz]|z", "s"),
        ("[cq]", "k"),
        ("x", "ks"),
        ("w", "v"),
        ("y", "i"),
        ("ou|oo", "u"),
    )
]
_DOUBLED = re.compile(r"(.)\1+")
# Many scripts write no vowels, or do not tell voiced consonants from voiceless ones, or l from r.
_CONSONANTS = str.maketrans("bfdgjl", "pptksr", "aeiouvh")


@lru_cache(maxsize=200_000)
def sound_key(word: str) -> str:
    """Kipchoge and Кипчоге are both "kipjoge"."""
    key = anyascii(word).lower()
    for spelling, sound in _SPELLINGS:
        key = spelling.sub(sound, key)
    return _DOUBLED.sub(r"\1", key)


def consonant_key(word: str) -> str:
    """Rougher still, in the manner of Soundex: London, لندن and 런던 are all "rntn"."""
    return _DOUBLED.sub(r"\1", sound_key(word).translate(_CONSONANTS))
