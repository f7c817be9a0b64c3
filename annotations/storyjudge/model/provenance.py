"""Where a run or a gold came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from storyjudge.model.fields import Record
from storyjudge.model.selection import EVERYTHING, Selection
from storyjudge.model.wording import counted

Role = Literal["run", "gold"]


@dataclass(frozen=True)
class Provenance:
    scheme_version: int | None = None

    # From a detector.
    detector: str = ""
    detector_version: int | None = None
    storyjudge: str = ""
    settings: Record = field(default_factory=dict)
    selection: Selection = EVERYTHING
    last_article_key: int = 0
    articles: int = 0
    findings: Record = field(default_factory=dict)  # What it found about the run as a whole.
    seconds: float | None = None

    # From a file.
    file: str = ""
    unknown_articles: int = 0
    articles_added: int = 0
    unused_columns: Sequence[str] = ()

    # From a task's judgments.
    task: str = ""
    way: str = ""
    rule: str = ""
    runs: Sequence[str] = ()
    proposals: bool = False  # Whether the judges started from what the runs proposed.
    order: str = ""
    questions: Sequence[str] = ()
    guidelines: str = ""
    judges: Mapping[str, int] = field(default_factory=dict)  # How many answers each gave.
    adjudicators: Mapping[str, int] = field(default_factory=dict)
    models: Sequence[str] = ()  # Those whose answers were counted are among the judges too.
    undecided: int | None = None
    basis: Sequence[str] = ()  # Sentences on how much of it is weakly supported.
    agreement: Mapping[str, str] = field(default_factory=dict)

    # From an earlier version.
    corrects: str = ""
    corrections: int | None = None

    @classmethod
    def from_json(cls, data: Record) -> Self:
        return cls(**{**data, "selection": Selection(**data.get("selection", {}))})

    @property
    def origin(self) -> str:
        if self.corrects:
            return f"correcting {self.corrects}"
        if self.detector:
            return f"detector {self.detector}"
        if self.task:
            return f"task {self.task}, rule {self.rule}"
        return f"file {self.file}" if self.file else "a program"

    def remarks(self) -> list[str]:
        """What whoever made it should know."""
        said = []
        if self.unknown_articles:
            said.append(f"It names {counted(self.unknown_articles, 'article')} that the project does not have.")
        if self.articles_added:
            said.append(f"{counted(self.articles_added, 'text')} that the project lacked became articles.")
        if self.unused_columns:
            said.append(
                f"Kept, but not scored: {', '.join(self.unused_columns)}. To score a column, make it a scheme's field."
            )
        if self.undecided:
            said.append(f"The rule could not settle {counted(self.undecided, 'item')}; adjudicate and build again.")
        if files := self.findings.get("geonames"):
            said.append(f"It used these GeoNames files: {', '.join(files)}.")
        return [*said, *self.findings.get("notes", [])]
