"""A title or a text, split into words."""

import re
from functools import cached_property
from itertools import accumulate

from storyjudge_engine.places.spelling import word_key
from storyjudge_engine.text.tokens import WORD, hashtag_words

_CASE_SAMPLE = 200  # Words.
_LONGEST_HEADLINE, _LONGEST_POST = 200, 600  # Characters.
_ADDRESS = re.compile(r"@\w+|https?://\S+")  # A user's name or a link, whose words mean no place.
_POST_MARK = re.compile(r"[@#][^\W\d]|https?://")
_JOINING = frozenset(("", " ", " #", "  ", "\xa0", "-", "‑", ".", "'", "’", "&"))
_CLIPPED = frozenset(("mrs", "sgt", "capt", "gen", "col", "cpl", "det", "rep", "sen", "gov", "rev", "prof", "ste"))


class SplitText:
    """Word i lies between gaps i and i + 1."""

    def __init__(self, text: str) -> None:
        self.is_post = len(text) <= _LONGEST_POST and bool(_POST_MARK.search(text))
        self.is_terse = self.is_post or len(text) <= _LONGEST_HEADLINE
        parts = _split_post(text) if self.is_post else WORD.split(text)
        self.text = text
        self.words: list[str] = parts[1::2]
        self.gaps: list[str] = parts[::2]
        self.keys = list(map(word_key, self.words))
        self.starts = list(accumulate(map(len, parts)))[::2]
        initials = [word[0] for word in self.words[:_CASE_SAMPLE] if len(word) > 3 and word[0].isalpha()]
        self.all_lower = text.islower()
        # Capitals say nothing in upper case, in title case or in a script without them.
        self.caseless = self.all_lower or sum(map(str.islower, initials)) <= 0.15 * len(initials)

    def end(self, at: int) -> int:
        return self.starts[at] + len(self.words[at])

    @cached_property
    def could_be_names(self) -> list[int]:
        any_case = self.all_lower or self.is_post
        return [at for at, word in enumerate(self.words) if word[0].isalpha() and (any_case or not word[0].islower())]

    def lacks_capital(self, at: int) -> bool:
        return self.words[at][0].islower() and not self.all_lower

    def follows_closely(self, at: int) -> bool:
        """Whether the word is in one phrase with the word before it, which may be "Mr." or "l'"."""
        if not 0 < at < len(self.words):
            return False
        gap = self.gaps[at]
        if gap == ". ":
            before = self.words[at - 1]
            return before[0].isupper() and (len(before) <= 2 or self.keys[at - 1] in _CLIPPED)
        return gap in _JOINING

    def follows_name_and_comma(self, at: int) -> bool:
        return at > 0 and self.gaps[at] in (", ", ",") and self.words[at - 1][0].isupper()

    def opens_sentence(self, at: int) -> bool:
        return not self.follows_closely(at) and (at == 0 or self.gaps[at] != ", ")


def _split_post(text: str) -> list[str]:
    """Gaps and words in turn, with addresses as gaps, and "#PrayForGaza" as three words."""
    gap, *rest = WORD.split(_ADDRESS.sub(lambda found: "@" * len(found[0]), text))
    parts = [gap]
    for word, gap in zip(rest[::2], rest[1::2], strict=True):
        for piece in hashtag_words(word) if parts[-1].endswith("#") else [word]:
            parts += [piece, ""]
        parts[-1] = gap
    return parts
