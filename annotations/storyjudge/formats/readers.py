"""What a reader of files is, and the installed ones. Each is an entry point, as docs/plugins.md explains."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import Any, Generic, TypeVar

from storyjudge.formats.annotation import Annotation
from storyjudge.formats.columns import Columns, Row
from storyjudge.formats.opening import read_text
from storyjudge.model.paths import suffix_of
from storyjudge.model.problems import Refuse, Where, stop_unless_harmless
from storyjudge_engine.plugins import Registry

GROUP = "storyjudge.readers"

Rows = Iterator[tuple[Where, Row]]
Read = TypeVar("Read")
T = TypeVar("T")


@dataclass
class InputFile:
    path: Path
    encoding: str | None = None  # If the user named one.
    refuse: Refuse = stop_unless_harmless  # Takes a bad row, so that the rest can still be read.
    note: Callable[[str], None] = lambda remark: None  # Takes anything else that the user should be told.
    _parsed: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def text(self) -> str:
        return read_text(self.path, self.encoding)

    def parsed(self, parse: Callable[["InputFile"], T]) -> T:
        """What `parse` makes of the file. It runs once, however many readers look at the result."""
        if parse not in self._parsed:
            self._parsed[parse] = parse(self)
        result: T = self._parsed[parse]
        return result


@dataclass(frozen=True)
class Reader(Generic[Read]):
    suffixes: tuple[str, ...]
    read: Read
    recognises: Callable[[InputFile], bool] | None = None  # Without it, the suffix is enough.


class TableReader(Reader[Callable[[InputFile, Columns], Rows]]):
    """Gives rows of anything, under the names that `Columns.rename` gives to the file's own."""


class ArticleReader(Reader[Callable[[InputFile], Rows]]):
    """Gives a row for each article, with the names of `Article`'s fields and any others."""


class AnnotationReader(Reader[Callable[[InputFile], Iterable[Annotation]]]):
    """Gives the work that was done in another tool."""


AnyReader = TypeVar("AnyReader", bound=Reader[Any])


def _load(point: EntryPoint) -> Reader[Any]:
    if not isinstance(reader := point.load(), Reader):
        raise TypeError(f"{point.value} is not a Reader")
    return reader


# Prodigy's records can also pass for doccano's.
READERS = Registry(GROUP, "reader", _load, first=["prodigy"])


def suffixes_of(*sorts: type[Reader[Any]]) -> list[str]:
    return sorted({suffix for reader in READERS.values() if isinstance(reader, sorts) for suffix in reader.suffixes})


def find_reader(sort: type[AnyReader], file: InputFile) -> AnyReader | None:
    """One that recognises the content, or else one that takes any file with that suffix."""
    suffix = suffix_of(file.path)
    fitting = [reader for reader in READERS.values() if isinstance(reader, sort) and suffix in reader.suffixes]
    for reader in fitting:
        if reader.recognises and reader.recognises(file):
            return reader
    return next((reader for reader in fitting if not reader.recognises), None)
