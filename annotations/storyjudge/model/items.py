"""What a task puts before its judges."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import NamedTuple, Self

from storyjudge.model.answers import Answer, Span
from storyjudge.model.fields import Record, Value


class Description(NamedTuple):
    title: str
    terms: Sequence[str] = ()  # Worth highlighting in the articles.


@dataclass(frozen=True, slots=True)
class Item:
    """A candidate, or an article, as a task shows it."""

    id: str
    article_ids: tuple[str, ...] = ()
    fields: Record = field(default_factory=dict)  # What is proposed.
    heading: str = ""
    terms: Sequence[str] = ()
    evidence: Sequence[Span] = ()
    disagreements: Mapping[str, str] = field(default_factory=dict)  # By field: the figures that its articles give.
    judges: tuple[str, ...] | None = None  # None means every judge.
    expected: Answer | None = None  # A check item's known answer.
    is_training: bool = False  # Then the judge is shown that answer after giving theirs.
    explanation: str = ""  # Of that answer.

    @property
    def title(self) -> str:
        return self.heading or self.id

    def shown(self) -> dict[str, Value]:
        """Its heading and highlights, as JSON."""
        parts = {
            "title": self.heading,
            "terms": self.terms,
            "evidence": [span.to_json() for span in self.evidence],
            "disagreements": self.disagreements,
            "training": self.is_training,
            "explanation": self.explanation,
        }
        return {name: part for name, part in parts.items() if part}

    def showing(self, shown: Record) -> Self:
        return replace(
            self,
            heading=str(shown.get("title", "")),
            terms=shown.get("terms", ()),
            evidence=list(map(Span.from_json, shown.get("evidence", ()))),
            disagreements=shown.get("disagreements", {}),
            is_training=bool(shown.get("training")),
            explanation=str(shown.get("explanation", "")),
        )


@dataclass(frozen=True)
class Setup:
    """How a task was made. Of this, a packet has only the order."""

    order: str = "shuffled"
    runs: Sequence[str] = ()
    proposals: bool = False  # Whether the judges of a scheme start from what the runs propose.
    carried_over: int = 0
    imported: bool = False  # It was made to hold a file's judgments.
    ordered: bool = False  # Its labels were given in order, so no file may add more.
    recovered: bool = False  # It came back from a packet.
    audited: Sequence[str] = ()  # The articles from which an audit draws its sample.
    plan: Record = field(default_factory=dict)  # The other choices, for the record.

    @classmethod
    def from_json(cls, data: Record) -> Self:
        own = {part.name for part in fields(cls)} - {"plan"}
        plan = {name: value for name, value in data.items() if name not in own}
        return cls(**{name: data[name] for name in own & data.keys()}, plan=plan)

    def to_json(self) -> dict[str, Value]:
        data = asdict(self)
        return {**data.pop("plan"), **{name: value for name, value in data.items() if value}}


class NamedPlace(NamedTuple):
    """Where a candidate is, as far as it says."""

    names: tuple[str, ...]  # Its own, and then those of what contains it.
    lat: float | None = None
    lon: float | None = None
    precision: str = ""


class Location(NamedTuple):
    """What a map shows of a candidate."""

    lat: float
    lon: float
    type: str = ""
    day: str | None = ""  # Empty for that of its first article, and None if it has no time.
    casualties: int = 0
    is_mention: bool = False  # Mentions of one point share a marker.
