"""Drops the Qt libraries that only dropped plugins needed, and the links to all that is gone."""

import sys
from pathlib import PurePath

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]  # Its name in the bundle, its source, and its kind.


def without_orphans(binaries: list[Entry]) -> list[Entry]:
    if sys.platform != "linux":
        return binaries  # Pruning that has never been tried is not worth the risk.
    libraries = [entry for entry in binaries if entry[0].startswith("PySide6/Qt/lib/")]
    users = [entry for entry in binaries if entry[0].startswith("PySide6/") and entry not in libraries]
    needed = {PurePath(name).name for _, source, _ in users for name, _ in get_imports(source)}
    return [entry for entry in binaries if entry not in libraries or PurePath(entry[0]).name in needed]


def without_broken_links(datas: list[Entry], dropped: set[str]) -> list[Entry]:
    return [(name, source, kind) for name, source, kind in datas if kind != "SYMLINK" or source not in dropped]
