"""Drops the Qt libraries that only dropped plugins needed, and the links to all that is gone."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePath

Entry = tuple[str, str, str]  # Its name in the bundle, its source, and its kind.

# As Linux, Windows and macOS name them.
_QT_LIBRARY = re.compile(r"PySide6/(Qt/lib/lib[^/]+|Qt6\w+\.dll|Qt/lib/\w+\.framework/Versions/\w+/Qt\w+)")
_FRAMEWORK = re.compile(r"Qt\w+\.framework")


def _linked_to(file: str) -> Iterable[str]:
    from PyInstaller.depend.bindepend import get_imports

    return (name for name, _ in get_imports(file))


def _file_name(path: str) -> str:
    return PurePath(path).name.lower()  # Windows ignores case.


def without_orphans(binaries: list[Entry], linked_to: Callable[[str], Iterable[str]] = _linked_to) -> list[Entry]:
    of_qt = [entry for entry in binaries if PurePath(entry[0]).parts[0] == "PySide6"]
    unused = {_file_name(entry[0]): entry for entry in of_qt if _QT_LIBRARY.fullmatch(PurePath(entry[0]).as_posix())}
    users = [entry for entry in of_qt if entry not in unused.values()]
    while users:
        needed = {_file_name(name) for name in linked_to(users.pop()[1])}
        users += [unused.pop(name) for name in needed & unused.keys()]
    return [entry for entry in binaries if entry not in unused.values()]


def without_broken_links(datas: list[Entry], dropped: set[str]) -> list[Entry]:
    """On macOS a library is a framework: a folder, whose other files and links go with it."""
    gone = {found for name in dropped if _QT_LIBRARY.fullmatch(name) for found in _FRAMEWORK.findall(name)}
    return [
        (name, source, kind)
        for name, source, kind in datas
        if not (kind == "SYMLINK" and source in dropped) and gone.isdisjoint(_FRAMEWORK.findall(name))
    ]
