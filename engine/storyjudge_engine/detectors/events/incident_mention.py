"""The unit that incidents are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.places.scenes import Toponym
from storyjudge_engine.records import Article

HARMS = ("killed", "injured", "hit", "kidnapped", "displaced")


@dataclass(frozen=True)
class IncidentMention:
    """What one article says about one incident."""

    report: Report  # With only this incident's phrases, signals and days.
    toponyms: Sequence[Toponym]
    aside: str = ""  # The clause's text, unless this is the article's main incident.
    statuses: Mapping[str, float] = field(default_factory=dict)  # The chance of each, once it is classified.
    types: Mapping[str, float] = field(default_factory=dict)

    @property
    def article(self) -> Article:
        return self.report.article

    @property
    def is_main(self) -> bool:
        return not self.aside

    @property
    def reporting(self) -> float:
        """The chance that it reports a current incident."""
        return self.statuses.get("report", 1) + self.statuses.get("borderline", 0)

    @property
    def current(self) -> float:
        """The chance that it reports a current incident or follows one up."""
        return self.reporting + self.statuses.get("follow-up", 0)
