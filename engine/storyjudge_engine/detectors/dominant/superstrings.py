"""Superstring matching on whole words: "Kashmir" counts towards "Jammu and Kashmir", but not towards "Kashmiri"."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from storyjudge_engine.progress import Progress, paced, silent

Phrase = tuple[str, ...]

MATCHING = "Matching superstrings"


def superstrings(uses: Mapping[Phrase, int], least_share: float, progress: Progress = silent) -> dict[Phrase, Phrase]:
    """The phrase that stands for each: its commonest superstring, or what stands for that, or else itself.

    A superstring needs `least_share` of the phrase's own uses, so that one stray long form cannot rename a common one.
    """
    containers: defaultdict[Phrase, Counter[Phrase]] = defaultdict(Counter)
    for phrase, count in paced(uses.items(), MATCHING, progress):
        for part in _parts(phrase):
            if part in uses and count >= least_share * uses[part]:
                containers[part][phrase] = count
    heads: dict[Phrase, Phrase] = {}
    for phrase in paced(sorted(uses, key=len, reverse=True), MATCHING, progress):
        longer = max(((count, other) for other, count in containers[phrase].items()), default=None)
        heads[phrase] = heads[longer[1]] if longer else phrase
    return heads


def _parts(phrase: Phrase) -> Iterator[Phrase]:
    for length in range(1, len(phrase)):
        for start in range(len(phrase) - length + 1):
            yield phrase[start : start + length]
