"""What can be wrong with a file, and the limits beyond which one is refused."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from storyjudge_engine.errors import StoryjudgeError

MAX_ROW_CHARACTERS = 10_000_000
MAX_NESTING = 100
MAX_WHOLE_FILE_BYTES = 500_000_000  # For formats that cannot be read a row at a time.
MAX_EXPANSION = 200  # An archive's size unpacked, over its size packed, once past the allowance.
EXPANSION_ALLOWANCE_BYTES = 50_000_000
MAX_BLANK_LINES = 1_100_000  # Beyond one for each other line. Excel may write all of a sheet's 1,048,576 rows.
MAX_ARCHIVE_FILES = 200_000

Where = int | str  # A line's number, or words such as "record 3".


class WrongEncoding(StoryjudgeError):
    """The reader must be told the file's encoding."""


class Refusal(StoryjudgeError):
    """One row or file that cannot be taken. A harmless one was never meant to be, such as a picture in a folder."""

    def __init__(self, file: str, where: Where, reason: object, *, harmless: bool = False) -> None:
        self.file, self.reason, self.harmless = file, str(reason).rstrip("."), harmless
        self.where = f"line {where}" if isinstance(where, int) else where
        super().__init__(f"{', '.join(filter(None, (file, self.where)))}: {self.reason}.")


Refuse = Callable[[Refusal], None]


def stop_unless_harmless(refusal: Refusal) -> None:
    if not refusal.harmless:
        raise refusal


def bad_line(path: Path, where: Where, problem: object) -> Refusal:
    return Refusal(path.name, where, problem)


@contextmanager
def at_line(path: Path, where: Where) -> Iterator[None]:
    """Say where a ValueError arose."""
    try:
        yield
    except ValueError as error:
        raise bad_line(path, where, error) from None


@contextmanager
def refusing_at(path: Path, where: Where, refuse: Refuse) -> Iterator[None]:
    """Refuse the row in which a ValueError arises, and go on."""
    try:
        yield
    except ValueError as error:
        refuse(bad_line(path, where, error))


def check_expansion(path: Path, unpacked_bytes: int) -> None:
    if unpacked_bytes > EXPANSION_ALLOWANCE_BYTES and unpacked_bytes > MAX_EXPANSION * path.stat().st_size:
        raise bad_line(path, "", f"it unpacks to more than {MAX_EXPANSION} times its size, which news never does")


class AmbiguousPart(StoryjudgeError):
    """The file has several questions or sorts of span, and a task or a gold takes one."""

    def __init__(self, message: str, parts: Sequence[str]) -> None:
        super().__init__(message)
        self.parts = parts


class AmbiguousKind(StoryjudgeError):
    """The file's columns fit several kinds equally well."""

    def __init__(self, message: str, kinds: Sequence[str]) -> None:
        super().__init__(message)
        self.kinds = kinds
