"""Adds villages to the gazetteer from GeoNames' files, and removes them. Light enough to import anywhere."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.places.added_files import ABOUT, TABLES, AddedFile, added, files_folder, index_folder
from storyjudge_engine.progress import Progress, silent

__all__ = ["AddedFile", "add", "added", "remove"]


def add(path: Path | str, progress: Progress = silent) -> AddedFile:
    """Add a file such as NG.zip or NG.txt, in place of any that has its name. The file itself is not needed again."""
    import numpy as np

    from storyjudge_engine.places.gazetteer import open_gazetteer, shipped_gazetteer
    from storyjudge_engine.places.geonames_reading import read_geonames
    from storyjudge_engine.places.merging import lacking

    path = Path(path)
    found = read_geonames(path, progress)
    new = found.entries[lacking(found.entries, shipped_gazetteer(progress).tables())]
    if not len(new):
        raise StoryjudgeError(f"{path.name} has no town, village or district that the gazetteer lacks.")
    countries = len(np.unique(new["code"].astype("S2")))
    file = AddedFile(path.stem.strip(". ") or "GeoNames", len(new), countries, found.left_out, found.digest)
    files_folder().mkdir(parents=True, exist_ok=True)
    # Beside its final place, so that one rename adds it whole or not at all.
    with TemporaryDirectory(prefix=".adding-", dir=files_folder()) as scratch:
        staged, target = Path(scratch) / "new", file.tables.parent
        staged.mkdir()
        np.savez_compressed(staged / TABLES, entries=found.entries, names=found.names)
        (staged / ABOUT).write_text(json.dumps(asdict(file)), encoding="utf-8")
        progress("Saving the places")
        if target.exists():
            target.rename(Path(scratch) / "replaced")
        staged.rename(target)
    del found, new
    open_gazetteer(progress)  # The index is made now, so that no run has to wait for it.
    return file


def remove(name: str) -> None:
    files = {file.name: file for file in added()}
    if name not in files:
        known = f"Choose from: {', '.join(files)}." if files else "None has been added."
        raise StoryjudgeError(f"No GeoNames file is called {name!r}. {known}")
    shutil.rmtree(files[name].tables.parent)
    shutil.rmtree(index_folder(), ignore_errors=True)  # It can take gigabytes.
