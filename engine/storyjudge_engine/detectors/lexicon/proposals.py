"""What a proposal looks like."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from storyjudge_engine.records import Candidate

EXAMPLES = 5

# The marks of an entry's notation, and how to say each.
_NOTATION = (
    (r"^/(.+)", r"\1 (plural)"),
    (r"(.+)/$", r"\1 (singular)"),
    (r"(.+)\?$", r"\1 (a hint)"),
    (r"@be\+", "is/was"),
    (r"@(\w+)", r"(\1)"),
)


class Span(NamedTuple):
    article_id: str
    field: str
    start: int
    end: int

    def holds(self, other: "Span") -> bool:
        same_text = (self.article_id, self.field) == (other.article_id, other.field)
        return same_text and self.start <= other.start and other.end <= self.end


def proposal(lang: str, category: str, entry: str, score: float, uses: Iterable[Span], **details: Any) -> Candidate:
    """The first uses in different articles become its examples."""
    examples: dict[str, Span] = {}
    for use in uses:
        if len(examples) < EXAMPLES:
            examples.setdefault(use.article_id, use)
    details["meaning"] = _in_words(entry)
    details["evidence"] = [span._asdict() for span in examples.values()]
    return Candidate(tuple(examples), {"lang": lang, "category": category, "entry": entry}, round(score, 3), details)


def _in_words(entry: str) -> str:
    for mark, words in _NOTATION:
        entry = re.sub(mark, words, entry)
    return entry
