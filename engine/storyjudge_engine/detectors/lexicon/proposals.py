"""What a proposal looks like."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from storyjudge_engine.detectors.patterns.entries import ANY_TRIGGER, GAP, IGNORE, TRIGGER, Entry, is_amount
from storyjudge_engine.detectors.patterns.sentences import Sentence
from storyjudge_engine.records import Candidate

EXAMPLES = 5


class Proposal(NamedTuple):
    entry: Entry
    score: float
    uses: Sequence[tuple[Sentence, range]] = ()


def claim(entry: Entry, lang: str, scheme: str) -> Candidate:
    return Candidate((), {"lang": lang, "category": entry.category, "entry": entry.text, "scheme": scheme or None})


def as_candidate(proposal: Proposal, lang: str, scheme: str) -> Candidate:
    """It has one example from each of some articles."""
    examples: dict[str, dict[str, Any]] = {}
    for sentence, places in proposal.uses:
        examples.setdefault(
            sentence.article.id, sentence.evidence(places) | {"sentence": [sentence.start, sentence.end]}
        )
    details = {"meaning": _in_words(proposal.entry, scheme), "evidence": list(examples.values())}
    return Candidate(tuple(examples), claim(proposal.entry, lang, scheme).fields, round(proposal.score, 3), details)


def _in_words(entry: Entry, scheme: str) -> str:
    """The statement that a judge says yes or no to."""
    text = entry.text.replace(ANY_TRIGGER, "(trigger)").replace(GAP, "…")
    if f"{{{entry.category}}}" in text:
        return f"“{text.replace(f'{{{entry.category}}}', 'X')}”: X is {entry.category}"
    if entry.category in (TRIGGER, IGNORE) and scheme:
        return f"“{text}” {'reports' if entry.category == TRIGGER else 'does not report'} {scheme}"
    if "=" in entry.category or is_amount(entry.category):
        return f"“{text}” means {entry.category.replace('=', ': ')}"
    return f"“{text}” is a word for {entry.category}"
