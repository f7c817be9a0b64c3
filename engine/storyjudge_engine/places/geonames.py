"""The GeoNames files that a user has added to the gazetteer. Light enough to import anywhere."""

import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path, user_data_path

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress, silent

_ABOUT, _TABLES = "about.json", "tables.npz"


@dataclass(frozen=True)
class AddedFile:
    name: str  # The file's own, without its extension.
    places: int  # Those that the shipped gazetteer lacks.
    countries: int
    left_out: int  # Rows for rivers, hills, buildings and the like.
    digest: str

    @property
    def tables(self) -> Path:
        return _folder() / self.name / _TABLES

    @property
    def label(self) -> str:
        return f"{self.name} ({self.places:,} {'place' if self.places == 1 else 'places'}, version {self.digest})"

    @property
    def report(self) -> str:
        others = f" Left out {self.left_out:,} of other sorts, such as rivers, hills and buildings."
        return f"Added {self.label}.{others if self.left_out else ''}"


def _folder() -> Path:
    return user_data_path("storyjudge", appauthor=False) / "geonames"


def added() -> list[AddedFile]:
    return [AddedFile(**json.loads(about.read_bytes())) for about in sorted(_folder().glob(f"[!.]*/{_ABOUT}"))]


def add(path: Path | str, progress: Progress = silent) -> AddedFile:
    """Add a file such as NG.zip or NG.txt, in place of any that has its name. The file itself is not needed again."""
    import numpy as np

    from storyjudge_engine.places.gazetteer import open_gazetteer, shipped_gazetteer
    from storyjudge_engine.places.geonames_reading import read_geonames
    from storyjudge_engine.places.merging import lacking

    path = Path(path)
    found = read_geonames(path, progress)
    new = found.entries[lacking(found.entries, shipped_gazetteer(progress))]
    if not len(new):
        raise StoryjudgeError(f"{path.name} has no town, village or district that the gazetteer lacks.")
    countries = len(np.unique(new["code"].astype("S2")))
    file = AddedFile(path.stem.strip(". ") or "GeoNames", len(new), countries, found.left_out, found.digest)
    _folder().mkdir(parents=True, exist_ok=True)
    # Beside its final place, so that one rename adds it whole or not at all.
    with TemporaryDirectory(prefix=".adding-", dir=_folder()) as scratch:
        staged, target = Path(scratch) / "new", file.tables.parent
        staged.mkdir()
        np.savez_compressed(staged / _TABLES, entries=found.entries, names=found.names)
        (staged / _ABOUT).write_text(json.dumps(asdict(file)), encoding="utf-8")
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


def index_folder() -> Path:
    """Where the gazetteer is cached together with the added files."""
    return user_cache_path("storyjudge", appauthor=False) / "gazetteer-with-geonames"
