"""Where the GeoNames files that a user has added are kept."""

import json
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

ABOUT, TABLES = "about.json", "tables.npz"


@dataclass(frozen=True)
class AddedFile:
    name: str  # The file's own, without its extension.
    places: int  # Those that the shipped gazetteer lacks.
    countries: int
    left_out: int  # Rows for rivers, hills, buildings and the like.
    digest: str

    @property
    def tables(self) -> Path:
        return files_folder() / self.name / TABLES

    @property
    def label(self) -> str:
        return f"{self.name} ({self.places:,} {'place' if self.places == 1 else 'places'}, version {self.digest})"

    @property
    def report(self) -> str:
        others = f" Left out {self.left_out:,} of other sorts, such as rivers, hills and buildings."
        return f"Added {self.label}.{others if self.left_out else ''}"


def files_folder() -> Path:
    return user_data_path("storyjudge", appauthor=False) / "geonames"


def added() -> list[AddedFile]:
    return [AddedFile(**json.loads(about.read_bytes())) for about in sorted(files_folder().glob(f"[!.]*/{ABOUT}"))]


def index_folder() -> Path:
    """Where the gazetteer is cached together with the added files."""
    return user_cache_path("storyjudge", appauthor=False) / "gazetteer-with-geonames"
