"""The licences and credits that travel with the app."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distribution, packages_distributions, version
from importlib.resources import files
from pathlib import Path

from bundle.folders import RECIPES, ROOT, STAGED
from storyjudge_engine.places.sources import PLACES_FOLDER

# For the parts whose packages name a licence without including it.
_TEXTS = ("Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "CC-BY-4.0", "GPL-3.0", "LGPL-3.0", "MIT", "MPL-2.0", "OFL-1.1")


def write_licences(folder: Path, contents: list[str], system_libraries: list[str], for_judges: bool) -> None:
    """`contents` names the app's modules and files."""
    shutil.rmtree(folder, ignore_errors=True)
    python_folder = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    sources = {
        "Storyjudge.txt": ROOT / "LICENSE",
        "Python.txt": min(python_folder.glob("LICENSE*.txt")),
        "credits.md": ROOT / "docs" / "credits.md",
        "gazetteer.txt": PLACES_FOLDER / "CREDITS.txt",
    }
    sources |= {f"texts/{name}.txt": Path(str(files("spdx") / "data" / f"{name}.txt")) for name in _TEXTS}
    sources |= {str(file.relative_to(STAGED)): file for file in STAGED.glob("models/*/LICENSE*")}
    owners, tops = packages_distributions(), {re.split(r"[./\\]", name)[0] for name in contents}
    for package in {"pyinstaller"}.union(*(owners.get(top, ()) for top in tops)):  # The launcher is PyInstaller's.
        sources |= _notices(distribution(package))
    if shutil.which("dpkg-query"):
        sources |= dict(notice for library in system_libraries for notice in _debian_notices(Path(library)))
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)
    overview = (RECIPES / "notice.txt").read_text(encoding="utf-8")
    overview = overview.format(qt=version("PySide6"))
    if not for_judges:
        overview += (RECIPES / "notice_full_app.txt").read_text(encoding="utf-8")
    (folder / "README.txt").write_text(overview, encoding="utf-8")


def _notices(package: Distribution) -> dict[str, Path]:
    """Its description, which names its authors and licence, with its licence files and lists of parts."""
    return {
        f"packages/{package.name}-{package.version}/{'/'.join(file.parts[1:])}": Path(str(file.locate()))
        for file in package.files or []
        if file.parts[0].endswith(".dist-info")
        and any(word in str(file).upper() for word in ("METADATA", "LICEN", "COPYING", "NOTICE", "AUTHORS", ".CDX."))
    }


def _debian_notices(library: Path) -> list[tuple[str, Path]]:
    query = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
    owners = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    notices = (Path("/usr/share/doc", owner.partition(":")[0], "copyright") for owner in owners)
    return [(f"system/{notice.parent.name}.txt", notice) for notice in notices if notice.is_file()]
