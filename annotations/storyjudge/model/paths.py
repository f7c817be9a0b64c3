"""The names of files."""

from os import PathLike

AnyPath = str | PathLike[str]
SUFFIX = ".storyjudge"
