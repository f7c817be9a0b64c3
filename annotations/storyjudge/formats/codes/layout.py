"""Which part each column of a table of judgments plays, and what the user can say about that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from storyjudge.formats.codes.headers import plain
from storyjudge.formats.codes.sheets import Sheet
from storyjudge.model.imports import AmbiguousReading, Options
from storyjudge.model.wording import choices
from storyjudge_engine.errors import StoryjudgeError

Shape = Literal["judge-columns", "judge-rows", "judge-first", "judge-last", "pairs"]

ROLES = ("item", "judge", "label", "question", "text", "note", "seconds")
JUDGE_COLUMN = "judge-column"


@dataclass(frozen=True)
class Given:
    """What the user has said of a file, and what its task already has."""

    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # By role. Empty for "it has none".
    judge_columns: Sequence[str] = ()
    judge: str = ""
    layout: Shape | None = None
    missing: frozenset[str] = frozenset()  # As `missing_keys` gives them.
    judges: Sequence[str] = ()
    questions: Sequence[str] = ()  # And the columns of a scheme's fields.
    takes_new_questions: bool = True
    scale: Sequence[str] = ()  # The only labels that there can be, if they were given.
    needs_numbers: bool = False
    has_records: bool = False  # Whether one answer may take several rows, as a list of events does.

    def __post_init__(self) -> None:
        if unknown := self.columns.keys() - ROLES:
            raise StoryjudgeError(f"Judgments have no column {min(unknown)!r}. {choices(ROLES)}")
        if self.layout not in (None, *get_args(Shape)):
            raise StoryjudgeError(f"No layout is called {self.layout!r}. {choices(get_args(Shape))}")
        if self.judge_columns and (self.judge or self.columns.get("judge") or self.columns.get("label")):
            raise StoryjudgeError("Name a column for each judge, or name the judge and their labels, but not both.")

    def named(self, role: str, sheet: Sheet) -> list[str] | None:
        """The sheet's columns that the user gave a role. None if they did not say."""
        names = (self.judge_columns or None) if role == JUDGE_COLUMN else self.columns.get(role)
        return None if names is None else [_column(name, sheet) for name in names if name]

    def all_named(self, sheet: Sheet) -> set[str]:
        return {name for role in (*ROLES, JUDGE_COLUMN) for name in self.named(role, sheet) or ()}


def _column(name: str, sheet: Sheet) -> str:
    """By its name, however that is spelt, or else by its number."""
    columns = list(sheet.columns)
    if name in columns:
        return name
    if alike := [column for column in columns if plain(column) == plain(name)]:
        return alike[0]
    if name.isdecimal() and 1 <= int(name) <= len(columns):
        return columns[int(name) - 1]
    raise StoryjudgeError(f"{sheet.title} has no column {name!r}. {choices(columns)}")


class Answers(NamedTuple):
    """What a column of answers holds."""

    judge: str = ""  # Empty if the row or the file says.
    question: str = ""  # Empty if it has no name.


@dataclass
class Layout:
    item: Sequence[str] = ()  # With no column, a row is known by its text, or else by its place.
    judge: str = ""
    answers: dict[str, Answers] = field(default_factory=dict)
    question: str = ""  # A column that says which question each row answers.
    text: str = ""
    note: str = ""
    seconds: str = ""
    own: Sequence[str] = ()  # The further columns of our own exports.
    judges_in_rows: bool = False  # Then each column of answers is an item.
    judge_for_file: bool = False  # Whether the file or the sheet stands for its one judge.

    def roles(self, sheet: Sheet) -> dict[str, str]:
        """As `Given` would name them."""
        roles = dict.fromkeys(sheet.columns, "")
        single = {"text": self.text, "note": self.note, "seconds": self.seconds, "question": self.question}
        roles |= {column: role for role, column in (single | {"judge": self.judge}).items() if column}
        roles |= dict.fromkeys(self.item, "item")
        return roles | {column: JUDGE_COLUMN if said.judge else "label" for column, said in self.answers.items()}

    def in_words(self, sheet: Sheet) -> dict[str, str]:
        roles = self.roles(sheet) | dict.fromkeys(self.own, "further details")
        if self.text and not self.item:
            roles[self.text] = "item"
        several = len(self.answers) > 1
        for column, (judge, question) in self.answers.items():
            if self.judges_in_rows:
                roles[column] = "items"
            elif judge:
                roles[column] = f"judges of {question}" if question else "judges" if several else "a judge"
            else:
                roles[column] = "questions" if several else "label"
        return roles


class Doubt(AmbiguousReading):
    """With the likelier layout, for a preview."""

    def __init__(self, problem: str, readings: Mapping[str, Options], likelier: Layout) -> None:
        super().__init__(problem, readings)
        self.likelier = likelier
