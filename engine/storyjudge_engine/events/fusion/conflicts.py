"""Settles the role of a phrase that patterns put in two."""

from collections.abc import Sequence

from storyjudge_engine.events.library import Report
from storyjudge_engine.events.reading import Mention

_HARMED = ("killed", "injured", "hit", "kidnapped")


def settle_roles(reports: Sequence[Report]) -> list[Report]:
    """Drop running totals, wounds that proved fatal, and perpetrators whom a surer pattern calls victims."""
    as_victim: dict[str, float] = {}
    for report in reports:
        for mention in report.reading.mentions:
            if mention.role in _HARMED and mention.spellings:
                name = mention.spellings[0].lower()
                as_victim[name] = max(as_victim.get(name, 0), mention.reliability)
    return [
        Report(article, reading._replace(mentions=_kept(reading.mentions, as_victim))) for article, reading in reports
    ]


def _kept(mentions: Sequence[Mention], as_victim: dict[str, float]) -> list[Mention]:
    dead = {(one.sentence, one.phrase) for one in mentions if one.role == "killed" and one.number != 0}

    def stands(mention: Mention) -> bool:
        if "total" in mention.marks:
            return False
        if mention.role in ("injured", "hit"):
            return (mention.sentence, mention.phrase) not in dead
        if mention.role == "perpetrator" and mention.spellings:
            return mention.reliability > as_victim.get(mention.spellings[0].lower(), 0)
        return True

    return list(filter(stands, mentions))
