"""Builds the app for this system, and packs it into one file to hand out."""

import platform
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

from bundle.folders import DIST, ICONS, LICENCES, RECIPES, STAGED, WORK
from bundle.icons import write_icons
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.language.models import install
from storyjudge_engine.places.gazetteer import load_index
from storyjudge_engine.places.sources import shipped_fingerprint

_APP = DIST / "Storyjudge"
# These carry many megabytes of symbols. Stripping everything would damage the libraries that wheels have relinked.
_UNSTRIPPED = ("_internal/libpython*", "_internal/*/lib-dynload/*.so", "_internal/rattler/*.so")


def stage_data() -> None:
    shutil.rmtree(STAGED, ignore_errors=True)
    english = install("en").folder
    shutil.copytree(english, STAGED / "models" / english.name)
    load_index(WORK / "gazetteer")
    shutil.copytree(WORK / "gazetteer" / shipped_fingerprint(), STAGED / "gazetteer")


def freeze() -> None:
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level", "ERROR"]
    places = ["--distpath", str(DIST), "--workpath", str(WORK / "pyinstaller")]
    subprocess.run([*command, *places, str(RECIPES / "storyjudge.spec")], cwd=RECIPES.parent, check=True)
    if sys.platform == "linux":
        subprocess.run(["strip", *(file for pattern in _UNSTRIPPED for file in _APP.glob(pattern))], check=True)
    if sys.platform == "darwin":  # The folder is only a step to the app, and adding to the app breaks its signature.
        shutil.rmtree(_APP)
        _APP.mkdir()
        (DIST / "Storyjudge.app").rename(_APP / "Storyjudge.app")
    shutil.copytree(LICENCES, _APP / "licences")


def _for_anyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
    mode = 0o755 if member.mode & 0o100 else 0o644
    member.mode, member.uid, member.gid, member.uname, member.gname = mode, 0, 0, "", ""
    return member


def pack() -> Path:
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    stem = DIST / f"Storyjudge-{version('storyjudge')}-{system}-{platform.machine().lower()}"
    if system == "windows":
        return Path(shutil.make_archive(str(stem), "zip", DIST, _APP.name))
    if system == "macos":
        image = f"{stem}.dmg"
        subprocess.run(["hdiutil", "create", "-ov", "-format", "UDZO", "-srcfolder", _APP, image], check=True)
        return Path(image)
    with tarfile.open(f"{stem}.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(_APP, _APP.name, filter=_for_anyone)
    return Path(f"{stem}.tar.gz")


def main() -> None:
    print("Building the app. This takes some minutes.", file=sys.stderr)
    try:
        stage_data()
        write_icons(ICONS)
        freeze()
        print(pack())
    except (StoryjudgeError, subprocess.CalledProcessError) as error:
        sys.exit(f"The app was not built. {error}")


if __name__ == "__main__":
    main()
