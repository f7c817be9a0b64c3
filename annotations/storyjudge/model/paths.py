"""The names of files."""

from os import PathLike
from pathlib import Path, PurePath

AnyPath = str | PathLike[str]
SUFFIX = ".storyjudge"


def suffix_of(path: Path) -> str:
    """The extension that picks the format: .csv for NEWS.CSV.gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem_of(path: PurePath) -> str:
    return Path(path.name.removesuffix(".gz")).stem
