"""Splits hashtags into words."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from storyjudge_engine.text.tokens import MARKS, hashtag_words
from storyjudge_engine.text.words import lower

HASHTAG = re.compile(rf"[#＃](\w[\w{MARKS}]*)")
_LONGEST_WORD = 20


class HashtagSplitter:
    """Splits at capitals and digits. A tag without any borrows another post's spelling, or the posts' words."""

    def __init__(self, tags: Iterable[str], word_counts: Mapping[str, int]) -> None:
        total = sum(word_counts.values())
        self._costs = {
            word: math.log(total / count) for word, count in word_counts.items() if count > 1 and len(word) > 1
        }
        spellings = Counter(tags)
        uses = Counter(map(lower, spellings.elements()))
        # People also write these as plain words, like YouTube.
        self._parts = {key: [key] for key, count in uses.items() if word_counts.get(key, 0) > max(1, count / 4)}
        self._marked: dict[str, list[str]] = {}
        for tag, _ in spellings.most_common():
            if len(parts := hashtag_words(tag)) > 1:
                self._marked.setdefault(lower(tag), parts)

    def split(self, tag: str) -> str:
        key = lower(tag)
        if key not in self._parts:
            marked = self._marked.get(key, [])
            # Capitals mislead in a tag like NYCflood, so known words come first.
            trusted = marked and all(lower(part) in self._costs for part in marked)
            self._parts[key] = marked if trusted else self._segment(key) or marked
        parts = self._parts[key]
        return " ".join(parts) if len(parts) > 1 else tag

    def _segment(self, tag: str) -> list[str]:
        """The likeliest run of known words that spells the tag, or none."""
        best: dict[int, tuple[float, list[str]]] = {0: (0, [])}
        for end in range(1, len(tag) + 1):
            options = [
                (best[start][0] + self._costs[word], [*best[start][1], word])
                for start in range(max(0, end - _LONGEST_WORD), end)
                if start in best and (word := tag[start:end]) in self._costs and word != tag
            ]
            if options:
                best[end] = min(options)
        parts = best[len(tag)][1] if len(tag) in best else []
        # Almost any name can be spelt from very short words.
        return parts if len(tag) > 3 * len(parts) else []
