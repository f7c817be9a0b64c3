"""Says which noun phrases of a story have a role that its event confirms."""

from typing import NamedTuple

from storyjudge_engine.detectors.lexicon.grammar import Piece
from storyjudge_engine.records import Candidate
from storyjudge_engine.text.words import words

_COUNTS = ("killed", "injured", "kidnapped", "arrested", "displaced")
# For each role that goes by names: the event's slot, and the group of the phrases that can fill it.
_NAMES = {
    "perpetrator": ("perpetrators", "people"),
    "target": ("targets", "targets"),
    "weapon": ("weapons", "weapons"),
}
_SURE = 0.6


class Roles(NamedTuple):
    """A role is missing if it was not labelled, or if the detector doubts it."""

    counts: dict[str, int]
    names: dict[str, set[tuple[str, ...]]]

    def verdicts(self, phrase: Piece) -> dict[str, bool]:
        """For each role that can be told, whether the phrase has it. Within a story, one figure has one meaning."""
        verdicts = {}
        if phrase.number:
            fitting = [role for role, count in self.counts.items() if count == phrase.number]
            verdicts = {role: role in fitting for role in self.counts if role not in fitting or len(fitting) == 1}
        said = tuple(words(phrase.text))
        for role, names in self.names.items():
            if _NAMES[role][1] == phrase.group:
                verdicts[role] = any(said[-length:] in names for length in range(1, len(said) + 1))
        return verdicts


def confirmed_roles(event: Candidate) -> Roles:
    """A gold gives no confidence, so all that it holds is confirmed."""
    given = event.details.get("confidence")
    doubted = {slot for slot, value in given.items() if _is_low(value)} if isinstance(given, dict) else set()
    sure = {slot: value for slot, value in event.fields.items() if slot not in doubted}
    return Roles(
        {role: sure[role] or 0 for role in _COUNTS if role in sure},
        {
            role: {tuple(words(spelling)) for entity in sure[slot] for spelling in entity}
            for role, (slot, _) in _NAMES.items()
            if sure.get(slot)
        },
    )


def _is_low(confidence: object) -> bool:
    return isinstance(confidence, int | float) and confidence < _SURE
