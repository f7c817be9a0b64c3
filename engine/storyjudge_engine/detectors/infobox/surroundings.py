"""The words on each side of a name, as letters for a regular expression."""

from typing import NamedTuple

from storyjudge_engine.detectors.keyphrases.tagging.phrases import Use, plain
from storyjudge_engine.detectors.keyphrases.tagging.vocabulary import vocabulary

_REACH = 20
_MARKS = {"of": "f", "for": "f", "at": "f", ",": ",", "who": "w", "which": "w", "that": "w", "whose": "w"}


class Surroundings(NamedTuple):
    """The letters are the tags, and also f for "of", "for" or "at", w for "who" or "that", t for a time, and commas."""

    use: Use
    before: str
    after: str


def surroundings(use: Use) -> Surroundings:
    passage, times = use.passage, vocabulary().times

    def marks(first: int, stop: int) -> str:
        words = zip(passage.words[first:stop], passage.tags[first:stop], strict=True)
        return "".join(_MARKS.get(word) or ("t" if plain(word) in times else tag) for word, tag in words)

    opening, end = passage.sentence(use.first)
    return Surroundings(
        use, marks(max(opening, use.first - _REACH), use.first), marks(use.stop, min(end, use.stop + _REACH))
    )
