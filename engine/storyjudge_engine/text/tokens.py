"""The tokeniser and the sentence splitter. Light enough to import anywhere.

Text can be cut at three grains. "Dr. Lee's 1,200-ton ship" has

    words       Dr | Lee | s | 1 | 200 | ton | ship                 to count, and to look up
    tokens      Dr | . | Lee | ' | s | 1,200 | ton | ship           for the patterns of a grammar
    compounds   Dr. | Lee's | 1,200-ton | ship                      for names and phrases
"""

import re
from collections.abc import Callable, Container, Iterator
from functools import cache

from storyjudge_resources import FOLDER

ABBREVIATIONS = frozenset((FOLDER / "abbreviations.txt").read_text(encoding="utf-8").split())

# For a character class: what belongs to a word although `\w` leaves it out.
MARKS = (
    "\u00ad\u0300-\u036f\u0483-\u0489\u3099\u309a"  # The soft hyphen, and accents.
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed"  # Hebrew and Arabic vowels.
    "\u0730-\u074a\u07a6-\u07b0\u0900-\u0963\u0966-\u0dff"  # The vowels of Syriac, Thaana and the scripts of India,
    "\u0e31-\u0e3a\u0e47-\u0e4e\u0eb1-\u0ecd\u0f71-\u0fbc\u102b-\u103e\u1056-\u109d\u17b4-\u17d3"  # and further east.
)


def _run_of(character: str) -> str:
    return rf"{character}++(?:[{MARKS}]++{character}*+)*+"


_LETTERS, _ALPHANUMERIC = _run_of(r"[^\W\d_]"), _run_of(r"[^\W_]")
_NUMBER = r"\d{4}-\d\d-\d\d|\d{1,3}(?:[\u00a0\u202f]\d{3})+|\d+(?:[.,:/]\d+)*"
_DASH = r"(?<!\w)-+|-+(?!\w)|--+"  # A hyphen inside a word is none, so "gun-shot" and "gun shot" have the same tokens.

WORD = re.compile(f"({_ALPHANUMERIC})")
TOKEN = re.compile(rf"{_LETTERS}|{_NUMBER}|{_DASH}|[^\w\s-]")

# Starting with one class of characters, and only then asking which it was, lets `re` skip quickly to the next.
_SENTENCE_END = re.compile(r"[.!?؟…।。\n](?:(?<=。)|(?<=\n)\s*|[.!?؟…।]*[\"”’»')]*(?:\s+|(?=[A-Z][a-z])))")
_LAST_WORD = re.compile(r"\w*+\Z")
_LONGEST_ABBREVIATION = 12


def compound_pattern(text: str) -> re.Pattern[str]:
    """What finds this text's compounds. A line break is one too, so that no phrase need cross it."""
    return _compounds(has_quotation="‘" in text or " '" in text or text.startswith("'"))


@cache
def _compounds(has_quotation: bool) -> re.Pattern[str]:
    # The apostrophe of "Kids' Choice" is part of its word, unless it may be closing a quotation.
    possessive = r"(?<=s)['’](?= [Dd]ay\b)" if has_quotation else r"(?<=s)['’](?= )"
    joiner = r"[-_&'’]|\.(?=[a-z\d])|(?<=\b[A-Z])\.|(?<=\d)[,:/](?=\d)"
    choices = (
        r"\w++(?= )",  # This only saves time.
        r"https?://\S+",
        rf"(?=\w++\.)(?:(?:[^\W\d_]\.){{2,}}|(?:{'|'.join(sorted(ABBREVIATIONS))}|[A-Z])\.)(?!\w)",
        rf"[#@]?{_ALPHANUMERIC}(?:(?:{joiner}){_ALPHANUMERIC})*(?:{possessive})?",
        r"\n\s*|``|''|\S",
    )
    return re.compile("|".join(choices))


def hashtag_words(tag: str) -> list[str]:
    """Cut at capitals, digits and underscores: "NYCFlood2026" is NYC, Flood and 2026."""
    spaced = tag[:1]
    for before, letter, after in zip(tag, tag[1:], f"{tag[2:]} ", strict=False):
        opens_word = letter.isupper() and (before.islower() or (before.isupper() and after.islower()))
        spaced += f" {letter}" if opens_word or before.isdigit() != letter.isdigit() else letter
    return spaced.replace("_", " ").split()


def sentence_spans(
    text: str, abbreviations: Container[str] = ABBREVIATIONS, normal: Callable[[str], str] = str
) -> Iterator[tuple[int, int]]:
    """Where each sentence starts, and where the next does. `normal` spells a word as `abbreviations` would."""

    def is_abbreviation(stop: int) -> bool:
        before = _LAST_WORD.search(text, max(0, stop - _LONGEST_ABBREVIATION), stop)
        word = before[0] if before else ""
        return (len(word) == 1 and word.isalpha()) or normal(word) in abbreviations

    start = 0
    for end in _SENTENCE_END.finditer(text):
        if text[end.end() : end.end() + 1].islower():
            continue
        if "\n" in end[0] or end[0] == "。" or not is_abbreviation(end.start()):
            yield start, end.end()
            start = end.end()
    if start < len(text):
        yield start, len(text)


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The sentence, or the sentences, that this stretch lies in, without the space that follows."""
    touched = [(first, last) for first, last in sentence_spans(text) if first < end and start < last]
    first, last = (touched[0][0], touched[-1][1]) if touched else (start, end)
    return first, first + len(text[first:last].rstrip())
