"""Settles the role of a phrase that patterns put in two."""

from collections.abc import Sequence

from storyjudge_engine.detectors.events.extraction import Extraction, Mention
from storyjudge_engine.detectors.events.extractor import Report

_HARMED = ("killed", "injured", "hit", "kidnapped")


def settle_roles(reports: Sequence[Report]) -> list[Report]:
    """Drop running totals, numbers of animals, wounds that proved fatal, and perpetrators who are surer as victims."""
    as_victim: dict[str, float] = {}
    for report in reports:
        for mention in report.extraction.mentions:
            if mention.role in _HARMED and mention.spellings:
                name = mention.spellings[0].lower()
                as_victim[name] = max(as_victim.get(name, 0), mention.reliability)
    return [
        Report(article, extraction._replace(mentions=_kept(extraction, as_victim))) for article, extraction in reports
    ]


def _kept(extraction: Extraction, as_victim: dict[str, float]) -> list[Mention]:
    mentions = extraction.mentions
    is_on_animals = any(signal.name == "animal" and signal.sentence <= 1 for signal in extraction.signals)
    dead = {(one.sentence, one.phrase) for one in mentions if one.role == "killed" and one.number != 0}
    dead |= _died_later(mentions)

    def stands(mention: Mention) -> bool:
        if "total" in mention.marks or (is_on_animals and not mention.spellings):
            return False
        if mention.role in ("injured", "hit"):
            return (mention.sentence, mention.phrase) not in dead
        if mention.role == "perpetrator" and mention.spellings:
            return mention.reliability > as_victim.get(mention.spellings[0].lower(), 0)
        return True

    return list(filter(stands, mentions))


def _died_later(mentions: Sequence[Mention]) -> set[tuple[int, int]]:
    """The sentence and phrase of the only victim so far, in "A guard was injured. He died the next day"."""
    victims = sorted((one for one in mentions if one.role in _HARMED), key=lambda one: (one.sentence, one.phrase))
    if len(victims) < 2:
        return set()
    hurt, dead = victims[:2]
    is_pronoun = not dead.spellings and "bare" not in dead.marks
    refers_back = is_pronoun or ("definite" in dead.marks and dead.concept == hurt.concept)
    is_same = hurt.number == dead.number == 1 and "natural" in dead.marks and refers_back
    return {(hurt.sentence, hurt.phrase)} if is_same and (hurt.role, dead.role) == ("injured", "killed") else set()
