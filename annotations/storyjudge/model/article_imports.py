"""What an import of articles would do, and what it did."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from storyjudge.model.imports import ImportReport, listed
from storyjudge.model.wording import counted

FIELDS = ("id", "title", "text", "published", "source", "url", "lang")


class Preview(NamedTuple):
    rows: list[dict[str, Any]]  # The first few, under the file's own names.
    mapping: dict[str, str]  # The column proposed for each of the FIELDS that has one.
    doubtful: tuple[str, ...] = ()  # The fields whose proposal must be confirmed, as another column fits as well.


@dataclass
class ColumnUse:
    """How a table's columns were understood."""

    file: str = field(compare=False)
    used: dict[str, str] = field(default_factory=dict)  # The file's column for each of the FIELDS that has one.
    unused: list[str] = field(default_factory=list)  # Kept with each article and exported, but not searched.
    inferred: list[str] = field(default_factory=list)  # The fields whose column was chosen by what it holds.

    @property
    def is_as_named(self) -> bool:
        """Whether every column was used, and under its own name."""
        return not self.unused and all(ours == theirs.lower() for ours, theirs in self.used.items())

    def __str__(self) -> str:
        used = [
            f"{self.used[name]} as {name}" + (" (going by what it holds)" if name in self.inferred else "")
            for name in FIELDS
            if name in self.used
        ]
        text = f"{self.file}: used {', '.join(used)}."
        if self.unused:
            text += f" Kept but not used: {listed(self.unused)}."
        if lacking := [word for name, word in (("text", "text"), ("published", "date")) if name not in self.used]:
            text += f" No {' or '.join(lacking)} column was found."
        return text


@dataclass
class ImportedArticles(ImportReport[ColumnUse]):
    added: int = 0
    already_present: int = 0
    renamed: int = 0  # Added under a new id, because theirs was taken by a different article.
    repeated: int = 0  # Rows with the id and content of a known article, but other values in further columns.

    @property
    def good(self) -> int:
        return self.added

    @property
    def summary_of_failure(self) -> str:
        return replace(self, added=0, renamed=0).summary

    @property
    def summary(self) -> str:
        text = f"Added {counted(self.added, 'article')}; {self.already_present:,} already present; "
        text += f"{self.refused:,} refused."
        if self.renamed:
            text += f" {self.renamed:,} had the id of a different article: both are kept, and the new id has a ~ part."
        if self.repeated:
            text += f" {self.repeated:,} gave other values in the further columns of a known article: the first stay."
        return text
